#include "core/compiler/knowledge.hpp"

#include <algorithm>
#include <bit>

namespace clause {
namespace {

using enum ValueType::Bit;
constexpr std::uint16_t kNumber = kInteger | kFloat;

ValueType product(ValueType left, ValueType right) {
    std::int64_t min = ValueType::kNoMax;
    std::int64_t max = ValueType::kNoMin;
    for (const std::int64_t a : {left.min, left.max}) {
        for (const std::int64_t b : {right.min, right.max}) {
            std::int64_t corner = 0;
            if (__builtin_mul_overflow(a, b, &corner)) return {kInteger};
            min = std::min(min, corner);
            max = std::max(max, corner);
        }
    }
    return integer_between(min, max);
}

/// For operands that are integers.
ValueType range_of(Operator op, ValueType left, ValueType right) {
    const bool are_small = left.has_small_range() && right.has_small_range();
    const bool is_shift = right.min >= 0 && right.max < 60 && left.has_small_range();
    switch (op) {
        case Operator::add:
            if (are_small) return integer_between(left.min + right.min, left.max + right.max);
            break;
        case Operator::subtract:
            if (are_small) return integer_between(left.min - right.max, left.max - right.min);
            break;
        case Operator::multiply:
            if (are_small) return product(left, right);
            break;
        case Operator::integer_divide:
            if (left.has_small_range() && right.min > 0)
                return integer_between(std::min<std::int64_t>(left.min, 0),
                                       std::max<std::int64_t>(left.max, 0));
            break;
        case Operator::remainder:
            if (right.has_small_range() && right.min > 0)
                return integer_between(left.min >= 0 ? 0 : 1 - right.max, right.max - 1);
            break;
        case Operator::bit_and:
            if (left.min >= 0 || right.min >= 0) {
                return integer_between(0, std::min(left.min >= 0 ? left.max : ValueType::kNoMax,
                                                   right.min >= 0 ? right.max : ValueType::kNoMax));
            }
            [[fallthrough]];
        case Operator::bit_or:
        case Operator::bit_xor:
            if (!are_small) break;
            if (left.min < 0 || right.min < 0) return integer_between(Term::kMinSmall, Term::kMaxSmall);
            return integer_between(0, std::int64_t(std::bit_ceil(Word(left.max | right.max) + 1) - 1));
        case Operator::shift_left:
            if (is_shift)
                return product(left,
                               integer_between(std::int64_t{1} << right.min, std::int64_t{1} << right.max));
            break;
        case Operator::shift_right:
            if (is_shift)
                return integer_between(std::min<std::int64_t>(left.min >> right.min, 0),
                                       std::max<std::int64_t>(left.max >> right.min, 0));
            break;
        case Operator::divide:
            break;
    }
    return {kInteger};
}

}  // namespace

ValueType integer_between(std::int64_t min, std::int64_t max) { return {kInteger, min, max}; }

ValueType type_of(Term constant) {
    if (constant.is_small()) return integer_between(constant.small_value(), constant.small_value());
    if (constant.is_atom()) return {kAtom};
    if (constant.is_nil()) return {kNil};
    if (constant.is_cons()) return {kCons};
    if (constant.is_float()) return {kFloat};
    if (constant.is_tuple()) return {kTuple};
    if (constant.is_map()) return {kMap};
    if (constant.is_bitstring()) return {kBitstring};
    return constant.is_bignum() ? ValueType{kInteger} : ValueType{};
}

ValueType both(ValueType a, ValueType b) {
    // Ranges that do not meet are those of code that no integer reaches. What follows relies on min <= max.
    const std::int64_t min = std::max(a.min, b.min);
    return {std::uint16_t(a.bits & b.bits), min, std::max(min, std::min(a.max, b.max))};
}

ValueType either(ValueType a, ValueType b) {
    const auto bits = std::uint16_t(a.bits | b.bits);
    if ((a.bits & kInteger) == 0) return {bits, b.min, b.max};
    if ((b.bits & kInteger) == 0) return {bits, a.min, a.max};
    return {bits, std::min(a.min, b.min), std::max(a.max, b.max)};
}

TestedTypes types_passing(TypeTest test) {
    switch (test) {
        case TypeTest::atom:
            return {kAtom, true};
        case TypeTest::boolean:
            return {kAtom, false};
        case TypeTest::nil:
            return {kNil, true};
        case TypeTest::cons:
            return {kCons, true};
        case TypeTest::list:
            return {kCons | kNil, true};
        case TypeTest::integer:
            return {kInteger, true};
        case TypeTest::float_:
            return {kFloat, true};
        case TypeTest::number:
            return {kNumber, true};
        case TypeTest::pid:
            return {kPid, true};
        case TypeTest::port:
            return {kPort, true};
        case TypeTest::reference:
            return {kReference, true};
        case TypeTest::binary:
            return {kBitstring, false};
        case TypeTest::bitstring:
            return {kBitstring, true};
        case TypeTest::tuple:
            return {kTuple, true};
        case TypeTest::map:
            return {kMap, true};
        case TypeTest::fun:
            return {kFun, true};
        case TypeTest::record:
            return {kRecord, true};
    }
    __builtin_unreachable();
}

ValueType result_of(Operator op, ValueType left, ValueType right) {
    if (op == Operator::divide) return {kFloat};
    ValueType result = range_of(op, left, right);
    if (op < Operator::divide) {
        if (((left.bits | right.bits) & kFloat) != 0) result.bits |= kFloat;
        if ((left.bits & right.bits & kInteger) == 0) result.bits = kFloat;
    }
    return result;
}

ValueType Knowledge::of(const Operand &reg) const {
    if (reg.kind == Operand::Kind::x) return reg.value < x_.size() ? x_[reg.value] : ValueType{};
    return reg.value < y_.size() ? y_[y_.size() - 1 - reg.value] : ValueType{};
}

void Knowledge::set(const Operand &reg, ValueType type) {
    // Knowledge is copied at every jump, so the few registers with high numbers go without.
    constexpr std::size_t kTracked = 64;
    if (reg.kind == Operand::Kind::x && reg.value < kTracked) {
        if (reg.value >= x_.size()) x_.resize(reg.value + 1);
        x_[reg.value] = type;
    } else if (reg.kind == Operand::Kind::y) {
        if (reg.value >= y_.size()) y_.insert(y_.begin(), reg.value + 1 - y_.size(), ValueType{});
        y_[y_.size() - 1 - reg.value] = type;
    }
}

void Knowledge::merge(const Knowledge &other) {
    is_returning |= other.is_returning;
    has_made_garbage |= other.has_made_garbage;
    x_.resize(std::min(x_.size(), other.x_.size()));
    for (std::size_t index = 0; index < x_.size(); ++index) x_[index] = either(x_[index], other.x_[index]);
    if (y_.size() > other.y_.size()) y_.erase(y_.begin(), y_.end() - std::ptrdiff_t(other.y_.size()));
    const std::size_t skipped = other.y_.size() - y_.size();
    for (std::size_t index = 0; index < y_.size(); ++index)
        y_[index] = either(y_[index], other.y_[skipped + index]);
}

}  // namespace clause
