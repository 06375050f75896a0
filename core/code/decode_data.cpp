// Tests, and the instructions that read and build lists, tuples, funs, maps and native records.
#include "core/code/decoder.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/map/map.hpp"
#include "core/map/shared_keys.hpp"

namespace clause {

bool Decoder::decode_test() {
    using enum BeamOpcode;
    const auto type = [this](TypeTest which) { test(which, operand(1), this->label(0)); };
    const auto relation = [this](Relation which) { compare(which, operand(1), operand(2), this->label(0)); };
    switch (reader_.opcode) {
        case is_lt:
            relation(Relation::less);
            break;
        case is_ge:
            relation(Relation::greater_or_equal);
            break;
        case is_eq:
            relation(Relation::equal);
            break;
        case is_ne:
            relation(Relation::not_equal);
            break;
        case is_eq_exact:
            relation(Relation::exactly_equal);
            break;
        case is_ne_exact:
            relation(Relation::not_exactly_equal);
            break;
        case is_integer:
            type(TypeTest::integer);
            break;
        case is_float:
            type(TypeTest::float_);
            break;
        case is_number:
            type(TypeTest::number);
            break;
        case is_atom:
            type(TypeTest::atom);
            break;
        case is_boolean:
            type(TypeTest::boolean);
            break;
        case is_pid:
            type(TypeTest::pid);
            break;
        case is_reference:
            type(TypeTest::reference);
            break;
        case is_port:
            type(TypeTest::port);
            break;
        case is_nil:
            type(TypeTest::nil);
            break;
        case is_binary:
            type(TypeTest::binary);
            break;
        case is_bitstr:
            type(TypeTest::bitstring);
            break;
        case is_list:
            type(TypeTest::list);
            break;
        case is_nonempty_list:
            type(TypeTest::cons);
            break;
        case is_tuple:
            type(TypeTest::tuple);
            break;
        case is_map:
            type(TypeTest::map);
            break;
        case is_function:
            type(TypeTest::fun);
            break;
        case is_any_native_record:
            type(TypeTest::record);
            break;
        case test_arity:
        case is_tagged_tuple: {
            // The header says that it is a tuple too.
            const Instruction &last = result_.instructions.back();
            if (last.opcode == Opcode::test_type && TypeTest(last.variant) == TypeTest::tuple &&
                last.fail == this->label(0) && result_.sources(last)[0].same_place(operand(1))) {
                reader_.operands[1] = result_.sources(last)[0];
                result_.instructions.pop_back();
            }
            const Header header(Kind::tuple, number(2));
            add({.opcode = Opcode::test_header,
                 .fail = this->label(0),
                 .number = std::int64_t(header.word())},
                {operand(1)});
            if (reader_.opcode == is_tagged_tuple) add_sources({&operand(3), 1});
            break;
        }
        case is_function2:
            if (operand(2).is_small() && Word(operand(2).term().small_value()) <= kMaxArity) {
                add({.opcode = Opcode::test_fun,
                     .fail = this->label(0),
                     .number = operand(2).term().small_value()},
                    {operand(1)});
            } else {
                helper(helpers::is_fun_of_arity, {operand(1), operand(2)}, this->label(0));
            }
            break;
        default:
            return false;
    }
    return true;
}

bool Decoder::decode_data() {
    using enum BeamOpcode;
    const auto part = [this](Opcode which, Operand destination) {
        add({.opcode = which, .destination = destination}, {operand(0)});
    };
    switch (reader_.opcode) {
        case move:
            this->move(operand(0), operand(1));
            break;
        case swap:
            add({.opcode = Opcode::swap}, {operand(0), operand(1)});
            break;
        case get_hd:
            part(Opcode::get_head, operand(1));
            break;
        case get_tl:
            part(Opcode::get_tail, operand(1));
            break;
        case get_list: {
            const bool head_last = operand(1).same_place(operand(0));
            if (!head_last) part(Opcode::get_head, operand(1));
            part(Opcode::get_tail, operand(2));
            if (head_last) part(Opcode::get_head, operand(1));
            break;
        }
        case get_tuple_element:
            add({.opcode = Opcode::get_field, .destination = operand(2), .number = number(1)}, {operand(0)});
            break;
        case set_tuple_element:
            add({.opcode = Opcode::set_field, .number = number(2)}, {operand(1), operand(0)});
            break;
        case put_list:
            add({.opcode = Opcode::put_list, .destination = operand(2)}, {operand(0), operand(1)});
            break;
        case put_tuple2: {
            const Header header(Kind::tuple, list().size());
            add({.opcode = Opcode::put_object,
                 .destination = operand(0),
                 .number = std::int64_t(header.word())},
                list());
            break;
        }
        case make_fun3: {
            const Lambda &lambda = *module_.lambdas[number(0)];
            require(list().size() == lambda.captured);
            const Header header(Kind::fun, 1 + lambda.captured, lambda.arity);
            add({.opcode = Opcode::put_object,
                 .destination = operand(1),
                 .number = std::int64_t(header.word())},
                {Operand::pointer(&lambda)});
            add_sources(list());
            break;
        }
        case update_record: {
            add({.opcode = Opcode::update_record,
                 .variant = operand(0).is("inplace"_atom),
                 .destination = operand(3),
                 .number = number(1)},
                {operand(2)});
            const Sources pairs = list(2);
            for (std::size_t index = 0; index < pairs.size(); index += 2) {
                require(pairs[index].value - 1 < operand(1).value);
                add_sources({{Operand::small(std::int64_t(pairs[index].value) - 1), pairs[index + 1]}});
            }
            break;
        }
        default:
            return false;
    }
    return true;
}

void Decoder::fetch_map_value(Operand map, Operand key, Operand destination) {
    add({.opcode = Opcode::map_get, .fail = label(0), .destination = destination}, {map, key});
}

void Decoder::fetch_record_field(Operand record, Operand name, Operand destination) {
    helper(helpers::find_field, {record, name}, label(0), destination);
}

/// The list pairs keys with destinations. The one that overwrites `source` has to come last.
void Decoder::fetch_all(Operand source, void (Decoder::*fetch)(Operand, Operand, Operand)) {
    const Sources pairs = list(2);
    for (const bool overwriting : {false, true}) {
        for (std::size_t index = 0; index < pairs.size(); index += 2) {
            require(pairs[index + 1].is_register());
            if (pairs[index + 1].same_place(source) == overwriting)
                (this->*fetch)(source, pairs[index], pairs[index + 1]);
        }
    }
}

/// Constant keys that are put into a literal need no sorting when the code runs, and its maps share them.
bool Decoder::put_map_of_known_keys() {
    const Sources pairs = list(2);
    if (!is_valid_ || !operand(1).is_constant() || !operand(1).term().is_map()) return false;
    const Map literal(operand(1).term());
    if (pairs.empty() || literal.size() + pairs.size() / 2 > FlatMap::kMaxSize) return false;
    std::vector<Operand> items;
    for (MapCursor cursor(literal); cursor.next();) {
        items.push_back(Operand::constant(cursor.key()));
        items.push_back(Operand::constant(cursor.value()));
    }
    for (const Operand &item : pairs) items.push_back(item);

    // A map from each key to where its value is among the items.
    Term places[2 * FlatMap::kMaxSize];
    for (std::size_t index = 0; index < items.size(); index += 2) {
        if (!items[index].is_constant() || !is_sharable_key(items[index].term())) return false;
        places[index] = items[index].term();
        places[index + 1] = Term::small(std::int64_t(index + 1));
    }
    Heap arena;
    const FlatMap sorted(make_map(arena, {places, items.size()}));
    add({.opcode = Opcode::reserve_heap, .number = std::int64_t(2 + sorted.size())});
    add({.opcode = Opcode::put_object,
         .destination = operand(2),
         .number = std::int64_t(sorted.header().word())},
        {Operand::constant(shared_keys(sorted.keys()))});
    for (const Term place : sorted.values()) add_sources({&items[place.small_value()], 1});
    return true;
}

bool Decoder::decode_map_or_record() {
    using enum BeamOpcode;
    const Operand module = Operand::pointer(&module_);
    const Operand count = Operand::small(std::int64_t(reader_.list.size()));
    switch (reader_.opcode) {
        case get_map_elements:
            fetch_all(operand(1), &Decoder::fetch_map_value);
            break;
        case has_map_fields:
            for (const Operand &key : list()) fetch_map_value(operand(1), key, scratch());
            break;
        case put_map_assoc:
        case put_map_exact:
            if (reader_.opcode == put_map_assoc && put_map_of_known_keys()) break;
            helper(reader_.opcode == put_map_exact ? helpers::update_map_keys : helpers::put_map_keys,
                   {operand(1), count}, this->label(0), operand(2), Helper::map_update);
            add_sources(list(2));
            break;
        case is_native_record:
            helper(helpers::is_named_record, {operand(1), operand(2), operand(3)}, this->label(0));
            break;
        case is_record_accessible:
            helper(helpers::check_record_scope, {module, operand(1), operand(2)}, this->label(0));
            break;
        case get_record_elements:
            fetch_all(operand(1), &Decoder::fetch_record_field);
            break;
        case get_record_field:
            helper(helpers::get_field, {operand(1), operand(2), operand(3)}, this->label(0), operand(4));
            break;
        case put_record:
            helper(helpers::put_record, {module, operand(1), operand(2), count}, this->label(0), operand(3));
            add_sources(list(2));
            break;
        default:
            return false;
    }
    return true;
}

}  // namespace clause
