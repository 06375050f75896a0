// Ending the system.
#include <cstdlib>

#include "builtins/process/options.hpp"
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/number/arithmetic.hpp"
#include "core/port/last_flush.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

struct Flushing {
    bool is_wanted = true;
    std::optional<std::int64_t> milliseconds;

    bool read(Term option) {
        const Term timeout = value_of_option(option, "flush_timeout"_atom);
        if (timeout.is_none()) return read_boolean(value_of_option(option, "flush"_atom), is_wanted);
        milliseconds = timeout.is_small() ? std::optional(timeout.small_value()) : std::nullopt;
        return timeout == "infinity"_atom || (is_count(timeout) && timeout.small_value() <= INT32_MAX);
    }
};

bool read_slogan(Term characters, std::string &text) {
    return read_options(characters, [&text](Term character) {
        if (!character.is_small() || !is_code_point(character.small_value())) return false;
        append_utf8(text, character.small_value());
        return true;
    });
}

Result stay_stopped(Context &context) { return park<stay_stopped>(context); }

Result halt_with_options(Context &context, Term status, Term options) {
    Flushing flushing;
    if (!read_options(options, [&flushing](Term option) { return flushing.read(option); }))
        return bad_option(context);
    if (status == "abort"_atom) std::abort();
    if (status.is_integer() && compare_numbers(status, Term::small(0)) >= 0) {
        const auto code = int(TRY(bit_and(context.heap, status, Term::small(0xFF))).small_value());
        flushing.is_wanted ? halt_when_flushed(code, flushing.milliseconds) : halt(code);
    } else if (std::string slogan; read_slogan(status, slogan)) {
        (void)host().print(kStandardError, slogan + "\n");
        halt(1);
    } else {
        return badarg();
    }
    return stay_stopped(context);
}

}  // namespace

BuiltinTable halt_builtins() {
    static constexpr BuiltinEntry entries[] = {bif<halt_with_options>("erlang", "halt")};
    return entries;
}

}  // namespace clause
