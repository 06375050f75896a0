// Guard BIFs, arithmetic and floats.
#include <optional>

#include "core/builtin/registry.hpp"
#include "core/code/decoder.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/helpers.hpp"

namespace clause {
namespace {

// Each table is in the order of the enumeration that it names.
constexpr std::string_view kOperators[] = {"+",    "-",   "*",    "/",   "div", "rem",
                                           "band", "bor", "bxor", "bsl", "bsr"};
constexpr std::string_view kRelations[] = {"<", ">=", "==", "/=", "=:=", "=/="};
constexpr std::string_view kMirroredRelations[] = {">", "=<"};
constexpr std::string_view kSizes[] = {"tuple_size", "map_size", "byte_size", "bit_size"};
constexpr std::string_view kTypeTests[] = {"is_atom",
                                           "is_boolean",
                                           "",
                                           "",
                                           "is_list",
                                           "is_integer",
                                           "is_float",
                                           "is_number",
                                           "is_pid",
                                           "is_port",
                                           "is_reference",
                                           "is_binary",
                                           "is_bitstring",
                                           "is_tuple",
                                           "is_map",
                                           "is_function",
                                           "is_record"};

template <class Enumeration>
std::optional<Enumeration> find_in(std::span<const std::string_view> table, Atom name) {
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (table[index] == name.text()) return Enumeration(index);
    }
    return std::nullopt;
}

}  // namespace

bool Decoder::decode_bif() {
    using enum BeamOpcode;
    const auto guard_bif = [this](std::size_t import, std::size_t arity) {
        const Label fail = import == 0 ? 0 : this->label(0);
        bif(fail, *module_.imports[number(import)], {&operand(import) + 1, arity},
            operand(import + 1 + arity));
    };
    switch (reader_.opcode) {
        case bif0:
            guard_bif(0, 0);
            break;
        case bif1:
            guard_bif(1, 1);
            break;
        case bif2:
            guard_bif(1, 2);
            break;
        case bif3:
            guard_bif(1, 3);
            break;
        case gc_bif1:
            guard_bif(2, 1);
            break;
        case gc_bif2:
            guard_bif(2, 2);
            break;
        case gc_bif3:
            guard_bif(2, 3);
            break;
        default:
            return false;
    }
    return true;
}

void Decoder::bif(Label fail, const Export &callee, Sources arguments, Operand destination) {
    const BuiltinEntry *entry = callee.target == nullptr ? nullptr : callee.target->builtin;
    if (entry == nullptr || entry->arity != arguments.size()) {
        raise(helpers::raise_reason, {Operand::constant("undef"_atom)});
        place(new_label());
        return;
    }
    const Instruction general{.opcode = Opcode::call_helper,
                              .fail = fail,
                              .destination = destination,
                              .helper = entry->function,
                              .blamed = entry};
    if (callee.module != "erlang"_atom || !(expand_bif(general, callee.name, arguments) ||
                                            expand_predicate(callee.name, arguments, destination))) {
        add(general, arguments);
    }
}

bool Decoder::expand_bif(const Instruction &general, Atom name, Sources arguments) {
    const Operand destination = general.destination;
    const auto failure = [&] { return general.fail != 0 ? general.fail : raising_label(general, arguments); };
    if (arguments.empty()) {
        if (name != "self"_atom) return false;
        helper(helpers::self, {}, 0, destination, Helper::self);
    } else if (arguments.size() == 1) {
        if (const auto size = find_in<Size>(kSizes, name)) {
            const TypeTest type = size == Size::tuple ? TypeTest::tuple
                                  : size == Size::map ? TypeTest::map
                                                      : TypeTest::bitstring;
            test(type, arguments[0], failure());
            add({.opcode = Opcode::size_of, .variant = std::uint8_t(*size), .destination = destination},
                arguments);
        } else if (name == "length"_atom && reader_.opcode == BeamOpcode::gc_bif1) {
            expand_length(general, arguments[0]);
        } else if (name == "hd"_atom || name == "tl"_atom) {
            test(TypeTest::cons, arguments[0], failure());
            add({.opcode = name == "hd"_atom ? Opcode::get_head : Opcode::get_tail,
                 .destination = destination},
                arguments);
        } else {
            return false;
        }
    } else if (const auto op = find_in<Operator>(kOperators, name); op && arguments.size() == 2) {
        Instruction arithmetic = general;
        arithmetic.opcode = Opcode::arithmetic;
        arithmetic.variant = std::uint8_t(*op);
        add(arithmetic, arguments);
    } else if (name == "element"_atom) {
        add({.opcode = Opcode::element, .fail = failure(), .destination = destination}, arguments);
    } else if (name == "map_get"_atom) {
        const Label fail = failure();
        test(TypeTest::map, arguments[1], fail);
        add({.opcode = Opcode::map_get, .fail = fail, .destination = destination},
            {arguments[1], arguments[0]});
    } else {
        return false;
    }
    return true;
}

/// A list that is too long to count in this time slice is counted in portions. That makes it the one
/// instruction that needs BEAM's count of live registers.
void Decoder::expand_length(const Instruction &general, Operand list) {
    const std::int64_t live = number(1);
    require(Word(live) < kXRegisters);
    if (!is_valid_) return;
    // The builtin would trap on its way to the end of a long list.
    Instruction refusal = general;
    refusal.helper = [](Context & /*context*/, const Term * /*operands*/) { return badarg(); };
    const Label fail = general.fail != 0 ? general.fail : raising_label(refusal, {&list, 1});
    const Label done = new_label();
    const std::size_t first = result_.instructions.size();
    move(list, Operand::x(live));
    move(Operand::small(0), Operand::x(live + 1));
    add({.opcode = Opcode::count_cells,
         .fail = fail,
         .target = done,
         .destination = general.destination,
         .number = live});
    for (std::int64_t index = 0; index < live + 2; ++index) add_sources({{Operand::x(index)}});
    helper(helpers::short_length, {list}, move_out_of_line(first), general.destination, Helper::length);
    place(done);
}

/// A BIF that cannot fail, and gives one of two values by a test.
bool Decoder::expand_predicate(Atom name, Sources arguments, Operand destination) {
    const Label otherwise = result_.labels.size();
    Operand if_true = Operand::constant(Term::boolean(true));
    Operand if_false = Operand::constant(Term::boolean(false));
    if (const auto type = find_in<TypeTest>(kTypeTests, name); type && arguments.size() == 1) {
        test(*type, arguments[0], otherwise);
    } else if (arguments.size() != 2) {
        return false;
    } else if (const auto relation = find_in<Relation>(kRelations, name)) {
        compare(*relation, arguments[0], arguments[1], otherwise);
    } else if (const auto mirrored = find_in<Relation>(kMirroredRelations, name)) {
        compare(*mirrored, arguments[1], arguments[0], otherwise);
    } else if (name == "max"_atom || name == "min"_atom) {
        // Of two that compare equal, both give the first.
        const std::size_t larger = name == "max"_atom ? 0 : 1;
        compare(Relation::greater_or_equal, arguments[larger], arguments[1 - larger], otherwise);
        if_true = arguments[0];
        if_false = arguments[1];
    } else {
        return false;
    }
    new_label();
    const Label done = new_label();
    move(if_true, destination);
    jump(done);
    place(otherwise);
    move(if_false, destination);
    place(done);
    return true;
}

bool Decoder::decode_float() {
    using enum BeamOpcode;
    constexpr auto kFloatRegister = Operand::Kind::float_register;
    const auto failure = [this] {
        return raising_label({.opcode = Opcode::raise, .helper = helpers::raise_reason},
                             {{Operand::constant("badarith"_atom)}});
    };
    const auto arithmetic = [&](Operator op, Operand left, Operand right, Operand destination) {
        const Label fail = operand(0).value != 0 ? this->label(0) : failure();
        add({.opcode = Opcode::float_arithmetic,
             .variant = std::uint8_t(op),
             .fail = fail,
             .destination = destination},
            {left, right});
    };
    switch (reader_.opcode) {
        case fmove:
            if (operand(1).kind == kFloatRegister) {
                require(operand(0).is_register() || operand(0).kind == kFloatRegister ||
                        (operand(0).is_constant() && operand(0).term().is_float()));
                add({.opcode = Opcode::float_load, .destination = operand(1)}, {operand(0)});
            } else {
                require(operand(0).kind == kFloatRegister && operand(1).is_register());
                add({.opcode = Opcode::float_store, .destination = operand(1)}, {operand(0)});
            }
            break;
        case fconv:
            add({.opcode = Opcode::float_convert, .fail = failure(), .destination = operand(1)},
                {operand(0)});
            break;
        case fadd:
            arithmetic(Operator::add, operand(1), operand(2), operand(3));
            break;
        case fsub:
            arithmetic(Operator::subtract, operand(1), operand(2), operand(3));
            break;
        case fmul:
            arithmetic(Operator::multiply, operand(1), operand(2), operand(3));
            break;
        case fdiv:
            arithmetic(Operator::divide, operand(1), operand(2), operand(3));
            break;
        case fnegate: {
            const Operand minus_one{kFloatRegister, 0, kFloatRegisters};
            add({.opcode = Opcode::float_load, .destination = minus_one},
                {Operand::constant(Term::immediate_float(-1.0))});
            arithmetic(Operator::multiply, operand(1), minus_one, operand(2));
            break;
        }
        default:
            return false;
    }
    return true;
}

}  // namespace clause
