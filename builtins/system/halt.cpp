// Ending the system.
#include <cstdlib>

#include "builtins/process/options.hpp"
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/number/arithmetic.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// Output is never held back, so there is nothing to flush.
bool is_halt_option(Term option) {
    const Term timeout = value_of_option(option, "flush_timeout"_atom);
    return value_of_option(option, "flush"_atom).is_boolean() || timeout == "infinity"_atom ||
           (is_count(timeout) && timeout.small_value() <= INT32_MAX);
}

bool read_slogan(Term characters, std::string &text) {
    return read_options(characters, [&text](Term character) {
        if (!character.is_small() || !is_code_point(character.small_value())) return false;
        append_utf8(text, character.small_value());
        return true;
    });
}

Result stay_stopped(Context &context) { return park<stay_stopped>(context); }

Result halt_with_options(Context &context, Term status, Term options) {
    if (!read_options(options, is_halt_option)) return bad_option(context);
    if (status == "abort"_atom) std::abort();
    if (status.is_integer() && compare_numbers(status, Term::small(0)) >= 0) {
        halt(int(TRY(bit_and(context.heap, status, Term::small(0xFF))).small_value()));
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
