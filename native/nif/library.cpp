#include "native/nif/library.hpp"

#include <atomic>
#include <cerrno>
#include <cstdarg>

#include "core/code/module.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/crew.hpp"
#include "core/term/print.hpp"
#include "core/term/utf8.hpp"
#include "native/nif/resource.hpp"

namespace clause {
namespace {

Mutex libraries_mutex;
/// Those that have started, and whose module has not been purged.
[[clang::no_destroy]] std::vector<Counted<NativeLibrary>> libraries;

std::atomic<bool> is_halting;
std::atomic<unsigned> calls_delaying_halt;

bool is_at_least(const ErlNifEntry &entry, int major, int minor) {
    return std::pair(entry.major, entry.minor) >= std::pair(major, minor);
}

std::string version_of(const ErlNifEntry &entry) {
    return std::to_string(entry.major) + "." + std::to_string(entry.minor);
}

/// The text of a `bad_lib`, if the library is not for this runtime or not for `module`.
std::optional<std::string> find_mismatch(const ErlNifEntry *entry, Atom module) {
    if (entry == nullptr) return "Library init-call unsuccessful";
    if (is_at_least(*entry, ERL_NIF_MAJOR_VERSION, ERL_NIF_MINOR_VERSION + 1)) {
        return "That '" + print_term(module) + "' NIF library needs " + entry->min_erts +
               " or newer. Either try to recompile the NIF lib or use a newer erts runtime.";
    }
    // Version 2.5 was an experiment with maps.
    if (entry->major < ERL_NIF_MIN_REQUIRED_MAJOR_VERSION_ON_LOAD || version_of(*entry) == "2.5") {
        return "That old NIF library (" + version_of(*entry) +
               ") is not compatible with this erts runtime (" + std::to_string(ERL_NIF_MAJOR_VERSION) + "." +
               std::to_string(ERL_NIF_MINOR_VERSION) + "). Try recompile the NIF lib.";
    }
    if (is_at_least(*entry, 2, 1) && std::string_view(entry->vm_variant) != ERL_NIF_VM_VARIANT) {
        return "Library (" + std::string(entry->vm_variant) +
               ") not compiled for this vm variant (" ERL_NIF_VM_VARIANT ").";
    }
    if (atom_from_latin1(entry->name, NewAtoms::refuse) != module && entry->name != module.text()) {
        return "Library module name '" + std::string(entry->name) + "' does not match calling module '" +
               print_term(module) + "'";
    }
    return std::nullopt;
}

/// Before version 2.7 the entries of the table had no flags.
ErlNifFunc function_of(const ErlNifEntry &entry, std::size_t index) {
    const bool has_flags =
        is_at_least(entry, 2, 7) && (is_at_least(entry, 2, 12) || (entry.options & 1) != 0);
    const std::size_t size = has_flags ? sizeof(ErlNifFunc) : offsetof(ErlNifFunc, flags);
    ErlNifFunc function{};
    std::memcpy(&function, reinterpret_cast<const char *>(entry.funcs) + index * size, size);
    return function;
}

template <class Value>
int set_once(Value &option, Value value) {
    if (!value) return EINVAL;
    if (option) return EEXIST;
    option = value;
    return 0;
}

}  // namespace

Result NativeLibrary::load(Process &caller, const NifRequest &request) {
    Heap &heap = caller.heap;
    SharedLibrary code(request.path);
    if (!code) {
        const std::string cause = SharedLibrary::last_error();
        const std::string subject = cause.contains(request.path) ? "" : " " + request.path;
        return nif_error(heap, "load_failed"_atom,
                         "Failed to load NIF library" + subject + ": '" + cause + "'");
    }
    const auto describe = reinterpret_cast<ErlNifEntry *(*)()>(code.find("nif_init"));
    if (describe == nullptr) {
        return nif_error(heap, "bad_lib"_atom,
                         "Failed to find library init function: '" + SharedLibrary::last_error() + "'");
    }
    const ErlNifEntry *entry = describe();
    if (const auto mismatch = find_mismatch(entry, request.module.name))
        return nif_error(heap, "bad_lib"_atom, *mismatch);

    const auto library =
        Counted<NativeLibrary>::adopt(new NativeLibrary(request.module.name, std::move(code), *entry));
    if (const auto problem = library->declare_all(request.module))
        return nif_error(heap, "bad_lib"_atom, *problem);
    return library->start(caller, request);
}

std::optional<std::string> NativeLibrary::declare_all(Module &module) {
    for (int index = 0; index < entry_.num_of_funcs; ++index) {
        const ErlNifFunc function = function_of(entry_, index);
        const std::optional<Atom> name = atom_from_latin1(function.name);
        if (!name) return "Function not found " + print_term(module.name) + ":" + function.name;
        const BuiltinFunction caller = nif_caller(function.flags);
        if (auto problem = declare(module, *name, function.arity, caller, std::uintptr_t(function.fptr)))
            return problem;
        if (caller == nullptr) {
            return "Illegal flags field value " + std::to_string(int(function.flags)) + " for NIF " +
                   print_term(module.name) + ":" + function.name + "/" + std::to_string(function.arity);
        }
    }
    return std::nullopt;
}

Result NativeLibrary::start(Process &caller, const NifRequest &request) {
    auto *previous = static_cast<NativeLibrary *>(request.previous);
    if (previous != nullptr && entry_.upgrade == nullptr)
        return nif_error(caller.heap, "upgrade"_atom, "Upgrade not supported by this NIF library.");

    ErlNifEnv env{caller.heap, this, caller.pid()};
    int status = 0;
    is_loading_ = true;
    if (previous != nullptr) {
        void *old_data = previous->private_data;
        status = entry_.upgrade(&env, &private_data, &old_data, to_c(request.load_info));
        if (status == 0) previous->private_data = old_data;
    } else if (entry_.load != nullptr) {
        status = entry_.load(&env, &private_data, to_c(request.load_info));
    }
    is_loading_ = false;
    settle_resource_types(*this, status == 0);
    if (status != 0) {
        const Atom step = previous != nullptr ? "upgrade"_atom : "load"_atom;
        return nif_error(
            caller.heap, step,
            "Library " + std::string(step.text()) + "-call unsuccessful (" + std::to_string(status) + ").");
    }
    has_started_ = true;
    retain();
    bind(request.module);
    const Lock lock(libraries_mutex);
    libraries.emplace_back(this);
    return "ok"_atom;
}

void NativeLibrary::module_was_purged() {
    if (on_unload_thread != nullptr) on_unload_thread(private_data);
    close_resource_types(*this);
    const Lock lock(libraries_mutex);
    std::erase_if(libraries, [this](const auto &library) { return library.get() == this; });
}

void NativeLibrary::destroy() {
    if (crew::this_thread.is_scheduler) return delete this;
    run_soon([](void *library) { delete static_cast<NativeLibrary *>(library); }, this);
}

NativeLibrary::~NativeLibrary() {
    if (!has_started_ || entry_.unload == nullptr) return;
    OwnEnvironment env(this);
    entry_.unload(&env, private_data);
}

bool NativeLibrary::begin_dirty_call() const {
    if (!delays_halt) return true;
    ++calls_delaying_halt;
    if (!is_halting) return true;
    end_dirty_call();
    return false;
}

void NativeLibrary::end_dirty_call() const {
    if (delays_halt && --calls_delaying_halt == 0) calls_delaying_halt.notify_one();
}

void NativeLibrary::halt_all() {
    is_halting = true;
    std::vector<Counted<NativeLibrary>> loaded;
    {
        const Lock lock(libraries_mutex);
        loaded = libraries;
    }
    for (const auto &library : loaded) {
        if (library->on_halt != nullptr) library->on_halt(library->private_data);
    }
    while (const unsigned count = calls_delaying_halt) calls_delaying_halt.wait(count);
}

extern "C" {

void *enif_priv_data(ErlNifEnv *env) { return env->library->private_data; }

int enif_set_option(ErlNifEnv *env, ErlNifOption option, ...) {
    if (env == nullptr || env->library == nullptr || !env->library->is_loading()) return EINVAL;
    NativeLibrary &library = *env->library;
    if (option == ERL_NIF_OPT_DELAY_HALT) return set_once(library.delays_halt, true);
    if (option != ERL_NIF_OPT_ON_HALT && option != ERL_NIF_OPT_ON_UNLOAD_THREAD) return EINVAL;
    std::va_list rest;
#pragma clang diagnostic ignored "-Wvarargs"  // OTP's header puts an enumeration last.
    va_start(rest, option);
    auto *callback = va_arg(rest, ErlNifOnHaltCallback *);
    va_end(rest);
    return set_once(option == ERL_NIF_OPT_ON_HALT ? library.on_halt : library.on_unload_thread, callback);
}

}  // extern "C"

}  // namespace clause
