// Splits BER into its values, on which the modules that asn1ct generates go to work.
#include <cstring>

#include "builtins/asn1/ber.hpp"
#include "core/bits/iodata.hpp"
#include "core/support/work_stack.hpp"

namespace clause::asn1 {
namespace {

class Decoder final : public TrapState {
  public:
    explicit Decoder(Bytes input) : input_(input.term), input_size_(input.size()), limit_(input.size()) {}

    /// {Value, Rest} or {error, {Reason, Position}}.
    std::optional<Result> run(Heap &heap);

    void trace_roots(Collector &collector) override {
        collector.trace(input_);
        collector.trace(siblings_);
        for (std::size_t index = 0; index < parents_.size(); ++index)
            collector.trace(parents_[index].siblings);
    }

  private:
    static constexpr std::size_t kDeepest = 512;  ///< As in OTP.

    /// A constructed value that is being read, and the state of the one around it.
    struct Parent {
        Term tag;
        Term siblings;
        std::size_t limit;
        bool is_indefinite;
    };

    std::size_t left() const { return limit_ - position_; }
    bool fail(Atom reason) {
        fault_ = reason;
        return false;
    }

    // These are false if the input is faulty, and then leave the position where OTP reports it.
    bool read_tag(Term &tag, bool &is_constructed);
    bool read_length(std::size_t &length);
    bool read_value(Heap &heap);
    bool step(Heap &heap);
    void close_parent(Heap &heap);
    Term slice(Heap &heap, std::size_t size) const;

    Term input_;
    std::size_t input_size_;
    const std::uint8_t *bytes_ = nullptr;  ///< Good for one portion.
    std::size_t position_ = 0;
    std::size_t limit_;            ///< Where the innermost value of a definite length ends.
    Term siblings_ = Term::nil();  ///< What the innermost parent has so far, in reverse.
    Term fault_ = Term::nil();
    WorkStack<Parent> parents_;
};

/// Most contents are a few bytes. Those are copied in whole words, where the input has that many.
Term Decoder::slice(Heap &heap, std::size_t size) const {
    const Word bits = Word{size} * 8;
    if (bits > HeapBits::kMaxBits || position_ + size + sizeof(Word) > input_size_)
        return make_sub_bitstring(heap, Bitstring(input_), Word{position_} * 8, bits);
    Word *object = heap.allocate(HeapBits::words_for(bits));
    std::uint8_t *contents = HeapBits::create_at(object, bits).data();
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::size_t offset = 0; offset < size; offset += sizeof(Word))
        std::memcpy(contents + offset, bytes_ + position_ + offset, sizeof(Word));
    return Term::boxed_at(object);
}

bool Decoder::read_tag(Term &tag, bool &is_constructed) {
    if (left() < 2) return fail("invalid_value"_atom);
    const std::uint8_t first = bytes_[position_];
    is_constructed = (first & kConstructed) != 0;
    unsigned number = first & kLongNumber;
    if (number == kLongNumber) {
        // OTP allows two digits.
        if (left() < 3) return fail("invalid_value"_atom);
        number = bytes_[++position_] >= kMore ? (bytes_[position_++] - kMore) << 7 : 0;
        if (bytes_[position_] >= kMore) return fail("invalid_tag"_atom);
        number |= bytes_[position_];
    }
    tag = Term::small(first >> kWireClassShift << kClassShift | number);
    return ++position_ < limit_ || fail("invalid_tag"_atom);
}

bool Decoder::read_length(std::size_t &length) {
    constexpr std::size_t kMostBeforeLastByte = 0xFFFFFF;
    length = bytes_[position_];
    if (length > kMore) {
        std::size_t count = std::exchange(length, 0) - kMore;
        if (count >= left()) return fail("invalid_length"_atom);
        for (; count != 0; --count) {
            ++position_;
            if (length > kMostBeforeLastByte) return fail("invalid_length"_atom);
            length = length << 8 | bytes_[position_];
        }
    }
    if (length >= left()) return fail("invalid_value"_atom);
    ++position_;
    return true;
}

bool Decoder::read_value(Heap &heap) {
    Term tag = Term::nil();
    bool is_constructed = false;
    if (!read_tag(tag, is_constructed)) return false;
    if (parents_.size() == kDeepest) return fail("unknown"_atom);
    const bool is_indefinite = bytes_[position_] == kMore;
    std::size_t length = 0;
    if (is_indefinite) {
        ++position_;
        if (!is_constructed) return fail("invalid_length"_atom);
    } else if (!read_length(length)) {
        return false;
    }
    if (is_constructed) {
        parents_.push({tag, std::exchange(siblings_, Term::nil()), limit_, is_indefinite});
        if (!is_indefinite) limit_ = position_ + length;
    } else {
        siblings_ = heap.cons(heap.tuple(tag, slice(heap, length)), siblings_);
        position_ += length;
    }
    return true;
}

void Decoder::close_parent(Heap &heap) {
    Term contents = Term::nil();
    for (Term rest = siblings_; rest.is_cons();) {
        const Term cell = std::exchange(rest, rest.tail());
        if (heap.is_in_nursery(cell)) {
            cell.cell()[1] = std::exchange(contents, cell);
        } else {
            contents = heap.cons(cell.head(), contents);
        }
    }
    const Parent parent = parents_.pop();
    siblings_ = heap.cons(heap.tuple(parent.tag, contents), parent.siblings);
    limit_ = parent.limit;
}

bool Decoder::step(Heap &heap) {
    if (parents_.empty()) return read_value(heap);
    if (parents_.top().is_indefinite) {
        if (left() < 2) return fail("invalid_length"_atom);
        if (bytes_[position_] != 0 || bytes_[position_ + 1] != 0) return read_value(heap);
        position_ += 2;
    } else if (left() != 0) {
        return read_value(heap);
    }
    close_parent(heap);
    return true;
}

std::optional<Result> Decoder::run(Heap &heap) {
    constexpr std::int64_t kUnitsPerStep = 4;
    bytes_ = Bitstring(input_).bits().data;
    for (WorkBudget budget; !parents_.empty() || siblings_.is_nil();) {
        if (!budget.spend(kUnitsPerStep)) return std::nullopt;
        if (!step(heap)) return heap.tuple("error"_atom, heap.tuple(fault_, heap.make_unsigned(position_)));
    }
    return heap.tuple(siblings_.head(), slice(heap, left()));
}

Result decode(Context &context, IoData input) {
    return start_walk(context, std::make_unique<Decoder>(input));
}

}  // namespace

BuiltinTable ber_decoding_builtins() {
    static constexpr BuiltinEntry kEntries[] = {nif<decode>("asn1rt_nif", "decode_ber_tlv_raw")};
    return kEntries;
}

}  // namespace clause::asn1
