#include "core/process/names.hpp"

#include "core/process/process.hpp"
#include "core/process/word_table.hpp"
#include "core/support/heap_sort.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

/// One table serves both ways, since no owner is an atom.
struct Pairing {
    Word key = 0;
    Term partner = Term::none();
};

Mutex mutex;
[[clang::no_destroy]] WordTable<Pairing> pairings;

Term partner_of(Term term) {
    const Lock lock(mutex);
    const Pairing *pairing = pairings.find(term.word());
    return pairing == nullptr ? Term::none() : pairing->partner;
}

bool part(Term term) {
    const Lock lock(mutex);
    Pairing *pairing = pairings.find(term.word());
    if (pairing == nullptr) return false;
    const Term partner = pairing->partner;
    pairings.erase(*pairing);
    pairings.erase(*pairings.find(partner.word()));
    return true;
}

}  // namespace

bool register_name(Atom name, Term owner) {
    const Lock lock(mutex);
    if (pairings.find(name.word()) != nullptr || pairings.find(owner.word()) != nullptr) return false;
    // Under the lock, so that an owner that is exiting either gets no name or has yet to release it.
    if (owner.is_local_pid() && !process_exists(Pid(owner))) return false;
    pairings.find_or_add(name.word()).partner = owner;
    pairings.find_or_add(owner.word()).partner = name;
    return true;
}

bool unregister_name(Atom name) { return part(name); }
void release_name_of(Term owner) { part(owner); }
Term whereis(Atom name) { return partner_of(name); }
Term name_of(Term owner) { return partner_of(owner); }

std::vector<Term> registered_names() {
    const Lock lock(mutex);
    std::vector<Term> names;
    pairings.for_each([&names](const Pairing &pairing) {
        if (pairing.partner.is_atom()) names.push_back(pairing.partner);
    });
    heap_sort(names, [](Term a, Term b) { return compare_atoms(Atom(a), Atom(b)) < 0; });
    return names;
}

}  // namespace clause
