#include "core/bits/iodata.hpp"

#include <bit>

#include "core/bits/portions.hpp"

namespace clause {
namespace {

/// Empty unless `list` is iodata that takes next to no work.
std::optional<Bytes> flatten_quickly(Heap &heap, Term list) {
    if (list.is_cons() && list.tail().is_nil() && list.head().is_bitstring())
        return bytes_of(heap, list.head());
    return flatten_if_short(heap, list, Integers::bytes);
}

/// A call that waits for the first of its arguments at `positions`. The arguments are in a tuple.
struct Call {
    BuiltinFunction body;
    std::uint32_t positions;

    Term list_in(Term arguments) const { return Tuple(arguments)[std::countr_zero(positions)]; }

    /// `arguments` may have become old, and so is not written to.
    Result resume(Context &context, Term arguments, Term flat) const {
        const Tuple copy(TRY(context.heap.make_tuple(Tuple(arguments).elements())));
        copy[std::countr_zero(positions)] = flat;
        return with_flat_iodata(context, body, copy.elements(), positions & (positions - 1));
    }
};

/// Keeps {Binary, Arguments}.
struct Filling : BitCopier {
    Call call;

    void attach(Heap & /*heap*/, Term kept) { base = unfinished_bytes(Tuple(kept)[0]); }
    Result finish(Context &context, WalkEnd /*end*/, Term kept) const {
        return call.resume(context, Tuple(kept)[1], Tuple(kept)[0]);
    }
};

struct Sizing : BitCounter {
    Call call;

    std::uint64_t bytes_needed() const { return bits / 8; }
    Result finish(Context &context, WalkEnd end, Term arguments) const {
        if (end != WalkEnd::finished || bits > Bitstring::kMaxBits)
            return call.resume(context, arguments, "undefined"_atom);
        const Term binary = TRY(allocate_bitstring(context.heap, bits).term);
        return walk_in_portions(context, Filling{{}, call}, call.list_in(arguments),
                                context.heap.tuple(binary, arguments));
    }
};

}  // namespace

Result with_flat_iodata(Context &context, BuiltinFunction body, std::span<const Term> arguments,
                        std::uint32_t positions) {
    const Tuple copy(TRY(context.heap.make_tuple(arguments)));
    for (; positions != 0; positions &= positions - 1) {
        Term &argument = copy[std::countr_zero(positions)];
        if (!argument.is_list()) continue;
        // A call in the blocking pool cannot trap, and need not.
        if (machine.context != &context) {
            const std::optional<Bytes> flat = flatten_iodata(context.heap, argument);
            argument = flat ? Term(flat->term) : "undefined"_atom;
        } else if (const std::optional<Bytes> flat = flatten_quickly(context.heap, argument)) {
            argument = flat->term;
        } else {
            return walk_in_portions(context, Sizing{{}, {body, positions}}, argument, copy);
        }
    }
    return body(context, copy.elements().data());
}

std::optional<Bytes> flatten_iodata(Heap &heap, Term term) {
    if (!term.is_list()) return bytes_of(heap, term);
    if (const std::optional<Bytes> flat = flatten_quickly(heap, term)) return flat;
    BitCounter counter;
    DeepListWalk walk(term);
    if (walk.run_to_end(counter) != WalkEnd::finished || counter.bits > Bitstring::kMaxBits)
        return std::nullopt;
    const NewBitstring flat = allocate_bitstring(heap, counter.bits);
    if (flat.term.is_none()) return std::nullopt;
    BitCopier copier{flat.data};
    walk.again(term).run_to_end(copier);
    return Bytes{{flat.data, std::size_t(counter.bits / 8)}, Bitstring(flat.term)};
}

}  // namespace clause
