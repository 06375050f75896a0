#include "core/code/literal_release.hpp"

#include <deque>
#include <utility>

#include "core/memory/budget.hpp"
#include "core/memory/literal_area.hpp"
#include "core/process/growth.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/crew.hpp"

namespace clause {
namespace {

struct Release {
    std::shared_ptr<const void> owner;
    const LiteralArea *area = nullptr;
    std::uint64_t bytes = 0;
};

Mutex mutex;
Term collector = Term::none();
[[clang::no_destroy]] std::deque<Release> waiting;
/// Has no owner while the collector is idle.
[[clang::no_destroy]] Release under_way;
std::uint64_t unreleased_bytes = 0;
[[clang::no_destroy]] std::vector<Pid> held_up;

bool is_congested() { return unreleased_bytes > budget::margin() / 2; }

}  // namespace

void set_literal_collector(Pid pid) { collector = pid; }
bool is_literal_collector(Pid pid) { return pid == collector; }

void release_later(std::shared_ptr<const void> owner, const LiteralArea *area, std::uint64_t own_bytes) {
    // With one thread, no other process can be in the middle of a builtin.
    if (area == nullptr && !kHasThreads) return;
    const std::uint64_t bytes = own_bytes + (area != nullptr ? area->footprint() : 0);
    bool is_idle = false;
    {
        const Lock lock(mutex);
        is_idle = waiting.empty() && under_way.owner == nullptr;
        waiting.push_back({std::move(owner), area, bytes});
        unreleased_bytes += bytes;
    }
    if (is_idle && !collector.is_none()) send_message(collector, Pid(collector), "copy_literals"_atom);
}

bool must_await_releases(Pid pid) {
    const Lock lock(mutex);
    if (!is_congested()) return false;
    held_up.push_back(pid);
    return true;
}

bool condemn_next_area() {
    const Pause pause;
    Release finished;  // Outlasts the lock, as it may end resources.
    const Lock lock(mutex);
    finished = std::exchange(under_way, {});
    unreleased_bytes -= finished.bytes;
    for (; !is_congested() && !held_up.empty(); held_up.pop_back()) wake(held_up.back());
    if (!waiting.empty()) {
        under_way = std::move(waiting.front());
        waiting.pop_front();
    }
    LiteralArea::condemned.store(under_way.area);
    return under_way.owner != nullptr;
}

void leave_condemned_area(Process &process) {
    const LiteralArea *area = LiteralArea::condemned.load();
    if (area == nullptr) return;
    // Signals that are still to be handled came after the request, so they do not refer to the area.
    if (!process.mailbox.move_all_to(process.heap) || !collect_on_account(process, Collection::major, area))
        process.exit_with("killed"_atom);
}

}  // namespace clause
