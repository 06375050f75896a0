#include "builtins/system/schedulers.hpp"

#include <algorithm>
#include <vector>

#include "core/process/process.hpp"
#include "core/process/receive.hpp"
#include "core/scheduler/crew.hpp"

namespace clause {
namespace {

struct Block {
    Pid pid;
    bool is_normal;
    std::uint64_t count;
};

/// Held to change what is in service, too.
Mutex mutex;
[[clang::no_destroy]] std::vector<Block> blocks;

Term state_of_blocks() {
    if (blocks.empty()) return schedulers_online() == 1 ? "disabled"_atom : "enabled"_atom;
    return std::ranges::all_of(blocks, &Block::is_normal) ? "blocked_normal"_atom : "blocked"_atom;
}

void unblock_at_exit(Pid pid) {
    const Lock lock(mutex);
    std::erase_if(blocks, [pid](const Block &block) { return block.pid == pid; });
    set_schedulers_online(schedulers_online(), !blocks.empty());
}

Result give(Term result) { return result; }

/// The caller's own scheduler may have gone out of service.
Result after_moving(Context &context, Term result) {
    end_time_slice();
    return trap<give>(context, result);
}

}  // namespace

Result change_schedulers_online(Context &context, Term count) {
    if (!count.is_small() || count.small_value() < 1 || count.small_value() > scheduler_count())
        return badarg();
    const Pause pause;
    const Lock lock(mutex);
    const Term before = Term::small(schedulers_online());
    set_schedulers_online(count.small_value(), !blocks.empty());
    return after_moving(context, before);
}

Result change_multi_scheduling(Context &context, Term change) {
    const bool is_normal = change == "block_normal"_atom || change == "unblock_normal"_atom;
    const bool adds = change == "block"_atom || change == "block_normal"_atom;
    if (!is_normal && !adds && change != "unblock"_atom) return badarg();
    if (scheduler_count() == 1) return multi_scheduling_state();

    const Pause pause;
    const Lock lock(mutex);
    const Pid pid = self_of(context);
    const auto own = std::ranges::find_if(
        blocks, [&](const Block &block) { return block.pid == pid && block.is_normal == is_normal; });
    if (own == blocks.end()) {
        if (adds && call_at_exit(pid, unblock_at_exit)) blocks.push_back({pid, is_normal, 1});
    } else if (adds) {
        ++own->count;
    } else if (--own->count == 0) {
        blocks.erase(own);
    }
    set_schedulers_online(schedulers_online(), !blocks.empty());
    return after_moving(context, state_of_blocks());
}

Term multi_scheduling_state() {
    const Lock lock(mutex);
    return state_of_blocks();
}

Term list_blockers(Heap &heap, bool is_normal) {
    const Lock lock(mutex);
    ListBuilder pids(heap);
    for (const Block &block : blocks) {
        if (block.is_normal == is_normal) pids.add(block.pid);
    }
    return pids.finish();
}

}  // namespace clause
