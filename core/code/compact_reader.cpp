#include "core/code/compact_reader.hpp"

namespace clause {

std::span<const std::uint8_t> CompactReader::bytes(std::size_t count) {
    if (count > remaining()) {
        fail();
        return {};
    }
    next_ += count;
    return {next_ - count, count};
}

std::uint64_t CompactReader::number(std::size_t size) {
    std::uint64_t value = 0;
    for (const std::uint8_t part : bytes(size)) value = value << 8 | part;
    return value;
}

std::uint32_t CompactReader::next_below(Tag tag, std::uint64_t limit) {
    const Compact operand = next();
    if (operand.tag != tag || !operand.wide.empty() || std::uint64_t(operand.value) >= limit) fail();
    return failed_ ? 0 : std::uint32_t(operand.value);
}

Compact CompactReader::next_long(std::uint8_t first) {
    constexpr std::size_t kLengthFollows = 9;
    std::size_t size = (first >> 5) + 2;
    if (size == kLengthFollows) {
        // The length is an operand too, and may not in turn have a length that follows.
        if (at_end() || *next_ >= 0xF8) fail();
        size += next_below(Tag::u, remaining());
    }
    std::span<const std::uint8_t> digits = bytes(size);
    const auto tag = Tag(first & 7);
    if (failed_) return {};

    const bool negative = digits[0] >= 0x80;
    const std::uint8_t sign = negative ? 0xFF : 0;
    while (digits.size() > 8 && digits[0] == sign && (digits[1] >= 0x80) == negative) {
        digits = digits.subspan(1);
    }
    if (tag != Tag::i && (negative || (digits.size() > 8 && tag != Tag::u))) {
        fail();
        return {};
    }
    if (digits.size() > 8) return {tag, 0, digits};
    std::uint64_t value = negative ? ~std::uint64_t{0} : 0;
    for (const std::uint8_t digit : digits) value = value << 8 | digit;
    return {tag, std::int64_t(value), {}};
}

}  // namespace clause
