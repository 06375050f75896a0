// The list of drivers, and name look-ups, for which OTP has a port program.
#include "builtins/io/tables.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {
namespace {

Term loaded_drivers(Heap &heap) { return heap.tuple("ok"_atom, Term::nil()); }

/// OTP would start a program for this, and halt if it could not.
Result resolve_name(Context &context, Term request, Term subject) {
    return context.tail_call("clause_names"_atom, "resolve"_atom, {request, subject});
}

}  // namespace

BuiltinTable port_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<loaded_drivers>("erl_ddll", "loaded_drivers"),
        nif<resolve_name>("inet_gethost_native", "getit"),
    };
    return kTable;
}

}  // namespace clause
