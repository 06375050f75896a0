// Ops for arithmetic, floats and matching bits.
#pragma once

#include <cmath>

#include "core/bits/match.hpp"
#include "core/interpreter/operators.hpp"
#include "core/interpreter/ops_data.hpp"

namespace clause::ops {

/// `a` and `b` are the words of small integers. False if the result is not one, or is not quick to get.
template <Operator kOperator>
CLAUSE_INLINE bool on_smalls(std::int64_t a, std::int64_t b, std::int64_t &result) {
    constexpr int kShift = Term::kSmallShift;
    constexpr std::int64_t kOne = 1 << kShift;
    switch (kOperator) {
        case Operator::add:
            return !__builtin_add_overflow(a, b, &result);
        case Operator::subtract:
            return !__builtin_sub_overflow(a, b, &result);
        case Operator::multiply:
            if constexpr (!kIsWasm) return !__builtin_mul_overflow(a, b >> kShift, &result);
            // There the overflow check would be a library call.
            result = std::int64_t(Word(a) * Word(b >> kShift));
            return Word(a | b) < Word{1} << 33;
        case Operator::divide:
            return false;
        case Operator::integer_divide:
            return b > 0 && (result = a / b * kOne, true);
        case Operator::remainder:
            return b > 0 && (result = a % b, true);
        case Operator::bit_and:
            result = a & b;
            return true;
        case Operator::bit_or:
            result = a | b;
            return true;
        case Operator::bit_xor:
            result = a ^ b;
            return true;
        case Operator::shift_left:
            return Word(b) < 64 * kOne && (result = a << (b >> kShift)) >> (b >> kShift) == a;
        case Operator::shift_right:
            return Word(b) < 64 * kOne && (result = a >> (b >> kShift) & -kOne, true);
    }
}

template <Operator kOperator, class Left, class Right, class To>
struct Arithmetic : Op {
    Left left;
    Right right;
    To destination;
    Jump jump;
    Packed<const BuiltinEntry *> blamed;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term a = left(r);
        const Term b = right(r);
        std::int64_t word = 0;
        if (compare_detail::both_small(a, b) &&
            on_smalls<kOperator>(std::int64_t(a.word()), std::int64_t(b.word()), word)) [[likely]] {
            destination(r) = Term::from_word(word);
            return after(this);
        }
        const Result result = function_of(kOperator)(r.heap(), a, b);
        if (result.failed()) {
            return jump.distance != 0 ? *jump : r.transfer(fail_operator, result, this, *blamed, a, b);
        }
        if constexpr (kIsWasm) hint |= result.value().is_float() ? kSawFloat : kSawBignum;
        destination(r) = result.value();
        return after(this);
    }
};

struct Float {
    std::uint16_t index;
    static Float from(const Operand &operand) { return {std::uint16_t(operand.value)}; }
    CLAUSE_INLINE double &operator()(const Registers &r) const { return r.machine().floats[index]; }
};

struct FloatMove : Op {
    Float source;
    Float destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = source(r);
        return after(this);
    }
};

struct FloatLoad : Op {
    Source source;
    Float destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = source(r).float_value();
        return after(this);
    }
};

struct FloatConvert : Op {
    Source source;
    Float destination;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term number = source(r);
        const std::optional<double> value =
            number.is_immediate_float() ? number.float_value() : to_double(number);
        if (!value) return *jump;
        destination(r) = *value;
        return after(this);
    }
};

struct FloatStore : Op {
    Float source;
    Register destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = r.heap().make_float(source(r));
        return after(this);
    }
};

template <Operator kOperator>
struct FloatArithmetic : Op {
    Float left;
    Float right;
    Float destination;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const double a = left(r);
        const double b = right(r);
        const double result = kOperator == Operator::add        ? a + b
                              : kOperator == Operator::subtract ? a - b
                              : kOperator == Operator::multiply ? a * b
                                                                : a / b;
        if (!std::isfinite(result)) [[unlikely]]
            return *jump;
        destination(r) = result;
        return after(this);
    }
};

struct StartMatch : Op {
    Source source;
    Register destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = source(r);
        destination(r) =
            *term.object() == Slice::kMatchContext ? term : helpers::new_match_context(r.heap(), term);
        return after(this);
    }
};

struct GetPosition : Op {
    Register context;
    Register destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = Term::small(std::int64_t(Slice::of(context(r)).start));
        return after(this);
    }
};

struct SetPosition : Op {
    Register context;
    Source position;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        Slice::of(context(r)).start = position(r).small_value();
        return after(this);
    }
};

struct EnsureBits : Op {
    Register context;
    std::uint16_t unit;
    Packed<Word> bits;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Slice &slice = Slice::of(context(r));
        const Word available = slice.end - slice.start;
        const Word rest = available - *bits;
        return pass_if(this, available >= *bits && (unit == 1 || (unit == 0   ? rest
                                                                  : unit == 8 ? rest % 8
                                                                              : rest % unit) == 0));
    }
};

CLAUSE_INLINE Word peek_bits(const Slice &slice, unsigned count) {
    if (count == 8 && slice.start % 8 == 0) return slice.base[slice.start / 8];
    return read_bits(BitSpan::at(slice.base, slice.start, count));
}

struct ReadInteger : Op {
    Register context;
    Register destination;
    std::uint8_t bits;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        Slice &slice = Slice::of(context(r));
        const unsigned unused = 64 - bits;
        Word value = peek_bits(slice, bits);
        slice.start += bits;
        if (is_little_endian(variant)) value = std::byteswap(value) >> unused;
        if ((variant & kSignedFlag) != 0) value = std::int64_t(value << unused) >> unused;
        destination(r) = Term::small(std::int64_t(value));
        return after(this);
    }
};

struct MatchInteger : Op {
    Register context;
    std::uint8_t bits;
    Packed<Word> expected;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        Slice &slice = Slice::of(context(r));
        if (peek_bits(slice, bits) != *expected) return *jump;
        slice.start += bits;
        return after(this);
    }
};

struct SkipBits : Op {
    Register context;
    Packed<Word> bits;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        Slice::of(context(r)).start += *bits;
        return after(this);
    }
};

}  // namespace clause::ops
