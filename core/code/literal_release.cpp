#include "core/code/literal_release.hpp"

#include <deque>
#include <utility>

#include "core/memory/literal_area.hpp"
#include "core/process/growth.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/crew.hpp"

namespace clause {
namespace {

struct Release {
    std::shared_ptr<const void> owner;
    const LiteralArea *area = nullptr;
};

Mutex mutex;
Term collector = Term::none();
[[clang::no_destroy]] std::deque<Release> waiting;
/// Has no owner while the collector is idle.
[[clang::no_destroy]] Release under_way;

}  // namespace

void set_literal_collector(Pid pid) { collector = pid; }
bool is_literal_collector(Pid pid) { return pid == collector; }

void release_later(std::shared_ptr<const void> owner, const LiteralArea *area) {
    // With one thread, no other process can be in the middle of a builtin.
    if (area == nullptr && !kHasThreads) return;
    bool is_idle = false;
    {
        const Lock lock(mutex);
        is_idle = waiting.empty() && under_way.owner == nullptr;
        waiting.push_back({std::move(owner), area});
    }
    if (is_idle && !collector.is_none()) send_message(collector, Pid(collector), "copy_literals"_atom);
}

bool condemn_next_area() {
    const Pause pause;
    Release finished;  // Outlasts the lock, as it may end resources.
    const Lock lock(mutex);
    finished = std::exchange(under_way, {});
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
