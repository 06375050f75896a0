// Tuples.
#include <algorithm>

#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/memory/object_writer.hpp"

namespace clause {
namespace {

bool is_within(std::int64_t position, std::size_t arity) { return Word(position) - 1 < arity; }

/// Its elements are for the caller to fill.
Result allocate_tuple(Heap &heap, std::int64_t arity) {
    if (Word(arity) > Tuple::kMaxArity) return badarg();
    charge_work(arity);
    return heap.try_object(Kind::tuple, arity);
}

/// A copy of `tuple` in which `inserted` stands for the `removed` elements from `index` on.
CLAUSE_INLINE Result splice(Heap &heap, Tuple tuple, std::size_t index, std::size_t removed,
                            std::initializer_list<Term> inserted) {
    const Term copy = TRY(allocate_tuple(heap, std::int64_t(tuple.arity() - removed + inserted.size())));
    ObjectWriter writer(copy);
    writer.add(tuple.elements().first(index));
    for (const Term element : inserted) writer.add(element);
    return writer.add(tuple.elements().subspan(index + removed)).finish();
}

Result element(std::int64_t position, Tuple tuple) {
    return is_within(position, tuple.arity()) ? tuple[position - 1] : badarg();
}

Result setelement(Heap &heap, std::int64_t position, Tuple tuple, Term value) {
    if (!is_within(position, tuple.arity())) return badarg();
    const Term copy = TRY(allocate_tuple(heap, std::int64_t(tuple.arity())));
    ObjectWriter(copy).add(tuple.elements());
    Tuple(copy).elements()[position - 1] = value;
    return copy;
}

Result append_element(Heap &heap, Tuple tuple, Term value) {
    return splice(heap, tuple, tuple.arity(), 0, {value});
}

Result insert_element(Heap &heap, std::int64_t position, Tuple tuple, Term value) {
    return is_within(position, tuple.arity() + 1) ? splice(heap, tuple, position - 1, 0, {value}) : badarg();
}

Result delete_element(Heap &heap, std::int64_t position, Tuple tuple) {
    return is_within(position, tuple.arity()) ? splice(heap, tuple, position - 1, 1, {}) : badarg();
}

Result make_tuple(Heap &heap, std::int64_t arity, Term value) {
    const Tuple tuple(TRY(allocate_tuple(heap, arity)));
    std::ranges::fill(tuple.elements(), value);
    return tuple;
}

Result make_tuple_with(Heap &heap, std::int64_t arity, Term value, Term exceptions) {
    const Tuple tuple(TRY(make_tuple(heap, arity, value)));
    for (; exceptions.is_cons(); exceptions = exceptions.tail()) {
        if (!Tuple::has_arity(exceptions.head(), 2)) return badarg();
        const Tuple exception(exceptions.head());
        if (!exception[0].is_small() || !is_within(exception[0].small_value(), arity)) return badarg();
        tuple[exception[0].small_value() - 1] = exception[1];
    }
    return exceptions.is_nil() ? tuple : badarg();
}

/// The tuple may have become old since the last portion, but then so has the list, which was made before it.
Result fill_from(Context &context, Tuple tuple, std::int64_t filled, Term list) {
    const std::size_t portion = std::min<std::size_t>(tuple.arity() - filled, kPortionSize);
    for (Term &element : tuple.elements().subspan(filled, portion)) {
        element = list.head();
        list = list.tail();
    }
    charge_work(portion);
    if (list.is_nil()) return tuple;
    return trap<fill_from>(context, tuple, Term::small(filled + std::int64_t(portion)), list);
}

Result tuple_of_length(Context &context, std::int64_t length, Term list) {
    const bool takes_portions = Word(length) > kPortionSize;
    const Term tuple = TRY(takes_portions ? make_tuple(context.heap, length, Term::nil())
                                          : allocate_tuple(context.heap, length));
    return fill_from(context, Tuple(tuple), 0, list);
}

Result list_to_tuple(Context &context, Term list) {
    return with_length<tuple_of_length>(context, list, list);
}

Result prepend_elements(Context &context, Tuple tuple, std::int64_t count, Term tail) {
    const std::size_t portion = std::min<std::size_t>(count, kPortionSize);
    const auto left = std::int64_t(count - portion);
    charge_work(portion);
    const Term list = TRY(context.heap.make_list(tuple.elements().subspan(left, portion), tail));
    return left == 0 ? list : trap<prepend_elements>(context, tuple, Term::small(left), list);
}

Result tuple_to_list(Context &context, Tuple tuple) {
    return prepend_elements(context, tuple, std::int64_t(tuple.arity()), Term::nil());
}

Term tuple_size(Tuple tuple) { return Term::small(std::int64_t(tuple.arity())); }

Result size(Term term) {
    if (term.is_tuple()) return tuple_size(Tuple(term));
    return term.is_bitstring() ? Term::small(std::int64_t(Bitstring(term).bit_size() / 8)) : badarg();
}

}  // namespace

BuiltinTable tuple_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<element>("erlang", "element"),
        bif<setelement>("erlang", "setelement"),
        bif<append_element>("erlang", "append_element"),
        bif<insert_element>("erlang", "insert_element"),
        bif<delete_element>("erlang", "delete_element"),
        bif<make_tuple>("erlang", "make_tuple"),
        bif<make_tuple_with>("erlang", "make_tuple"),
        bif<list_to_tuple>("erlang", "list_to_tuple"),
        bif<tuple_to_list>("erlang", "tuple_to_list"),
        bif<tuple_size>("erlang", "tuple_size"),
        bif<size>("erlang", "size"),
    };
    return kEntries;
}

}  // namespace clause
