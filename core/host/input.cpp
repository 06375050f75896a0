#include "core/host/input.hpp"

#include <vector>

#include "core/host/events.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

struct Watch {
    Descriptor stream;
    InputListener *listener;
};

Mutex watches_mutex;
std::vector<Watch> watches;

}  // namespace

void listen_for_input(Descriptor stream, InputListener &listener) {
    stop_listening(listener);
    const Lock lock(watches_mutex);
    watches.push_back({stream, &listener});
    host().watch_input(stream);
}

void stop_listening(InputListener &listener) {
    const Lock lock(watches_mutex);
    std::erase_if(watches, [&](const Watch &watch) { return watch.listener == &listener; });
}

void report_input(Descriptor stream) {
    // The lock keeps each listener alive while it is called.
    const Lock lock(watches_mutex);
    for (const Watch &watch : watches) {
        if (watch.stream == stream) watch.listener->input_ready();
    }
    std::erase_if(watches, [&](const Watch &watch) { return watch.stream == stream; });
}

}  // namespace clause
