// OTP prepares the modules behind `socket` and `net` at boot. Here whatever needs the outcome asks
// clause_socket, which prepares them on first use. Their NIFs are the native host's.
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {
namespace {

Result find_table(Context &context, Term name) {
    return context.tail_call("clause_socket"_atom, "table"_atom, {name});
}

Result find_registry(Context &context) {
    return context.tail_call("clause_socket"_atom, "registry"_atom, {});
}

constexpr BuiltinEntry kEntries[] = {nif<find_table>("prim_socket", "p_get"),
                                     nif<find_table>("prim_net", "p_get"),
                                     nif<find_registry>("socket_registry", "whoami")};

}  // namespace

BuiltinTable socket_module_builtins() { return kEntries; }

}  // namespace clause
