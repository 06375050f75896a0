// The interpreter's code is a run of ops. Each is a struct with its operands and a `run` that gives the
// next op. Hot ops are templates over where their operands are, so that nothing is decided twice.
#pragma once

#include "core/code/instruction.hpp"
#include "core/interpreter/machine.hpp"
#include "core/interpreter/transfer.hpp"

namespace clause {

struct alignas(4) Op {
    std::uint16_t opcode = 0;
    /// What the op has learned by running, for itself and for the compiler.
    mutable std::uint8_t hint = 0;
    std::uint8_t variant = 0;
};

/// The hints of arithmetic ops.
inline constexpr std::uint8_t kSawFloat = 1;
inline constexpr std::uint8_t kSawBignum = 2;

namespace ops {

/// The interpreter's state between ops. It lives in the processor's registers.
struct Registers {
    Term *stack;
    Machine *thread_machine;
    Context &context;

    /// On wasm the machine's address is a constant, which is better than a register.
    CLAUSE_INLINE Machine &machine() const { return kIsWasm ? clause::machine : *thread_machine; }
    CLAUSE_INLINE Term *x() const { return machine().x; }
    CLAUSE_INLINE Heap &heap() const { return context.heap; }

    /// Calls one of Transfer's functions, or the like.
    template <class... Parameters, class... Arguments>
    CLAUSE_INLINE const Op *transfer(const Op *(*function)(Context &, Parameters...),
                                     Arguments &&...arguments) {
        context.stack.top = stack;
        const Op *next = function(context, arguments...);
        stack = context.stack.top;
        return next;
    }
};

/// A field that is less aligned than its type would be.
template <class T>
struct [[gnu::packed, gnu::aligned(4)]] Packed {
    T value;
    CLAUSE_INLINE T operator*() const { return value; }
};

CLAUSE_INLINE Term &slot_at(Term *base, std::size_t byte_offset) {
    return *reinterpret_cast<Term *>(reinterpret_cast<char *>(base) + byte_offset);
}

struct X {
    std::uint16_t offset;
    static X from(const Operand &operand) { return {std::uint16_t(operand.value * sizeof(Term))}; }
    CLAUSE_INLINE Term &operator()(const Registers &r) const { return slot_at(r.x(), offset); }
};

struct Y {
    std::uint16_t offset;
    static Y from(const Operand &operand) { return {X::from(operand).offset}; }
    CLAUSE_INLINE Term &operator()(const Registers &r) const { return slot_at(r.stack, offset); }
};

struct Constant {
    Packed<Word> word;
    static Constant from(const Operand &operand) { return {{operand.value}}; }
    CLAUSE_INLINE Term operator()(const Registers & /*r*/) const { return Term::from_word(*word); }
};

/// An X or a Y register, chosen without a branch. The low bit marks Y.
struct Register {
    std::uint16_t code;
    static Register from(const Operand &operand) {
        return {std::uint16_t(X::from(operand).offset | int(operand.kind == Operand::Kind::y))};
    }
    CLAUSE_INLINE Term &operator()(const Registers &r) const {
        return slot_at((code & 1) != 0 ? r.stack : r.x(), code & ~1U);
    }
};

/// A register or a constant. A register is marked by the tag of a header.
struct Source {
    Packed<Word> word;
    static Source from(const Operand &operand) {
        return {
            {operand.is_register() ? Word{Register::from(operand).code} << 8 | Header::kTag : operand.value}};
    }
    CLAUSE_INLINE Term operator()(const Registers &r) const {
        return Header::is_header(*word) ? Register{std::uint16_t(*word >> 8)}(r) : Term::from_word(*word);
    }
};

/// The distance in bytes from this field to an op; 0 for none. Until ops are linked it is the label.
struct Jump {
    std::int32_t distance;
    CLAUSE_INLINE const Op *operator*() const {
        return reinterpret_cast<const Op *>(reinterpret_cast<const char *>(this) + distance);
    }
};

/// What follows `op`: the next op, or the `Item`s of one that has a list.
template <class Item = Op, class T>
CLAUSE_INLINE const Item *after(const T *op) {
    return reinterpret_cast<const Item *>(op + 1);
}

}  // namespace ops
}  // namespace clause
