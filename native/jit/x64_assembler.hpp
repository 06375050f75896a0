// Writes x86-64 instructions into two streams, of which the cold one ends up behind the hot one.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace clause::x64 {

// clang-format off
enum Register : std::uint8_t {
    rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15,
    xmm0, xmm1, xmm2, xmm3, xmm4, xmm15 = xmm0 + 15,
};

/// As they are encoded; the low bit negates.
enum class Condition : std::uint8_t {
    overflow, no_overflow, below, above_or_equal, equal, not_equal, below_or_equal, above,
    sign, no_sign, less = 12, greater_or_equal, less_or_equal, greater,
};

/// Of the operations that share one encoding.
enum class Arithmetic : std::uint8_t { add, or_, and_ = 4, subtract, xor_, compare };
enum class Shift : std::uint8_t { rotate_left, rotate_right, left = 4, right, right_signed = 7 };
// clang-format on

constexpr bool is_float(Register reg) { return reg >= xmm0; }
constexpr Condition negated(Condition condition) { return Condition(std::uint8_t(condition) ^ 1); }
constexpr bool fits_32_bits(std::int64_t value) { return value == std::int32_t(value); }

/// A register, or memory at a distance from one.
struct Place {
    Register reg;
    bool is_memory = false;
    std::int32_t offset = 0;

    static constexpr Place at(Register base, std::int32_t offset) { return {base, true, offset}; }
};

/// An instruction that has a register, or three more bits of opcode, and a place.
struct Form {
    std::uint8_t prefix;
    bool is_wide;
    std::uint16_t opcode;
    bool takes_byte = false;
};

inline constexpr Form kLoad{0, true, 0x8B};
inline constexpr Form kLoad32{0, false, 0x8B};
inline constexpr Form kLoad32Signed{0, true, 0x63};
inline constexpr Form kLoad8{0, false, 0x0FB6, true};
inline constexpr Form kStore{0, true, 0x89};
inline constexpr Form kLoadAddress{0, true, 0x8D};
inline constexpr Form kMultiply{0, true, 0x0FAF};
inline constexpr Form kFloatLoad{0xF2, false, 0x0F10};
inline constexpr Form kFloatStore{0xF2, false, 0x0F11};
inline constexpr Form kFloatMove{0, false, 0x0F28};
inline constexpr Form kBitsToFloat{0x66, true, 0x0F6E};
inline constexpr Form kFloatToBits{0x66, true, 0x0F7E};
inline constexpr Form kIntegerToFloat{0xF2, true, 0x0F2A};
inline constexpr Form kFloatCompare{0x66, false, 0x0F2E};
inline constexpr Form kFloatAnd{0x66, false, 0x0F54};
inline constexpr Form kFloatXor{0, false, 0x0F57};
inline constexpr Form kFloatRoot{0xF2, false, 0x0F51};
inline constexpr Form kFloatAdd{0xF2, false, 0x0F58};
inline constexpr Form kFloatMultiply{0xF2, false, 0x0F59};
inline constexpr Form kFloatSubtract{0xF2, false, 0x0F5C};
inline constexpr Form kFloatDivide{0xF2, false, 0x0F5E};

struct Label {
    std::uint32_t number;
};

class Assembler {
  public:
    bool is_cold() const { return is_cold_; }
    void set_cold(bool is_cold) { is_cold_ = is_cold; }

    void bytes(std::initializer_list<std::uint8_t> values) { stream().insert(stream().end(), values); }
    void instruction(Form form, std::uint8_t reg, Place place);

    // Moves leave the flags alone.
    void move(Register destination, Place source);
    void move(Register destination, std::int64_t value);
    void store(Place destination, Register source);
    void store(Place destination, std::int32_t value);

    void arithmetic(Arithmetic operation, Register destination, Place source);
    void arithmetic(Arithmetic operation, Place destination, std::int32_t value, bool is_wide = true);
    void compare_byte(Place place, std::uint8_t value);
    void test_byte(Place place, std::uint8_t mask);
    void multiply(Register destination, Place source, std::int32_t factor);
    /// By cl, if `count` is negative.
    void shift(Shift operation, Register reg, int count);
    /// Of rax; the remainder is in rdx.
    void divide(Register divisor, bool is_signed);
    void swap_bytes(Register reg);
    void set_if(Condition condition, Register reg);

    Label new_label();
    void bind(Label label);
    void jump(Label label);
    void jump_if(Condition condition, Label label);
    void call(Label label, bool is_tail);
    void call(Place function, bool is_tail);
    void load_address(Register destination, Label label);
    /// Four bytes: from their end to `label`.
    void distance_to(Label label);
    void align(std::size_t boundary);

    std::size_t size() const { return streams_[0].size() + streams_[1].size(); }
    std::size_t offset_of(Label label) const { return offset_of(labels_[label.number]); }
    /// Once all labels are bound.
    void copy_to(std::uint8_t *memory) const;

  private:
    struct Position {
        std::uint32_t offset : 31;
        std::uint32_t is_cold : 1;
    };
    struct Reference {
        Position end;
        Label label;
    };

    std::vector<std::uint8_t> &stream() { return streams_[int(is_cold_)]; }
    Position here() { return {std::uint32_t(stream().size()), is_cold_}; }
    std::size_t offset_of(Position position) const {
        return position.offset + (position.is_cold != 0 ? streams_[0].size() : 0);
    }
    void number(std::uint64_t value, std::size_t size);

    std::vector<std::uint8_t> streams_[2];
    std::vector<Position> labels_;
    std::vector<Reference> references_[2];
    /// Of the last jump in each stream, which is dropped if it turns out to lead to what follows it.
    std::size_t end_of_jump_[2]{};
    bool is_cold_ = false;
};

}  // namespace clause::x64
