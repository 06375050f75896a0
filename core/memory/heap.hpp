// A process's heap: a nursery, into which everything is allocated, and an old space, into which the
// collector moves what survives.
//
// Allocation never collects. When the nursery is full it goes on in overflow chunks and asks for a
// safepoint; those are function entry, return, receive and a builtin's trap. Between two safepoints raw
// terms and pointers stay valid, in builtins and in compiled code alike.
//
// An old object never points to a young one: write only to objects made since the last safepoint, or to
// those for which is_in_nursery holds.
//
// A Heap that belongs to no process is never collected, and serves as an arena.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "core/memory/shared_object.hpp"
#include "core/term/views.hpp"

namespace clause {

enum class Collection : std::uint8_t {
    none,
    minor,    ///< Empties the nursery.
    major,    ///< Also compacts the old space.
    compact,  ///< Also gives back all spare room, as for hibernation.
};

class Heap {
  public:
    /// Requests of up to this many words may use `allocate`.
    static constexpr std::size_t kBoundedWords = 4096;
    static constexpr std::size_t kFirstNurseryWords = 64;

    Heap() = default;
    Heap(const Heap &) = delete;
    Heap &operator=(const Heap &) = delete;
    ~Heap();

    /// Uninitialised words, for a size that is bounded. Never fails: see allocate_memory.
    [[nodiscard]] Word *allocate(std::size_t words) {
        reserve(words);
        return take_reserved(words);
    }
    /// For a size that Erlang code chooses. Null if there is no memory; the process is then killed as
    /// soon as the caller returns, so any failure will do as its result.
    [[nodiscard]] Word *try_allocate(std::uint64_t words) {
        return words <= room() || try_extend(words) ? take_reserved(words) : nullptr;
    }
    void reserve(std::size_t words) {
        if (words > room()) [[unlikely]]
            extend(words);
    }
    [[nodiscard]] Word *take_reserved(std::size_t words) {
        Word *start = top_;
        top_ += words;
        return start;
    }
    /// Gives back the end of the latest allocation, from `unused` on.
    void give_back(Word *unused) { top_ = unused; }
    /// Makes room for `words`. Compiled code calls it when its inline check fails.
    void extend(std::size_t words);

    Term cons(Term head, Term tail) {
        Word *cell = allocate(2);
        cell[0] = head.word();
        cell[1] = tail.word();
        return Term::cons_at(cell);
    }
    template <class... Terms>
    Tuple tuple(Terms... elements) {
        Word *object = allocate(1 + sizeof...(elements));
        Word *next = object;
        *next = Header(Kind::tuple, sizeof...(elements)).word();
        ((*++next = Term(elements).word()), ...);
        return Tuple(Term::boxed_at(object));
    }
    /// An object whose `size` words after the header are for the caller to fill; none if there is no memory.
    Term try_object(Kind kind, std::size_t size, std::uint32_t extra = 0) {
        Word *object = try_allocate(Word{size} + 1);
        if (object == nullptr) return Term::none();
        *object = Header(kind, size, extra).word();
        return Term::boxed_at(object);
    }
    /// These three give none if there is no memory.
    Term make_tuple(std::span<const Term> elements);
    Term make_list(std::span<const Term> elements, Term tail = Term::nil());
    /// A list of the bytes of `text`.
    Term make_string(std::string_view text, Term tail = Term::nil());
    Term list(std::initializer_list<Term> elements) { return make_list({elements.begin(), elements.size()}); }

    /// `value` is finite.
    Term make_float(double value) {
        const Term immediate = Term::immediate_float(value);
        return immediate.is_none() ? box_float(value) : immediate;
    }
    Term make_integer(std::int64_t value) {
        if (Term::fits_small(value)) return Term::small(value);
        return box_integer(value < 0 ? -Word(value) : Word(value), value < 0);
    }
    Term make_unsigned(std::uint64_t value) {
        return value <= Word{Term::kMaxSmall} ? Term::small(std::int64_t(value)) : box_integer(value, false);
    }
    Reference make_reference(Word number = Reference::next_number(), Term owner = Term::nil());
    /// Takes over one reference to `resource`.
    Term adopt_resource(Resource &resource) { return adopt(Kind::resource, resource); }
    Term adopt_blob(Blob &blob) { return adopt(Kind::blob_holder, blob); }
    /// Takes over the holders of terms that were just copied into this heap.
    void adopt_holders(HolderList &holders);

    bool is_in_nursery(Term pointer) const { return nursery_.contains(pointer); }
    void request_collection(Collection kind);
    Collection requested_collection() const { return requested_; }
    /// A process that often waits between collections keeps a small nursery.
    void note_wait() { waits_since_collection_ += int(waits_since_collection_ != UINT8_MAX); }
    void set_minimum_words(std::size_t words) { minimum_words_ = words < UINT32_MAX ? words : UINT32_MAX; }

    std::size_t young_words_used() const { return retired_words_ + (top_ - area_start_); }
    std::size_t young_capacity() const { return nursery_.words + overflow_words_; }
    std::size_t old_words_used() const { return old_top_ - old_.start; }
    std::size_t old_capacity() const { return old_.words; }
    const HolderList &young_holders() const { return young_holders_; }
    const HolderList &old_holders() const { return old_holders_; }
    std::size_t shared_bytes() const { return young_shared_bytes_ + old_shared_bytes_; }
    std::uint32_t minor_collections() const { return minors_since_major_; }

  private:
    friend class Collector;
    friend struct RuntimeLayout;

    struct Space {
        Word *start = nullptr;
        std::size_t words = 0;

        bool contains(Term pointer) const {
            return std::uintptr_t(pointer.word()) + Term::kPointerBias - std::uintptr_t(start) <
                   words * sizeof(Word);
        }
    };
    struct alignas(8) Chunk {
        Chunk *next;
    };

    std::size_t room() const { return limit_ - top_; }
    bool try_extend(std::uint64_t words);
    bool open_area(std::uint64_t words, bool must_succeed);
    void reset_young(std::size_t nursery_words);
    void open_nursery();
    /// By bytes, so no member may point into the Heap itself.
    void swap(Heap &other);
    Term box_float(double value);
    Term box_integer(Word magnitude, bool negative);
    Term adopt(Kind kind, SharedObject &object);
    void add_holder(Holder &holder);

    Word *top_ = nullptr;
    Word *limit_ = nullptr;       ///< Short of the nursery's end until a collection has been asked for.
    Word *area_start_ = nullptr;  ///< Of the nursery or chunk that top_ is in.
    Space nursery_;
    Space old_;
    Word *old_top_ = nullptr;
    Chunk *overflow_ = nullptr;
    std::size_t overflow_words_ = 0;
    std::size_t retired_words_ = 0;  ///< Used in areas that allocation has left.
    std::size_t major_threshold_ = 0;
    HolderList young_holders_;
    HolderList old_holders_;
    std::size_t young_shared_bytes_ = 0;
    std::size_t old_shared_bytes_ = 0;
    std::size_t old_shared_threshold_ = 0;
    std::uint32_t minimum_words_ = kFirstNurseryWords;
    std::uint16_t minors_since_major_ = 0;
    std::uint8_t waits_since_collection_ = 0;  ///< It stays at the most that it can count.
    Collection requested_ = Collection::none;
};

/// Builds a list from its first element on. It must be finished before the next safepoint.
class ListBuilder {
  public:
    explicit ListBuilder(Heap &heap) : heap_(heap) {}
    ListBuilder(const ListBuilder &) = delete;
    ListBuilder &operator=(const ListBuilder &) = delete;

    void add(Term element) {
        *open_tail_ = heap_.cons(element, Term::nil());
        open_tail_ = open_tail_->cell() + 1;
    }
    Term finish(Term tail = Term::nil()) {
        *open_tail_ = tail;
        return first_;
    }

  private:
    Heap &heap_;
    Term first_ = Term::nil();
    Term *open_tail_ = &first_;
};

}  // namespace clause
