// The functions of lists that OTP writes with a frame for each element.
#include "builtins/accelerators/walk.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"

namespace clause::accelerators {
namespace {

Result flatten(Heap &heap, Term list) {
    ListBuilder flat(heap);
    WorkStack<Term> rests;
    for (Walk walk;; list = rests.pop()) {
        while (walk.enters(list)) {
            const Term head = list.head();
            list = list.tail();
            if (head.is_cons()) {
                rests.push(std::exchange(list, head));
            } else if (!head.is_nil()) {
                flat.add(head);
            }
        }
        if (!list.is_nil()) return decline();
        if (rests.empty()) return flat.finish();
    }
}

/// Copies the elements before the first tuple with `key`, and gives the list from there on: [] if there is
/// no such tuple, and none to decline.
Term copy_until_key(ListBuilder &front, Term key, std::int64_t position, Term list) {
    if (position < 1) return Term::none();
    for (Walk walk; walk.enters(list); list = list.tail()) {
        const Term element = list.head();
        if (element.is_tuple() && Word(position) <= Tuple(element).arity()) {
            const Term other = Tuple(element)[position - 1];
            if (key.is_atom() ? key == other : equal(key, other)) return list;
        }
        front.add(element);
    }
    return list.is_nil() ? list : Term::none();
}

Result keydelete(Heap &heap, Term key, std::int64_t position, Term list) {
    ListBuilder front(heap);
    const Term found = TRY(copy_until_key(front, key, position, list));
    return found.is_nil() ? list : front.finish(found.tail());
}

template <bool kAppends>
Result keystore(Heap &heap, Term key, std::int64_t position, Term list, Tuple replacement) {
    ListBuilder front(heap);
    const Term found = TRY(copy_until_key(front, key, position, list));
    if (found.is_nil() && !kAppends) return list;
    front.add(replacement);
    return front.finish(found.is_nil() ? found : found.tail());
}

}  // namespace

BuiltinTable list_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<flatten>("flatten"),
        accelerator<keydelete>("keydelete"),
        accelerator<keystore<true>>("keystore"),
        accelerator<keystore<false>>("keyreplace"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
