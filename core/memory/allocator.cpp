#include "core/memory/allocator.hpp"

#include <cstdlib>
#include <new>

#include "core/interpreter/machine.hpp"

namespace clause {
namespace {

constexpr std::size_t kReserveBytes = std::size_t{1} << 20;
constexpr std::uint64_t kLargestRequest = SIZE_MAX / 2;

Atomic<void *> reserve;

bool (*shortage_handler)() = nullptr;

bool is_relieved() { return shortage_handler != nullptr && shortage_handler(); }

void spend_reserve() {
    if (is_relieved()) return;
    report_out_of_memory();
    void *memory = reserve.exchange(nullptr);
    if (memory == nullptr && !is_relieved()) panic("out of memory");
    std::free(memory);
}

}  // namespace

void *try_allocate_memory(std::uint64_t bytes) {
    if (bytes > kLargestRequest) return nullptr;
    void *memory = std::malloc(bytes);
    return memory == nullptr && is_relieved() ? std::malloc(bytes) : memory;
}

void *allocate_memory(std::size_t bytes) {
    for (;;) {
        if (void *memory = std::malloc(bytes)) return memory;
        spend_reserve();
    }
}

void free_memory(void *memory) { std::free(memory); }

void set_shortage_handler(bool (*handler)()) { shortage_handler = handler; }

void report_out_of_memory() {
    machine.out_of_memory = true;
    machine.request_safepoint();
}

void refill_memory_reserve() {
    std::set_new_handler(spend_reserve);
    if (reserve.load() == nullptr) std::free(reserve.exchange(std::malloc(kReserveBytes)));
}

}  // namespace clause
