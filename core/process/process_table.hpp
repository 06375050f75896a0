// Finding a process by its pid. Pids count up and are never reused; a pid's low bits are its slot.
// Each pid has a lock, shared with a few others, that guards its slot and its process's Inbox: while it
// is held that process cannot be freed. Never take a second one.
#pragma once

#include "core/process/process.hpp"

namespace clause {

class ProcessTable {
  public:
    static constexpr std::size_t kLimit = std::size_t{1} << 20;

    static Mutex &lock_of(Pid pid) { return locks[pid.number() % kLocks]; }
    /// Under the lock of `pid`. Null if there is none.
    static Process *find(Pid pid) {
        Process *process = slots[pid.number() & (slot_count - 1)];
        return process != nullptr && process->pid() == pid ? process : nullptr;
    }

    /// Gives `process` its pid. False if the table is full.
    [[nodiscard]] static bool add(Process &process);
    static void remove(const Process &process);
    static std::size_t count();
    /// In no particular order.
    static std::vector<Pid> list();
    /// About the newest, if there are more than `most`; in the order of their creation.
    static std::vector<Pid> newest(std::size_t most);

  private:
    static constexpr std::size_t kLocks = 64;
    static constexpr std::size_t kFirstCapacity = 1024;

    struct alignas(kThreadSpacing) SpacedMutex : Mutex {};

    static bool grow();

    static inline constinit SpacedMutex locks[kLocks]{};
    static inline constinit Process *first_slots[kFirstCapacity]{};
    static inline constinit Process **slots = first_slots;
    static inline constinit std::size_t slot_count = kFirstCapacity;
};

}  // namespace clause
