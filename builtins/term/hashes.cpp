// The portable hashes.
#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/term/hash.hpp"
#include "core/term/portable_hash.hpp"

namespace clause {
namespace {

bool is_range(std::int64_t range) { return range >= 1 && range <= std::int64_t{1} << 32; }

Result continue_phash2(Context &context, std::int64_t range) {
    return advance_walk<Phash2>(
        context, [&](const Phash2 &hasher) { return Term::small(hasher.result() % range); },
        [&] { return trap<continue_phash2>(context, Term::small(range)); });
}

Result phash2_within(Context &context, Term term, std::int64_t range) {
    if (!is_range(range)) return badarg();
    if (term.is_immediate()) return Term::small(phash2(term) % range);
    start_walk<Phash2>(context, term);
    return continue_phash2(context, range);
}

Result phash2_of(Context &context, Term term) { return phash2_within(context, term, 1 << 27); }

Result phash_within(Term term, std::int64_t range) {
    return is_range(range) ? Term::small(1 + phash(term) % range) : badarg();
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
