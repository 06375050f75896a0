#include "core/process/process_table.hpp"

#include <algorithm>

namespace clause {
namespace {

/// Held, besides the pid's lock, to change a slot; so either is enough to read one.
Mutex table_mutex;
std::size_t process_count = 0;
Word next_number = 0;

}  // namespace

bool ProcessTable::add(Process &process) {
    const Lock lock(table_mutex);
    if (process_count == kLimit || (process_count >= slot_count / 4 * 3 && !grow())) return false;
    ++process_count;
    while (slots[next_number & (slot_count - 1)] != nullptr) ++next_number;
    process.pid_ = Pid::from_number(next_number);
    const Lock slot_lock(lock_of(process.pid()));
    slots[next_number++ & (slot_count - 1)] = &process;
    return true;
}

bool ProcessTable::grow() {
    const std::span old(slots, slot_count);
    const std::size_t capacity = slot_count * 2;
    auto **larger = static_cast<Process **>(try_allocate_memory(capacity * sizeof(Process *)));
    if (larger == nullptr) return false;
    std::fill_n(larger, capacity, nullptr);
    for (Process *process : old) {
        if (process != nullptr) larger[process->pid().number() & (capacity - 1)] = process;
    }
    for (Mutex &mutex : locks) mutex.lock();
    slots = larger;
    slot_count = capacity;
    for (Mutex &mutex : locks) mutex.unlock();
    if (old.data() != first_slots) free_memory(old.data());
    return true;
}

void ProcessTable::remove(const Process &process) {
    const Lock lock(table_mutex);
    const Lock slot_lock(lock_of(process.pid()));
    slots[process.pid().number() & (slot_count - 1)] = nullptr;
    --process_count;
}

std::size_t ProcessTable::count() {
    const Lock lock(table_mutex);
    return process_count;
}

std::vector<Pid> ProcessTable::list() {
    const Lock lock(table_mutex);
    std::vector<Pid> pids;
    pids.reserve(process_count);
    for (const Process *process : std::span(slots, slot_count)) {
        if (process != nullptr) pids.push_back(process->pid());
    }
    return pids;
}

std::vector<Pid> ProcessTable::newest(std::size_t most) {
    std::vector<Pid> pids;
    {
        const Lock lock(table_mutex);
        pids.reserve(std::min(most, process_count));
        // Pids go round the slots, so going back from the latest meets them in nearly that order.
        for (std::size_t age = 1; age <= slot_count && pids.size() < most; ++age) {
            if (const Process *process = slots[(next_number - age) & (slot_count - 1)])
                pids.push_back(process->pid());
        }
    }
    std::ranges::sort(pids, {}, &Pid::number);
    return pids;
}

std::vector<Pid> all_processes() { return ProcessTable::newest(SIZE_MAX); }

bool process_exists(Pid pid) {
    const Lock lock(ProcessTable::lock_of(pid));
    const Process *process = ProcessTable::find(pid);
    return process != nullptr && !process->inbox.is_closed;
}

}  // namespace clause
