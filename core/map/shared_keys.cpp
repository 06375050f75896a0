#include "core/map/shared_keys.hpp"

#include <map>

#include "core/memory/literal_area.hpp"
#include "core/support/target.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

struct KeyOrder {
    bool operator()(Term a, Term b) const { return compare_exact(a, b) < 0; }
};

Mutex mutex;

}  // namespace

bool is_sharable_key(Term key) { return key.is_immediate() || key.is(Kind::heap_bits); }

Tuple shared_keys(Tuple keys) {
    static auto *const areas = new std::map<Term, const LiteralArea *, KeyOrder>;
    const Lock lock(mutex);
    if (const auto known = areas->find(keys); known != areas->end()) return Tuple(known->first);
    const LiteralArea &area = LiteralArea::create_small(keys);
    areas->emplace(area.term(), &area);
    return Tuple(area.term());
}

}  // namespace clause
