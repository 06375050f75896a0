// Compiles one variant of one function to wasm. Private to the lower_*.cpp files and the unit.
//
// X registers are locals, Y registers stay on the Erlang stack, and a call pushes the same return address
// as in the interpreter. So when a callee returns none, the function just returns none too: its frame can
// go on without it. An instruction that raises is handed to the interpreter, which runs it again.
#pragma once

#include <optional>

#include "core/code/register_use.hpp"
#include "core/compiler/flow_graph.hpp"
#include "core/compiler/knowledge.hpp"
#include "core/compiler/linkage.hpp"
#include "core/term/offsets.hpp"

namespace clause {

class FunctionCompiler {
  public:
    static constexpr std::uint32_t kParameters = 5;
    static constexpr std::uint32_t kRegisterParameters = kParameters - 1;
    /// Engines refuse larger functions, or take too long over them.
    static constexpr std::size_t kMostInstructions = 80'000;

    FunctionCompiler(Linkage &linkage, const DecodedFunction &decoded, Variant variant);
    wasm::Code compile();

    /// The entry of a fun's body that takes the fun in place of what it captured.
    static wasm::Code compile_closure_entry(Linkage &linkage, const Function &function);
    static bool needs_closure_entry(const Function &function) {
        return function.lambda != nullptr && function.lambda->captured != 0;
    }

  private:
    using Sources = std::span<const Operand>;
    using Local = wasm::Local;
    using Scope = wasm::Scope;
    using Hint = wasm::Hint;
    using Link = Symbol::Kind;

    // function_compiler.cpp: blocks, jumps and operands.
    void dispatch_to_roots();
    void compile_block(Label label);
    void lower(const Instruction &instruction, Sources sources);
    void lower_select(const Instruction &select, Sources sources);
    void search_cases(Sources cases, Label otherwise, bool has_small_words);
    /// Notes that what is known now holds at `label`.
    void flow_to(Label label);
    void jump(Label label);
    /// Jumps if the i32 on the stack is not zero.
    void jump_if(Label label, Hint hint = Hint::none);
    void restart_at(Label root, unsigned live);
    std::uint32_t root_number(Label root) const;

    wasm::Code &push(const Operand &operand);
    /// The low half of a term, which has its tag and, for a pointer, its address.
    wasm::Code &push_low(const Operand &operand);
    /// Takes the term on the stack.
    void assign(const Operand &destination, ValueType type = {});
    ValueType type(const Operand &operand) const;
    void learn(const Operand &operand, ValueType type);
    Local x(std::size_t index);
    Local lazy(Local &local, wasm::Type type) {
        return local.exists() ? local : local = code_.new_local(type);
    }
    Local term_temporary(std::size_t index = 0) { return lazy(term_temporaries_[index], wasm::Type::i64); }
    Local address_temporary(std::size_t index = 0) {
        return lazy(address_temporaries_[index], wasm::Type::i32);
    }
    Local float_temporary() { return lazy(float_temporary_, wasm::Type::f64); }
    wasm::Code &load_global(wasm::Access access, std::uint32_t place) {
        return code_.machine().memory(access, place);
    }
    wasm::Code &push_context();
    wasm::Code &push_heap();
    template <class Returned, class... Parameters>
    wasm::Code &call_runtime(Returned (*function)(Parameters...)) {
        code_.call(
            linkage_.runtime_function(reinterpret_cast<AnyFunction>(function), wasm::signature_of(function)));
        if constexpr (std::is_same_v<Returned, bool>) code_.op(wasm::widen_bool);
        if constexpr (std::is_same_v<Returned, int>) code_.op(wasm::widen_int);
        return code_;
    }
    std::size_t index_of(const Instruction &instruction) const {
        return &instruction - decoded_.instructions.data();
    }
    const Instruction &at(Label label) const {
        return decoded_.instructions[decoded_.labels[label].position];
    }
    wasm::Code &push(Symbol symbol);
    wasm::Code &push(Link link, const Instruction &instruction) {
        return push(Symbol(link, index_of(instruction)));
    }
    wasm::Code &call_linked(Link link, const Instruction &instruction);
    std::uint8_t hint_of(const Instruction &instruction) const {
        return linkage_.hint(decoded_, index_of(instruction));
    }

    // lower_calls.cpp
    void enter_function();
    void lower_call(const Instruction &call);
    void find_callee(const Instruction &call);
    void invoke(const Instruction &call, bool is_tail);
    void invoke_and_check(const Instruction &call);
    void return_if_failed(const Instruction &call);
    void lower_builtin_call(const Instruction &call);
    void lower_helper(const Instruction &instruction, Sources sources);
    void call_helper(const Instruction &instruction, Sources sources);
    void lower_return();
    void finish_return();
    void push_return_address(Label label);
    void spill(std::size_t first, std::size_t end);
    void reload(std::size_t first, std::size_t end);
    /// Hands `instruction` to the interpreter.
    void leave_at(const Instruction &instruction);
    /// Takes the Result on the stack and leaves its term, unless it is a failure of `instruction`.
    void check_result(const Instruction &instruction);
    wasm::Code &push_is_failure();
    void note_garbage() { known_.has_made_garbage |= known_.is_returning; }

    // lower_tests.cpp
    void lower_type_test(TypeTest test, const Operand &source, Label fail);
    void test_boxed(const Operand &source, Label fail, Hint hint);
    void lower_header_test(const Instruction &test, Sources sources);
    void lower_fun_test(const Instruction &test, const Operand &source);
    wasm::Code &push_is_not_fun_header(const Operand &source, unsigned arity);
    void lower_equality(const Instruction &test, const Operand &left, const Operand &right);
    void lower_order(const Instruction &test, const Operand &left, const Operand &right);
    bool may_take_long(const Operand &left, const Operand &right) const;
    /// Calls `attempt` on the two terms on the stack and leaves its answer, unless that is kUndecided.
    wasm::Code &call_pausable(const Instruction &test, int (*attempt)(Term, Term));
    wasm::Code &push_has_tag(const Operand &operand, std::uint32_t mask, std::uint32_t tag,
                             bool is_wanted = true);
    /// Branches to `otherwise` unless both are small integers. False if they are known to be.
    bool require_smalls(const Operand &left, const Operand &right, Scope otherwise, Hint hint);
    Hint hint_for(Label fail) const;

    // lower_data.cpp
    void lower_data(const Instruction &instruction, Sources sources);
    void reserve_heap(std::uint32_t words);
    /// Pushes a term that points to what has just been written at the heap pointer, and moves past it.
    void finish_object(Word tag, std::size_t words);
    void copy_record(const Operand &record, std::size_t arity, Sources updates);
    void lower_update_record(const Instruction &update, Sources sources);
    void lower_element(const Instruction &instruction, const Operand &position, const Operand &tuple);
    void lower_size(const Instruction &instruction, const Operand &source);
    void lower_map_get(const Instruction &instruction, const Operand &map, const Operand &key);
    wasm::Code &push_header_size(const Operand &object);
    wasm::Code &push_bit_size(const Operand &bitstring);

    // lower_arithmetic.cpp
    void lower_arithmetic(const Instruction &instruction, const Operand &left, const Operand &right);
    bool small_arithmetic(Operator op, const Operand &left, const Operand &right, Scope slow);
    void apply_checked(Operator op, const Operand &left, const Operand &right, Scope slow);
    void check_sum(Operator op, const Operand &left, const Operand &right, Scope slow);
    void check_product(const Operand &left, const Operand &right, Scope slow);
    void lower_float(const Instruction &instruction, Sources sources);
    /// Pushes both as doubles if they are immediate floats or small integers.
    void push_floats(const Operand &left, const Operand &right, Scope otherwise, bool allows_integers);
    wasm::Code &decode_float();
    wasm::Code &encode_float();
    Local float_register(const Operand &operand);

    // lower_bits.cpp
    void lower_match(const Instruction &instruction, Sources sources);
    void lower_ensure_bits(const Instruction &instruction, const Operand &context);
    void load_word(Local byte, Local position, unsigned count);
    void push_bits(const Operand &context, unsigned count, unsigned flags);
    void advance(const Operand &context, Word bits);
    /// These branch to `done` with the result in the cases that they handle.
    void match_short_utf8(const Operand &context, Scope done);
    void append_in_place(Sources sources, Scope done);

    Linkage &linkage_;
    const RuntimeLayout &layout_;
    const DecodedFunction &decoded_;
    const Function &function_;
    const Variant variant_;
    const FlowGraph graph_;
    wasm::Code code_{kParameters};

    struct Target {
        Scope scope;
        std::optional<Knowledge> known;
        bool is_compiled = false;
    };
    std::vector<Target> targets_;
    Knowledge known_;
    SetsAtComparisons live_x_;  ///< Found when first needed.
    Scope restart_scope_;
    Scope return_scope_;
    /// The bytes by which a call from here moves the stack limit, for a large activation.
    std::uint32_t extra_depth_ = 0;

    static constexpr Local kStack{0};
    std::vector<Local> x_locals_;
    std::vector<Local> float_locals_;
    Local heap_pointer_;
    Local root_;
    Local entry_stack_;
    Local ascent_limit_;
    Local term_temporaries_[2];
    Local address_temporaries_[2];
    Local float_temporary_;
};

}  // namespace clause
