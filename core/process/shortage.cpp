// Garbage goes first. What is left is mostly held by a few heavy processes, by a multitude of light ones, or
// by none (atoms, persistent terms, code, timers), and each of the three has its own kind of offender.
#include "core/process/shortage.hpp"

#include <algorithm>
#include <ranges>

#include "core/interpreter/machine.hpp"
#include "core/memory/budget.hpp"
#include "core/process/census.hpp"
#include "core/process/growth.hpp"
#include "core/process/reports.hpp"
#include "core/process/system_server.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/message_timers.hpp"

namespace clause {
namespace {

constexpr std::uint64_t kLeastWorthCollecting = 16 << 10;

OwnedBytes owned_bytes = nullptr;
constinit Atomic<bool> has_killed;

std::uint64_t heavy_bytes() { return budget::limit() / 32; }
bool is_light(const Holding &holding) { return !holding.is_vital && holding.bytes < heavy_bytes(); }

void collect_garbage(const Census &census) {
    for (const Holding &holding : census.holdings()) {
        Process &process = *holding.process;
        const std::uint64_t bytes = process.heap_words() * sizeof(Word) + process.heap.shared_bytes();
        if (bytes < kLeastWorthCollecting || process.is_exiting()) continue;
        // One that runs would take its spare room back at once. One that is too large to move stays as it is.
        (void)collect_on_account(process, process.can_run() ? Collection::major : Collection::compact);
    }
}

void report_kills(const Process &reporter, std::string_view format, Term subject) {
    has_killed.store(true);
    forget_growth();
    log_error(reporter.pid(), reporter.group_leader, format,
              {subject, Term::small(std::int64_t(budget::limit()))});
}

/// Mail from a sender that has ended may be lost, as when a connection is. False if there was none.
bool drop_floods(const Census &census, const Process *of_killed) {
    std::size_t count = 0;
    for (const Holding &holding : census.holdings()) {
        if (!holding.is_flooded) continue;
        count += holding.process->mailbox.drop_unread([&](Term sender) {
            if (of_killed != nullptr) return sender == of_killed->pid();
            return holding.is_vital && sender.is_local_pid() && !process_exists(Pid(sender));
        });
    }
    return count != 0;
}

/// Marks the smallest family that has three quarters of the light processes' memory. The orphans count as
/// one.
void mark_family(const Census &census, std::uint64_t light_bytes) {
    const std::uint64_t most = light_bytes - light_bytes / 4;
    const Holding *head = nullptr;
    std::uint64_t orphans_bytes = 0;
    for (Holding &holding : census.holdings() | std::views::reverse) {
        if (is_light(holding)) holding.sum += holding.bytes;
        if (head == nullptr && holding.sum >= most) head = &holding;
        Holding *parent = census.find(holding.process->parent);
        if (parent != nullptr) parent->is_parent = true;
        if (parent != nullptr) parent->sum += holding.sum;
        if (parent == nullptr && !holding.is_vital) orphans_bytes += holding.sum;
    }
    const bool takes_all = head == nullptr && orphans_bytes < most;
    for (Holding &holding : census.holdings()) {
        const Holding *parent = census.find(holding.process->parent);
        const bool is_chosen_orphan = head == nullptr && !holding.is_vital;
        holding.is_in_family =
            takes_all || &holding == head || (parent != nullptr ? parent->is_in_family : is_chosen_orphan);
    }
}

/// Those that may be spawning more, and then the newest, until half of the limit is free or a third is left.
bool kill_multitude(const Census &census, std::uint64_t light_bytes) {
    mark_family(census, light_bytes);
    std::int64_t count = 0;
    auto excess = std::int64_t(std::min(budget::in_use() - budget::limit() / 2, light_bytes / 3 * 2));
    const auto kill_if = [&](auto is_chosen) {
        for (const Holding &holding : census.holdings() | std::views::reverse) {
            if (!holding.is_in_family || holding.is_vital || holding.process->is_exiting()) continue;
            if (!is_chosen(holding)) continue;
            holding.process->exit_with("killed"_atom);
            excess -= std::int64_t(holding.bytes);
            ++count;
        }
    };
    kill_if([](const Holding &holding) {
        const Process &process = *holding.process;
        return process.can_run() && (holding.is_parent || process.reductions < kSliceReductions);
    });
    // Most of the multitude is at least half as large as the average, and a bystander may be any size.
    const auto members = std::ranges::count_if(census.holdings(), &Holding::is_in_family);
    const std::uint64_t least = light_bytes / std::max<std::uint64_t>(members, 1) / 2;
    kill_if([&](const Holding &holding) { return excess > 0 && holding.bytes >= least; });
    if (count == 0) return false;
    report_kills(*census.holdings().front().process,
                 "~p processes were killed to keep within the memory limit of ~p bytes~n",
                 Term::small(count));
    return true;
}

/// A server of the system grows on behalf of its most frequent client. Null if nobody is to blame.
const Holding *blame_for_growth(const Census &census, Grower grower) {
    const Holding *holding = census.find(grower.pid);
    if (holding == nullptr) return nullptr;
    // What a light process holds itself is not what has filled the memory.
    const std::uint64_t excused = budget::margin() / 8 + (is_light(*holding) ? holding->bytes : 0);
    if (std::uint64_t(grower.bytes) < excused) return nullptr;
    if (!holding->is_vital) return holding;
    if (holding->process->server == nullptr) return nullptr;
    const std::span<const Term> clients = holding->process->server->recent_clients();
    const Holding *keenest = nullptr;
    std::ptrdiff_t most = 1;
    for (const Term pid : clients) {
        const Holding *client = census.find(pid);
        const std::ptrdiff_t requests = std::ranges::count(clients, pid);
        if (client == nullptr || client->is_vital || requests <= most) continue;
        keenest = client;
        most = requests;
    }
    return keenest;
}

/// False if there is nobody to blame.
bool end_offender(const Census &census, Grower grower) {
    std::uint64_t heavy = 0;
    std::uint64_t light = 0;
    std::uint64_t held = 0;
    const Holding *heaviest = nullptr;
    for (const Holding &holding : census.holdings()) {
        held += holding.bytes;
        if (holding.is_vital) continue;
        (is_light(holding) ? light : heavy) += holding.bytes;
        if (heaviest == nullptr || holding.bytes >= heaviest->bytes) heaviest = &holding;
    }
    if (held > heavy + light + heavy_bytes() && drop_floods(census, nullptr)) return true;
    const std::uint64_t most = std::max(heavy, light * census.scale());
    const bool is_mostly_unheld = budget::in_use() > heavy + light * census.scale() + 2 * most;
    if (!is_mostly_unheld && most > heavy) return kill_multitude(census, light);
    const Holding *offender = is_mostly_unheld ? blame_for_growth(census, grower) : heaviest;
    if (offender == nullptr) return false;
    note_memory_kill(*offender->process);
    offender->process->exit_with("killed"_atom);
    drop_floods(census, offender->process);
    return true;
}

}  // namespace

void note_memory_kill(const Process &process) {
    drop_timer_flood(process.pid(), heavy_bytes());
    report_kills(process, "Process ~p ran out of memory and was killed; the memory limit is ~p bytes~n",
                 process.pid());
}

std::string recall_memory_kills() {
    if (!has_killed.load()) return {};
    return "clause: a process ran out of memory and was killed; the memory limit is " +
           std::to_string(budget::limit()) + " bytes (--max-memory)\n";
}

void set_owned_bytes(OwnedBytes measure) { owned_bytes = measure; }

void relieve_shortage() {
    const Pause pause;
    // Another scheduler may have come first.
    if (!budget::is_short.load()) return;
    if (!budget::is_relieved()) collect_garbage(Census(nullptr, UINT64_MAX));
    const Grower grower = fastest_grower();
    while (!budget::is_relieved() && end_offender(Census(owned_bytes, heavy_bytes()), grower)) {
    }
    machine.out_of_memory = false;
    refill_memory_reserve();
    budget::end_shortage();
}

}  // namespace clause
