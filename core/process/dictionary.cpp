#include "core/process/dictionary.hpp"

#include <algorithm>
#include <utility>

#include "core/memory/allocator.hpp"
#include "core/memory/collector.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

namespace clause {
namespace {

constexpr std::uint32_t kFirstCapacity = 4;
/// Neither is a term, so no key equals them.
constexpr Term kUnused = Term::none();
constexpr Term kErased = Term::from_word(Header(Kind::tuple, 1).word());

Term or_undefined(Term value) { return value.is_none() ? "undefined"_atom : value; }

std::uint32_t hash_of(Term key) { return key.is_atom() ? Atom(key).entry().hash : internal_hash(key); }

}  // namespace

/// The slot of `key`, or else the free one where it belongs.
CLAUSE_INLINE Dictionary::Slot &Dictionary::slot_for(Term key) const {
    Slot *erased = nullptr;
    for (std::uint32_t index = hash_of(key);; ++index) {
        Slot &slot = slots_[index & (capacity_ - 1)];
        if (exactly_equal(slot.key, key)) return slot;
        if (slot.key == kUnused) return erased != nullptr ? *erased : slot;
        if (slot.key == kErased && erased == nullptr) erased = &slot;
    }
}

Term Dictionary::get(Term key) const { return or_undefined(used_ == 0 ? Term::none() : slot_for(key).value); }

Term Dictionary::put(Term key, Term value) {
    if (used_ >= capacity_ / 4 * 3 && !rebuild()) return Term::none();
    Slot &slot = slot_for(key);
    if (slot.key == kUnused) ++used_;
    if (slot.value.is_none()) slot.key = key;
    return or_undefined(std::exchange(slot.value, value));
}

Term Dictionary::erase(Term key) {
    if (used_ == 0) return "undefined"_atom;
    Slot &slot = slot_for(key);
    if (!slot.value.is_none()) slot.key = kErased;
    return or_undefined(std::exchange(slot.value, Term::none()));
}

void Dictionary::clear() {
    if (slots_ != nullptr) free_memory(std::exchange(slots_, nullptr));
    capacity_ = used_ = 0;
}

Term Dictionary::to_list(Heap &heap) const {
    Term pairs = Term::nil();
    for_each_backwards(0, capacity_,
                       [&](Term key, Term value) { pairs = heap.cons(heap.tuple(key, value), pairs); });
    return pairs;
}

bool Dictionary::rebuild() {
    const std::span<Slot> old = slots();
    const std::uint32_t size = std::ranges::count_if(old, [](Slot slot) { return !slot.value.is_none(); });
    const std::uint32_t capacity = std::max(std::bit_ceil(size * 2), kFirstCapacity);
    void *memory = try_allocate_memory(Word{capacity} * sizeof(Slot));
    if (memory == nullptr) return false;
    slots_ = static_cast<Slot *>(memory);
    capacity_ = capacity;
    used_ = size;
    std::ranges::fill(slots(), Slot{kUnused, Term::none()});
    for (const Slot &slot : old) {
        if (!slot.value.is_none()) slot_for(slot.key) = slot;
    }
    free_memory(old.data());
    return true;
}

void Dictionary::trace_roots(Collector &collector) {
    if (used_ != 0) collector.trace({reinterpret_cast<Term *>(slots_), std::size_t{capacity_} * 2});
}

}  // namespace clause
