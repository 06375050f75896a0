// Translates the steps of one function to x86-64 in a single pass. Values on the operand stack stay
// descriptions for as long as they can, so that constants, offsets, loads and conditions fold into what uses
// them. Code that only unlikely branches lead to goes to the cold stream.
#pragma once

#include <optional>

#include "core/compiler/wasm_module.hpp"
#include "native/jit/frame.hpp"

namespace clause::x64 {

struct Value {
    enum class Kind : std::uint8_t {
        constant,  ///< number
        sum,       ///< reg + number
        word,      ///< What is at reg + number.
        byte,      ///< The same.
        masked,    ///< reg & number, which is one less than a power of two, and at most a byte.
        flags,     ///< Whether the Condition `number` holds.
        any,
    };

    Kind kind;
    Register reg = rsp;  ///< That stands for none.
    std::int64_t number = 0;
    bool is_double = false;

    static Value constant(std::int64_t number) { return {Kind::constant, rsp, number}; }
    static Value in(Register reg) { return {Kind::sum, reg, 0, is_float(reg)}; }
    static Value flags(Condition condition) { return {Kind::flags, rsp, std::int64_t(condition)}; }

    bool is_immediate() const { return kind == Kind::constant && fits_32_bits(number); }
    bool is_register() const { return kind == Kind::sum && number == 0; }
    bool is_in_memory() const { return kind == Kind::word || kind == Kind::byte; }
    Place memory() const { return Place::at(reg, std::int32_t(number)); }
};

class Translator {
  public:
    /// `entries` are those of the module's own functions.
    Translator(Assembler &assembler, const wasm::Module &module, std::span<const Label> entries,
               const wasm::Code &code);

    /// False if it ran out of registers, which the compiler's shallow expressions never make it do.
    bool run();

  private:
    struct Target {
        Label label{};
        Label otherwise{};  ///< Of an if, until its else.
        std::size_t height = 0;
        std::optional<Register> result;
        bool has_otherwise = false;
        bool is_otherwise_hot = false;
        bool is_branched_to = false;
        bool is_hot = false;  ///< A likely branch of hot code leads to it.
    };

    // translator.cpp: control and calls.
    void translate(const wasm::Step &step);
    void skip_unreachable();
    Target &open(const wasm::Step &step);
    void begin_if(const wasm::Step &step);
    void begin_otherwise(Target &target);
    void end_scope();
    void continue_in(bool is_cold, Label label);
    void deliver(const Target &target);
    Label branch_to(std::uint32_t scope, wasm::Hint hint);
    void branch_by_table(std::span<const wasm::Scope> scopes);
    Condition pop_condition();
    void leave_frame();
    void call(const wasm::Step &step);
    void invoke(const wasm::Signature &signature, Value function, const Label *own, bool is_tail);
    void pass_arguments(std::span<Value> arguments, std::span<const Register> registers);

    // translate_values.cpp: the operand stack, memory and arithmetic.
    void compute(const wasm::Step &step);
    void push(Value value) { stack_.push_back(value); }
    /// Its register is left alone until the end of the step.
    Value pop();
    RegisterSet registers_on_stack() const;
    Register fresh(bool is_double);
    void load_into(Register destination, Value value);
    Register in_register(Value value);
    /// One that may be overwritten.
    Register in_scratch(Value value);
    Place in_place(Value value);
    /// Gives the values that `is_affected` chooses scratch registers of their own.
    void settle_if(auto is_affected);
    void settle_loads();
    void settle_all();
    void set_local(std::uint32_t local);
    Value local_value(std::uint32_t local) const;
    Place pop_address(std::uint32_t offset);
    void store(Place destination, Value value);
    void load(Form form, Place source);
    void arithmetic(Arithmetic operation);
    void apply(Arithmetic operation, Register destination, Value operand);
    void multiply();
    void divide(std::uint8_t opcode);
    void shift(Shift operation);
    void compare(Condition condition);
    Condition compare(Condition condition, Value left, Value right);
    void compute_float(std::uint8_t opcode);

    Assembler &assembler_;
    const wasm::Module &module_;
    std::span<const Label> entries_;
    const wasm::Code &code_;
    const Frame frame_;
    std::size_t index_ = 0;
    std::vector<Value> stack_;
    RegisterSet in_use_ = 0;  ///< By the step at hand.
    std::vector<Target> targets_;
    std::vector<const wasm::Step *> open_;
    bool is_reachable_ = true;
    bool has_failed_ = false;
};

}  // namespace clause::x64
