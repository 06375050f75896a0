#include "native/nif/resource.hpp"

#include <map>

#include "core/process/process.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

/// Guards every resource's monitors too.
Mutex monitors_mutex;
/// By the process's word and the monitor's number.
[[clang::no_destroy]] std::map<std::pair<Word, Word>, NifResource *> monitors;

}  // namespace

NifResource &NifResource::create(ErlNifResourceType &type, std::size_t size) {
    return *new (allocate_memory(sizeof(NifResource) + size)) NifResource(type, size);
}

/// The last reference can go anywhere: in a collection, under the lock of a table or under one of the
/// library's own. So the library's code is not called from here.
void NifResource::destroy() {
    // A destructor may keep and release its own resource.
    if (std::exchange(is_dying_, true)) return;
    drop_monitors();
    if (!type_->library) return finish();
    run_soon([](void *resource) { static_cast<NifResource *>(resource)->finish(); }, this);
}

void NifResource::finish() {
    if (type_->callbacks.dtor != nullptr) call(&ErlNifResourceTypeInit::dtor);
    this->~NifResource();
    free_memory(this);
}

bool NifResource::monitor(Pid process, ErlNifMonitor *made) {
    const Lock lock(monitors_mutex);
    if (is_dying_ || !call_at_exit(process, report_exit)) return false;
    // The callback may run as soon as the lock is free, and look for this where the library keeps it.
    const MonitorName name{Reference::next_number(), process.word()};
    if (made != nullptr) *made = name.to_c();
    if (monitored_ == nullptr) monitored_ = std::make_unique<std::unordered_map<Word, Pid>>();
    monitored_->emplace(name.number, process);
    monitors.emplace(std::pair(name.process, name.number), this);
    return true;
}

bool NifResource::demonitor(const MonitorName &name) {
    const Lock lock(monitors_mutex);
    return monitored_ != nullptr && monitored_->erase(name.number) != 0 &&
           monitors.erase({name.process, name.number}) != 0;
}

void NifResource::drop_monitors() {
    if (monitored_ == nullptr) return;
    const Lock lock(monitors_mutex);
    for (const auto &[number, process] : *monitored_) monitors.erase({process.word(), number});
    monitored_->clear();
}

void NifResource::report_exit(Pid process) {
    while (true) {
        NifResource *resource = nullptr;
        ErlNifMonitor monitor;
        {
            const Lock lock(monitors_mutex);
            const auto next = monitors.lower_bound({process.word(), 0});
            if (next == monitors.end() || next->first.first != process.word()) return;
            const Word number = next->first.second;
            resource = next->second;
            monitors.erase(next);
            resource->monitored_->erase(number);
            if (!resource->try_retain()) continue;
            monitor = MonitorName{number, process.word()}.to_c();
        }
        ErlNifPid pid{to_c(process)};
        if (resource->type_->callbacks.down != nullptr)
            resource->call(&ErlNifResourceTypeInit::down, &pid, &monitor);
        resource->release();
    }
}

extern "C" {

void *enif_alloc_resource(ErlNifResourceType *type, size_t size) {
    return NifResource::create(*type, size).object();
}
void enif_keep_resource(void *object) { NifResource::of(object).retain(); }
void enif_release_resource(void *object) { NifResource::of(object).release(); }
size_t enif_sizeof_resource(void *object) { return NifResource::of(object).size(); }

ERL_NIF_TERM enif_make_resource(ErlNifEnv *env, void *object) {
    return to_c(NifResource::of(object).to_term(env->heap));
}

/// The resource takes the place of a blob as the slice's owner.
ERL_NIF_TERM enif_make_resource_binary(ErlNifEnv *env, void *object, const void *data, size_t size) {
    const Term owner = NifResource::of(object).to_term(env->heap);
    auto *bytes = static_cast<std::uint8_t *>(const_cast<void *>(data));
    return to_c(Term::boxed_at(new (env->heap.allocate(Slice::kWords))
                                   Slice{Slice::kPlain, owner, bytes, 0, size * 8}));
}

int enif_get_resource(ErlNifEnv * /*env*/, ERL_NIF_TERM given, ErlNifResourceType *type, void **object) {
    const Term term = from_c(given);
    NifResource *resource = NifResource::from(term.is(Kind::slice) ? Slice::of(term).owner : term);
    if (resource == nullptr || &resource->nif_type() != type) return 0;
    *object = resource->object();
    return 1;
}

int enif_dynamic_resource_call(ErlNifEnv *env, ERL_NIF_TERM module, ERL_NIF_TERM name, ERL_NIF_TERM term,
                               void *data) {
    NifResource *resource = NifResource::from(from_c(term));
    if (resource == nullptr) return 1;
    const ErlNifResourceType &type = resource->nif_type();
    if (type.module != from_c(module) || type.name != from_c(name) || type.callbacks.dyncall == nullptr)
        return 1;
    NativeLibrary *own_library = std::exchange(env->library, type.library.get());
    type.callbacks.dyncall(env, resource->object(), data);
    env->library = own_library;
    return 0;
}

int enif_monitor_process(ErlNifEnv * /*env*/, void *object, const ErlNifPid *process,
                         ErlNifMonitor *monitor) {
    NifResource &resource = NifResource::of(object);
    if (resource.nif_type().callbacks.down == nullptr) return -1;
    return from_c(process->pid).is_local_pid() && resource.monitor(Pid(from_c(process->pid)), monitor) ? 0
                                                                                                       : 1;
}

int enif_demonitor_process(ErlNifEnv * /*env*/, void *object, const ErlNifMonitor *monitor) {
    return NifResource::of(object).demonitor(MonitorName::of(*monitor)) ? 0 : 1;
}

ERL_NIF_TERM enif_make_monitor_term(ErlNifEnv *env, const ErlNifMonitor *monitor) {
    return to_c(env->heap.make_reference(MonitorName::of(*monitor).number));
}

}  // extern "C"

}  // namespace clause
