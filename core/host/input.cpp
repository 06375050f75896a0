#include "core/host/input.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/host/events.hpp"

namespace clause {
namespace {

struct Watch {
    Descriptor stream;
    Resource *listener;
    InputHandler handler;
};

Mutex watches_mutex;
std::vector<Watch> watches;

/// The caller takes over the reference to the listener.
template <class Predicate>
std::optional<Watch> take_watch(Predicate is_wanted) {
    const Lock lock(watches_mutex);
    const auto found = std::ranges::find_if(watches, is_wanted);
    if (found == watches.end()) return std::nullopt;
    const Watch taken = *found;
    watches.erase(found);
    return taken;
}

}  // namespace

void listen_for_input(Descriptor stream, Resource &listener, InputHandler handler) {
    listener.retain();
    stop_listening(listener);
    const Lock lock(watches_mutex);
    watches.push_back({stream, &listener, handler});
    host().watch_input(stream);
}

void stop_listening(Resource &listener) {
    if (take_watch([&](const Watch &watch) { return watch.listener == &listener; })) listener.release();
}

void report_input(Descriptor stream) {
    while (const auto watch = take_watch([&](const Watch &each) { return each.stream == stream; })) {
        watch->handler(*watch->listener);
        watch->listener->release();
    }
}

}  // namespace clause
