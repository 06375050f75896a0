#include "core/host/input.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/host/events.hpp"

namespace clause {
namespace {

struct Watch {
    Readiness readiness;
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

/// Those who listen again from their handler wait for the next report.
void report(Readiness readiness, Descriptor stream) {
    std::vector<Watch> due;
    const auto is_due = [&](const Watch &each) {
        return each.readiness == readiness && each.stream == stream;
    };
    while (const std::optional<Watch> watch = take_watch(is_due)) due.push_back(*watch);
    for (const Watch &watch : due) {
        watch.handler(*watch.listener);
        watch.listener->release();
    }
}

}  // namespace

void listen_for(Readiness readiness, Descriptor stream, Resource &listener, InputHandler handler) {
    listener.retain();
    stop_listening(listener);
    const Lock lock(watches_mutex);
    watches.push_back({readiness, stream, &listener, handler});
    readiness == Readiness::input ? host().watch_input(stream) : host().watch_room(stream);
}

void stop_listening(Resource &listener) {
    if (take_watch([&](const Watch &watch) { return watch.listener == &listener; })) listener.release();
}

void report_input(Descriptor stream) { report(Readiness::input, stream); }

void report_room(Descriptor stream) { report(Readiness::room, stream); }

}  // namespace clause
