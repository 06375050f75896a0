// The functions in which OTP's servers wait for their next request, with all of their state in the
// arguments. The decoder has each tell core/process/system_server.hpp of them.
#pragma once

#include <string_view>

#include "core/code/function.hpp"

namespace clause {

struct ServerLoop {
    static constexpr unsigned kMostArguments = 6;

    std::string_view module;
    std::string_view name;
    std::uint8_t arity;

    bool is(const Function &function) const {
        return function.arity == arity && function.name.text() == name && function.module.text() == module;
    }
};

inline constexpr ServerLoop kServerLoops[] = {
    {"gen_server", "loop", 5},           {"gen_statem", "loop", 3},      {"gen_event", "fetch_msg", 6},
    {"code_server", "loop", 1},          {"erl_prim_loader", "loop", 3}, {"standard_error", "server_loop", 1},
    {"global", "loop_the_registrar", 0},
};

}  // namespace clause
