// A NIF library that is a shared object. Its module, its dirty calls and those of its resource types that
// have callbacks each keep it loaded.
#pragma once

#include <vector>

#include "core/code/nif_library.hpp"
#include "native/abi/shared_library.hpp"
#include "native/nif/environment.hpp"

namespace clause {

class NativeLibrary final : public NifLibrary {
  public:
    /// The NifLoader.
    static Result load(Process &caller, const NifRequest &request);
    /// The system has halted in good order: runs the callbacks for that, and waits for the calls that delay
    /// it.
    static void halt_all();

    /// Resource types and options can be set only in the callbacks `load` and `upgrade`.
    bool is_loading() const { return is_loading_; }

    /// False if the system is halting and the dirty call is not to start.
    [[nodiscard]] bool begin_dirty_call() const;
    void end_dirty_call() const;

    void *private_data = nullptr;
    bool delays_halt = false;
    ErlNifOnHaltCallback *on_halt = nullptr;
    ErlNifOnUnloadThreadCallback *on_unload_thread = nullptr;

  private:
    NativeLibrary(Atom module_name, SharedLibrary code, const ErlNifEntry &entry)
        : NifLibrary(module_name), code_(std::move(code)), entry_(entry) {}
    ~NativeLibrary() override;

    std::optional<std::string> declare_all(Module &module);
    Result start(Process &caller, const NifRequest &request);
    void module_was_purged() override;
    void destroy() override;

    SharedLibrary code_;
    const ErlNifEntry &entry_;
    bool is_loading_ = false;
    bool has_started_ = false;
};

/// What runs a NIF with these flags; null if they are not valid.
BuiltinFunction nif_caller(unsigned flags);

}  // namespace clause
