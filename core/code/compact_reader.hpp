// The compact coding of operands, which the chunks Code, AtU8, Line and Recs share. The low three bits
// of the first byte are a tag; the value takes four bits, eleven bits or a run of bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace clause {

/// Unsigned, integer, atom, X register, Y register, label, character and extended.
enum class Tag : std::uint8_t { u, i, a, x, y, f, h, z };

struct Compact {
    Tag tag;
    std::int64_t value;  ///< Negative only for Tag::i; 0 if `wide` is used.
    /// Big-endian two's complement, for an integer that does not fit `value`; otherwise empty.
    std::span<const std::uint8_t> wide;
};

/// Never reads past its bytes. A failure is sticky, and from then on everything read is zero.
class CompactReader {
  public:
    explicit CompactReader(std::span<const std::uint8_t> bytes)
        : start_(bytes.data()), next_(start_), end_(start_ + bytes.size()) {}

    std::uint8_t byte() {
        if (at_end()) [[unlikely]] {
            fail();
            return 0;
        }
        return *next_++;
    }
    Compact next() {
        const std::uint8_t first = byte();
        const auto tag = Tag(first & 7);
        if ((first & 0x08) == 0) return {tag, first >> 4, {}};
        if ((first & 0x10) == 0) return {tag, (first & 0xE0) << 3 | byte(), {}};
        return next_long(first);
    }
    /// The value of an operand that must have `tag` and be below `limit`.
    std::uint32_t next_below(Tag tag, std::uint64_t limit);
    /// A big-endian number of `size` bytes, at most eight.
    std::uint64_t number(std::size_t size);
    std::uint32_t u32() { return std::uint32_t(number(4)); }
    /// Empty if fewer are left.
    std::span<const std::uint8_t> bytes(std::size_t count);

    void fail() {
        failed_ = true;
        end_ = next_;
    }
    bool failed() const { return failed_; }
    bool at_end() const { return next_ == end_; }
    std::size_t offset() const { return next_ - start_; }
    std::size_t remaining() const { return end_ - next_; }

  private:
    Compact next_long(std::uint8_t first);

    const std::uint8_t *start_;
    const std::uint8_t *next_;
    const std::uint8_t *end_;
    bool failed_ = false;
};

}  // namespace clause
