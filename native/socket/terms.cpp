#include "native/socket/terms.hpp"

#include <net/if.h>
#include <sys/socket.h>

#include "core/map/map.hpp"
#include "native/error_names.hpp"

namespace clause::sockets {
namespace {

constexpr Name kDomainNames[] = {
    {"inet", AF_INET}, {"inet6", AF_INET6}, {"local", AF_UNIX}, {"unspec", AF_UNSPEC}, {"packet", AF_PACKET}};

constexpr Name kTypeNames[] = {{"stream", SOCK_STREAM},
                               {"dgram", SOCK_DGRAM},
                               {"raw", SOCK_RAW},
                               {"rdm", SOCK_RDM},
                               {"seqpacket", SOCK_SEQPACKET}};

// In these two, zero stands for what only other systems have.
constexpr Name kMessageFlagNames[] = {{"cmsg_cloexec", MSG_CMSG_CLOEXEC},
                                      {"confirm", MSG_CONFIRM},
                                      {"ctrunc", MSG_CTRUNC},
                                      {"dontroute", MSG_DONTROUTE},
                                      {"eor", MSG_EOR},
                                      {"errqueue", MSG_ERRQUEUE},
                                      {"more", MSG_MORE},
                                      {"nosignal", MSG_NOSIGNAL},
                                      {"notification", 0},
                                      {"oob", MSG_OOB},
                                      {"peek", MSG_PEEK},
                                      {"trunc", MSG_TRUNC}};

constexpr Name kInterfaceFlagNames[] = {{"up", IFF_UP},
                                        {"broadcast", IFF_BROADCAST},
                                        {"debug", IFF_DEBUG},
                                        {"loopback", IFF_LOOPBACK},
                                        {"pointopoint", IFF_POINTOPOINT},
                                        {"notrailers", IFF_NOTRAILERS},
                                        {"running", IFF_RUNNING},
                                        {"noarp", IFF_NOARP},
                                        {"promisc", IFF_PROMISC},
                                        {"allmulti", IFF_ALLMULTI},
                                        {"master", IFF_MASTER},
                                        {"slave", IFF_SLAVE},
                                        {"multicast", IFF_MULTICAST},
                                        {"portsel", IFF_PORTSEL},
                                        {"automedia", IFF_AUTOMEDIA},
                                        {"dynamic", IFF_DYNAMIC},
                                        {"cantconfig", 0},
                                        {"dhcprunning", 0},
                                        {"dormant", 0},
                                        {"dying", 0},
                                        {"echo", 0},
                                        {"knowsepoch", 0},
                                        {"link0", 0},
                                        {"link1", 0},
                                        {"link2", 0},
                                        {"lower_up", 0},
                                        {"monitor", 0},
                                        {"nogroup", 0},
                                        {"oactive", 0},
                                        {"ppromisc", 0},
                                        {"private", 0},
                                        {"renaming", 0},
                                        {"simplex", 0},
                                        {"staticarp", 0}};

}  // namespace

constinit const Names kDomains = kDomainNames;
constinit const Names kTypes = kTypeNames;
constinit const Names kMessageFlags = kMessageFlagNames;
constinit const Names kInterfaceFlags = kInterfaceFlagNames;

Term name_or_number(Names names, int number) {
    for (const Name &name : names) {
        if (name.number == number) return Atom::intern(name.text);
    }
    return Term::small(number);
}

std::optional<int> number_of(Names names, Term term) {
    if (!term.is_atom()) return to_int(term);
    for (const Name &name : names) {
        if (Atom(term).text() == name.text) return name.number;
    }
    return std::nullopt;
}

Term make_flags(Heap &heap, Names names, unsigned bits) {
    ListBuilder flags(heap);
    for (const Name &name : names) {
        if ((bits & name.number) != 0) flags.add(Atom::intern(name.text));
    }
    return flags.finish();
}

Term make_pairs(Heap &heap, Names names) {
    ListBuilder pairs(heap);
    for (const Name &name : names) pairs.add(heap.tuple(Atom::intern(name.text), Term::small(name.number)));
    return pairs.finish();
}

std::optional<int> to_int(Term term) {
    if (!term.is_small() || term.small_value() < INT32_MIN || term.small_value() > UINT32_MAX)
        return std::nullopt;
    return int(term.small_value());
}

std::optional<std::string> to_text(Term term) {
    std::string text;
    for (; term.is_cons() && is_byte(term.head()); term = term.tail())
        text += char(term.head().small_value());
    return term.is_nil() ? std::optional(std::move(text)) : std::nullopt;
}

Term field(Term map, Atom key) { return map.is_map() ? map_find(Map(map), key) : Term::none(); }

Term map_of(Heap &heap, std::initializer_list<Term> pairs) {
    for (const Term term : pairs) {
        if (term.is_none()) return term;
    }
    return make_map(heap, {pairs.begin(), pairs.size()});
}

Atom reason_of(int fault) { return Atom::intern(name_of_error(fault)); }

}  // namespace clause::sockets
