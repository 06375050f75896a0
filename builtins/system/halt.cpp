// Ending the system.
#include "builtins/system/halt.hpp"

#include <cstdlib>

#include "builtins/process/options.hpp"
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/number/arithmetic.hpp"
#include "core/port/last_flush.hpp"
#include "core/process/process.hpp"
#include "core/process/shortage.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// What a shell reports of a program that has aborted.
constexpr int kAbortedStatus = 134;

HaltHandler halt_handler = nullptr;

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

Result halt_with_options(Process &process, Term status, Term options) {
    const auto is_handled = [&process](int code) {
        return halt_handler != nullptr && halt_handler(process, code);
    };
    Flushing flushing;
    if (!read_options(options, [&flushing](Term option) { return flushing.read(option); }))
        return bad_option(process);
    if (status == "abort"_atom) {
        if (!is_handled(kAbortedStatus)) std::abort();
    } else if (status.is_integer() && compare_numbers(status, Term::small(0)) >= 0) {
        const auto code = int(TRY(bit_and(process.heap, status, Term::small(0xFF))).small_value());
        if (!is_handled(code))
            flushing.is_wanted ? halt_when_flushed(code, flushing.milliseconds) : halt(code);
    } else if (std::string slogan; read_slogan(status, slogan)) {
        (void)host().print(kStandardError,
                           slogan + "\n" + (slogan.ends_with("(killed)") ? recall_memory_kills() : ""));
        if (!is_handled(1)) halt(1);
    } else {
        return badarg();
    }
    return stay_stopped(process);
}

}  // namespace

void set_halt_handler(HaltHandler handler) { halt_handler = handler; }

BuiltinTable halt_builtins() {
    static constexpr BuiltinEntry entries[] = {bif<halt_with_options>("erlang", "halt")};
    return entries;
}

}  // namespace clause
