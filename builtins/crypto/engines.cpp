// libcrypto is built without engines, which providers have replaced.
#include "builtins/crypto/families.hpp"
#include "core/builtin/result.hpp"

namespace clause::crypto {
namespace {

constexpr BuiltinEntry unsupported(const char *name, std::uint8_t arity) {
    return {"crypto", name, [](Context &, const Term *) { return notsup(); }, arity, BuiltinKind::nif};
}

}  // namespace

BuiltinTable engine_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        unsupported("engine_by_id_nif", 1),
        unsupported("engine_init_nif", 1),
        unsupported("engine_free_nif", 1),
        unsupported("engine_load_dynamic_nif", 0),
        unsupported("engine_ctrl_cmd_strings_nif", 3),
        unsupported("engine_register_nif", 2),
        unsupported("engine_unregister_nif", 2),
        unsupported("engine_add_nif", 1),
        unsupported("engine_remove_nif", 1),
        unsupported("engine_get_first_nif", 0),
        unsupported("engine_get_next_nif", 1),
        unsupported("engine_get_id_nif", 1),
        unsupported("engine_get_name_nif", 1),
        unsupported("engine_get_all_methods_nif", 0),
        unsupported("ensure_engine_loaded_nif", 2),
    };
    return kEntries;
}

}  // namespace clause::crypto
