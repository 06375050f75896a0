// The tags and lengths of BER, and the walks that read and write them in portions.
//
// A value is {Tag, Contents}. The contents are a binary, or a list of values if they are constructed. The tag
// is the class, shifted left by 16, plus the number.
#pragma once

#include <memory>

#include "core/builtin/builtin.hpp"

namespace clause::asn1 {

inline constexpr int kClassShift = 16;
inline constexpr int kWireClassShift = 6;
inline constexpr std::uint8_t kConstructed = 0x20;
/// As a tag's number, it says that the number follows in digits of seven bits.
inline constexpr std::uint8_t kLongNumber = 0x1F;
/// In such a digit, it says that another follows. In a length, it says that the rest counts the length's
/// bytes.
inline constexpr std::uint8_t kMore = 0x80;

/// A Walk is a TrapState with `std::optional<Result> run(Heap &)`, which is empty if its budget ran out.
template <class Walk>
Result resume_walk(Context &context) {
    const std::optional<Result> result = context.trap_state<Walk>().run(context.heap);
    return result ? *result : trap<resume_walk<Walk>>(context);
}

template <class Walk>
Result start_walk(Context &context, std::unique_ptr<Walk> walk) {
    if (const std::optional<Result> result = walk->run(context.heap)) return *result;
    context.set_trap_state(walk.release());
    return trap<resume_walk<Walk>>(context);
}

BuiltinTable ber_decoding_builtins();
BuiltinTable ber_encoding_builtins();
BuiltinTable per_builtins();

}  // namespace clause::asn1
