// The resources of NIF libraries, and their types.
#pragma once

#include <cstddef>
#include <memory>
#include <unordered_map>

#include "native/nif/library.hpp"

/// Its library holds a reference until the module is purged, and so does each resource.
struct enif_resource_type_t final : clause::SharedObject {  // NOLINT(readability-identifier-naming)
    enif_resource_type_t(clause::Atom module_name, clause::Atom type_name)
        : SharedObject(0), module(module_name), name(type_name) {}

    const clause::Atom module;
    const clause::Atom name;
    ErlNifResourceTypeInit callbacks{};
    /// The library that has the callbacks; null if there are none.
    clause::Counted<clause::NativeLibrary> library;
};

namespace clause {

/// The library's bytes follow it.
class alignas(std::max_align_t) NifResource final : public ResourceOf<NifResource> {
  public:
    static NifResource &create(ErlNifResourceType &type, std::size_t size);
    static NifResource &of(void *object) { return *(static_cast<NifResource *>(object) - 1); }

    void *object() { return this + 1; }
    std::size_t size() const { return footprint() - sizeof(NifResource); }
    const ErlNifResourceType &nif_type() const { return *type_; }
    Term to_term(Heap &heap) {
        retain();
        return heap.adopt_resource(*this);
    }

    /// Calls one of the type's callbacks, which is not null, in an environment of its own.
    template <class Callback, class... Arguments>
    void call(Callback ErlNifResourceTypeInit::*callback, Arguments... arguments) {
        OwnEnvironment env(type_->library.get());
        (type_->callbacks.*callback)(&env, object(), arguments...);
    }

    /// False if there is no such process, or the resource is on its way out.
    bool monitor(Pid process, ErlNifMonitor *made);
    /// False if there is no such monitor, as when it has fired.
    bool demonitor(const MonitorName &name);

  private:
    NifResource(ErlNifResourceType &type, std::size_t size) : ResourceOf(size), type_(&type) {}
    void destroy() override;
    void finish();
    void drop_monitors();
    static void report_exit(Pid process);

    Counted<ErlNifResourceType> type_;
    bool is_dying_ = false;
    /// Its monitors' processes by their numbers, once it has had any. Monitors do not keep it alive.
    std::unique_ptr<std::unordered_map<Word, Pid>> monitored_;
};

/// The callback `load` or `upgrade` has returned: what it did to resource types holds, or is undone.
void settle_resource_types(NativeLibrary &library, bool has_succeeded);

/// The library's types can no longer be taken over, and go with their last resources.
void close_resource_types(NativeLibrary &library);

}  // namespace clause
