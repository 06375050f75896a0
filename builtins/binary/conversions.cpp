// Between bitstrings and lists.
#include <algorithm>
#include <vector>

#include "builtins/binary/families.hpp"
#include "builtins/binary/part.hpp"
#include "builtins/term/portions.hpp"
#include "core/bits/portions.hpp"

namespace clause {
namespace {

/// Builds the list from its end, so that no portion has to write to an earlier one's cells.
Result prepend_bytes(Context &context, Bytes bytes, std::int64_t count, Term tail) {
    WorkBudget budget;
    const std::int64_t taken = std::min(count, budget.left());
    budget.spend(taken);
    const Term list = TRY(context.heap.make_string(bytes.text().substr(count - taken, taken), tail));
    return taken == count ? list : trap<prepend_bytes>(context, bytes.term, Term::small(count - taken), list);
}

Result list_of(Context &context, Term binary, Term tail) {
    const std::optional<Bytes> bytes = bytes_of(context.heap, binary);
    if (!bytes) return badarg();
    return prepend_bytes(context, *bytes, std::ssize(*bytes), tail);
}

Result binary_to_list(Context &context, Term binary) { return list_of(context, binary, Term::nil()); }

Result range_to_list(Context &context, Binary binary, std::int64_t first, std::int64_t last) {
    const std::optional<Part> part = Part::within(binary.size(), first - 1, last - first + 1);
    if (!part || last < first) return badarg();
    return binary_to_list(context, part->cut_from(context.heap, binary));
}

Result bitstring_to_list(Context &context, Bitstring bitstring) {
    const unsigned odd = bitstring.bit_size() % 8;
    if (odd == 0) return binary_to_list(context, bitstring);
    Heap &heap = context.heap;
    const std::uint64_t whole = bitstring.bit_size() - odd;
    return list_of(context, make_sub_bitstring(heap, bitstring, 0, whole),
                   heap.cons(make_sub_bitstring(heap, bitstring, whole, odd), Term::nil()));
}

struct Filling : BitCopier {
    void attach(Heap & /*heap*/, Term result) { base = unfinished_bytes(result); }
    static Result finish(Context & /*context*/, WalkEnd /*end*/, Term result) { return result; }
};

struct Sizing : BitCounter {
    bool flattens = false;

    std::uint64_t bytes_needed() const { return flattens ? bits / 8 : 0; }
    Result finish(Context &context, WalkEnd end, Term list) const {
        if (bits > kMostBits) return system_limit();
        if (end != WalkEnd::finished) return badarg();
        if (!flattens) return context.heap.make_unsigned(bits / 8);
        if (bits > Bitstring::kMaxBits) return system_limit();
        return walk_in_portions(context, Filling{}, list, TRY(allocate_bitstring(context.heap, bits).term));
    }
};

Result iolist_size(Context &context, Term iodata) { return walk_in_portions(context, Sizing{}, iodata); }

Result list_to_binary(Context &context, List list) {
    if (list.is_cons() && list.tail().is_nil() && is_binary(list.head())) return list.head();
    if (const std::optional<Bytes> flat = flatten_if_short(context.heap, list, Integers::bytes))
        return flat->term;
    return walk_in_portions(context, Sizing{{}, true}, list, list);
}

Result list_to_bitstring(Context &context, List list) {
    return walk_in_portions(context, Sizing{{.takes_any_bitstring = true}, true}, list, list);
}

Result iolist_to_binary(Context &context, Term iodata) {
    if (iodata.is_list()) return list_to_binary(context, List(iodata));
    return is_binary(iodata) ? iodata : badarg();
}

/// Passes long binaries on as they are, and joins whatever lies between them.
struct VectorBuilder {
    static constexpr std::uint64_t kLongBits = std::uint64_t{512} * 8;

    Heap *heap;
    std::vector<std::uint8_t> *joined;
    Term latest_first;

    static constexpr std::uint64_t cost(std::uint64_t bits) {
        return bits < kLongBits ? BitCopier::cost(bits) : 0;
    }
    bool integer(Term byte) const {
        joined->push_back(byte.small_value());
        return is_byte(byte);
    }
    bool bitstring(Bitstring leaf) {
        const std::optional<Bytes> bytes = bytes_of(*heap, leaf);
        if (!bytes) return false;
        if (leaf.bit_size() >= kLongBits) return flush() && add(bytes->term);
        joined->insert(joined->end(), bytes->begin(), bytes->end());
        return true;
    }
    bool flush() {
        const bool succeeded = joined->empty() || add(make_binary(*heap, *joined));
        joined->clear();
        return succeeded;
    }
    bool add(Term binary) {
        if (!binary.is_none()) latest_first = heap->cons(binary, latest_first);
        return !binary.is_none();
    }
};

Result build_vector(Context &context, Term iodata, Term latest_first) {
    std::vector<std::uint8_t> joined;
    VectorBuilder builder{&context.heap, &joined, latest_first};
    DeepListWalk walk(iodata);
    const WalkEnd end = run_portion([&](std::int64_t &units) { return walk.run(builder, units); });
    if (end == WalkEnd::refused || end == WalkEnd::malformed || !builder.flush()) return badarg();
    if (end == WalkEnd::finished) return reverse_onto(context, builder.latest_first, Term::nil());
    return trap<build_vector>(context, walk.flat_remainder(context.heap), builder.latest_first);
}

Result iolist_to_iovec(Context &context, Term iodata) {
    if (iodata.is_list()) return build_vector(context, iodata, Term::nil());
    if (!is_binary(iodata)) return badarg();
    return Binary(iodata).size() == 0 ? Term::nil() : context.heap.cons(iodata, Term::nil());
}

}  // namespace

BuiltinTable binary_conversion_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<binary_to_list>("erlang", "binary_to_list"),
        bif<range_to_list>("erlang", "binary_to_list"),
        bif<bitstring_to_list>("erlang", "bitstring_to_list"),
        bif<iolist_size>("erlang", "iolist_size"),
        bif<iolist_to_binary>("erlang", "iolist_to_binary"),
        bif<iolist_to_iovec>("erlang", "iolist_to_iovec"),
        bif<list_to_binary>("erlang", "list_to_binary"),
        bif<list_to_bitstring>("erlang", "list_to_bitstring"),
        bif<list_to_binary>("binary", "list_to_bin"),
    };
    return kEntries;
}

}  // namespace clause
