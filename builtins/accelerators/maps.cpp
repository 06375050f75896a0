// The functions of maps and sets that keep some entries of a map. Those of a flat map stay in their order, so
// no keys are compared.
#include "builtins/accelerators/walk.hpp"
#include "core/map/map.hpp"
#include "core/memory/object_writer.hpp"
#include "core/support/work_stack.hpp"

namespace clause::accelerators {
namespace {

constexpr std::size_t kWorkPerKey = 8;
constexpr std::size_t kMostKeys = kMostCells / kWorkPerKey;

enum class Keep : std::uint8_t { shared_values, shared_elements, own_elements };

Result filter(Heap &heap, Map map, Map other, Keep keep, bool takes_other_values) {
    if (map.size() > kMostKeys) return decline();
    charge_work(map.size() * kWorkPerKey);
    WorkStack<Term, 2 * FlatMap::kMaxSize> pairs;
    for (MapCursor cursor(map); cursor.next();) {
        if (keep != Keep::shared_values && !cursor.value().is_nil()) return decline();
        const Term found = map_find(other, cursor.key());
        if (found.is_none() != (keep == Keep::own_elements)) continue;
        pairs.push(cursor.key());
        pairs.push(takes_other_values ? found : cursor.value());
    }
    const std::size_t size = pairs.size() / 2;
    if (size == map.size() && !takes_other_values) return map;
    if (!map.is_flat()) return make_map(heap, {pairs.data(), pairs.size()});
    ObjectWriter keys(heap, Kind::tuple, size);
    ObjectWriter kept(heap, Kind::flat_map, 1 + size);
    kept.add(keys.finish());
    for (std::size_t index = 0; index < pairs.size(); index += 2) {
        keys.add(pairs[index]);
        kept.add(pairs[index + 1]);
    }
    return kept.finish();
}

Result intersect(Heap &heap, Map one, Map winner) {
    const bool walks_one = one.size() < winner.size();
    return filter(heap, walks_one ? one : winner, walks_one ? winner : one, Keep::shared_values, walks_one);
}

Result intersection(Heap &heap, Map one, Map other) {
    if (one.size() >= other.size()) std::swap(one, other);
    return filter(heap, one, other, Keep::shared_elements, false);
}

Result subtract(Heap &heap, Map set, Map removed) {
    // OTP takes a few elements from a large set one by one.
    if (!set.is_flat() && removed.size() <= set.size() / 4) return decline();
    return filter(heap, set, removed, Keep::own_elements, false);
}

Result without(Heap &heap, Term keys, Map map) {
    for (Walk walk; walk.enters(keys, kWorkPerKey); keys = keys.tail())
        map = Map(TRY(map_remove(heap, map, keys.head())));
    return keys.is_nil() ? map : decline();
}

/// Whether each key of `map` is in `other`, or each is not.
Result are_all(Map map, Map other, bool are_shared) {
    std::size_t count = 0;
    bool agree = true;
    for (MapCursor cursor(map); agree && cursor.next();) {
        if (++count > kMostKeys) return decline();
        agree = map_find(other, cursor.key()).is_none() != are_shared;
    }
    charge_work(count * kWorkPerKey);
    return Term::boolean(agree);
}

Result is_subset(Map part, Map whole) {
    return part.size() > whole.size() ? Term::boolean(false) : are_all(part, whole, true);
}

Result is_disjoint(Map one, Map other) {
    return one.size() < other.size() ? are_all(one, other, false) : are_all(other, one, false);
}

}  // namespace

BuiltinTable maps_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<intersect>("intersect"),
                                                accelerator<without>("without")};
    return kEntries;
}

BuiltinTable sets_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<intersection>("intersection"),
        accelerator<subtract>("subtract"),
        accelerator<is_subset>("is_subset"),
        accelerator<is_disjoint>("is_disjoint"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
