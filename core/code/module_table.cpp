#include "core/code/module_table.hpp"

#include <deque>
#include <utility>

#include "core/code/literal_release.hpp"
#include "core/code/module.hpp"
#include "core/code/nif_library.hpp"
#include "core/interpreter/stack_trace.hpp"
#include "core/process/process.hpp"
#include "core/support/published_table.hpp"

namespace clause {
namespace {

/// It owns its versions.
struct Versions {
    Atom name;
    Atomic<Module *> current{};
    Atomic<Module *> old{};
    Atomic<Module *> pending{};
};

[[clang::no_destroy]] constinit PublishedTable<Versions> table;
[[clang::no_destroy]] std::deque<Versions> all_versions;
/// The version that is being purged.
Atomic<Module *> doomed;

Versions *find_versions(Atom name) {
    return table.find(name.entry().hash, [name](const Versions &versions) { return versions.name == name; });
}

Versions &versions_of(Atom name) {
    if (Versions *found = find_versions(name)) return *found;
    all_versions.push_back({name});
    table.add(name.entry().hash, all_versions.back());
    return all_versions.back();
}

Module *version(Atom name, Atomic<Module *> Versions::*which) {
    const Versions *versions = find_versions(name);
    return versions == nullptr ? nullptr : (versions->*which).load();
}

Export &export_of(const Function &function) {
    return export_for(function.module, function.name, function.arity);
}

/// The export of a BIF is bound for good, to a function that has no owner.
void bind_exports(const Module &module) {
    for (Function *function : module.exports) {
        Export &entry = export_of(*function);
        if (entry.target == nullptr || entry.target->owner != nullptr) entry.bind(function);
    }
}

/// Leaves alone those that a newer version has taken over.
void unbind_exports(const Module &module) {
    for (const Function *function : module.exports) {
        Export &entry = export_of(*function);
        if (entry.target == function) entry.bind(nullptr);
    }
}

void bind_lambdas(const Module &module) {
    for (Function &function : module.functions) {
        if (function.lambda == nullptr || function.lambda->target == &function) continue;
        function.lambda->name = function.name;
        function.lambda->bind(&function);
    }
}

/// Versions with one MD5 share their lambdas, so the funs of one may go on in another.
const Module *heir_of(const Module &module) {
    for (const auto which : {&Versions::current, &Versions::pending, &Versions::old}) {
        const Module *heir = version(module.name, which);
        if (heir != nullptr && heir != &module && heir->md5 == module.md5) return heir;
    }
    return nullptr;
}

}  // namespace

const Module *current_module(Atom name) { return version(name, &Versions::current); }
const Module *old_module(Atom name) { return version(name, &Versions::old); }
const Module *pending_module(Atom name) { return version(name, &Versions::pending); }
bool has_old_code(Atom name) { return old_module(name) != nullptr; }

std::vector<const Module *> current_modules() {
    std::vector<const Module *> modules;
    for (const Versions &versions : all_versions) {
        if (const Module *module = versions.current.load()) modules.push_back(module);
    }
    return modules;
}

bool runs_old_code(const Context &context, Atom name) {
    const Module *module = doomed.load();
    if (module == nullptr || module->name != name) module = version(name, &Versions::old);
    if (module == nullptr) return false;
    return runs_code_of(context, *module) ||
           (module->nif_library != nullptr && module->nif_library->has(context.builtin));
}

bool awaits_purge(const Lambda &lambda) {
    const Module *module = doomed.load();
    return module != nullptr && module->name == lambda.module && module->md5 == lambda.module_md5;
}

struct CodeChange::State {
    std::vector<Pid> waiters;
    /// Versions that were pushed aside while an on_load function ran. Nothing tells when they are unused.
    std::vector<Module *> displaced;

    void replace(Atomic<Module *> &place, Module *module) {
        if (Module *previous = place.exchange(module)) displaced.push_back(previous);
    }
    void make_current(Versions &versions, Module *module) {
        Module *previous = versions.current.exchange(module);
        if (module != nullptr) bind_exports(*module);
        if (previous == nullptr) return;
        unbind_exports(*previous);
        replace(versions.old, previous);
    }
    static State &instance() {
        [[clang::no_destroy]] static State state;
        return state;
    }
};

CodeChange::CodeChange() : state_(State::instance()) {}

bool CodeChange::has_room_for(Atom name) { return current_module(name) == nullptr || !has_old_code(name); }

void CodeChange::install(std::unique_ptr<Module> module) {
    Versions &versions = versions_of(module->name);
    bind_lambdas(*module);
    if (module->on_load != nullptr) {
        state_.replace(versions.pending, module.release());
    } else {
        state_.make_current(versions, module.release());
    }
}

void CodeChange::accept_pending(Atom name) {
    Versions &versions = versions_of(name);
    state_.make_current(versions, versions.pending.exchange(nullptr));
}

CodeChange::Deletion CodeChange::delete_current(Atom name) {
    Versions *versions = find_versions(name);
    if (versions == nullptr) return Deletion::unknown_name;
    if (versions->old.load() != nullptr) return Deletion::not_purged;
    state_.make_current(*versions, nullptr);
    return Deletion::done;
}

bool CodeChange::begin_purge(Atom name, bool of_pending) {
    Module *module = version(name, of_pending ? &Versions::pending : &Versions::old);
    if (module == nullptr || doomed.load() != nullptr) return false;
    // A pending version that has failed can never be accepted or let stay.
    if (of_pending) versions_of(name).pending.store(nullptr);
    doomed.store(module);
    if (const Module *heir = heir_of(*module)) {
        bind_lambdas(*heir);
    } else {
        for (Lambda *lambda : module->lambdas) lambda->bind(nullptr);
    }
    return true;
}

bool CodeChange::end_purge(Atom name, bool drops) {
    Module *module = doomed.load();
    if (module == nullptr || module->name != name) return false;
    if (drops) {
        Module *expected = module;
        versions_of(name).old.compare_exchange(expected, nullptr);
        std::erase(state_.displaced, module);
        if (NifLibrary *library = std::exchange(module->nif_library, nullptr)) {
            library->module_was_purged();
            library->release();
        }
        release_later(std::shared_ptr<Module>(module), module->literal_area.get(), sizeof(Module));
    } else if (heir_of(*module) == nullptr) {
        bind_lambdas(*module);
    }
    doomed.store(nullptr);
    for (const Pid waiter : std::exchange(state_.waiters, {})) wake(waiter);
    return true;
}

bool CodeChange::wake_after_purge(const Lambda &lambda, Pid waiter) {
    if (!awaits_purge(lambda)) return false;
    state_.waiters.push_back(waiter);
    return true;
}

}  // namespace clause
