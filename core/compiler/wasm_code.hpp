// The body of one function as the steps of WebAssembly's stack machine, which knows nothing of Erlang. One
// back end encodes them (wasm_encoder.hpp), and another makes machine code of them (native/jit).
//
// An i32 is as wide as an address, so natively it has 64 bits and wrapping does nothing.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace clause::wasm {

enum class Type : std::uint8_t { none = 0x40, f64 = 0x7C, i64 = 0x7E, i32 = 0x7F };

/// The steps without immediates. Here and below, those from 0xE0 are not wasm's own.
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
    swap_bytes = 0xE0,
    copy_memory,  ///< The destination, the source and the size are on the stack.
    any_value,    ///< An i64 that nobody will look at.
    /// These two make an i32 of what a C++ function has given.
    widen_bool,
    widen_int,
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
    int32_load = 0xE8,  ///< Of a C++ int32_t, which natively is narrower than an i32.
};

/// The steps with other immediates.
enum Compound : std::uint8_t {
    kBlock = 0x02,
    kLoop = 0x03,
    kIf = 0x04,
    kElse = 0x05,
    kEnd = 0x0B,
    kBranch = 0x0C,
    kBranchIf = 0x0D,
    kBranchTable = 0x0E,
    kCall = 0x10,
    kCallIndirect = 0x11,
    kTailCall = 0x12,
    kTailCallIndirect = 0x13,
    kGet = 0x20,
    kSet = 0x21,
    kTee = 0x22,
    kI32 = 0x41,
    kI64 = 0x42,
    kF64 = 0x44,
    kMachine = 0xF0,
    kCountDown,
    kCheckedAdd,
    kCheckedSubtract,
    kCheckedMultiply,
};

enum class Hint : std::uint8_t { unlikely, likely, none };

struct Local {
    std::uint32_t index = UINT32_MAX;
    bool exists() const { return index != UINT32_MAX; }
};

/// An enclosing block, loop or if, as the target of branches.
struct Scope {
    std::uint32_t number = 0;  ///< In the order in which they are opened.
};

/// A function that the module imports or has already, or else one that is being defined. Those are numbered
/// apart.
struct Callee {
    bool is_given;
    std::uint32_t index;
};

struct Step {
    std::uint8_t opcode;
    Hint hint = Hint::none;
    Type type = Type::none;  ///< The result of a block or an if.
    bool is_given = false;   ///< Of a callee.
    /// A local, a scope, a callee, a signature, an offset or the number of a branch table.
    std::uint32_t index = 0;
    std::uint64_t value = 0;
};

/// Calls chain, so that a line reads as the wasm that it writes.
class Code {
  public:
    /// The first parameter is an i32 and the others are i64s.
    explicit Code(std::uint32_t parameter_count) : parameter_count_(parameter_count) {}

    Local new_local(Type type) {
        locals_.push_back(type);
        return {std::uint32_t(parameter_count_ + locals_.size() - 1)};
    }

    Code &op(Simple simple) { return add({simple}); }
    Code &get(Local local) { return with_index(kGet, local.index); }
    Code &set(Local local) { return with_index(kSet, local.index); }
    Code &tee(Local local) { return with_index(kTee, local.index); }
    Code &i32(std::uint32_t value) { return address(std::int32_t(value)); }
    Code &address(std::uint64_t value) { return add({.opcode = kI32, .value = value}); }
    Code &i64(std::uint64_t value) { return add({.opcode = kI64, .value = value}); }
    Code &f64(double value) { return add({.opcode = kF64, .value = std::bit_cast<std::uint64_t>(value)}); }
    /// Applies `simple` to the top of the stack and a constant.
    Code &i32(std::uint32_t value, Simple simple) { return i32(value).op(simple); }
    Code &i64(std::uint64_t value, Simple simple) { return i64(value).op(simple); }
    Code &memory(Access access, std::uint32_t offset) { return with_index(access, offset); }
    /// An address in the running thread's Machine, as RuntimeLayout gives them; 0 as the base of an access.
    Code &machine(std::uint32_t place = 0) { return with_index(kMachine, place); }
    /// Takes one from the int32_t there, and tells whether that has made it negative.
    Code &count_down(std::uint32_t place, Local temporary) {
        return add({.opcode = kCountDown, .index = place, .value = temporary.index});
    }
    /// Only natively: one of the three checked operations on i64s, which branches if it overflows.
    Code &checked(Compound operation, Scope overflow) {
        return add({.opcode = operation, .hint = Hint::unlikely, .index = overflow.number});
    }

    Scope block(Type result = Type::none) { return open({kBlock, Hint::none, result}); }
    Scope loop() { return open({kLoop}); }
    Scope if_(Hint hint = Hint::none, Type result = Type::none) { return open({kIf, hint, result}); }
    Code &else_() { return add({kElse}); }
    Code &end() { return add({kEnd}); }
    /// Natively the scope may have ended already, and the branch is then one back to its end.
    Code &br(Scope scope) { return with_index(kBranch, scope.number); }
    Code &br_if(Scope scope, Hint hint = Hint::none) {
        return add({.opcode = kBranchIf, .hint = hint, .index = scope.number});
    }
    /// The last of `scopes` is for all other numbers.
    Code &br_table(std::vector<Scope> scopes) {
        tables_.push_back(std::move(scopes));
        return with_index(kBranchTable, tables_.size() - 1);
    }
    Code &call(Callee callee, bool is_tail = false) {
        return add(
            {.opcode = is_tail ? kTailCall : kCall, .is_given = callee.is_given, .index = callee.index});
    }
    Code &call_indirect(std::uint32_t signature, bool is_tail) {
        return with_index(is_tail ? kTailCallIndirect : kCallIndirect, signature);
    }

    std::span<const Step> steps() const { return steps_; }
    std::span<const Scope> table(const Step &branch) const { return tables_[branch.index]; }
    std::uint32_t parameter_count() const { return parameter_count_; }
    /// Without the parameters.
    std::span<const Type> locals() const { return locals_; }
    std::uint32_t scope_count() const { return scope_count_; }

  private:
    Code &add(const Step &step) {
        steps_.push_back(step);
        return *this;
    }
    Code &with_index(std::uint8_t opcode, std::uint32_t index) {
        return add({.opcode = opcode, .index = index});
    }
    Scope open(Step step) {
        step.index = scope_count_++;
        add(step);
        return {step.index};
    }

    std::vector<Step> steps_;
    std::vector<Type> locals_;
    std::vector<std::vector<Scope>> tables_;
    std::uint32_t parameter_count_;
    std::uint32_t scope_count_ = 0;
};

}  // namespace clause::wasm
