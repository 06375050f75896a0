// Writes the body of one WebAssembly function. It knows the encoding and nothing of Erlang.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace clause::wasm {

enum class Type : std::uint8_t { none = 0x40, f64 = 0x7C, i64 = 0x7E, i32 = 0x7F };

/// The instructions without immediates that the compiler uses.
enum Simple : std::uint8_t {
    unreachable = 0x00,
    return_ = 0x0F,
    drop = 0x1A,
    i32_eqz = 0x45,
    i32_eq = 0x46,
    i32_ne = 0x47,
    i32_lt_s = 0x48,
    i32_lt_u = 0x49,
    i32_gt_u = 0x4B,
    i32_le_s = 0x4C,
    i32_ge_s = 0x4E,
    i32_ge_u = 0x4F,
    i64_eq = 0x51,
    i64_ne = 0x52,
    i64_lt_s = 0x53,
    i64_lt_u = 0x54,
    i64_gt_s = 0x55,
    i64_gt_u = 0x56,
    i64_le_s = 0x57,
    i64_ge_s = 0x59,
    i64_ge_u = 0x5A,
    f64_lt = 0x63,
    f64_le = 0x65,
    f64_ge = 0x66,
    i32_add = 0x6A,
    i32_sub = 0x6B,
    i32_and = 0x71,
    i32_or = 0x72,
    i32_xor = 0x73,
    i32_shl = 0x74,
    i32_shr_u = 0x76,
    i64_add = 0x7C,
    i64_sub = 0x7D,
    i64_mul = 0x7E,
    i64_div_s = 0x7F,
    i64_rem_s = 0x81,
    i64_rem_u = 0x82,
    i64_and = 0x83,
    i64_or = 0x84,
    i64_xor = 0x85,
    i64_shl = 0x86,
    i64_shr_s = 0x87,
    i64_shr_u = 0x88,
    i64_rotl = 0x89,
    i64_rotr = 0x8A,
    f64_abs = 0x99,
    f64_sqrt = 0x9F,
    f64_add = 0xA0,
    f64_sub = 0xA1,
    f64_mul = 0xA2,
    f64_div = 0xA3,
    i32_wrap = 0xA7,
    i64_extend_u = 0xAD,
    f64_convert_i64 = 0xB9,
    i64_reinterpret = 0xBD,
    f64_reinterpret = 0xBF,
};

enum Access : std::uint8_t {
    i32_load = 0x28,
    i64_load = 0x29,
    f64_load = 0x2B,
    i32_load8 = 0x2D,
    i64_load8 = 0x31,
    i64_load32 = 0x35,
    i32_store = 0x36,
    i64_store = 0x37,
};

enum class Hint : std::uint8_t { unlikely, likely, none };

struct Local {
    std::uint32_t index = UINT32_MAX;
    bool exists() const { return index != UINT32_MAX; }
};

/// An enclosing block, loop or if, as the target of branches.
struct Scope {
    std::uint32_t depth = 0;
};

/// A function that the module imports or has already, or else one that is being defined. Those are numbered
/// apart.
struct Callee {
    bool is_given;
    std::uint32_t index;
};

class Bytes : public std::vector<std::uint8_t> {
  public:
    void add(std::span<const std::uint8_t> bytes) { insert(end(), bytes.begin(), bytes.end()); }
    void add_unsigned(std::uint32_t value) {
        for (; value >= 0x80; value >>= 7) push_back(value | 0x80);
        push_back(value);
    }
    void add_signed(std::int64_t value) {
        for (; value < -0x40 || value >= 0x40; value >>= 7) push_back(value | 0x80);
        push_back(value & 0x7F);
    }
    /// Preceded by its length.
    void add_sized(std::span<const std::uint8_t> bytes) {
        add_unsigned(bytes.size());
        add(bytes);
    }
    void add_name(std::string_view name) {
        add_sized({reinterpret_cast<const std::uint8_t *>(name.data()), name.size()});
    }
};

/// Calls chain, so that a line reads as the wasm that it writes.
class Code {
  public:
    explicit Code(std::uint32_t parameter_count) : parameter_count_(parameter_count) {}

    Local new_local(Type type);

    Code &op(Simple simple) { return byte(simple); }
    Code &get(Local local) { return with_index(0x20, local.index); }
    Code &set(Local local) { return with_index(0x21, local.index); }
    Code &tee(Local local) { return with_index(0x22, local.index); }
    Code &i32(std::uint32_t value);
    Code &i64(std::uint64_t value);
    Code &f64(double value);
    /// Applies `simple` to the top of the stack and a constant.
    Code &i32(std::uint32_t value, Simple simple) { return i32(value).op(simple); }
    Code &i64(std::uint64_t value, Simple simple) { return i64(value).op(simple); }
    Code &memory(Access access, std::uint32_t offset);
    /// Reverses the bytes of the i64 on the stack, for which wasm has no scalar instruction.
    Code &swap_bytes();
    /// The destination, the source and the size are on the stack.
    Code &copy_memory() { return with_index(0xFC, 10).byte(0).byte(0); }

    Scope block(Type result = Type::none) { return open(0x02, result); }
    Scope loop() { return open(0x03, Type::none); }
    Scope if_(Hint hint = Hint::none, Type result = Type::none) { return note(hint).open(0x04, result); }
    Code &else_() { return byte(0x05); }
    Code &end();
    Code &br(Scope scope) { return with_index(0x0C, depth_ - scope.depth); }
    Code &br_if(Scope scope, Hint hint = Hint::none) {
        return note(hint).with_index(0x0D, depth_ - scope.depth);
    }
    Code &br_table(std::span<const Scope> scopes, Scope otherwise);
    Code &call(Callee callee, bool is_tail = false);
    Code &call_indirect(std::uint32_t signature, bool is_tail);

    /// Appends the finished body to `bodies`, and its branch hints, with their count, to `hints`.
    void finish(std::uint32_t given_count, Bytes &bodies, Bytes &hints);
    std::size_t size() const { return bytes_.size(); }

  private:
    struct Note {
        std::uint32_t offset;
        std::uint32_t value;
    };

    Code &byte(std::uint8_t value) {
        bytes_.push_back(value);
        return *this;
    }
    Code &with_index(std::uint8_t opcode, std::uint32_t index) {
        bytes_.push_back(opcode);
        bytes_.add_unsigned(index);
        return *this;
    }
    Code &simd(std::uint8_t opcode) { return with_index(0xFD, opcode); }
    Code &note(Hint hint);
    Scope open(std::uint8_t opcode, Type result);

    Bytes bytes_;
    std::vector<Type> locals_;
    std::vector<Note> hints_;
    std::vector<Note> own_calls_;  ///< Their indexes follow the given ones, which are not yet counted.
    std::uint32_t parameter_count_;
    std::uint32_t depth_ = 0;
};

}  // namespace clause::wasm
