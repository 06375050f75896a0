// The helpers for lists, maps, native records and the bit syntax.
#include <new>

#include "core/bits/construct.hpp"
#include "core/bits/match.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/exception.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/map/map.hpp"
#include "core/memory/copy.hpp"
#include "core/term/compare.hpp"
#include "core/term/record.hpp"

namespace clause::helpers {
namespace {

/// The operands that follow the count at `index`.
std::span<const Term> counted(const Term *operands, std::size_t index) {
    return {operands + index + 1, std::size_t(operands[index].small_value())};
}

Result succeed_if(bool condition) { return condition ? Term::nil() : Term::none(); }

/// Takes the `size` units of a segment if the context has them.
std::optional<BitSpan> next_segment(const Term *operands) {
    const BitSpan rest = Slice::of(operands[0]).bits();
    const Term size = operands[1];
    const Word unit = operands[2].small_value();
    const Word units = size.small_value();
    if (!size.is_small() || units > Bitstring::kMaxBits || units * unit > rest.size) return std::nullopt;
    return BitSpan{rest.data, rest.offset, units * unit};
}

Term match_number(Heap &heap, const Term *operands, Term (*read)(Heap &, BitSpan, unsigned)) {
    const std::optional<BitSpan> bits = next_segment(operands);
    if (!bits) return Term::none();
    const Term number = read(heap, *bits, operands[3].small_value());
    if (!number.is_none()) Slice::of(operands[0]).start += bits->size;
    return number;
}

/// Of several missing keys, OTP blames the first in map-key order.
Result least_bad_key(Context &context, Map map, std::span<const Term> pairs) {
    Term least = Term::none();
    for (; !pairs.empty(); pairs = pairs.subspan(2)) {
        const Term key = pairs[0];
        if (map_find(map, key).is_none() && (least.is_none() || compare_exact(key, least) < 0)) least = key;
    }
    return context.error(context.heap.tuple("badkey"_atom, least));
}

/// Replaces values in a copy of a flat map; none unless every key is there as the very same word.
Term replace_flat_values(Heap &heap, FlatMap map, std::span<const Term> pairs) {
    const std::size_t size = map.size();
    const Term *keys = map.keys().fields();
    Word *copy = heap.allocate(2 + size);
    copy_words(copy, map.object(), 2 + size);
    for (std::size_t next = 0; next < pairs.size(); next += 2) {
        std::size_t index = 0;
        while (index < size && keys[index] != pairs[next]) ++index;
        if (index == size) {
            heap.give_back(copy);
            return Term::none();
        }
        copy[2 + index] = pairs[next + 1].word();
    }
    return Term::boxed_at(copy);
}

}  // namespace

std::int64_t skip_cells(Term &list) {
    WorkBudget budget;
    Term rest = list;
    std::int64_t count = 0;
    for (const std::int64_t most = budget.left(); count < most && rest.is_cons(); ++count) rest = rest.tail();
    budget.spend(count);
    list = rest;
    return count;
}

Result short_length(Context & /*context*/, const Term *operands) {
    Term list = operands[0];
    const std::int64_t count = skip_cells(list);
    return list.is_nil() ? Term::small(count) : Term::none();
}

Term find_and_hint(Term map, Term key, std::uint8_t *hint) {
    if (!Map(map).is_flat()) return map_find(Map(map), key);
    const FlatMap flat(map);
    const Term *keys = flat.keys().fields();
    for (std::size_t index = 0; index < flat.size(); ++index) {
        if (keys[index] != key) continue;
        __atomic_store_n(hint, index, __ATOMIC_RELAXED);
        return flat.values()[index];
    }
    return Term::none();
}

Result put_map_keys(Context &context, const Term *operands) {
    const std::span<const Term> pairs = counted(operands, 1);
    const Map map(operands[0]);
    return pairs.size() == 2 ? map_put(context.heap, map, pairs[0], pairs[1])
                             : map_put_all(context.heap, map, pairs);
}

Result update_map_keys(Context &context, const Term *operands) {
    const std::span<const Term> pairs = counted(operands, 1);
    Term map = operands[0];
    if (Map(map).is_flat()) {
        const Term updated = replace_flat_values(context.heap, FlatMap(map), pairs);
        if (!updated.is_none()) return updated;
    }
    for (std::size_t next = 0; next < pairs.size(); next += 2) {
        map = map_update(context.heap, Map(map), pairs[next], pairs[next + 1]);
        if (map.is_none()) return least_bad_key(context, Map(operands[0]), pairs);
    }
    return map;
}

Result is_fun_of_arity(Context & /*context*/, const Term *operands) {
    return succeed_if(operands[0].is_fun() && Term::small(Fun(operands[0]).arity()) == operands[1]);
}

Result is_named_record(Context & /*context*/, const Term *operands) {
    if (!operands[0].is_record()) return Term::none();
    const Record record(operands[0]);
    return succeed_if(record.module() == operands[1] && record.name() == operands[2]);
}

Result check_record_scope(Context & /*context*/, const Term *operands) {
    return succeed_if(is_record_accessible(pointee<Module>(operands[0]), Record(operands[1]), operands[2]));
}

Result find_field(Context & /*context*/, const Term *operands) {
    return find_record_field(Record(operands[0]), operands[1]);
}

Result get_field(Context &context, const Term *operands) {
    return get_record_field(context, operands[0], operands[1], operands[2]);
}

Result put_record(Context &context, const Term *operands) {
    const Module &module = pointee<Module>(operands[0]);
    if (operands[2].is_nil()) return create_record(context, module, operands[1], counted(operands, 3));
    return update_record_fields(context, module, operands[1], operands[2], counted(operands, 3));
}

Result construct(Context &context, const Term *operands) {
    Heap &heap = context.heap;
    const std::span<const Segment> segments(&pointee<Segment>(operands[1]), operands[0].small_value());
    const Result result = construct_bitstring(heap, segments, operands + 2);
    if (!result.is_error()) [[likely]]
        return result;
    const ConstructionError error = explain_construction(heap, segments, operands + 2);
    return raise(
        {.reason = error.reason, .details = heap.list({heap.tuple("error_info"_atom, error.error_info)})});
}

Result writable(Context &context, const Term *operands) { return init_writable(context.heap, operands[0]); }

Term new_match_context(Heap &heap, Term bitstring) {
    Word *words = heap.allocate(Slice::kWords);
    if (Bitstring(bitstring).is_slice()) {
        (new (words) Slice(Slice::of(bitstring)))->header = Slice::kMatchContext;
    } else {
        HeapBits &bits = HeapBits::of(bitstring);
        new (words) Slice{Slice::kMatchContext, bitstring, bits.data(), 0, bits.size};
    }
    return Term::boxed_at(words);
}

Result match_integer(Context &context, const Term *operands) {
    return match_number(context.heap, operands, read_integer);
}

Result match_float(Context &context, const Term *operands) {
    return match_number(context.heap, operands, read_float);
}

Result match_binary(Context &context, const Term *operands) {
    const std::optional<BitSpan> bits = next_segment(operands);
    if (!bits) return Term::none();
    const Term part = make_sub_bitstring(context.heap, Bitstring(operands[0]), 0, bits->size);
    Slice::of(operands[0]).start += bits->size;
    return part;
}

Result match_skip(Context & /*context*/, const Term *operands) {
    const std::optional<BitSpan> bits = next_segment(operands);
    if (bits) Slice::of(operands[0]).start += bits->size;
    return succeed_if(bits.has_value());
}

Result match_string(Context & /*context*/, const Term *operands) {
    Slice &slice = Slice::of(operands[0]);
    const Word size = operands[1].small_value();
    const BitSpan expected{pointee<Module>(operands[2]).strings.data() + operands[3].small_value(), 0, size};
    if (slice.end - slice.start < size || !bits_equal(slice.bits().subspan(0, size), expected))
        return Term::none();
    slice.start += size;
    return Term::nil();
}

Result match_tail(Context &context, const Term *operands) {
    const Bitstring rest(operands[0]);
    return make_sub_bitstring(context.heap, rest, 0, rest.bit_size());
}

Result match_rest(Context &context, const Term *operands) {
    const Result rest = match_tail(context, operands);
    Slice::of(operands[0]).start = Slice::of(operands[0]).end;
    return rest;
}

Result match_utf8(Context & /*context*/, const Term *operands) {
    return clause::match_utf8(Slice::of(operands[0]));
}

Result match_utf16(Context & /*context*/, const Term *operands) {
    return clause::match_utf16(Slice::of(operands[0]), operands[1].small_value());
}

Result match_utf32(Context & /*context*/, const Term *operands) {
    return clause::match_utf32(Slice::of(operands[0]), operands[1].small_value());
}

}  // namespace clause::helpers
