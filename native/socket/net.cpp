// The NIFs behind the module `net`. Whatever may ask a name service runs in the blocking pool.
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <memory>

#include "core/map/map.hpp"
#include "native/pooled_nif.hpp"
#include "native/socket/addresses.hpp"
#include "native/socket/families.hpp"
#include "native/socket/terms.hpp"

namespace clause::sockets {
namespace {

constexpr std::size_t kServiceBytes = 4096;

constexpr Name kLookUpErrors[] = {{"eaddrfamily", EAI_ADDRFAMILY}, {"eagain", EAI_AGAIN},
                                  {"ebadflags", EAI_BADFLAGS},     {"efail", EAI_FAIL},
                                  {"efamily", EAI_FAMILY},         {"emem", EAI_MEMORY},
                                  {"enodata", EAI_NODATA},         {"enoname", EAI_NONAME},
                                  {"eoverflow", EAI_OVERFLOW},     {"eservice", EAI_SERVICE},
                                  {"esocktype", EAI_SOCKTYPE},     {"esystem", EAI_SYSTEM}};

constexpr Name kNameFlags[] = {{"namereqd", NI_NAMEREQD},       {"dgram", NI_DGRAM},
                               {"nofqdn", NI_NOFQDN},           {"numerichost", NI_NUMERICHOST},
                               {"numericserv", NI_NUMERICSERV}, {"idn", NI_IDN}};

std::atomic<bool> debugs;

/// A string for the C library, or `undefined` for none.
class Text {
  public:
    explicit Text(Term term) : text_(to_text(term)), is_absent_(term == "undefined"_atom) {}
    bool is_valid() const { return text_ ? !text_->contains('\0') : is_absent_; }
    const char *get() const { return text_ ? text_->c_str() : nullptr; }

  private:
    std::optional<std::string> text_;
    bool is_absent_;
};

Term describe(Heap &heap) {
    return map_of(heap, {"debug"_atom, Term::boolean(debugs), "netns"_atom, Term::boolean(false)});
}

Result command(Map request) {
    debugs = field(request, "data"_atom).is_true();
    return "ok"_atom;
}

Result host_name(Heap &heap) {
    char name[HOST_NAME_MAX + 1];
    if (gethostname(name, sizeof name) < 0) return system_failure(heap);
    return success(heap, heap.make_string(name));
}

Result name_info(Heap &heap, Term name, Term flag_names) {
    Address address;
    if (!read_address(heap, name, address)) return badarg();
    int flags = 0;
    for (; flag_names.is_cons(); flag_names = flag_names.tail()) {
        const std::optional<int> flag = number_of(kNameFlags, flag_names.head());
        if (!flag || !flag_names.head().is_atom()) return badarg();
        flags |= *flag;
    }
    char host[NI_MAXHOST];
    char service[NI_MAXSERV];
    if (const int code =
            getnameinfo(&address.generic, address.size, host, sizeof host, service, sizeof service, flags))
        return failure(heap, name_or_number(kLookUpErrors, code));
    return success(
        heap, map_of(heap, {"host"_atom, heap.make_string(host), "service"_atom, heap.make_string(service)}));
}

Result address_info(Heap &heap, Term host_term, Term service_term, Term /*hints*/) {
    const Text host(host_term);
    const Text service(service_term);
    if (!host.is_valid() || !service.is_valid()) return badarg();
    const addrinfo hints{};
    addrinfo *first = nullptr;
    if (const int code = getaddrinfo(host.get(), service.get(), &hints, &first))
        return failure(heap, name_or_number(kLookUpErrors, code));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owned(first, freeaddrinfo);
    ListBuilder entries(heap);
    for (const addrinfo *entry = first; entry != nullptr; entry = entry->ai_next) {
        entries.add(TRY(map_of(
            heap, {"family"_atom, name_or_number(kDomains, entry->ai_family), "socktype"_atom,
                   name_or_number(kTypes, entry->ai_socktype), "protocol"_atom,
                   Term::small(entry->ai_protocol), "addr"_atom, make_address(heap, *entry->ai_addr)})));
    }
    return success(heap, entries.finish());
}

Result describe_interface(Heap &heap, const ifaddrs &entry) {
    Term map = TRY(map_of(heap, {"name"_atom, heap.make_string(entry.ifa_name), "flags"_atom,
                                 make_flags(heap, kInterfaceFlags, entry.ifa_flags)}));
    const bool broadcasts = (entry.ifa_flags & IFF_BROADCAST) != 0;
    const bool has_peer = !broadcasts && (entry.ifa_flags & IFF_POINTOPOINT) != 0;
    const std::pair<const char *, const sockaddr *> addresses[] = {
        {"addr", entry.ifa_addr},
        {"netmask", entry.ifa_netmask},
        {"broadaddr", broadcasts ? entry.ifa_broadaddr : nullptr},
        {"dstaddr", has_peer ? entry.ifa_dstaddr : nullptr}};
    for (const auto &[key, address] : addresses) {
        if (address != nullptr)
            map = TRY(map_put(heap, Map(map), Atom::intern(key), TRY(make_address(heap, *address))));
    }
    return map;
}

Result interface_addresses(Heap &heap, Map /*options*/) {
    ifaddrs *first = nullptr;
    if (getifaddrs(&first) < 0) return system_failure(heap);
    const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owned(first, freeifaddrs);
    ListBuilder entries(heap);
    for (const ifaddrs *entry = first; entry != nullptr; entry = entry->ifa_next)
        entries.add(TRY(describe_interface(heap, *entry)));
    return success(heap, entries.finish());
}

/// `call` takes the last five arguments of getservbyname_r.
Result find_service(Heap &heap, Term protocol_name, auto call, auto describe_found) {
    const Text protocol(protocol_name);
    if (!protocol.is_valid()) return badarg();
    const bool is_any = to_text(protocol_name) == "any";
    char buffer[kServiceBytes];
    servent entry{};
    servent *found = nullptr;
    call(is_any ? nullptr : protocol.get(), &entry, buffer, sizeof buffer, &found);
    return found != nullptr ? success(heap, describe_found(entry)) : system_failure(heap, EINVAL);
}

Result service_by_name(Heap &heap, List name_term, List protocol) {
    const Text name(name_term);
    if (!name.is_valid()) return badarg();
    return find_service(
        heap, protocol, [&name](auto... rest) { getservbyname_r(name.get(), rest...); },
        [](const servent &entry) { return Term::small(ntohs(entry.s_port)); });
}

Result service_by_port(Heap &heap, std::int64_t port, List protocol) {
    if (port < 0) return badarg();
    return find_service(
        heap, protocol, [port](auto... rest) { getservbyport_r(htons(port), rest...); },
        [&heap](const servent &entry) { return heap.make_string(entry.s_name); });
}

Result interface_index(Heap &heap, List name_term) {
    const Text name(name_term);
    if (!name.is_valid()) return badarg();
    const unsigned index = if_nametoindex(name.get());
    return index == 0 ? system_failure(heap) : success(heap, Term::small(index));
}

Result interface_name(Heap &heap, std::int64_t index) {
    if (index < 0 || index > UINT_MAX) return badarg();
    char name[IF_NAMESIZE];
    return if_indextoname(index, name) == nullptr ? system_failure(heap)
                                                  : success(heap, heap.make_string(name));
}

Result interface_names(Heap &heap) {
    const std::unique_ptr<struct if_nameindex, decltype(&if_freenameindex)> all(if_nameindex(),
                                                                                if_freenameindex);
    if (!all) return system_failure(heap);
    ListBuilder names(heap);
    for (const auto *entry = all.get(); entry->if_index != 0; ++entry)
        names.add(heap.tuple(Term::small(entry->if_index), TRY(heap.make_string(entry->if_name))));
    return success(heap, names.finish());
}

}  // namespace

BuiltinTable net_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<describe>("prim_net", "nif_info"),
        nif<command>("prim_net", "nif_command"),
        nif<host_name>("prim_net", "nif_gethostname"),
        pooled_nif<name_info>("prim_net", "nif_getnameinfo"),
        pooled_nif<address_info>("prim_net", "nif_getaddrinfo"),
        pooled_nif<interface_addresses>("prim_net", "nif_getifaddrs"),
        pooled_nif<service_by_name>("prim_net", "nif_getservbyname"),
        pooled_nif<service_by_port>("prim_net", "nif_getservbyport"),
        nif<interface_index>("prim_net", "nif_if_name2index"),
        nif<interface_name>("prim_net", "nif_if_index2name"),
        nif<interface_names>("prim_net", "nif_if_names"),
    };
    return kTable;
}

}  // namespace clause::sockets
