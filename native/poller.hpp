// Waiting for descriptors. A listener asks for one call, once reading or writing would not block (which
// includes the end and errors), and asks again if it wants another. Asking again costs no system call.
// All of this may be called from any thread, and from a handler.
#pragma once

#include "core/host/file_system.hpp"
#include "core/memory/shared_object.hpp"

namespace clause {

enum class Direction : std::uint8_t { read, write };

struct Listener {
    /// Called by a scheduler, outside any process, and never from within await_ready. It must not block. The
    /// descriptor may have ceased to be ready.
    void (*handler)(SharedObject *owner, Descriptor stream, Direction direction) = nullptr;
    /// If not null, it is kept alive until the handler has returned or the request is withdrawn.
    SharedObject *owner = nullptr;
    /// If not null, this lock of the owner's is held during the call. Whoever withdraws a request while
    /// holding it gets no call afterwards. Without one, a call that another thread has just begun goes on.
    Mutex *guard = nullptr;
};

/// Replaces any earlier request for that direction. What cannot be polled, as a plain file, is always ready.
void await_ready(Descriptor stream, Direction direction, const Listener &listener);

/// Withdraws the request, if there is one. The caller has a reference of its own to the owner.
void stop_awaiting(Descriptor stream, Direction direction);

/// Withdraws both requests. A descriptor that has ever been awaited must come here before it is closed; then
/// nothing that happened to it is taken for an event of the next one with its number.
void forget_descriptor(Descriptor stream);

/// Forgets it and closes it.
void close_descriptor(Descriptor stream);

/// Whether the kernel is watching it and has reported nothing that went unheeded. Then it is most likely not
/// ready, and awaiting it is cheaper than trying it.
bool is_watched(Descriptor stream, Direction direction);

// For the Lookout (core/scheduler/lookout.hpp).

/// Waits for something to be ready, at most until `deadline` of Host::monotonic_nanoseconds.
void collect_events(std::int64_t deadline);
/// Ends the wait that is going on, or else the next.
void interrupt_collection();
/// Calls the handlers for what has been collected.
void dispatch_events();

}  // namespace clause
