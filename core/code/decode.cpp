// The decoder's main loop and its means of adding instructions.
#include <algorithm>

#include "core/code/decoder.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/helpers.hpp"

namespace clause {
namespace {

Term find_big_integer(void *owner, const Compact & /*integer*/, std::uint32_t offset) {
    const auto &module = *static_cast<const Module *>(owner);
    const auto &offsets = module.big_integer_offsets;
    return module.literals.last(offsets.size())[std::ranges::lower_bound(offsets, offset) - offsets.begin()];
}

bool has_plain_sources(Opcode opcode) {
    return opcode != Opcode::select && (opcode < Opcode::float_load || opcode > Opcode::float_arithmetic);
}

DecodedFunction raising_bad_code(Function &function) {
    return DecodedFunction::of(function,
                               {.opcode = Opcode::raise, .helper = helpers::raise_reason, .source_count = 1},
                               {Operand::constant("bad_code"_atom)});
}

}  // namespace

DecodedFunction DecodedFunction::of(Function &function, const Instruction &only,
                                    std::vector<Operand> operands) {
    return {.function = &function,
            .instructions = {{.opcode = Opcode::label, .target = 1}, only},
            .operands = std::move(operands),
            .labels = {{}, {}},
            .attachments = {},
            .entry = 1};
}

DecodedFunction decode(Function &function) { return Decoder(function).run(); }

Decoder::Decoder(Function &function)
    : function_(function),
      module_(*function.owner),
      reader_(module_, function.code_start, function.code_end, module_.literals, find_big_integer,
              function.owner) {
    const bool is_last = &function == &module_.functions.back();
    beam_labels_ = (is_last ? module_.label_count : (&function)[1].first_label) - function.first_label;
    result_.function = &function;
    result_.entry = function.entry_label - function.first_label + 1;
    result_.labels.resize(beam_labels_ + 1);
    result_.instructions.reserve((function.code_end - function.code_start) / 3);
    result_.operands.reserve((function.code_end - function.code_start) / 2);
}

DecodedFunction Decoder::run() {
    while (is_valid_ && reader_.next()) {
        require(decode_data() || decode_flow() || decode_test() || decode_call() || decode_bif() ||
                decode_map_or_record() || decode_bits() || decode_receive() || decode_float());
    }
    // The compiler leaves out what follows a call that cannot return.
    if (!result_.instructions.back().ends_flow())
        raise(helpers::raise_reason, {Operand::constant("bad_code"_atom)});
    for (const Instruction &instruction : out_of_line_) {
        if (instruction.opcode == Opcode::label) {
            place(instruction.target);
        } else {
            result_.instructions.push_back(instruction);
        }
    }
    return is_valid_ ? std::move(result_) : raising_bad_code(function_);
}

Instruction &Decoder::add(Instruction instruction, Sources sources) {
    instruction.location = location_;
    instruction.first_source = result_.operands.size();
    require(instruction.destination.kind <= Operand::Kind::float_register);
    result_.instructions.push_back(instruction);
    add_sources(sources);
    return result_.instructions.back();
}

void Decoder::add_sources(Sources more) {
    Instruction &instruction = result_.instructions.back();
    instruction.source_count += more.size();
    for (const Operand &source : more) {
        require(source.is_register() || source.is_constant() || !has_plain_sources(instruction.opcode));
        result_.operands.push_back(source);
    }
}

void Decoder::test(TypeTest type, Operand source, Label fail) {
    add({.opcode = Opcode::test_type, .variant = std::uint8_t(type), .fail = fail}, {source});
}

void Decoder::compare(Relation relation, Operand left, Operand right, Label fail) {
    // An atom or [] is == to itself alone.
    const auto is_unique = [](const Operand &side) {
        return side.is_immediate() && !side.term().is_number();
    };
    if (is_unique(left) || is_unique(right)) {
        if (relation == Relation::equal) relation = Relation::exactly_equal;
        if (relation == Relation::not_equal) relation = Relation::not_exactly_equal;
    }
    if (relation >= Relation::equal && left.is_constant()) std::swap(left, right);
    add({.opcode = Opcode::compare, .variant = std::uint8_t(relation), .fail = fail}, {left, right});
}

void Decoder::deallocate(std::int64_t count) {
    require(count <= std::int64_t{kXRegisters});
    if (count > 0) add({.opcode = Opcode::deallocate, .number = count});
}

void Decoder::helper(BuiltinFunction body, SourceList sources, Label fail, Operand destination, Helper kind) {
    add({.opcode = Opcode::call_helper,
         .variant = std::uint8_t(kind),
         .fail = fail,
         .destination = destination,
         .helper = body},
        sources);
}

Label Decoder::raising_label(Instruction failure, Sources sources) {
    failure.opcode = Opcode::raise;
    failure.destination = {};
    add(failure, sources);
    return move_out_of_line(result_.instructions.size() - 1);
}

Label Decoder::move_out_of_line(std::size_t first) {
    const Label label = new_label();
    out_of_line_.push_back({.opcode = Opcode::label, .target = label});
    std::ranges::copy(std::span(result_.instructions).subspan(first), std::back_inserter(out_of_line_));
    result_.instructions.resize(first);
    return label;
}

Label Decoder::new_label() {
    result_.labels.emplace_back();
    return result_.labels.size() - 1;
}

void Decoder::place(Label label) {
    result_.labels[label].position = result_.instructions.size();
    add({.opcode = Opcode::label, .target = label});
}

Label Decoder::resumable(Label label) {
    if (result_.labels[label].resume_index == 0) result_.labels[label].resume_index = ++result_.resume_count;
    return label;
}

Label Decoder::label_of(const Operand &operand) {
    require(operand.kind == Operand::Kind::label);
    if (operand.value == 0) return 0;
    const Word index = operand.value - function_.first_label;
    require(index < beam_labels_);
    return is_valid_ ? index + 1 : 0;
}

Decoder::Sources Decoder::list(std::size_t group) {
    require(reader_.list.size() % group == 0);
    return is_valid_ ? Sources(reader_.list) : Sources();
}

}  // namespace clause
