#include "core/process/growth.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/memory/budget.hpp"
#include "core/process/process.hpp"

namespace clause {
namespace {

Mutex mutex;
constinit Grower growers[16];

}  // namespace

// A newcomer wears down the least, and then takes its place. A small note is dropped rather than waited for.
void note_growth(Pid pid, std::int64_t bytes) {
    constexpr std::int64_t kLeastAwaited = 16 << 10;
    if (std::abs(bytes) >= kLeastAwaited) {
        mutex.lock();
    } else if (bytes == 0 || !mutex.try_lock()) {
        return;
    }
    Grower *grower = std::ranges::find(growers, pid, &Grower::pid);
    if (grower != std::end(growers)) {
        grower->bytes = std::max<std::int64_t>(grower->bytes + bytes, 0);
    } else if (bytes > 0) {
        grower = std::ranges::min_element(growers, {}, &Grower::bytes);
        *grower = bytes > grower->bytes ? Grower{pid, bytes - grower->bytes}
                                        : Grower{grower->pid, grower->bytes - bytes};
    }
    // What is long ago fades.
    if (bytes > 0 && std::uint64_t(grower->bytes) > budget::limit() / 2) {
        for (Grower &each : growers) each.bytes /= 2;
    }
    mutex.unlock();
}

bool collect_on_account(Process &process, Collection kind, const LiteralArea *condemned) {
    const std::int64_t balance = budget::account.balance();
    const bool was_watched = budget::is_watched.load();
    const bool has_collected = process.collect(kind, condemned);
    const std::int64_t growth = budget::account.balance() - balance;
    budget::account.settled -= growth;
    if (was_watched) note_growth(process.pid(), growth);
    return has_collected;
}

void forget_growth() {
    const Lock lock(mutex);
    std::ranges::fill(growers, Grower{});
}

Grower fastest_grower() {
    const Lock lock(mutex);
    for (Grower &grower : growers) {
        if (!process_exists(grower.pid)) grower = {};
    }
    return *std::ranges::max_element(growers, {}, &Grower::bytes);
}

}  // namespace clause
