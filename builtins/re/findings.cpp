#include "builtins/re/findings.hpp"

#include <algorithm>

#include "core/memory/allocator.hpp"

namespace clause {

Findings::~Findings() { free_memory(parts_); }

bool Findings::add(Captures &captures, RegexMatch match) {
    constexpr std::uint64_t kLeastGrowth = 32;
    const std::size_t count = captures.count_in(match);
    if (capacity_ - size_ <= count) {
        const std::uint64_t capacity = 2 * std::uint64_t{capacity_} + count + kLeastGrowth;
        auto *larger = static_cast<Part *>(try_allocate_memory(capacity * sizeof(Part)));
        if (larger == nullptr) return false;
        std::copy_n(parts_, size_, larger);
        free_memory(std::exchange(parts_, larger));
        capacity_ = capacity;
    }
    for (std::size_t index = 0; index < count; ++index) parts_[size_++] = captures.part_in(match, index);
    parts_[size_++] = {0, count};
    return true;
}

Result Findings::report(Context &context, Term handle, Bytes subject, Term later) {
    constexpr std::int64_t kUnitsPerCapture = 4;
    Findings &findings = *from(handle);
    Heap &heap = context.heap;
    const bool makes_lists =
        findings.type_ == CaptureType::bytes || findings.type_ == CaptureType::characters;
    WorkBudget budget;
    while (findings.size_ != 0) {
        if (!budget.spend()) return trap<report>(context, handle, subject.term, later);
        Term values = Term::nil();
        for (std::size_t count = findings.parts_[--findings.size_].size; count != 0; --count) {
            const Part part = findings.parts_[--findings.size_];
            values = heap.cons(TRY(make_capture(heap, subject, findings.type_, part)), values);
            budget.spend(kUnitsPerCapture + std::int64_t(makes_lists ? part.size : 0));
        }
        later = heap.cons(values, later);
    }
    // The collector does not know of this memory, and may be long in coming.
    free_memory(std::exchange(findings.parts_, nullptr));
    return heap.tuple("match"_atom, later);
}

}  // namespace clause
