// Maps: the guards, the BIFs of `maps`, and iteration.
#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/map/map.hpp"
#include "core/support/work_stack.hpp"

namespace clause {
namespace {

/// What an entry costs a bulk operation, in units of work.
constexpr std::size_t kEntryCost = 4;

Result badmap(Context &context, Term term) { return context.error(context.heap.tuple("badmap"_atom, term)); }

Result badkey(Context &context, Term key) { return context.error(context.heap.tuple("badkey"_atom, key)); }

Result map_size(Context &context, Term map) {
    return map.is_map() ? Term::small(std::int64_t(Map(map).size())) : badmap(context, map);
}

Result is_key(Context &context, Term key, Term map) {
    return map.is_map() ? Term::boolean(!map_find(Map(map), key).is_none()) : badmap(context, map);
}

Result get(Context &context, Term key, Term map) {
    if (!map.is_map()) return badmap(context, map);
    const Term value = map_find(Map(map), key);
    return value.is_none() ? badkey(context, key) : value;
}

Result find(Context &context, Term key, Term map) {
    if (!map.is_map()) return badmap(context, map);
    const Term value = map_find(Map(map), key);
    if (value.is_none()) return "error"_atom;
    return context.heap.tuple("ok"_atom, value);
}

Result put(Context &context, Term key, Term value, Term map) {
    return map.is_map() ? map_put(context.heap, Map(map), key, value) : badmap(context, map);
}

Result update(Context &context, Term key, Term value, Term map) {
    if (!map.is_map()) return badmap(context, map);
    const Term updated = map_update(context.heap, Map(map), key, value);
    return updated.is_none() ? badkey(context, key) : updated;
}

Result remove_key(Context &context, Term key, Term map) {
    return map.is_map() ? map_remove(context.heap, Map(map), key) : badmap(context, map);
}

Result take(Context &context, Term key, Term map) {
    if (!map.is_map()) return badmap(context, map);
    const Term value = map_find(Map(map), key);
    if (value.is_none()) return "error"_atom;
    return context.heap.tuple(value, map_remove(context.heap, Map(map), key));
}

/// Merges each portion of `source`, from `bookmark` on, into `so_far`. A portion is a range of hashes, so
/// only one part of `so_far` is rebuilt for it.
Result merge_portions(Context &context, Map source, std::int64_t bookmark, Map so_far, bool source_wins) {
    MapCursor cursor(source);
    if (!cursor.resume(bookmark)) return badarg();
    WorkStack<Term> pairs;
    bool is_full = false;
    while (!is_full && cursor.next()) {
        pairs.push(cursor.key());
        pairs.push(cursor.value());
        is_full = pairs.size() >= kPortionSize && cursor.can_pause();
    }
    charge_work(kEntryCost * pairs.size());
    const Map portion(TRY(make_map(context.heap, {pairs.data(), pairs.size()})));
    const Term map = TRY(source_wins ? map_merge(context.heap, so_far, portion)
                                     : map_merge(context.heap, portion, so_far));
    if (!is_full) return map;
    return trap<merge_portions>(context, source, Term::small(cursor.bookmark()), map,
                                Term::boolean(source_wins));
}

Result merge(Context &context, Term base, Term winner) {
    if (!base.is_map()) return badmap(context, base);
    if (!winner.is_map()) return badmap(context, winner);
    const bool is_winner_smaller = Map(winner).size() < Map(base).size();
    const Map smaller(is_winner_smaller ? winner : base);
    if (smaller.size() > kPortionSize && base != winner) {
        const Map larger(is_winner_smaller ? base : winner);
        return merge_portions(context, smaller, MapCursor::kStart, larger, is_winner_smaller);
    }
    charge_work(kEntryCost * smaller.size());
    return map_merge(context.heap, Map(base), Map(winner));
}

enum class Elements : std::uint8_t { pairs, keys };

/// Makes a map of each portion of `list`, and merges it into `so_far`, which is [] before the first.
template <Elements kElements>
Result add_elements(Context &context, Term list, Term value, Term so_far) {
    WorkStack<Term, 2 * FlatMap::kMaxSize> pairs;
    for (; list.is_cons() && pairs.size() < 2 * kPortionSize; list = list.tail()) {
        const Term element = list.head();
        if (kElements == Elements::pairs && !Tuple::has_arity(element, 2)) return badarg();
        pairs.push(kElements == Elements::pairs ? Tuple(element)[0] : element);
        pairs.push(kElements == Elements::pairs ? Tuple(element)[1] : value);
    }
    if (!list.is_list()) return badarg();
    charge_work(kEntryCost * pairs.size());
    Term map = TRY(make_map(context.heap, {pairs.data(), pairs.size()}));
    if (!so_far.is_nil()) map = TRY(map_merge(context.heap, Map(so_far), Map(map)));
    return list.is_nil() ? map : trap<add_elements<kElements>>(context, list, value, map);
}

Result from_list(Context &context, Term pairs) {
    return add_elements<Elements::pairs>(context, pairs, Term::nil(), Term::nil());
}

Result from_keys(Context &context, Term keys, Term value) {
    return add_elements<Elements::keys>(context, keys, value, Term::nil());
}

enum class Part : std::uint8_t { key, value, pair };

template <Part kPart>
Term part_at(Heap &heap, const MapCursor &cursor) {
    if (kPart == Part::pair) return heap.tuple(cursor.key(), cursor.value());
    return kPart == Part::key ? cursor.key() : cursor.value();
}

template <Part kPart>
Result gather_backwards(Context &context, Map map, std::int64_t bookmark, Term gathered, Term tail) {
    MapCursor cursor(map);
    if (!cursor.resume(bookmark)) return badarg();
    for (WorkBudget budget; cursor.next();) {
        gathered = context.heap.cons(part_at<kPart>(context.heap, cursor), gathered);
        if (!budget.spend(kEntryCost) && cursor.can_pause()) {
            return trap<gather_backwards<kPart>>(context, map, Term::small(cursor.bookmark()), gathered,
                                                 tail);
        }
    }
    return reverse_onto(context, gathered, tail);
}

/// Keys, values, pairs and iterators all come in one order.
template <Part kPart>
Result gather(Context &context, Map map, Term tail) {
    if (map.size() > kPortionSize) {
        return gather_backwards<kPart>(context, map, MapCursor::kStart, Term::nil(), tail);
    }
    charge_work(kEntryCost * map.size());
    ListBuilder parts(context.heap);
    for (MapCursor cursor(map); cursor.next();) parts.add(part_at<kPart>(context.heap, cursor));
    return parts.finish(tail);
}

template <Part kPart>
Result list_of(Context &context, Term map) {
    return map.is_map() ? gather<kPart>(context, Map(map), Term::nil()) : badmap(context, map);
}

/// Builds {Key, Value, {Key, Value, ...}}, which ends in `none` or in the [Path | Map] to go on with.
class IteratorBuilder {
  public:
    static constexpr std::size_t kBatchSize = 64;

    explicit IteratorBuilder(Heap &heap) : heap_(heap) {}
    IteratorBuilder(const IteratorBuilder &) = delete;
    IteratorBuilder &operator=(const IteratorBuilder &) = delete;

    std::size_t size() const { return size_; }
    void add(Term key, Term value) {
        const Tuple step = heap_.tuple(key, value, Term::nil());
        *std::exchange(open_end_, &step[2]) = step;
        ++size_;
    }
    Term finish(Term end) {
        charge_work(kEntryCost * size_);
        *open_end_ = end;
        return first_;
    }

  private:
    Heap &heap_;
    Term first_ = Term::nil();
    Term *open_end_ = &first_;
    std::size_t size_ = 0;
};

Result iterate_from(Heap &heap, Map map, std::int64_t bookmark) {
    MapCursor cursor(map);
    if (!cursor.resume(bookmark)) return badarg();
    // The first batch is short, as many callers want just any one entry.
    const std::size_t batch_size = bookmark == MapCursor::kStart ? 1 : IteratorBuilder::kBatchSize;
    IteratorBuilder iterator(heap);
    while (cursor.next()) {
        iterator.add(cursor.key(), cursor.value());
        if (iterator.size() < batch_size || !cursor.can_pause()) continue;
        const Term path = Term::small(cursor.bookmark());
        if (cursor.next()) return iterator.finish(heap.cons(path, map));
    }
    return iterator.finish("none"_atom);
}

Result iterate_over(Heap &heap, Map map, Term keys) {
    IteratorBuilder iterator(heap);
    for (; keys.is_cons() && iterator.size() < IteratorBuilder::kBatchSize; keys = keys.tail()) {
        const Term value = map_find(map, keys.head());
        if (value.is_none()) return badarg();
        iterator.add(keys.head(), value);
    }
    if (!keys.is_list()) return badarg();
    return iterator.finish(keys.is_nil() ? Term("none"_atom) : heap.cons(keys, map));
}

/// `path` is a bookmark or the keys that are left. For maps:to_list/1, `goal` is a list to add the pairs to.
Result map_next(Context &context, Term path, Map map, Term goal) {
    if (goal == "iterator"_atom) {
        return path.is_small() ? iterate_from(context.heap, map, path.small_value())
                               : iterate_over(context.heap, map, path);
    }
    const bool is_listing = goal.is_list() && path == Term::small(MapCursor::kStart);
    return is_listing ? gather<Part::pair>(context, map, goal) : badarg();
}

// erts_debug:size/1 takes maps apart with these two.

Result map_to_tuple_keys(Context &context, Term map) {
    if (!map.is_map()) return badmap(context, map);
    return Map(map).is_flat() ? FlatMap(map).keys() : badarg();
}

/// Nodes are not values, so all the entries are shown as children of the root.
Result map_hashmap_children(Context &context, Term map) {
    if (!map.is_map()) return badmap(context, map);
    if (Map(map).is_flat()) return badarg();
    charge_work(kEntryCost * Map(map).size());
    ListBuilder children(context.heap);
    for (MapCursor cursor{Map(map)}; cursor.next();)
        children.add(context.heap.cons(cursor.key(), cursor.value()));
    return children.finish();
}

}  // namespace

BuiltinTable map_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<map_size>("erlang", "map_size"),
        bif<is_key>("erlang", "is_map_key"),
        bif<get>("erlang", "map_get"),
        bif<is_key>("maps", "is_key"),
        bif<get>("maps", "get"),
        bif<find>("maps", "find"),
        bif<put>("maps", "put"),
        bif<update>("maps", "update"),
        bif<remove_key>("maps", "remove"),
        bif<take>("maps", "take"),
        bif<merge>("maps", "merge"),
        bif<from_list>("maps", "from_list"),
        bif<from_keys>("maps", "from_keys"),
        bif<list_of<Part::key>>("maps", "keys"),
        bif<list_of<Part::value>>("maps", "values"),
        bif<map_next>("erts_internal", "map_next"),
        bif<map_to_tuple_keys>("erts_internal", "map_to_tuple_keys"),
        bif<map_hashmap_children>("erts_internal", "map_hashmap_children"),
    };
    return kEntries;
}

}  // namespace clause
