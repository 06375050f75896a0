// epoll, level-triggered. The kernel is told at once of a new interest, but of a lost one only when it
// reports something that nobody waits for. So a descriptor that is awaited again and again stays as it is.
#include "native/poller.hpp"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "core/host/host.hpp"
#include "core/scheduler/clock.hpp"
#include "core/support/assert.hpp"

namespace clause {
namespace {

constexpr std::uint32_t event_of(Direction direction) {
    return direction == Direction::read ? EPOLLIN : EPOLLOUT;
}

/// What the kernel gives back with an event.
struct Tag {
    Descriptor stream;
    std::uint32_t generation;
};

struct Slot {
    Listener &listener(Direction direction) { return listeners[int(direction)]; }
    bool awaits(Direction direction) { return listener(direction).handler != nullptr; }

    Mutex mutex;
    std::uint32_t generation = 0;  ///< How many descriptors with this number have been forgotten.
    std::uint32_t registered = 0;  ///< The events that the kernel looks for.
    bool is_known = false;         ///< To the kernel, even if it looks for nothing.
    Listener listeners[2];
};

/// A slot for each descriptor. Slots never move or go, so finding one takes no lock.
class SlotTable {
  public:
    Slot *find(Descriptor stream) {
        Slot *page = page_of(stream).load();
        return page != nullptr ? &page[unsigned(stream) % kPageSize] : nullptr;
    }
    Slot &operator[](Descriptor stream) {
        CLAUSE_ASSERT(stream >= 0);
        if (Slot *slot = find(stream)) return *slot;
        Slot *none = nullptr;
        auto *page = new Slot[kPageSize];
        if (!page_of(stream).compare_exchange_strong(none, page)) delete[] page;
        return *find(stream);
    }

  private:
    static constexpr std::size_t kPageSize = 1024;

    std::atomic_ref<Slot *> page_of(Descriptor stream) {
        return std::atomic_ref(pages_[unsigned(stream) / kPageSize]);
    }

    Slot *pages_[(std::size_t{INT32_MAX} + 1) / kPageSize] = {};
};

constinit SlotTable slots;

void release(SharedObject *owner) {
    if (owner != nullptr) owner->release();
}

class Poller {
  public:
    Poller() {
        if (!change(EPOLL_CTL_ADD, {interruption_, 0}, EPOLLIN | EPOLLET)) panic("cannot create the poller");
    }

    /// The slot is locked. If the kernel refuses, using the descriptor will show why.
    void register_events(Slot &slot, Descriptor stream, std::uint32_t events) {
        if (events == slot.registered) return;
        const Tag tag{stream, slot.generation};
        // Errors and hang-ups are reported even if nothing is asked for, but so only once.
        const bool is_accepted =
            change(slot.is_known ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, tag, events != 0 ? events : EPOLLONESHOT);
        slot.is_known = is_accepted;
        slot.registered = is_accepted ? events : 0;
        if (is_accepted || events == 0) return;
        const Lock lock(refused_mutex_);
        refused_.push_back(tag);
        interrupt();
    }

    void unregister(Slot &slot, Descriptor stream) const {
        if (std::exchange(slot.is_known, false)) change(EPOLL_CTL_DEL, {stream, 0}, 0);
        slot.registered = 0;
    }

    /// Each write is an edge, so the count is never read.
    void interrupt() const { eventfd_write(interruption_, 1); }

    void collect_events(std::int64_t deadline) {
        const bool is_timed = deadline != 0 && deadline != INT64_MAX;
        const std::int64_t left =
            is_timed ? std::max<std::int64_t>(deadline - host().monotonic_nanoseconds(), 0) : deadline;
        const auto milliseconds = int(std::min<std::int64_t>(left / kNanosecondsPerMillisecond, INT32_MAX));
        count_ = epoll_wait(epoll_, events_, kMostEvents, deadline == INT64_MAX ? -1 : milliseconds);
        if (count_ != 0 || left == 0 || milliseconds != 0) return;
        // epoll_wait cannot wait for less than a millisecond.
        pollfd request{epoll_, POLLIN, 0};
        const timespec rest{0, left};
        if (ppoll(&request, 1, &rest, nullptr) > 0) count_ = epoll_wait(epoll_, events_, kMostEvents, 0);
    }

    void dispatch_events() {
        for (const epoll_event &event : std::span(events_, std::max(std::exchange(count_, 0), 0))) {
            const auto tag = std::bit_cast<Tag>(std::uint64_t{event.data.u64});
            if (tag.stream == interruption_) {
                dispatch_refused();
            } else {
                dispatch(tag, event.events);
            }
        }
    }

  private:
    static constexpr int kMostEvents = 256;

    bool change(int operation, Tag tag, std::uint32_t events) const {
        epoll_event request{events, {.u64 = std::bit_cast<std::uint64_t>(tag)}};
        return epoll_ctl(epoll_, operation, tag.stream, &request) == 0;
    }

    void dispatch_refused() {
        std::vector<Tag> refused;
        {
            const Lock lock(refused_mutex_);
            refused.swap(refused_);
        }
        for (const Tag tag : refused) dispatch(tag, EPOLLERR);
    }

    void dispatch(Tag tag, std::uint32_t events) {
        if ((events & (EPOLLERR | EPOLLHUP)) != 0) events |= EPOLLIN | EPOLLOUT;
        for (const Direction direction : {Direction::read, Direction::write}) {
            if ((events & event_of(direction)) != 0) dispatch(tag, direction);
        }
    }

    void dispatch(Tag tag, Direction direction) {
        Slot &slot = slots[tag.stream];
        Listener listener;
        {
            const Lock lock(slot.mutex);
            if (slot.generation != tag.generation) return;
            if (!slot.awaits(direction))
                return register_events(slot, tag.stream, slot.registered & ~event_of(direction));
            listener = slot.listener(direction);
            if (listener.guard == nullptr || listener.guard->try_lock()) {
                slot.listener(direction) = {};
            } else {
                listener.handler = nullptr;
                if (listener.owner != nullptr) listener.owner->retain();
            }
        }
        if (listener.handler == nullptr) return dispatch_guarded(tag, direction, listener);
        call(listener, tag.stream, direction);
    }

    /// The guard comes before the slot in the order of locks, so the request may be gone once both are held.
    static void dispatch_guarded(Tag tag, Direction direction, const Listener &seen) {
        Slot &slot = slots[tag.stream];
        Listener listener;
        seen.guard->lock();
        {
            const Lock lock(slot.mutex);
            if (slot.generation == tag.generation && slot.listener(direction).guard == seen.guard)
                listener = std::exchange(slot.listener(direction), {});
        }
        if (listener.handler != nullptr) {
            call(listener, tag.stream, direction);
        } else {
            seen.guard->unlock();
        }
        release(seen.owner);
    }

    /// Takes over the request's reference, and its guard, which is locked.
    static void call(const Listener &listener, Descriptor stream, Direction direction) {
        listener.handler(listener.owner, stream, direction);
        if (listener.guard != nullptr) listener.guard->unlock();
        release(listener.owner);
    }

    const int epoll_ = epoll_create1(EPOLL_CLOEXEC);
    const int interruption_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    epoll_event events_[kMostEvents];
    int count_ = 0;
    Mutex refused_mutex_;
    std::vector<Tag> refused_;
};

Poller &poller() {
    [[clang::no_destroy]] static Poller instance;
    return instance;
}

}  // namespace

void await_ready(Descriptor stream, Direction direction, const Listener &listener) {
    if (listener.owner != nullptr) listener.owner->retain();
    Slot &slot = slots[stream];
    Listener replaced;
    {
        const Lock lock(slot.mutex);
        replaced = std::exchange(slot.listener(direction), listener);
        poller().register_events(slot, stream, slot.registered | event_of(direction));
    }
    release(replaced.owner);
}

void stop_awaiting(Descriptor stream, Direction direction) {
    Slot *slot = stream >= 0 ? slots.find(stream) : nullptr;
    if (slot == nullptr) return;
    Listener withdrawn;
    {
        const Lock lock(slot->mutex);
        withdrawn = std::exchange(slot->listener(direction), {});
    }
    release(withdrawn.owner);
}

void forget_descriptor(Descriptor stream) {
    Slot *slot = stream >= 0 ? slots.find(stream) : nullptr;
    if (slot == nullptr) return;
    Listener withdrawn[2];
    {
        const Lock lock(slot->mutex);
        std::swap(withdrawn, slot->listeners);
        poller().unregister(*slot, stream);
        ++slot->generation;
    }
    for (const Listener &listener : withdrawn) release(listener.owner);
}

void close_descriptor(Descriptor stream) {
    forget_descriptor(stream);
    close(stream);
}

bool is_watched(Descriptor stream, Direction direction) {
    Slot &slot = slots[stream];
    const Lock lock(slot.mutex);
    return (slot.registered & event_of(direction)) != 0;
}

void collect_events(std::int64_t deadline) { poller().collect_events(deadline); }
void interrupt_collection() { poller().interrupt(); }
void dispatch_events() { poller().dispatch_events(); }

}  // namespace clause
