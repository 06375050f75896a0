#include "core/code/nif_library.hpp"

#include <algorithm>

#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/interpreter/ops_control.hpp"
#include "core/process/process.hpp"
#include "core/term/print.hpp"

namespace clause {
namespace {

Result refuse_library(Process &caller, const NifRequest &request) {
    return nif_error(caller.heap, "load_failed"_atom,
                     "Failed to load NIF library: '" + request.path + ": this host has no shared objects'");
}

NifLoader host_loader = refuse_library;
Mutex taints_mutex;
[[clang::no_destroy]] std::vector<Term> taints;

/// Null if the builtin is the first function of its process.
Module *calling_module(const Context &context) {
    const Function *function = function_containing(context.pc);
    if (function == nullptr || function->builtin != nullptr) {
        const auto frames = context.stack.used();
        const auto latest = std::ranges::find_if(frames, is_return_address);
        function = latest == frames.end() ? nullptr : function_containing(return_target(*latest));
    }
    return function == nullptr ? nullptr : function->owner;
}

}  // namespace

const Nif &called_nif(const Context &context) {
    return static_cast<const Nif &>(**static_cast<const ops::CallBuiltin<true> *>(context.pc)->builtin);
}

std::optional<std::string> NifLibrary::declare(Module &module, Atom name, unsigned arity,
                                               BuiltinFunction function, std::uintptr_t implementation) {
    const auto complaint = [&](const char *start) {
        return start + print_term(module.name) + ":" + std::string(name.text()) + "/" + std::to_string(arity);
    };
    const auto found = std::ranges::find_if(module.functions, [=](const Function &candidate) {
        return candidate.name == name && candidate.arity == arity;
    });
    if (found == module.functions.end()) return complaint("Function not found ");
    if (!found->is_nif_stub) return complaint("Function not declared as nif ");
    if (std::ranges::contains(nifs_, &*found, &Nif::replaced)) return complaint("Duplicate NIF entry for ");
    nifs_.push_back({{module.name.entry().text, name.entry().text, function, found->arity, BuiltinKind::nif},
                     this,
                     implementation,
                     &*found});
    return std::nullopt;
}

void NifLibrary::bind(Module &module) {
    for (const Nif &nif : nifs_) replace_with_builtin(*nif.replaced, nif);
    module.nif_library = this;
    add_taint(module.name);
}

bool NifLibrary::has(const BuiltinEntry *builtin) const {
    return builtin != nullptr &&
           std::ranges::any_of(nifs_, [builtin](const Nif &nif) { return &nif == builtin; });
}

void set_nif_loader(NifLoader loader) { host_loader = loader; }

void add_taint(Atom name) {
    const Lock lock(taints_mutex);
    if (!std::ranges::contains(taints, Term(name))) taints.insert(taints.begin(), name);
}

Term list_taints(Heap &heap) {
    const Lock lock(taints_mutex);
    return heap.make_list(taints);
}

Result nif_error(Heap &heap, Atom reason, std::string_view text) {
    return heap.tuple("error"_atom, heap.tuple(reason, TRY(heap.make_string(text))));
}

Result load_nif_library(Process &caller, std::string path, Term load_info) {
    Module *module = calling_module(caller);
    if (module == nullptr) return nif_error(caller.heap, "bad_lib"_atom, "load_nif was called by no module");
    // Builtins that stand for NIFs were bound when their module was loaded.
    if (has_nifs(module->name)) {
        const BuiltinEntry *load = find_builtin(module->name, Atom::intern(kLoadNif), 1);
        return load == nullptr ? "ok"_atom : load->function(caller, &load_info);
    }

    const Pause pause;
    const Module *current = current_module(module->name);
    const bool is_pending = module == pending_module(module->name);
    if (!is_pending && module != current) {
        return nif_error(caller.heap, "old_code"_atom,
                         "Calling load_nif from old module '" + print_term(module->name) + "' not allowed");
    }
    if (module->nif_library != nullptr) {
        return nif_error(caller.heap, "reload"_atom,
                         "NIF library already loaded (reload disallowed since OTP 20).");
    }
    const Module *previous = is_pending && current != nullptr ? current : old_module(module->name);
    return host_loader(
        caller, {*module, previous == nullptr ? nullptr : previous->nif_library, std::move(path), load_info});
}

}  // namespace clause
