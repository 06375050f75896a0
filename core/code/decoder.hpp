// Turns the BEAM instructions of one function into the decoded form. Private to the decode_*.cpp files.
#pragma once

#include <initializer_list>

#include "core/code/beam_opcodes.hpp"
#include "core/code/instruction.hpp"
#include "core/interpreter/machine.hpp"

namespace clause {

class Decoder {
  public:
    explicit Decoder(Function &function);
    DecodedFunction run();

  private:
    using Sources = std::span<const Operand>;
    using SourceList = std::initializer_list<Operand>;

    // Each of these gives false if the instruction is not of its family.
    bool decode_flow();
    bool decode_call();
    bool decode_receive();
    bool decode_test();
    bool decode_data();
    bool decode_map_or_record();
    bool decode_bif();
    bool decode_float();
    bool decode_bits();

    void enter_function();
    void add_arguments();
    void decode_select(bool by_arity);
    void call(Instruction call, bool is_tail);
    void call_export(Export &callee, bool is_tail, std::int64_t frame);
    void call_fun(std::int64_t arity, const Lambda *known);
    void fetch_all(Operand source, void (Decoder::*fetch)(Operand source, Operand key, Operand destination));
    bool put_map_of_known_keys();
    void fetch_map_value(Operand map, Operand key, Operand destination);
    void fetch_record_field(Operand record, Operand name, Operand destination);
    void bif(Label fail, const Export &callee, Sources arguments, Operand destination);
    bool expand_bif(const Instruction &general, Atom name, Sources arguments);
    void expand_length(const Instruction &general, Operand list);
    bool expand_predicate(Atom name, Sources arguments, Operand destination);
    void decode_construction();
    void decode_match_commands();
    void read_integer(Operand context, std::int64_t bits, std::int64_t flags, Label fail,
                      Operand destination);

    Instruction &add(Instruction instruction, Sources sources);
    Instruction &add(const Instruction &instruction, SourceList sources = {}) {
        return add(instruction, Sources(sources.begin(), sources.size()));
    }
    void add_sources(Sources more);
    void move(Operand source, Operand destination) {
        add({.opcode = Opcode::move, .destination = destination}, {source});
    }
    void jump(Label target) { add({.opcode = Opcode::jump, .target = target}); }
    void test(TypeTest type, Operand source, Label fail);
    void compare(Relation relation, Operand left, Operand right, Label fail);
    void reserve_heap(const Operand &need) {
        add({.opcode = Opcode::reserve_heap, .number = std::int64_t(need.value), .unit = need.type});
    }
    void deallocate(std::int64_t count);
    void helper(BuiltinFunction body, SourceList sources, Label fail = 0, Operand destination = {},
                Helper kind = Helper::general);
    void effect(BuiltinFunction body, SourceList sources, Operand destination = {}) {
        helper(body, sources, 0, destination, Helper::never_fails);
    }
    void raise(BuiltinFunction body, SourceList sources) {
        add({.opcode = Opcode::raise, .helper = body}, sources);
    }
    /// A label, out of line, at which `failure` is raised.
    Label raising_label(Instruction failure, Sources sources);
    /// Moves the instructions from `first` on to the end of the function, and gives their label.
    Label move_out_of_line(std::size_t first);

    Label new_label();
    void place(Label label);
    Label resumable(Label label);
    Label label_of(const Operand &operand);
    Label label(std::size_t index) { return label_of(operand(index)); }
    const Operand &operand(std::size_t index) const { return reader_.operands[index]; }
    std::int64_t number(std::size_t index) const { return std::int64_t(operand(index).value); }
    /// The list operand, if it has whole groups of `group` items.
    Sources list(std::size_t group = 1);
    void require(bool condition) { is_valid_ = is_valid_ && condition; }
    static Operand scratch() { return Operand::x(kXRegisters); }

    Function &function_;
    const Module &module_;
    InstructionReader reader_;
    DecodedFunction result_;
    std::vector<Instruction> out_of_line_;
    Label beam_labels_ = 0;
    std::uint32_t location_ = 0;
    bool is_valid_ = true;
};

}  // namespace clause
