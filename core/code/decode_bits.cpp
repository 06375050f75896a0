// The bit syntax.
#include <algorithm>
#include <new>

#include "core/bits/construct.hpp"
#include "core/code/decoder.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

/// An integer of up to this many bits is small, and lies within eight bytes wherever it starts.
constexpr std::int64_t kSmallBits = 57;
constexpr std::int64_t kMaxUnit = 256;

/// Flags come as a number, or as a list of atoms.
std::int64_t flags_of(const Operand &operand) {
    if (!operand.is_constant()) return std::int64_t(operand.value);
    unsigned flags = 0;
    for (Term rest = operand.term(); rest.is_cons(); rest = rest.tail()) {
        if (rest.head() == "little"_atom) flags |= kLittleFlag;
        if (rest.head() == "signed"_atom) flags |= kSignedFlag;
        if (rest.head() == "native"_atom) flags |= kNativeFlag;
    }
    return flags;
}

std::optional<Segment::Type> segment_type(const Operand &operand) {
    const Atom names[] = {"append"_atom, "private_append"_atom, "binary"_atom, "integer"_atom, "float"_atom,
                          "string"_atom, "utf8"_atom,           "utf16"_atom,  "utf32"_atom};
    for (const Atom &name : names) {
        if (operand.is(name)) return Segment::Type(&name - names);
    }
    return std::nullopt;
}

}  // namespace

bool Decoder::decode_bits() {
    using enum BeamOpcode;
    const Operand context = operand(1);
    const auto as_small = [this](std::size_t index) { return Operand::small(number(index)); };
    const auto sized = [&](BuiltinFunction body) {
        require(operand(4).value <= kMaxUnit);
        helper(body, {context, operand(3), as_small(4), as_small(5)}, this->label(0), operand(6));
    };
    const auto ensure = [&](std::int64_t bits, std::int64_t unit) {
        add({.opcode = Opcode::ensure_bits, .fail = this->label(0), .number = bits, .unit = unit}, {context});
    };
    const auto take_rest = [&](std::int64_t unit, Operand destination) {
        require(unit <= kMaxUnit);
        ensure(0, std::max<std::int64_t>(unit, 1));
        effect(helpers::match_rest, {context}, destination);
    };
    switch (reader_.opcode) {
        case bs_start_match3:
        case bs_start_match4: {
            const Operand source = operand(reader_.opcode == bs_start_match3 ? 1 : 2);
            if (operand(0).kind == Operand::Kind::label && operand(0).value != 0) {
                test(TypeTest::bitstring, source, this->label(0));
            }
            add({.opcode = Opcode::start_match, .destination = operand(3)}, {source});
            break;
        }
        case bs_get_position:
            add({.opcode = Opcode::get_position, .destination = operand(1)}, {operand(0)});
            break;
        case bs_set_position:
            add({.opcode = Opcode::set_position}, {operand(0), operand(1)});
            break;
        case bs_get_tail:
            effect(helpers::match_tail, {operand(0)}, operand(1));
            break;
        case bs_match:
            decode_match_commands();
            break;
        case bs_test_tail2:
            ensure(number(2), 0);
            break;
        case bs_test_unit:
            ensure(0, number(2));
            break;
        case bs_get_integer2:
            sized(helpers::match_integer);
            break;
        case bs_get_float2:
            sized(helpers::match_float);
            break;
        case bs_get_binary2:
            operand(3).is("all"_atom) ? take_rest(number(4), operand(6)) : sized(helpers::match_binary);
            break;
        case bs_skip_bits2:
            require(operand(3).value <= kMaxUnit);
            operand(2).is("all"_atom)
                ? take_rest(number(3), {})
                : helper(helpers::match_skip, {context, operand(2), as_small(3)}, this->label(0));
            break;
        case bs_match_string:
            require(operand(3).value + (operand(2).value + 7) / 8 <= module_.strings.size());
            helper(helpers::match_string, {context, as_small(2), Operand::pointer(&module_), as_small(3)},
                   this->label(0));
            break;
        case bs_get_utf8:
        case bs_skip_utf8:
            helper(helpers::match_utf8, {context}, this->label(0),
                   reader_.opcode == bs_get_utf8 ? operand(4) : scratch(), Helper::match_utf8);
            break;
        case bs_get_utf16:
            helper(helpers::match_utf16, {context, as_small(3)}, this->label(0), operand(4));
            break;
        case bs_skip_utf16:
            helper(helpers::match_utf16, {context, as_small(3)}, this->label(0));
            break;
        case bs_get_utf32:
            helper(helpers::match_utf32, {context, as_small(3)}, this->label(0), operand(4));
            break;
        case bs_skip_utf32:
            helper(helpers::match_utf32, {context, as_small(3)}, this->label(0));
            break;
        case bs_init_writable:
            helper(helpers::writable, {Operand::x(0)}, 0, Operand::x(0));
            break;
        case bs_create_bin:
            decode_construction();
            // The compiler folds the test_heap that follows into this instruction.
            if (number(1) != 0) reserve_heap(operand(1));
            break;
        default:
            return false;
    }
    return true;
}

void Decoder::read_integer(Operand context, std::int64_t bits, std::int64_t flags, Label fail,
                           Operand destination) {
    if (bits == 0) {
        move(Operand::small(0), destination);
    } else if (bits <= kSmallBits && (bits % 8 == 0 || !is_little_endian(flags))) {
        add({.opcode = Opcode::read_integer,
             .variant = std::uint8_t(flags),
             .destination = destination,
             .number = bits},
            {context});
    } else {
        helper(helpers::match_integer,
               {context, Operand::small(bits), Operand::small(1), Operand::small(flags)}, fail, destination);
    }
}

void Decoder::decode_match_commands() {
    const Label fail = label(0);
    const Operand context = operand(1);
    Sources rest = list();
    Sources command;
    const auto take = [&](Atom name, std::size_t count) {
        if (!rest[0].is(name) || rest.size() <= count) return false;
        command = rest.subspan(1, count);
        rest = rest.subspan(1 + count);
        return true;
    };
    // No bitstring has more bits than this, so larger sizes fail alike.
    const auto size = [&](std::size_t index, Word unit = 1) {
        require(command[index].kind == Operand::Kind::number && unit <= kMaxUnit);
        return std::int64_t(std::min(command[index].value, Bitstring::kMaxBits + 1) * unit);
    };
    const auto destination = [&] {
        require(command.back().is_register());
        return command.back();
    };
    while (is_valid_ && !rest.empty()) {
        if (take("ensure_at_least"_atom, 2)) {
            add({.opcode = Opcode::ensure_bits,
                 .fail = fail,
                 .number = size(0),
                 .unit = std::max<std::int64_t>(size(1), 1)},
                {context});
        } else if (take("ensure_exactly"_atom, 1)) {
            add({.opcode = Opcode::ensure_bits, .fail = fail, .number = size(0)}, {context});
        } else if (take("integer"_atom, 5)) {
            read_integer(context, size(2, command[3].value), flags_of(command[1]), fail, destination());
        } else if (take("binary"_atom, 5)) {
            helper(helpers::match_binary,
                   {context, Operand::small(size(2, command[3].value)), Operand::small(1)}, fail,
                   destination());
        } else if (take("=:="_atom, 3)) {
            require(size(1) <= kSmallBits);
            add({.opcode = Opcode::match_integer, .fail = fail, .number = size(1)},
                {context, Operand::small(std::int64_t(command[2].value))});
        } else if (take("skip"_atom, 1)) {
            add({.opcode = Opcode::skip_bits, .number = size(0)}, {context});
        } else if (take("get_tail"_atom, 3)) {
            effect(helpers::match_tail, {context}, destination());
        } else {
            require(false);
        }
    }
}

void Decoder::decode_construction() {
    constexpr std::size_t kItems = 6;
    const Sources items = list(kItems);
    const std::size_t count = items.size() / kItems;
    auto &storage = result_.attachments.emplace_back(new Word[(count * sizeof(Segment) + 7) / sizeof(Word)]);
    auto *segments = reinterpret_cast<Segment *>(storage.get());
    helper(helpers::construct, {Operand::small(std::int64_t(count)), Operand::pointer(segments)}, label(0),
           operand(4), Helper::construct);
    for (std::size_t index = 0; index < count; ++index) {
        const Sources item = items.subspan(index * kItems, kItems);
        const Operand &value = item[4];
        const Operand &size = item[5];
        const auto type = segment_type(item[0]);
        require(type && item[2].value <= kMaxUnit && (index == 0 || type > Segment::Type::private_append));
        if (!is_valid_ || !type) return;
        Segment &segment = *new (segments + index) Segment{*type,
                                                           std::uint8_t(flags_of(item[3])),
                                                           std::uint16_t(item[2].value),
                                                           std::uint32_t(item[1].value),
                                                           0,
                                                           nullptr};
        const Word units = size.term().small_value();
        if (size.is_small() && units <= Bitstring::kMaxBits / kMaxUnit) {
            segment.size = std::int64_t(units);
        } else if (*type < Segment::Type::utf8) {
            segment.size =
                size.is("all"_atom) && *type <= Segment::Type::binary ? Segment::kAll : Segment::kDynamic;
        }
        if (type == Segment::Type::string) {
            require(segment.size >= 0 && value.kind == Operand::Kind::number &&
                    value.value + (units * segment.unit + 7) / 8 <= module_.strings.size());
            if (is_valid_) segment.string = module_.strings.data() + value.value;
        } else {
            add_sources({&value, 1});
            if (segment.size == Segment::kDynamic) add_sources({&size, 1});
        }
    }
}

}  // namespace clause
