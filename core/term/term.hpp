// A term is one 64-bit word on every target. Its low bits say what it is:
//
//     0000  small integer, 60 bits          x001  list cell
//     xx11  float with a common exponent    x101  boxed object
//     0100  other immediates (low byte)     x010  not a term: a header, a return address, a failure
//                                           x110  not a term: a catch mark on the stack
//
// A pointer term is its address minus 8 plus its tag, so that every field lies at a positive offset
// from it: WebAssembly folds those into the load. Pointers to C++ objects are 8-aligned and so look
// like immediates to the collector.
//
// Heaps move, so a pointer term is valid only until the next safepoint (see core/memory/heap.hpp).
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/support/assert.hpp"

namespace clause {

using Word = std::uint64_t;

/// What a boxed object is. Layouts are in the header that has the view of each.
enum class Kind : std::uint8_t {
    // Every word after the header is a term or a C++ pointer.
    tuple,
    record,
    flat_map,
    hash_map,
    hash_node,  ///< Inner node of a hash map; never a value by itself.
    fun,
    // A term, then raw words.
    slice,
    // Raw words only.
    heap_bits,
    boxed_float,
    bignum,
    reference,
    external_reference,
    resource,
    blob_holder,  ///< Keeps a shared binary alive for slices; never a value by itself.
    external_pid,
    external_port,
};

/// The first word of a boxed object: tag (3 bits), kind (5), words that follow (32), extra (24).
class Header {
  public:
    static constexpr Word kTag = 2;
    static constexpr int kKindShift = 3;
    static constexpr int kSizeShift = 8;
    static constexpr int kExtraShift = 40;

    constexpr explicit Header(Word word) : word_(word) {}
    constexpr Header(Kind kind, std::size_t size, std::uint32_t extra = 0)
        : word_(kTag | Word(kind) << kKindShift | Word{size} << kSizeShift | Word{extra} << kExtraShift) {}

    static constexpr bool is_header(Word word) { return (word & 7) == kTag; }
    constexpr Word word() const { return word_; }
    constexpr Kind kind() const { return Kind(std::uint8_t(word_) >> kKindShift); }
    constexpr std::size_t size() const { return std::uint32_t(word_ >> kSizeShift); }
    constexpr std::uint32_t extra() const { return word_ >> kExtraShift; }

  private:
    Word word_;
};

class Term {
  public:
    static constexpr Word kConsTag = 1;
    static constexpr Word kBoxedTag = 5;
    static constexpr Word kPointerBias = 8;
    static constexpr int kSmallShift = 4;
    static constexpr int kImmediateShift = 8;
    static constexpr Word kAtomTag = 0x04;
    static constexpr Word kNilWord = 0x14;
    static constexpr Word kPidTag = 0x24;
    static constexpr Word kPortTag = 0x34;
    static constexpr Word kNoneWord = 0x02;
    static constexpr std::int64_t kMaxSmall = (std::int64_t{1} << 59) - 1;
    static constexpr std::int64_t kMinSmall = -kMaxSmall - 1;
    /// Adding this and rotating left by kFloatRotation puts 11 in the tag exactly for zero and for
    /// magnitudes of about 1e-38 to 1e38 (and the far ends of the range). All other floats are boxed.
    static constexpr Word kFloatBias = Word{896} << 52;
    static constexpr int kFloatRotation = 4;

    Term() = default;
    static constexpr Term from_word(Word word) { return Term(word); }
    static constexpr Term nil() { return Term(kNilWord); }
    /// Stands for "no term"; never stored in a heap.
    static constexpr Term none() { return Term(kNoneWord); }
    static constexpr bool fits_small(std::int64_t value) { return value >= kMinSmall && value <= kMaxSmall; }
    static constexpr Term small(std::int64_t value) { return Term(Word(value) << kSmallShift); }
    /// The atoms false and true have the indexes 0 and 1.
    static constexpr Term boolean(bool value) { return Term(Word{value} << kImmediateShift | kAtomTag); }
    static Term cons_at(const void *cell) {
        return Term(Word{std::uintptr_t(cell)} - kPointerBias + kConsTag);
    }
    static Term boxed_at(const void *object) {
        return Term(Word{std::uintptr_t(object)} - kPointerBias + kBoxedTag);
    }
    /// The immediate form of `value`, or none if it must be boxed. Heap::make_float does both.
    static constexpr Term immediate_float(double value) {
        const Term term(std::rotl(std::bit_cast<Word>(value) + kFloatBias, kFloatRotation));
        return term.is_immediate_float() ? term : none();
    }
    static constexpr bool matches(Term /*any*/) { return true; }

    constexpr Word word() const { return word_; }
    /// Identity. Use exactly_equal for =:= unless one side is an immediate.
    constexpr bool operator==(const Term &) const = default;

    constexpr bool is_none() const { return word_ == kNoneWord; }
    constexpr bool is_small() const { return (word_ & 15) == 0; }
    constexpr bool is_small_in(std::int64_t least, std::int64_t most) const {
        return is_small() && small_value() >= least && small_value() <= most;
    }
    constexpr bool is_pointer() const { return (word_ & 3) == 1; }
    constexpr bool is_immediate() const { return !is_pointer(); }
    constexpr bool is_cons() const { return (word_ & 7) == kConsTag; }
    constexpr bool is_boxed() const { return (word_ & 7) == kBoxedTag; }
    constexpr bool is_nil() const { return word_ == kNilWord; }
    constexpr bool is_list() const { return is_cons() || is_nil(); }
    constexpr bool is_atom() const { return (word_ & 0xFF) == kAtomTag; }
    constexpr bool is_true() const { return *this == boolean(true); }
    constexpr bool is_boolean() const { return (word_ & ~(Word{1} << kImmediateShift)) == kAtomTag; }
    constexpr bool is_local_pid() const { return (word_ & 0xFF) == kPidTag; }
    constexpr bool is_local_port() const { return (word_ & 0xFF) == kPortTag; }
    constexpr bool is_immediate_float() const { return (word_ & 3) == 3; }

    bool is(Kind kind) const { return is_boxed() && header().kind() == kind; }
    bool is_between(Kind first, Kind last) const {
        return is_boxed() && header().kind() >= first && header().kind() <= last;
    }
    bool is_tuple() const { return is(Kind::tuple); }
    bool is_record() const { return is(Kind::record); }
    bool is_map() const { return is_between(Kind::flat_map, Kind::hash_map); }
    bool is_fun() const { return is(Kind::fun); }
    bool is_bitstring() const { return is_between(Kind::slice, Kind::heap_bits); }
    bool is_bignum() const { return is(Kind::bignum); }
    bool is_integer() const { return is_small() || is_bignum(); }
    bool is_float() const { return is_immediate_float() || is(Kind::boxed_float); }
    bool is_number() const {
        return is_small() || is_immediate_float() || is_between(Kind::boxed_float, Kind::bignum);
    }
    bool is_reference() const { return is_between(Kind::reference, Kind::resource); }
    bool is_pid() const { return is_local_pid() || is(Kind::external_pid); }
    bool is_port() const { return is_local_port() || is(Kind::external_port); }

    constexpr std::int64_t small_value() const { return std::int64_t(word_) >> kSmallShift; }
    double float_value() const {
        return std::bit_cast<double>(is_immediate_float() ? std::rotr(word_, kFloatRotation) - kFloatBias
                                                          : object()[1]);
    }

    Term *cell() const {
        CLAUSE_ASSERT(is_cons());
        return reinterpret_cast<Term *>(bytes() + (kPointerBias - kConsTag));
    }
    Term head() const { return cell()[0]; }
    Term tail() const { return cell()[1]; }

    /// A boxed object, from its header on.
    Word *object() const {
        CLAUSE_ASSERT(is_boxed());
        return reinterpret_cast<Word *>(bytes() + (kPointerBias - kBoxedTag));
    }
    Header header() const { return Header(*object()); }
    /// The words after the header, as terms.
    Term *fields() const { return reinterpret_cast<Term *>(object() + 1); }
    /// Where a list cell or a boxed object starts.
    Word *address() const { return reinterpret_cast<Word *>((std::uintptr_t(word_) & ~7UL) + kPointerBias); }

  private:
    constexpr explicit Term(Word word) : word_(word) {}
    char *bytes() const { return reinterpret_cast<char *>(std::uintptr_t(word_)); }

    Word word_;
};

/// The base of the typed views of a term. A view has `static bool matches(Term)`, by which builtins'
/// arguments are checked, and is made explicitly from a term that is known to match.
template <class View>
class TermView : public Term {
  public:
    TermView() = default;
    constexpr explicit TermView(Term term) : Term(term) { CLAUSE_ASSERT(View::matches(term)); }
};

}  // namespace clause
