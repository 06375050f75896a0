#include "core/memory/heap.hpp"

#include <algorithm>
#include <utility>

#include "core/interpreter/context.hpp"
#include "core/interpreter/machine.hpp"
#include "core/memory/allocator.hpp"

namespace clause {
namespace {

/// The end of the nursery is held back, so that code can run on to its next safepoint without a chunk.
constexpr std::size_t kMostHeldBack = 2048;
/// Many processes allocate next to nothing, so a heap starts with a chunk of this size and no nursery.
constexpr std::size_t kSeedWords = 15;
constexpr std::size_t kLargestSpareWords = std::size_t{1} << 18;
constexpr std::size_t kYoungSharedBytes = std::size_t{2} << 20;

Atomic<Word> last_reference_number;

Word *allocate_words(std::uint64_t words, bool must_succeed) {
    void *memory = words < (Word{1} << 56) ? try_allocate_memory(words * sizeof(Word)) : nullptr;
    if (memory == nullptr && must_succeed) memory = allocate_memory(words * sizeof(Word));
    return static_cast<Word *>(memory);
}

}  // namespace

Word Reference::next_number() { return last_reference_number.add(1); }

Heap::~Heap() {
    young_holders_.release_all();
    old_holders_.release_all();
    reset_young(0);
    free_memory(old_.start);
}

void Heap::swap(Heap &other) {
    std::swap_ranges(reinterpret_cast<char *>(this), reinterpret_cast<char *>(this + 1),
                     reinterpret_cast<char *>(&other));
}

void Heap::extend(std::size_t words) { open_area(words, true); }

bool Heap::try_extend(std::uint64_t words) {
    if (words < SIZE_MAX / sizeof(Word) && open_area(words, false)) return true;
    report_out_of_memory();
    return false;
}

bool Heap::open_area(std::uint64_t words, bool must_succeed) {
    std::uint64_t size = words + std::min(kFirstNurseryWords + overflow_words_, kLargestSpareWords);
    if (top_ == nullptr && words <= kSeedWords) {
        size = kSeedWords;
    } else if (nursery_.start == nullptr && words <= kBoundedWords) {
        const std::size_t nursery_words = std::max<std::size_t>(minimum_words_, words * 2);
        if (Word *start = allocate_words(nursery_words, false)) {
            retired_words_ += top_ - area_start_;
            nursery_ = {start, nursery_words};
            open_nursery();
            return true;
        }
    } else {
        request_collection(Collection::minor);
        if (area_start_ == nursery_.start) limit_ = nursery_.start + nursery_.words;
        if (words <= room()) return true;
    }

    Word *memory = allocate_words(size + 1, false);
    if (memory == nullptr) {
        size = words + kBoundedWords;
        memory = allocate_words(size + 1, must_succeed);
        if (memory == nullptr) return false;
    }
    overflow_ = new (memory) Chunk{overflow_};
    overflow_words_ += size;
    retired_words_ += top_ - area_start_;
    area_start_ = top_ = memory + 1;
    limit_ = top_ + size;
    return true;
}

void Heap::open_nursery() {
    area_start_ = top_ = nursery_.start;
    limit_ = top_ + (nursery_.words - std::min(nursery_.words / 8, kMostHeldBack));
}

void Heap::reset_young(std::size_t nursery_words) {
    while (overflow_ != nullptr) free_memory(std::exchange(overflow_, overflow_->next));
    overflow_words_ = retired_words_ = young_shared_bytes_ = 0;
    if (nursery_words != nursery_.words) {
        free_memory(nursery_.start);
        nursery_ = {};
        // Without a nursery of some size, a process with a deep stack would do little but collect.
        for (; nursery_words != 0 && nursery_.start == nullptr; nursery_words /= 2) {
            if (Word *start = allocate_words(nursery_words, false)) nursery_ = {start, nursery_words};
        }
    }
    open_nursery();
}

void Heap::request_collection(Collection kind) {
    requested_ = std::max(requested_, kind);
    if (machine.context != nullptr && &machine.context->heap == this) machine.request_safepoint();
}

Term Heap::make_tuple(std::span<const Term> elements) {
    const Term tuple = try_object(Kind::tuple, elements.size());
    if (!tuple.is_none()) std::ranges::copy(elements, tuple.fields());
    return tuple;
}

template <class Elements, class ToTerm>
static Term list_from(Heap &heap, Elements elements, Term tail, ToTerm to_term) {
    if (elements.empty()) return tail;
    Word *const first = heap.try_allocate(Word{elements.size()} * 2);
    if (first == nullptr) return Term::none();
    Word *cell = first;
    for (const auto element : elements) {
        cell[0] = to_term(element).word();
        cell[1] = Term::cons_at(cell + 2).word();
        cell += 2;
    }
    cell[-1] = tail.word();
    return Term::cons_at(first);
}

Term Heap::make_list(std::span<const Term> elements, Term tail) {
    return list_from(*this, elements, tail, [](Term element) { return element; });
}

Term Heap::make_string(std::string_view text, Term tail) {
    return list_from(*this, text, tail, [](char byte) { return Term::small(std::uint8_t(byte)); });
}

Term Heap::box_float(double value) {
    Word *object = allocate(2);
    object[0] = Header(Kind::boxed_float, 1).word();
    object[1] = std::bit_cast<Word>(value);
    return Term::boxed_at(object);
}

Term Heap::box_integer(Word magnitude, bool negative) {
    Word *object = allocate(2);
    object[0] = Header(Kind::bignum, 1, negative ? 1 : 0).word();
    object[1] = magnitude;
    return Term::boxed_at(object);
}

Reference Heap::make_reference(Word number, Term owner) {
    Word *object = allocate(Reference::kWords);
    object[0] = Header(Kind::reference, Reference::kWords - 1).word();
    object[1] = number;
    object[2] = owner.word();
    return Reference(Term::boxed_at(object));
}

Term Heap::adopt(Kind kind, SharedObject &object) {
    auto *holder =
        new (allocate(Holder::kWords)) Holder{Header(kind, Holder::kWords - 1).word(), &object, nullptr};
    add_holder(*holder);
    return Term::boxed_at(holder);
}

void Heap::adopt_holders(HolderList &holders) {
    for (Holder *next = holders.take_all(); next != nullptr;) add_holder(*std::exchange(next, next->next));
}

void Heap::add_holder(Holder &holder) {
    young_holders_.add(holder);
    young_shared_bytes_ += holder.object->footprint();
    if (young_shared_bytes_ > kYoungSharedBytes) request_collection(Collection::minor);
}

}  // namespace clause
