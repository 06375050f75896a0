// enif_select. A descriptor belongs to a resource, which it keeps alive, from its first selection until
// ERL_NIF_SELECT_STOP.
#include <climits>

#include "core/memory/copy.hpp"
#include "core/process/process.hpp"
#include "native/nif/resource.hpp"
#include "native/poller.hpp"

namespace clause {
namespace {

struct Notice {
    Term receiver = Term::none();  ///< None unless the direction is selected.
    StoredTerm message;
};

struct Selection {
    Counted<NifResource> resource;
    Notice notices[2];
};

struct Mode {
    Direction direction;
    int flag;
    int cancelled;
};

constexpr Mode kModes[] = {{Direction::read, ERL_NIF_SELECT_READ, ERL_NIF_SELECT_READ_CANCELLED},
                           {Direction::write, ERL_NIF_SELECT_WRITE, ERL_NIF_SELECT_WRITE_CANCELLED}};

Mutex mutex;
[[clang::no_destroy]] std::unordered_map<Descriptor, Selection> selections;

/// The poller holds the mutex.
void notify(SharedObject * /*owner*/, Descriptor stream, Direction direction) {
    const Notice notice = std::exchange(selections[stream].notices[int(direction)], {});
    if (!notice.message.get().is_none())
        send_message(Term::nil(), Pid(notice.receiver), notice.message.get());
}

int cancel(Descriptor stream, int flags) {
    const auto found = selections.find(stream);
    if (found == selections.end()) return 0;
    int result = 0;
    for (const auto [direction, flag, cancelled] : kModes) {
        if ((flags & flag) == 0) continue;
        stop_awaiting(stream, direction);
        if (!std::exchange(found->second.notices[int(direction)], {}).receiver.is_none()) result |= cancelled;
    }
    return result;
}

int stop(Descriptor stream, NifResource &resource) {
    const Counted<NifResource> kept(&resource);
    int result = ERL_NIF_SELECT_STOP_CALLED;
    {
        const Lock lock(mutex);
        result |= cancel(stream, ERL_NIF_SELECT_READ | ERL_NIF_SELECT_WRITE);
        forget_descriptor(stream);
        selections.erase(stream);
    }
    if (resource.nif_type().callbacks.stop != nullptr)
        resource.call(&ErlNifResourceTypeInit::stop, stream, 1);
    return result;
}

void select(Descriptor stream, int flags, NifResource &resource, Term receiver, Term detail) {
    Selection &selection = selections[stream];
    if (selection.resource.get() != &resource) {
        // Whoever had this number before has closed it without saying so.
        forget_descriptor(stream);
        selection = {Counted(&resource), {}};
    }
    for (const Mode &mode : kModes) {
        if ((flags & mode.flag) == 0) continue;
        Heap scratch;
        const Atom event = mode.direction == Direction::read ? "ready_input"_atom : "ready_output"_atom;
        const Term message = (flags & ERL_NIF_SELECT_CUSTOM_MSG) != 0
                                 ? detail
                                 : scratch.tuple("select"_atom, resource.to_term(scratch), detail, event);
        selection.notices[int(mode.direction)] = {receiver, StoredTerm(message)};
        await_ready(stream, mode.direction, {notify, nullptr, &mutex});
    }
}

}  // namespace

extern "C" {

int enif_select_x(ErlNifEnv *env, ErlNifEvent stream, ErlNifSelectFlags flags, void *object,
                  const ErlNifPid *process, ERL_NIF_TERM detail, ErlNifEnv * /*detail_env*/) {
    if (stream < 0) return INT_MIN | ERL_NIF_SELECT_INVALID_EVENT;
    if ((flags & ERL_NIF_SELECT_STOP) != 0) return stop(stream, NifResource::of(object));
    if ((flags & ERL_NIF_SELECT_ERROR) != 0) return INT_MIN | ERL_NIF_SELECT_NOTSUP;
    const Lock lock(mutex);
    if ((flags & ERL_NIF_SELECT_CANCEL) != 0) return cancel(stream, flags);
    const Term receiver = process != nullptr ? from_c(process->pid) : env->caller;
    if (!receiver.is_local_pid()) return INT_MIN | ERL_NIF_SELECT_FAILED;
    select(stream, flags, NifResource::of(object), receiver, from_c(detail));
    return 0;
}

int enif_select(ErlNifEnv *env, ErlNifEvent stream, ErlNifSelectFlags flags, void *object,
                const ErlNifPid *process, ERL_NIF_TERM reference) {
    return enif_select_x(env, stream, flags, object, process, reference, nullptr);
}

}  // extern "C"

}  // namespace clause
