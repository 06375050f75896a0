// Flat maps, and the passage between them and hash tries.
#include "core/map/map.hpp"

#include <algorithm>

#include "core/map/hash_map.hpp"
#include "core/memory/object_writer.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

constexpr std::size_t kMaxFlat = FlatMap::kMaxSize;

/// Where the value of `key` is; null if it is absent.
CLAUSE_INLINE Term *flat_find(FlatMap map, Term key) {
    const Term *keys = map.keys().fields();
    const std::span<Term> values = map.values();
    if (key.is_immediate()) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (keys[index] == key) return &values[index];
        }
    } else if (key.is(Kind::heap_bits) && HeapBits::of(key).size % 8 == 0 && HeapBits::of(key).size != 0) {
        // Their sizes and first eight bytes tell most binaries apart.
        const HeapBits &bits = HeapBits::of(key);
        const unsigned unused = bits.size < 64 ? 64 - bits.size : 0;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const Term other = keys[index];
            if (other.is(Kind::heap_bits)) {
                if (HeapBits::of(other).size != bits.size ||
                    (HeapBits::of(other).word(0) ^ bits.word(0)) << unused != 0)
                    continue;
                if (bits.size <= 64) return &values[index];
            }
            if (exactly_equal(other, key)) return &values[index];
        }
    } else if (key.is_tuple() && Tuple(key).arity() != 0 && Tuple(key).elements().back().is_immediate()) {
        // Tuples that serve as keys tend to start alike and to end in what tells them apart.
        const Word header = *key.object();
        const std::size_t last = Tuple(key).arity() - 1;
        const Term mark = key.fields()[last];
        for (std::size_t index = 0; index < values.size(); ++index) {
            const Term other = keys[index];
            if (other.is_boxed() && *other.object() == header && other.fields()[last] == mark &&
                exactly_equal(other, key)) {
                return &values[index];
            }
        }
    } else {
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (exactly_equal(keys[index], key)) return &values[index];
        }
    }
    return nullptr;
}

CLAUSE_INLINE int compare_keys(Term a, Term b) {
    if (a == b) return 0;
    return a.is_atom() && b.is_atom() ? compare_atoms(Atom(a), Atom(b)) : compare_exact(a, b);
}

/// How many of the sorted `keys` come before `key`. Keys often arrive in order, so the last is tried first.
CLAUSE_INLINE std::size_t keys_before(std::span<const Term> keys, Term key) {
    std::size_t low = 0;
    std::size_t high = keys.size();
    for (std::size_t tried = high - 1; low < high; tried = (low + high) / 2)
        compare_keys(keys[tried], key) < 0 ? low = tried + 1 : high = tried;
    return low;
}

class FlatBuilder {
  public:
    FlatBuilder() = default;
    explicit FlatBuilder(FlatMap map) : size_(map.size()) {
        std::copy_n(map.keys().fields(), size_, keys_);
        std::copy_n(map.values().data(), size_, values_);
    }

    /// False if there is no room for the key.
    bool put(Term key, Term value) {
        const std::size_t place = keys_before({keys_, size_}, key);
        if (place == size_ || !exactly_equal(keys_[place], key)) {
            if (size_ == kMaxFlat) return false;
            for (std::size_t index = place; index < size_; ++index) {
                std::swap(keys_[index], key);
                std::swap(values_[index], value);
            }
            keys_[size_] = key;
            values_[size_++] = value;
        } else {
            values_[place] = value;
        }
        return true;
    }
    bool put_all(std::span<const Term> pairs) {
        for (; !pairs.empty(); pairs = pairs.subspan(2)) {
            if (!put(pairs[0], pairs[1])) return false;
        }
        return true;
    }

    Term finish(Heap &heap) const {
        const Term keys = ObjectWriter(heap, Kind::tuple, size_).add({keys_, size_}).finish();
        return ObjectWriter(heap, Kind::flat_map, 1 + size_).add(keys).add({values_, size_}).finish();
    }

  private:
    std::size_t size_ = 0;
    Term keys_[kMaxFlat];
    Term values_[kMaxFlat];
};

/// The entries of a flat map, and a few more, without leaving the C++ stack.
class Pairs {
  public:
    explicit Pairs(FlatMap map) {
        for (std::size_t index = 0; index < map.size(); ++index) {
            terms_.push(map.keys()[index]);
            terms_.push(map.values()[index]);
        }
    }
    Pairs &add(std::span<const Term> more) {
        for (const Term term : more) terms_.push(term);
        return *this;
    }
    std::span<const Term> terms() { return {terms_.data(), terms_.size()}; }

  private:
    WorkStack<Term, 4 * kMaxFlat> terms_;
};

[[gnu::noinline]] Term grow_into_trie(Heap &heap, FlatMap map, std::span<const Term> pairs) {
    return make_hash_map(heap, Pairs(map).add(pairs).terms());
}

Term flat_if_small(Heap &heap, Term trie) {
    if (trie.is_none() || Map(trie).size() > kMaxFlat) return trie;
    FlatBuilder flat;
    for (MapCursor cursor{Map(trie)}; cursor.next();) flat.put(cursor.key(), cursor.value());
    return flat.finish(heap);
}

Term flat_insert(Heap &heap, FlatMap map, Term key, Term value) {
    if (map.size() == kMaxFlat) return grow_into_trie(heap, map, {{key, value}});
    const Tuple keys = map.keys();
    const std::size_t place = keys_before(keys.elements(), key);
    const Term larger = splice_object(heap, map, map.values().data() + place, 0, {value});
    larger.fields()[0] = splice_object(heap, keys, keys.fields() + place, 0, {key});
    return larger;
}

Term flat_replace(Heap &heap, FlatMap map, const Term *place, Term value) {
    return *place == value ? Term(map) : replace_field(heap, map, place, value);
}

Term flat_put_all(Heap &heap, FlatMap map, std::span<const Term> pairs) {
    FlatMap result = map;
    for (; !pairs.empty(); pairs = pairs.subspan(2)) {
        const Term *place = flat_find(map, pairs[0]);
        if (place == nullptr) {
            if (pairs.size() == 2) return flat_insert(heap, result, pairs[0], pairs[1]);
            FlatBuilder larger(result);
            return larger.put_all(pairs) ? larger.finish(heap) : grow_into_trie(heap, result, pairs);
        }
        const std::ptrdiff_t field = place - map.fields();
        if (result.fields()[field] == pairs[1]) continue;
        if (result == map) result = FlatMap(clone_object(heap, map));
        result.fields()[field] = pairs[1];
    }
    return result;
}

/// Merges two sorted runs of keys. If the result has the keys of one side, it shares them.
Term flat_merge(Heap &heap, FlatMap base, FlatMap winner) {
    if (base.keys() == winner.keys()) return winner;
    Term keys[2 * kMaxFlat];
    Term values[2 * kMaxFlat];
    std::size_t size = 0;
    for (std::size_t left = 0, right = 0; left < base.size() || right < winner.size(); ++size) {
        int order = left < base.size() ? -1 : 1;
        if (order < 0 && right < winner.size()) order = compare_keys(base.keys()[left], winner.keys()[right]);
        keys[size] = order < 0 ? base.keys()[left] : winner.keys()[right];
        values[size] = order < 0 ? base.values()[left] : winner.values()[right];
        left += std::size_t(order <= 0);
        right += std::size_t(order >= 0);
    }
    if (size == winner.size()) return winner;
    if (size > kMaxFlat) return grow_into_trie(heap, base, Pairs(winner).terms());
    const Term key_tuple =
        size == base.size() ? base.keys() : ObjectWriter(heap, Kind::tuple, size).add({keys, size}).finish();
    return ObjectWriter(heap, Kind::flat_map, 1 + size).add(key_tuple).add({values, size}).finish();
}

}  // namespace

Term map_find(Map map, Term key) {
    if (!map.is_flat()) return hash_map_find(map, key);
    const Term *place = flat_find(FlatMap(map), key);
    return place != nullptr ? *place : Term::none();
}

Term map_put(Heap &heap, Map map, Term key, Term value) {
    if (!map.is_flat()) return hash_map_put(heap, map, key, value, IfAbsent::insert);
    const FlatMap flat(map);
    const Term *place = flat_find(flat, key);
    return place != nullptr ? flat_replace(heap, flat, place, value) : flat_insert(heap, flat, key, value);
}

Term map_update(Heap &heap, Map map, Term key, Term value) {
    if (!map.is_flat()) return hash_map_put(heap, map, key, value, IfAbsent::fail);
    const Term *place = flat_find(FlatMap(map), key);
    return place != nullptr ? flat_replace(heap, FlatMap(map), place, value) : Term::none();
}

Term map_remove(Heap &heap, Map map, Term key) {
    if (!map.is_flat()) return flat_if_small(heap, hash_map_remove(heap, map, key));
    const FlatMap flat(map);
    const Term *place = flat_find(flat, key);
    if (place == nullptr) return map;
    const Term smaller = splice_object(heap, flat, place, 1, {});
    const Term *key_place = flat.keys().fields() + (place - flat.values().data());
    smaller.fields()[0] = splice_object(heap, flat.keys(), key_place, 1, {});
    return smaller;
}

Term make_map(Heap &heap, std::span<const Term> pairs) {
    if (pairs.size() > 2 * kMaxFlat) return flat_if_small(heap, make_hash_map(heap, pairs));
    FlatBuilder flat;
    flat.put_all(pairs);
    return flat.finish(heap);
}

Term map_put_all(Heap &heap, Map map, std::span<const Term> pairs) {
    if (map.is_flat()) return flat_put_all(heap, FlatMap(map), pairs);
    for (; !pairs.empty(); pairs = pairs.subspan(2)) {
        map = Map(hash_map_put(heap, map, pairs[0], pairs[1], IfAbsent::insert));
    }
    return map;
}

Term map_merge(Heap &heap, Map base, Map winner) {
    if (base == winner || winner.size() == 0) return base;
    if (base.is_flat() && winner.is_flat()) return flat_merge(heap, FlatMap(base), FlatMap(winner));
    if (winner.is_flat()) return map_put_all(heap, base, Pairs(FlatMap(winner)).terms());
    if (!base.is_flat()) return hash_map_merge(heap, base, winner);
    for (MapCursor cursor(base); cursor.next();) {
        if (!hash_map_find(winner, cursor.key()).is_none()) continue;
        winner = Map(hash_map_put(heap, winner, cursor.key(), cursor.value(), IfAbsent::insert));
    }
    return winner;
}

}  // namespace clause
