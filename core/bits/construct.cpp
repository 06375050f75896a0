// Most constructions take one pass, which checks each segment as it writes it: past the end of an
// appendable slice, or into a heap bitstring of the largest size. Only if that pass meets a flaw or runs
// out of room are all segments surveyed first.
#include "core/bits/construct.hpp"

#include <algorithm>
#include <new>

#include "core/bits/append.hpp"
#include "core/bits/bit_writer.hpp"
#include "core/bits/half_float.hpp"
#include "core/interpreter/machine.hpp"
#include "core/map/map.hpp"
#include "core/memory/heap.hpp"
#include "core/number/arithmetic.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

using Type = Segment::Type;
using Segments = std::span<const Segment>;

constexpr std::uint64_t kLeastAppendableBytes = 256;
constexpr std::uint64_t kBitsPerReduction = 8192;

enum class Flaw : std::uint8_t { none, type, size, too_large, unit, too_short, float_size, no_float };

constexpr bool is_append(Type type) { return type == Type::append || type == Type::private_append; }

/// A segment with its operands. `type` is a parameter so that it can be a constant where speed matters.
class Field {
  public:
    /// Moves `operands` on to those of the next segment.
    CLAUSE_INLINE Field(Type type, const Segment &segment, const Term *&operands)
        : type_(is_append(type) ? Type::binary : type), segment_(segment) {
        if (type_ != Type::string) value_ = *operands++;
        if (has_size() && segment.size == Segment::kDynamic) size_ = *operands++;
    }

    std::uint64_t bits() const { return bits_; }

    /// Finds the number of bits, and those flaws that OTP reports before any segment's other flaws.
    CLAUSE_INLINE Flaw measure() {
        if (type_ == Type::utf8) {
            if (!value_.is_small()) return Flaw::type;
            bits_ = std::uint64_t{utf8_size(value_.small_value())} * 8;
        } else if (type_ == Type::utf16) {
            bits_ = value_.is_small() && value_.small_value() < 0x10000 ? 16 : 32;
        } else if (type_ == Type::utf32) {
            bits_ = 32;
        } else if (type_ == Type::binary && segment_.size == Segment::kAll) {
            if (value_.is_bitstring()) {
                bits_ = Bitstring(value_).bit_size();
            } else if (!is_append(segment_.type)) {
                return Flaw::type;
            }
        } else if (segment_.size != Segment::kDynamic) {
            bits_ = std::uint64_t(segment_.size) * segment_.unit;
        } else if (size_.is_small() && size_.small_value() >= 0) {
            if (std::uint64_t(size_.small_value()) > Bitstring::kMaxBits) return Flaw::too_large;
            bits_ = std::uint64_t(size_.small_value()) * segment_.unit;
        } else {
            return size_.is_bignum() && !Bignum(size_).is_negative() ? Flaw::too_large : Flaw::size;
        }
        return Flaw::none;
    }

    /// After measure.
    CLAUSE_INLINE Flaw check() const {
        switch (type_) {
            case Type::string:
                return Flaw::none;
            case Type::integer:
                return value_.is_integer() ? Flaw::none : Flaw::type;
            case Type::float_:
                if (bits_ != 16 && bits_ != 32 && bits_ != 64) return Flaw::float_size;
                if (!value_.is_number()) return Flaw::type;
                return value_.is_bignum() && !to_double(value_) ? Flaw::no_float : Flaw::none;
            case Type::binary:
                if (!value_.is_bitstring()) return Flaw::type;
                if (segment_.size == Segment::kAll)
                    return fills_units(bits_, segment_) ? Flaw::none : Flaw::unit;
                return bits_ <= Bitstring(value_).bit_size() ? Flaw::none : Flaw::too_short;
            default:
                return value_.is_small() && is_code_point(value_.small_value()) ? Flaw::none : Flaw::type;
        }
    }

    /// After check.
    CLAUSE_INLINE void write(BitWriter &writer) const {
        switch (type_) {
            case Type::string:
                return writer.put_bits({segment_.string, 0, bits_});
            case Type::binary:
                return writer.put_bits(Bitstring(value_).bits().subspan(0, bits_));
            case Type::integer:
                return writer.put_integer(value_, bits_, segment_.flags);
            case Type::float_:
                return writer.put_word(float_bits(value_, bits_), bits_, segment_.flags);
            case Type::utf8:
                return writer.put_utf8(value_.small_value(), bits_);
            case Type::utf16:
                return writer.put_word(utf16_bits(), bits_, segment_.flags);
            default:
                return writer.put_word(value_.small_value(), bits_, segment_.flags);
        }
    }

    /// What error_info shows for `flaw`.
    Term culprit(Flaw flaw) const {
        if (flaw == Flaw::float_size) return Term::small(std::int64_t(bits_));
        if (flaw != Flaw::size && flaw != Flaw::too_large) return value_;
        return size_.is_none() ? Term::small(segment_.size) : size_;
    }

    static bool fills_units(std::uint64_t bits, const Segment &segment) {
        return segment.unit == 8 ? bits % 8 == 0 : segment.unit <= 1 || bits % segment.unit == 0;
    }

  private:
    bool has_size() const { return type_ == Type::binary || type_ == Type::integer || type_ == Type::float_; }

    static Word float_bits(Term number, unsigned size) {
        const double value = number.is_float() ? number.float_value() : to_double(number).value_or(0);
        if (size == 64) return std::bit_cast<Word>(value);
        return size == 32 ? std::bit_cast<std::uint32_t>(float(value)) : double_to_half(value);
    }

    /// The high surrogate goes first in either byte order.
    std::uint32_t utf16_bits() const {
        const std::uint32_t code = value_.small_value();
        if (code < 0x10000) return code;
        const std::uint32_t high = high_surrogate_of(code);
        const std::uint32_t low = low_surrogate_of(code);
        return is_little_endian(segment_.flags) ? low << 16 | high : high << 16 | low;
    }

    Type type_;
    const Segment &segment_;
    Term value_ = Term::nil();
    Term size_ = Term::none();
    std::uint64_t bits_ = 0;
};

CLAUSE_INLINE bool try_write(Type type, const Segment &segment, const Term *&operands, BitWriter &writer) {
    Field field(type, segment, operands);
    if (field.measure() != Flaw::none || field.check() != Flaw::none || field.bits() > writer.room())
        return false;
    field.write(writer);
    return true;
}

/// Neighbouring small integers of constant sizes, as in a packet's header, make one field.
struct IntegerRun {
    Word value = 0;
    unsigned size = 0;

    CLAUSE_INLINE bool try_add(const Segment &segment, const Term *operands) {
        if (segment.type != Type::integer || !operands->is_small()) return false;
        const std::uint64_t bits = std::uint64_t(segment.size) * segment.unit;
        if (bits > BitWriter::kMaxStoreBits - size) return false;
        const Word added = BitWriter::in_wire_order(operands->small_value(), bits, segment.flags);
        value = value << bits | (added & ((Word{1} << bits) - 1));
        size += bits;
        return true;
    }
};

constexpr std::uint64_t kNotWritten = ~std::uint64_t{0};

/// The position after the last segment; kNotWritten at a flaw or for lack of room.
std::uint64_t write_segments(std::uint8_t *base, std::uint64_t position, std::size_t capacity,
                             const Segment *segment, const Segment *end, const Term *operands) {
    BitWriter writer(base, position, capacity);
    while (segment != end) {
        if (IntegerRun run; run.try_add(*segment, operands)) {
            for (++segment, ++operands; segment != end && run.try_add(*segment, operands); ++segment)
                ++operands;
            if (run.size > writer.room()) [[unlikely]]
                return kNotWritten;
            writer.put_word(run.value, run.size);
            continue;
        }
        bool written = false;
        switch (segment->type) {
            case Type::append:
            case Type::private_append:
            case Type::binary:
                written = try_write(Type::binary, *segment, operands, writer);
                break;
            case Type::integer:
                written = try_write(Type::integer, *segment, operands, writer);
                break;
            case Type::float_:
                written = try_write(Type::float_, *segment, operands, writer);
                break;
            case Type::string:
                written = try_write(Type::string, *segment, operands, writer);
                break;
            case Type::utf8:
                written = try_write(Type::utf8, *segment, operands, writer);
                break;
            case Type::utf16:
                written = try_write(Type::utf16, *segment, operands, writer);
                break;
            case Type::utf32:
                written = try_write(Type::utf32, *segment, operands, writer);
                break;
        }
        if (!written) [[unlikely]]
            return kNotWritten;
        ++segment;
    }
    return writer.position();
}

struct Survey {
    std::uint64_t bits = 0;
    Flaw flaw = Flaw::none;
    const Segment *segment = nullptr;
    Term culprit = Term::nil();

    Atom reason() const { return flaw == Flaw::too_large ? "system_limit"_atom : "badarg"_atom; }
};

Survey survey_segments(Segments segments, const Term *operands) {
    Survey survey;
    for (const Segment &segment : segments) {
        Field field(segment.type, segment, operands);
        Flaw flaw = field.measure();
        survey.bits += field.bits();
        if (flaw == Flaw::none && survey.bits > Bitstring::kMaxBits) flaw = Flaw::too_large;
        if (flaw != Flaw::none) return {0, flaw, &segment, field.culprit(flaw)};
        flaw = field.check();
        if (flaw != Flaw::none && survey.flaw == Flaw::none) {
            survey = {survey.bits, flaw, &segment, field.culprit(flaw)};
        }
    }
    return survey;
}

bool appends_nothing(Segments segments, const Term *operands, std::uint64_t total_bits) {
    return segments[0].type == Type::append && Bitstring(operands[0]).bit_size() == total_bits;
}

[[gnu::noinline]] Result construct_after_survey(Heap &heap, Segments segments, const Term *operands) {
    const Survey survey = survey_segments(segments, operands);
    if (survey.flaw != Flaw::none) return Result::error(survey.reason());
    if (appends_nothing(segments, operands, survey.bits)) return operands[0];
    const bool appendable = is_append(segments[0].type);
    const std::uint64_t bytes = (survey.bits + 7) / 8;
    const std::uint64_t capacity = appendable ? std::max(2 * bytes, kLeastAppendableBytes) : bytes;
    const NewBitstring result =
        appendable ? allocate_appendable(heap, capacity) : allocate_bitstring(heap, survey.bits);
    if (result.term.is_none()) return out_of_memory();
    write_segments(result.data, 0, capacity, segments.data(), segments.data() + segments.size(), operands);
    if (appendable) Slice::of(result.term).end = survey.bits;
    charge_reductions(survey.bits / kBitsPerReduction);
    return result.term;
}

CLAUSE_INLINE bool try_short_append(Segments segments, const Term *operands) {
    if (segments.size() != 2 || segments[0].type != Type::private_append) return false;
    if (segments[0].unit != 8 && segments[0].unit != 1) return false;
    const Segment &added = segments[1];
    if (added.type == Type::utf8) return try_append_utf8(operands[0], operands[1]);
    return added.type == Type::integer && added.size * added.unit == 8 &&
           try_append_byte(operands[0], operands[1]);
}

[[gnu::noinline]] Result append_in_place(Heap &heap, const Segment *first, std::size_t count,
                                         const Term *operands) {
    const Segments segments(first, count);
    Slice &source = Slice::of(operands[0]);
    if (!Field::fills_units(source.end - source.start, segments[0])) return badarg();
    // A last byte that is partly filled would be written again, and another thread may be reading it.
    if (kHasThreads && source.end % 8 != 0 && Holder::of(source.owner).object->references() > 1)
        return construct_after_survey(heap, segments, operands);
    const std::uint64_t end =
        write_segments(source.base, source.end, capacity_of(source), segments.data() + 1,
                       segments.data() + segments.size(), operands + 1);
    if (end == kNotWritten) [[unlikely]]
        return construct_after_survey(heap, segments, operands);
    if (segments[0].type == Type::private_append || end == source.end) {
        source.end = end;
        return operands[0];
    }
    source.header = Slice::kPlain;
    return Term::boxed_at(new (heap.allocate(Slice::kWords))
                              Slice{Slice::kAppendable, source.owner, source.base, source.start, end});
}

/// A short result stays on the heap even if it is an append: copying it again is cheaper than a blob.
[[gnu::noinline]] Result construct_anew(Heap &heap, const Segment *first, std::size_t count,
                                        const Term *operands) {
    const Segments segments(first, count);
    Word *words = heap.allocate(HeapBits::words_for(HeapBits::kMaxBits));
    const std::uint64_t bits =
        write_segments(reinterpret_cast<HeapBits *>(words)->data(), 0, HeapBits::kMaxBits / 8,
                       segments.data(), segments.data() + segments.size(), operands);
    if (bits == kNotWritten || appends_nothing(segments, operands, bits)) {
        heap.give_back(words);
        return construct_after_survey(heap, segments, operands);
    }
    heap.give_back(words + HeapBits::words_for(bits));
    return Term::boxed_at(&HeapBits::create_at(words, bits));
}

Atom type_name(Type type) {
    switch (type) {
        case Type::integer:
            return "integer"_atom;
        case Type::float_:
            return "float"_atom;
        case Type::utf8:
            return "utf8"_atom;
        case Type::utf16:
            return "utf16"_atom;
        case Type::utf32:
            return "utf32"_atom;
        default:
            return "binary"_atom;
    }
}

Atom flaw_name(Flaw flaw) {
    switch (flaw) {
        case Flaw::type:
            return "type"_atom;
        case Flaw::unit:
            return "unit"_atom;
        case Flaw::too_short:
            return "short"_atom;
        case Flaw::float_size:
            return "invalid"_atom;
        case Flaw::no_float:
            return "no_float"_atom;
        default:
            return "size"_atom;
    }
}

}  // namespace

Result construct_bitstring(Heap &heap, const Segment *first, std::size_t count, const Term *operands) {
    const Segments segments(first, count);
    if (try_short_append(segments, operands)) return operands[0];
    if (is_append(segments[0].type) && is_appendable(operands[0])) {
        return append_in_place(heap, first, count, operands);
    }
    return construct_anew(heap, first, count, operands);
}

ConstructionError explain_construction(Heap &heap, Segments segments, const Term *operands) {
    const Survey survey = survey_segments(segments, operands);
    CLAUSE_ASSERT(survey.flaw != Flaw::none);
    const Term cause = heap.tuple(Term::small(survey.segment->number), type_name(survey.segment->type),
                                  flaw_name(survey.flaw), survey.culprit);
    const Term info[] = {"cause"_atom,          cause,         "function"_atom,
                         "format_bs_fail"_atom, "module"_atom, "erl_erts_errors"_atom};
    return {survey.reason(), make_map(heap, info)};
}

Term init_writable(Heap &heap, Term size_hint) {
    // A hint can be far too large, as when the construction that follows is going to fail.
    constexpr std::int64_t kMostBytes = std::int64_t{1} << 26;
    if (!size_hint.is_small() || size_hint.small_value() < 0) {
        return allocate_appendable(heap, kLeastAppendableBytes).term;
    }
    return allocate_appendable(heap, std::min(size_hint.small_value(), kMostBytes)).term;
}

}  // namespace clause
