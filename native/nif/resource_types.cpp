// Opening resource types and taking them over. All of it happens while the other schedulers are paused.
#include <algorithm>

#include "core/term/utf8.hpp"
#include "native/nif/resource.hpp"

namespace clause {
namespace {

struct Ownership {
    Counted<ErlNifResourceType> type;
    NativeLibrary *owner;
};

struct Takeover {
    ErlNifResourceType *type;
    ErlNifResourceTypeInit callbacks;
};

[[clang::no_destroy]] std::vector<Ownership> open_types;
/// Those that the library that is loading has asked for.
[[clang::no_destroy]] std::vector<Takeover> takeovers;

Ownership *find_type(Atom module, Atom name) {
    const auto found = std::ranges::find_if(open_types, [=](const Ownership &open) {
        return open.type->module == module && open.type->name == name;
    });
    return found == open_types.end() ? nullptr : &*found;
}

void set_callbacks(ErlNifResourceType &type, const ErlNifResourceTypeInit &callbacks,
                   NativeLibrary &library) {
    const bool has_any = callbacks.dtor != nullptr || callbacks.stop != nullptr ||
                         callbacks.down != nullptr || callbacks.dyncall != nullptr;
    type.callbacks = callbacks;
    type.library = Counted<NativeLibrary>(has_any ? &library : nullptr);
}

/// Only the first `count` of the callbacks are there to be read.
ErlNifResourceType *open_type(ErlNifEnv *env, const char *text, const ErlNifResourceTypeInit *given,
                              int count, ErlNifResourceFlags flags, ErlNifResourceFlags *tried) {
    if (tried != nullptr) *tried = flags;
    const std::optional<Atom> name = atom_from_latin1(text);
    if (!name || env->library == nullptr || !env->library->is_loading()) return nullptr;
    NativeLibrary &library = *env->library;
    const Ownership *existing = find_type(library.module_name(), *name);
    const ErlNifResourceFlags operation = existing != nullptr ? ERL_NIF_RT_TAKEOVER : ERL_NIF_RT_CREATE;
    if ((flags & operation) == 0) return nullptr;
    if (tried != nullptr) *tried = operation;

    const ErlNifResourceTypeInit callbacks{
        count > 0 ? given->dtor : nullptr, count > 1 ? given->stop : nullptr,
        count > 2 ? given->down : nullptr, count, count > 3 ? given->dyncall : nullptr};
    if (existing != nullptr) return takeovers.emplace_back(existing->type.get(), callbacks).type;
    auto *type = new ErlNifResourceType(library.module_name(), *name);
    set_callbacks(*type, callbacks, library);
    open_types.push_back({Counted<ErlNifResourceType>::adopt(type), &library});
    return type;
}

}  // namespace

void settle_resource_types(NativeLibrary &library, bool has_succeeded) {
    const std::vector<Takeover> asked = std::exchange(takeovers, {});
    if (!has_succeeded) {
        for (const Ownership &open : open_types) {
            if (open.owner == &library) set_callbacks(*open.type, {}, library);
        }
        return close_resource_types(library);
    }
    for (const auto &[type, callbacks] : asked) {
        find_type(type->module, type->name)->owner = &library;
        set_callbacks(*type, callbacks, library);
    }
}

void close_resource_types(NativeLibrary &library) {
    std::erase_if(open_types, [&library](const Ownership &open) { return open.owner == &library; });
}

extern "C" {

ErlNifResourceType *enif_open_resource_type(ErlNifEnv *env, const char * /*module*/, const char *name,
                                            ErlNifResourceDtor *destructor, ErlNifResourceFlags flags,
                                            ErlNifResourceFlags *tried) {
    const ErlNifResourceTypeInit callbacks{destructor, nullptr, nullptr, 1, nullptr};
    return enif_init_resource_type(env, name, &callbacks, flags, tried);
}

ErlNifResourceType *enif_open_resource_type_x(ErlNifEnv *env, const char *name,
                                              const ErlNifResourceTypeInit *callbacks,
                                              ErlNifResourceFlags flags, ErlNifResourceFlags *tried) {
    return open_type(env, name, callbacks, 3, flags, tried);
}

ErlNifResourceType *enif_init_resource_type(ErlNifEnv *env, const char *name,
                                            const ErlNifResourceTypeInit *callbacks,
                                            ErlNifResourceFlags flags, ErlNifResourceFlags *tried) {
    return open_type(env, name, callbacks, callbacks->members, flags, tried);
}

}  // extern "C"

}  // namespace clause
