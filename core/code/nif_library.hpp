// Libraries that erlang:load_nif binds to the functions of a loaded module. The core knows which functions
// they replace and when their module is purged; what a library is made of is up to the host's loader.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/builtin/registry.hpp"
#include "core/interpreter/context.hpp"

namespace clause {

class NifLibrary;
class Process;
struct Function;
struct Module;

/// One function of a library. It runs as a builtin, so it may trap or park.
struct Nif : BuiltinEntry {
    NifLibrary *library;
    std::uintptr_t implementation;  ///< The loader's own name for it.
    Function *replaced;
};

/// The NIF that `context` has just called. Once that has trapped or parked, it is `context.builtin`.
const Nif &called_nif(const Context &context);

/// Hosts derive from it, and unload in their destructor. Purging the module releases the first reference.
class NifLibrary : public SharedObject {
  public:
    Atom module_name() const { return module_name_; }

    /// Notes a function for `bind`. If the module does not let it be replaced, gives the text of a `bad_lib`.
    std::optional<std::string> declare(Module &module, Atom name, unsigned arity, BuiltinFunction function,
                                       std::uintptr_t implementation);
    /// Replaces the declared functions, and gives the first reference to `module`. Only within a NifLoader.
    void bind(Module &module);
    bool has(const BuiltinEntry *builtin) const;

    /// No process runs the module any more. The other schedulers are paused.
    virtual void module_was_purged() {}

  protected:
    explicit NifLibrary(Atom module_name) : SharedObject(0), module_name_(module_name) {}

  private:
    Atom module_name_;
    std::deque<Nif> nifs_;
};

/// A call of erlang:load_nif by a module that is not old and has no library yet.
struct NifRequest {
    Module &module;
    NifLibrary *previous;  ///< That of the version which `module` supersedes, if any: this is an upgrade.
    std::string path;      ///< Without an extension.
    Term load_info;
};

/// Ends the builtin, with `ok` once it has bound a library or else with nif_error. It is called while the
/// other schedulers are paused.
using NifLoader = Result (*)(Process &caller, const NifRequest &request);

/// Before any code runs. Without a loader, only the NIFs that are built in can be had.
void set_nif_loader(NifLoader loader);

/// For system_info(taints): the modules that have ever had a library, and the drivers that were ever loaded.
void add_taint(Atom name);
Term list_taints(Heap &heap);

/// {error, {Reason, Text}}
Result nif_error(Heap &heap, Atom reason, std::string_view text);

/// Among the built-in NIFs of a module, the name of one that takes load_nif's term and gives its answer.
inline constexpr const char *kLoadNif = "$load";

/// erlang:load_nif, as called by the code that `caller` is running.
Result load_nif_library(Process &caller, std::string path, Term load_info);

}  // namespace clause
