#include "core/term/identity.hpp"

#include <algorithm>

#include "core/memory/heap.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

using Type = Identity::Type;

constexpr std::size_t kReferenceIdentifiers = 3;
constexpr int kFirstBits = Identity::kFirstReferenceBits;

using compare_detail::compare_values;

Identity local_reference_identity(Word number) {
    Identity identity{Type::reference};
    identity.add(number % (1 << kFirstBits));
    identity.add_halves(number >> kFirstBits);
    return identity;
}

/// An alias is identified by its number alone.
Identity identity_for_order(Term term) {
    return is_local_reference(term) ? local_reference_identity(local_reference_number(term))
                                    : identity_of(term);
}

/// None if the number is too large.
template <class Id>
Term local_id(Word number) {
    const Id id = Id::from_number(number);
    return id.number() == number ? Term(id) : Term::none();
}

Term local_reference(Heap &heap, const Identity &identity) {
    const Word high = identity.joined_halves(1);
    if (identity.identifiers[0] >> kFirstBits != 0 || high >> (64 - kFirstBits) != 0) return Term::none();
    const Word number = high << kFirstBits | identity.identifiers[0];
    if (identity.count == kReferenceIdentifiers) {
        Resource *resource = Resource::find(number);
        return resource != nullptr ? heap.adopt_resource(*resource) : heap.make_reference(number);
    }
    if (identity.count != Identity::kMaxIdentifiers) return Term::none();
    const Term owner = local_id<Pid>(identity.joined_halves(kReferenceIdentifiers));
    return owner.is_none() ? owner : heap.make_reference(number, owner);
}

Term make_local(Heap &heap, const Identity &identity) {
    if (identity.type == Type::reference) return local_reference(heap, identity);
    const Word number = identity.joined_halves(0);
    return identity.type == Type::pid ? local_id<Pid>(number) : local_id<PortId>(number);
}

Term make_external(Heap &heap, const Identity &identity) {
    constexpr Kind kKinds[] = {Kind::external_pid, Kind::external_port, Kind::external_reference};
    Word *object = heap.allocate(3 + identity.count);
    object[0] = Header(kKinds[std::size_t(identity.type)], 2 + identity.count).word();
    object[1] = identity.node.word();
    object[2] = identity.creation;
    std::copy_n(identity.identifiers, identity.count, object + 3);
    return Term::boxed_at(object);
}

int compare_nodes(const Identity &a, const Identity &b) {
    return a.node != b.node ? compare_atoms(a.node, b.node) : compare_values(a.creation, b.creation);
}

int compare_identifiers(const Identity &a, const Identity &b) {
    for (std::size_t index = Identity::kMaxIdentifiers; index-- > 0;) {
        if (const int order = compare_values(a.identifiers[index], b.identifiers[index])) return order;
    }
    return compare_values(a.count, b.count);
}

}  // namespace

Word local_reference_number(Term reference) {
    return reference.is(Kind::resource) ? resource_in(reference).number() : Reference(reference).number();
}

Identity identity_of(Term term) {
    if (is_local_reference(term)) {
        Identity identity = local_reference_identity(local_reference_number(term));
        if (Reference::matches(term) && Reference(term).owner().is_local_pid()) {
            identity.add_halves(Pid(Reference(term).owner()).number());
        }
        return identity;
    }
    Identity identity{Type::reference};
    if (!term.is_reference()) identity.type = term.is_pid() ? Type::pid : Type::port;
    if (term.is_immediate()) {
        identity.add_halves(term.word() >> Term::kImmediateShift);
        return identity;
    }
    const External external(term);
    identity.node = external.node();
    identity.creation = external.creation();
    for (const Word identifier : external.identifiers()) identity.add(identifier);
    return identity;
}

Term make_identified(Heap &heap, const Identity &identity) {
    const Term local = identity.is_of_this_node() ? make_local(heap, identity) : Term::none();
    return local.is_none() ? make_external(heap, identity) : local;
}

int compare_identities(Term a, Term b) {
    if (a.is_immediate() && b.is_immediate()) return compare_values(a.word(), b.word());
    if (is_local_reference(a) && is_local_reference(b)) {
        return compare_values(local_reference_number(a), local_reference_number(b));
    }
    const Identity left = identity_for_order(a);
    const Identity right = identity_for_order(b);
    const int by_node = compare_nodes(left, right);
    const int by_number = compare_identifiers(left, right);
    // Pids go by number first; ports and references by node first.
    return by_node == 0 || (left.type == Type::pid && by_number != 0) ? by_number : by_node;
}

}  // namespace clause
