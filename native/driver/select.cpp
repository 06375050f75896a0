// driver_select. The poller makes one call for each request, while a driver is called for as long as it has
// the descriptor selected.
#include <unordered_map>

#include "native/driver/native_driver.hpp"
#include "native/poller.hpp"

namespace clause {
namespace {

/// A descriptor belongs to the port that selected it last.
struct Selection {
    NativePort *port = nullptr;
    int modes = 0;
};

Mutex mutex;
[[clang::no_destroy]] std::unordered_map<Descriptor, Selection> selections;

constexpr int mode_of(Direction direction) {
    return direction == Direction::read ? ERL_DRV_READ : ERL_DRV_WRITE;
}

bool is_selected(const NativePort &port, Descriptor stream, Direction direction) {
    const auto found = selections.find(stream);
    return found != selections.end() && found->second.port == &port &&
           (found->second.modes & mode_of(direction)) != 0;
}

void report(SharedObject *owner, Descriptor stream, Direction direction) {
    const Entered entered(*static_cast<Port *>(owner));
    if (!entered) return;
    NativePort &port = NativePort::of(*static_cast<Port *>(owner));
    if (const Lock lock(mutex); !is_selected(port, stream, direction)) return;
    port.run(direction == Direction::read ? &ErlDrvEntry::ready_input : &ErlDrvEntry::ready_output,
             reinterpret_cast<ErlDrvEvent>(stream));
    if (const Lock lock(mutex); is_selected(port, stream, direction))
        await_ready(stream, direction, {report, owner});
}

void select(NativePort &port, Descriptor stream, int modes) {
    const Lock lock(mutex);
    Selection &selection = selections[stream];
    if (selection.port != &port) {
        if (selection.port != nullptr) forget_descriptor(stream);
        selection = {&port, 0};
        port.selected.insert(stream);
    }
    for (const Direction direction : {Direction::read, Direction::write}) {
        if ((modes & ~selection.modes & mode_of(direction)) != 0)
            await_ready(stream, direction, {report, &port.port});
    }
    selection.modes |= modes & (ERL_DRV_READ | ERL_DRV_WRITE | ERL_DRV_USE);
}

/// Once no mode is left, the driver is free to close the descriptor.
void deselect(NativePort &port, Descriptor stream, int modes) {
    const Lock lock(mutex);
    const auto found = selections.find(stream);
    if (found == selections.end()) return;
    found->second.modes &= (modes & ERL_DRV_USE) != 0 ? 0 : ~modes;
    if (found->second.modes == 0) {
        forget_descriptor(stream);
        selections.erase(found);
        port.selected.erase(stream);
        return;
    }
    for (const Direction direction : {Direction::read, Direction::write}) {
        if ((modes & mode_of(direction)) != 0) stop_awaiting(stream, direction);
    }
}

}  // namespace

void deselect_all(NativePort &port) {
    const Lock lock(mutex);
    for (const Descriptor stream : port.selected) {
        const auto found = selections.find(stream);
        if (found == selections.end() || found->second.port != &port) continue;
        forget_descriptor(stream);
        selections.erase(found);
    }
}

extern "C" int driver_select(ErlDrvPort handle, ErlDrvEvent event, int modes, int is_on) {
    NativePort &port = NativePort::of(handle);
    const ErlDrvEntry &entry = port.driver.entry;
    const auto stream = Descriptor(reinterpret_cast<std::intptr_t>(event));
    if (stream < 0) return -1;
    if (is_on == 0) {
        deselect(port, stream, modes);
        if ((modes & ERL_DRV_USE_NO_CALLBACK) == ERL_DRV_USE && entry.stop_select != nullptr)
            entry.stop_select(event, nullptr);
        return 0;
    }
    // A driver without the callback is not to be called for ever in vain.
    if (entry.ready_input == nullptr) modes &= ~ERL_DRV_READ;
    if (entry.ready_output == nullptr) modes &= ~ERL_DRV_WRITE;
    select(port, stream, modes);
    return 0;
}

}  // namespace clause
