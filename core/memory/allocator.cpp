#include "core/memory/allocator.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "core/interpreter/machine.hpp"
#include "core/memory/budget.hpp"

namespace clause {
namespace {

constexpr std::size_t kReserveBytes = std::size_t{1} << 20;
constexpr std::uint64_t kLargestRequest = SIZE_MAX / 2;
/// What the allocator of the wasm builds keeps beside each block.
constexpr std::int64_t kHeaderBytes = kIsWasm ? sizeof(std::size_t) : 0;

Atomic<void *> reserve;
/// In wasm: how far beyond the limit the memory may grow for the allocation that is under way.
std::uint64_t leeway = 0;
constexpr std::uint64_t kAnyLeeway = UINT32_MAX;
/// The rest of a wasm memory is kept for what cannot be refused.
constexpr std::uint64_t kRefusedBeyond = std::uint64_t{3840} << 20;

struct PlannedFailure {
    const Context *context = nullptr;
    std::uint64_t allocations_before = 0;
};
CLAUSE_THREAD_LOCAL constinit PlannedFailure planned;

bool is_failure_due() {
    if (planned.context == nullptr || planned.context != machine.context) return false;
    return planned.allocations_before-- == 0 && budget::cancel_failure();
}

std::int64_t cost_of(void *memory) { return std::int64_t(malloc_usable_size(memory)) + kHeaderBytes; }

CLAUSE_INLINE void *take(std::size_t bytes) {
    void *memory = std::malloc(bytes);
    if (memory != nullptr) budget::charge(cost_of(memory));
    return memory;
}

CLAUSE_INLINE void *take_on_credit(std::uint64_t bytes) {
    return bytes < std::uint64_t(budget::account.credit) ? take(bytes) : nullptr;
}

void *overdraw(std::size_t bytes, std::uint64_t most = kAnyLeeway) {
    if (kIsWasm) leeway = most;
    void *memory = take(bytes);
    if (kIsWasm) leeway = 0;
    return memory;
}

void *take_from_reserve(std::size_t bytes) {
    budget::note_exhaustion();
    std::free(reserve.exchange(nullptr));
    return overdraw(bytes);
}

[[gnu::noinline]] void *try_allocate_slowly(std::uint64_t bytes) {
    if (is_failure_due() || bytes > kLargestRequest || !budget::allows(bytes)) return nullptr;
    // That the free memory is in pieces is not the fault of whoever asks, least of all for a little of it.
    void *memory = overdraw(bytes, budget::is_modest(bytes) ? kRefusedBeyond : 2 * budget::margin());
    return memory == nullptr && bytes < kReserveBytes / 16 ? take_from_reserve(bytes) : memory;
}

[[gnu::noinline]] void *allocate_slowly(std::size_t bytes) {
    if (is_failure_due()) report_out_of_memory();
    void *memory = overdraw(bytes);
    if (memory == nullptr) memory = take_from_reserve(bytes);
    if (memory == nullptr) panic("out of memory");
    return memory;
}

}  // namespace

void *try_allocate_memory(std::uint64_t bytes) {
    void *memory = take_on_credit(bytes);
    return memory != nullptr ? memory : try_allocate_slowly(bytes);
}

void *allocate_memory(std::size_t bytes) {
    void *memory = take_on_credit(bytes);
    return memory != nullptr ? memory : allocate_slowly(bytes);
}

void free_memory(void *memory) {
    if (memory == nullptr) return;
    budget::refund(cost_of(memory));
    std::free(memory);
}

void report_out_of_memory() {
    machine.out_of_memory = true;
    machine.request_safepoint();
}

bool has_run_out_of_memory() { return machine.out_of_memory; }

void refill_memory_reserve() {
    if (reserve.load() == nullptr) std::free(reserve.exchange(std::malloc(kReserveBytes)));
}

bool budget::may_extend_memory_to(std::uint64_t bytes) {
    return leeway == kAnyLeeway || bytes <= std::min(limit() + leeway, kRefusedBeyond);
}

// Without credit every allocation takes the slow way, so the quick one need not look.
void budget::plan_failure(const Context &context, std::uint64_t count) {
    give_credit(false);
    planned = {&context, count};
}

bool budget::cancel_failure() {
    const bool was_planned = planned.context != nullptr;
    planned = {};
    give_credit();
    return was_planned;
}

}  // namespace clause

// What the C libraries call: see cmake/counted_memory.cmake.
extern "C" void *clause_malloc(std::size_t bytes) {
    void *memory = clause::try_allocate_memory(bytes);
    if (memory == nullptr) clause::report_out_of_memory();
    return memory;
}
extern "C" void *clause_calloc(std::size_t count, std::size_t size) {
    void *memory = clause_malloc(size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size);
    return memory == nullptr ? nullptr : std::memset(memory, 0, count * size);
}
extern "C" void clause_free(void *memory) { clause::free_memory(memory); }

// ThreadSanitizer insists on its own.
#if !__has_feature(thread_sanitizer)
void *operator new(std::size_t bytes) { return clause::allocate_memory(bytes); }
void *operator new[](std::size_t bytes) { return clause::allocate_memory(bytes); }
void *operator new(std::size_t bytes, const std::nothrow_t & /*tag*/) noexcept {
    return clause::try_allocate_memory(bytes);
}
void *operator new[](std::size_t bytes, const std::nothrow_t & /*tag*/) noexcept {
    return clause::try_allocate_memory(bytes);
}
void operator delete(void *memory) noexcept { clause::free_memory(memory); }
void operator delete[](void *memory) noexcept { clause::free_memory(memory); }
void operator delete(void *memory, std::size_t /*bytes*/) noexcept { clause::free_memory(memory); }
void operator delete[](void *memory, std::size_t /*bytes*/) noexcept { clause::free_memory(memory); }
#endif
