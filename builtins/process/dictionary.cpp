// The process dictionary.
#include "builtins/process/families.hpp"
#include "core/builtin/portions.hpp"
#include "core/process/process.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

Term get(Process &process, Term key) { return process.dictionary.get(key); }
Term put(Process &process, Term key, Term value) { return process.dictionary.put(key, value); }
Term erase(Process &process, Term key) { return process.dictionary.erase(key); }

enum class Listing : std::uint8_t { pairs, pairs_then_erase, keys };

/// Puts the entries in the slots before `end` in front of `list`; only those with the value `wanted`, unless
/// that is none.
template <Listing kListing>
Result list_entries(Process &process, Term wanted, std::int64_t end, Term list) {
    constexpr std::int64_t kSlotsPerPortion = 1 << 15;
    const std::int64_t first = std::max<std::int64_t>(end - kSlotsPerPortion, 0);
    process.dictionary.for_each_backwards(first, end, [&](Term key, Term value) {
        if (!wanted.is_none() && !exactly_equal(value, wanted)) return;
        list = process.heap.cons(kListing == Listing::keys ? key : process.heap.tuple(key, value), list);
    });
    charge_work(2 * (end - first));
    if (first != 0) return trap<list_entries<kListing>>(process, wanted, Term::small(first), list);
    if (kListing == Listing::pairs_then_erase) process.dictionary.clear();
    return list;
}

template <Listing kListing>
Result list_with_value(Process &process, Term wanted) {
    return list_entries<kListing>(process, wanted, std::int64_t(process.dictionary.slot_count()),
                                  Term::nil());
}

template <Listing kListing>
Result list_all(Process &process) {
    return list_with_value<kListing>(process, Term::none());
}

}  // namespace

BuiltinTable dictionary_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<get>("erlang", "get"),
        bif<list_all<Listing::pairs>>("erlang", "get"),
        bif<put>("erlang", "put"),
        bif<erase>("erlang", "erase"),
        bif<list_all<Listing::pairs_then_erase>>("erlang", "erase"),
        bif<list_all<Listing::keys>>("erlang", "get_keys"),
        bif<list_with_value<Listing::keys>>("erlang", "get_keys"),
    };
    return entries;
}

}  // namespace clause
