// The portable hashes.
#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/term/hash.hpp"
#include "core/term/portable_hash.hpp"

namespace clause {
namespace {

bool is_range(std::int64_t range) { return range >= 1 && range <= std::int64_t{1} << 32; }

/// It lies in `range` numbers from `least`.
Result hash_within(std::uint32_t hash, int least, std::int64_t range) {
    return machine.out_of_memory ? out_of_memory() : Term::small(least + hash % range);
}

template <class Hasher, int kLeast>
Result go_on_hashing(Context &context, std::int64_t range) {
    return advance_walk<Hasher>(
        context, [&](const Hasher &hasher) { return hash_within(hasher.result(), kLeast, range); },
        [&] { return trap<go_on_hashing<Hasher, kLeast>>(context, Term::small(range)); });
}

Result phash2_within(Context &context, Term term, std::int64_t range) {
    if (!is_range(range)) return badarg();
    // Most are done within these, and need no state that outlasts the call.
    constexpr std::int64_t kFirstUnits = 128;
    std::int64_t units = kFirstUnits;
    if (Phash2 hasher(term); hasher.advance(units)) {
        charge_work(kFirstUnits - units);
        return hash_within(hasher.result(), 0, range);
    }
    start_walk<Phash2>(context, term);
    return go_on_hashing<Phash2, 0>(context, range);
}

Result phash2_of(Context &context, Term term) { return phash2_within(context, term, 1 << 27); }

Result phash_within(Context &context, Term term, std::int64_t range) {
    if (!is_range(range)) return badarg();
    start_walk<Phash>(context, term);
    return go_on_hashing<Phash, 1>(context, range);
}

}  // namespace

BuiltinTable hash_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<phash2_of>("erlang", "phash2"),
        bif<phash2_within>("erlang", "phash2"),
        bif<phash_within>("erlang", "phash"),
    };
    return kEntries;
}

}  // namespace clause
