// Name look-ups, for which OTP has a port program.
#include "builtins/io/tables.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {
namespace {

/// OTP would start a program for this, and halt if it could not.
Result resolve_name(Context &context, Term request, Term subject) {
    return context.tail_call("clause_names"_atom, "resolve"_atom, {request, subject});
}

}  // namespace

BuiltinTable name_lookup_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<resolve_name>("inet_gethost_native", "getit"),
    };
    return kTable;
}

}  // namespace clause
