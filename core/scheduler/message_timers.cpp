#include "core/scheduler/message_timers.hpp"

#include <memory>
#include <utility>

#include "core/memory/copy.hpp"
#include "core/memory/scratch_array.hpp"
#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "core/support/heap_sort.hpp"

namespace clause {
namespace {

struct MessageTimer {
    Word reference;
    std::int64_t deadline;
    Term destination;
    Term sponsor;
    StoredTerm message;
    Timer timer{};
    /// Among those with the same destination.
    MessageTimer *previous = nullptr;
    MessageTimer *next = nullptr;
};

struct Entry {
    Word key = 0;
    MessageTimer *timer = nullptr;
};

Mutex mutex;
[[clang::no_destroy]] WordTable<Entry> by_reference;
[[clang::no_destroy]] WordTable<Entry> by_destination;  ///< The first of each list.

/// Under the mutex. Null if it is not running.
std::unique_ptr<MessageTimer> take(Word reference) {
    Entry *entry = by_reference.find(reference);
    if (entry == nullptr) return nullptr;
    std::unique_ptr<MessageTimer> taken(entry->timer);
    by_reference.erase(*entry);
    taken->timer.reset();
    if (taken->next != nullptr) taken->next->previous = taken->previous;
    if (taken->previous != nullptr) {
        taken->previous->next = taken->next;
    } else if (Entry *list = by_destination.find(taken->destination.word()); taken->next != nullptr) {
        list->timer = taken->next;
    } else {
        by_destination.erase(*list);
    }
    return taken;
}

/// The message leaves under the mutex, so whoever finds the timer gone finds the message sent.
void fire(Word reference) {
    const Lock lock(mutex);
    const std::unique_ptr<MessageTimer> due = take(reference);
    if (due == nullptr) return;
    const Term receiver = due->destination.is_atom() ? whereis(Atom(due->destination)) : due->destination;
    if (receiver.is_local_pid()) send_message(Term::nil(), Pid(receiver), due->message.get());
}

void cancel_timers_to(Pid pid) {
    const Lock lock(mutex);
    while (const Entry *list = by_destination.find(pid.word())) take(list->timer->reference);
}

}  // namespace

bool start_message_timer(Word reference, std::int64_t deadline, Term destination, Term message,
                         Term sponsor) {
    StoredTerm stored(message);
    if (stored.get().is_none()) return false;
    const Lock lock(mutex);
    if (destination.is_local_pid() && !call_at_exit(Pid(destination), cancel_timers_to)) return true;
    auto *started = new MessageTimer{reference, deadline, destination, sponsor, std::move(stored)};
    by_reference.find_or_add(reference).timer = started;
    started->next = std::exchange(by_destination.find_or_add(destination.word()).timer, started);
    if (started->next != nullptr) started->next->previous = started;
    started->timer.start_at(deadline, fire, reference);
    return true;
}

std::optional<std::int64_t> read_message_timer(Word reference) {
    const Lock lock(mutex);
    const Entry *entry = by_reference.find(reference);
    return entry == nullptr ? std::nullopt : std::optional(entry->timer->deadline);
}

std::optional<std::int64_t> cancel_message_timer(Word reference) {
    const Lock lock(mutex);
    const std::unique_ptr<MessageTimer> cancelled = take(reference);
    return cancelled == nullptr ? std::nullopt : std::optional(cancelled->deadline);
}

[[gnu::cold]] void drop_timer_flood(Pid sponsor, std::uint64_t least_bytes) {
    const Lock lock(mutex);
    const ScratchArray<Word> references(by_reference.size());
    if (!references) return;
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    by_reference.for_each([&](const Entry &entry) {
        if (entry.timer->sponsor != sponsor) return;
        references[count++] = entry.key;
        bytes += sizeof(MessageTimer) + entry.timer->message.footprint();
    });
    if (bytes < least_bytes) return;
    // Erasing in the table's own order would leave its rest in one cluster.
    const std::span<Word> flood = references.items().first(count);
    heap_sort(flood);
    const Term timer_server = whereis("timer_server"_atom);
    for (const Word reference : flood) {
        if (take(reference)->destination != timer_server) continue;
        // On this OTP's server forgets its own record of the timer.
        Heap heap;
        send_message(
            Term::nil(), Pid(timer_server),
            heap.tuple("DOWN"_atom, heap.make_reference(reference), "process"_atom, sponsor, "killed"_atom));
    }
}

}  // namespace clause
