// Look-ups by the system's resolver, in place of those in clause_names that read the hosts file. They use the
// calls that OTP's inet_gethost does: only the older ones, which it takes for IPv4, tell of aliases.
#include "core/process/names.hpp"

#include <arpa/inet.h>
#include <netdb.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "core/bits/iodata.hpp"
#include "core/builtin/builtin.hpp"
#include "native/inet/address.hpp"
#include "native/inet/network.hpp"
#include "native/pooled_nif.hpp"

namespace clause::inet {
namespace {

Result make_host(Heap &heap, const char *name, Term aliases, int domain, Term addresses) {
    const bool is_ipv4 = domain == AF_INET;
    const Term size = Term::small(is_ipv4 ? sizeof(in_addr) : sizeof(in6_addr));
    return heap.tuple("ok"_atom, heap.tuple("hostent"_atom, TRY(heap.make_string(name)), aliases,
                                            is_ipv4 ? "inet"_atom : "inet6"_atom, size, addresses));
}

/// `code` is as in h_errno.
Term make_failure(Heap &heap, int code) {
    if (code == HOST_NOT_FOUND) return heap.tuple("error"_atom, "notfound"_atom);
    if (code == TRY_AGAIN) return heap.tuple("error"_atom, "try_again"_atom);
    if (code == NO_RECOVERY) return heap.tuple("error"_atom, "no_recovery"_atom);
    return heap.tuple("error"_atom, code == NO_DATA ? "no_data"_atom : "netdb_internal"_atom);
}

int older_code(int code) {
    if (code == EAI_NONAME || code == EAI_NODATA) return HOST_NOT_FOUND;
    if (code == EAI_AGAIN) return TRY_AGAIN;
    return code == EAI_FAIL ? NO_RECOVERY : NETDB_INTERNAL;
}

/// `call` takes the last five arguments of gethostbyname_r.
Result look_up_ipv4(Heap &heap, auto call) {
    std::vector<char> buffer(4096);
    hostent entry{};
    hostent *found = nullptr;
    int code = 0;
    while (call(&entry, buffer.data(), buffer.size(), &found, &code) == ERANGE)
        buffer.resize(buffer.size() * 2);
    if (found == nullptr) return make_failure(heap, code);
    ListBuilder aliases(heap);
    for (char **alias = found->h_aliases; *alias != nullptr; ++alias)
        aliases.add(TRY(heap.make_string(*alias)));
    ListBuilder addresses(heap);
    for (char **address = found->h_addr_list; *address != nullptr; ++address)
        addresses.add(TRY(make_ip_address(heap, {*address, sizeof(in_addr)})));
    return make_host(heap, found->h_name, aliases.finish(), AF_INET, addresses.finish());
}

Result look_up_ipv6(Heap &heap, const char *name) {
    addrinfo hints{};
    hints.ai_flags = AI_CANONNAME;
    hints.ai_family = AF_INET6;
    hints.ai_socktype = SOCK_STREAM;
    addrinfo *first = nullptr;
    if (const int code = getaddrinfo(name, nullptr, &hints, &first))
        return make_failure(heap, older_code(code));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owned(first, freeaddrinfo);
    ListBuilder addresses(heap);
    for (const addrinfo *entry = first; entry != nullptr; entry = entry->ai_next)
        addresses.add(TRY(make_ip_address(heap, ip_bytes_of(*entry->ai_addr))));
    return make_host(heap, first->ai_canonname != nullptr ? first->ai_canonname : name, Term::nil(), AF_INET6,
                     addresses.finish());
}

Result by_name(Heap &heap, Bytes name, Atom family) {
    const std::string text(name.text());
    if (text.contains('\0')) return make_failure(heap, HOST_NOT_FOUND);
    if (family == "inet6"_atom) return look_up_ipv6(heap, text.c_str());
    return look_up_ipv4(heap, [&text](auto... rest) { return gethostbyname_r(text.c_str(), rest...); });
}

Result by_address(Heap &heap, Bytes bytes) {
    if (bytes.size() == sizeof(in_addr)) {
        const auto address = Reader(bytes).object<in_addr>();
        return look_up_ipv4(heap, [&address](auto... rest) {
            return gethostbyaddr_r(&address, sizeof address, AF_INET, rest...);
        });
    }
    if (bytes.size() != sizeof(in6_addr)) return badarg();
    Address address;
    address.ipv6 = {AF_INET6, 0, 0, Reader(bytes).object<in6_addr>(), 0};
    char name[NI_MAXHOST];
    if (const int code =
            getnameinfo(&address.generic, sizeof address.ipv6, name, sizeof name, nullptr, 0, NI_NAMEREQD))
        return make_failure(heap, older_code(code));
    return make_host(heap, name, Term::nil(), AF_INET6, heap.cons(TRY(address.host_term(heap)), Term::nil()));
}

/// The first name on the first line of the hosts file that gives `name` an IPv4 address.
Result in_hosts_file(Heap &heap, std::string_view name) {
    const std::unique_ptr<FILE, decltype(&fclose)> file(fopen("/etc/hosts", "re"), fclose);
    for (char line[4096]; file && fgets(line, sizeof line, file.get()) != nullptr;) {
        line[strcspn(line, "#")] = '\0';
        char *rest = line;
        const auto next_word = [&rest] { return strtok_r(nullptr, " \t\r\n", &rest); };
        const char *number = next_word();
        const char *canonical = next_word();
        const char *word = canonical;
        while (word != nullptr && word != name) word = next_word();
        char address[sizeof(in_addr)];
        if (word == nullptr || inet_pton(AF_INET, number, address) != 1) continue;
        const Term found = TRY(make_ip_address(heap, {address, sizeof address}));
        return make_host(heap, canonical, Term::nil(), AF_INET, heap.cons(found, Term::nil()));
    }
    return make_failure(heap, HOST_NOT_FOUND);
}

/// While the kernel boots it looks up the machine's own name, which must not wait for a name server.
Result route_request(Context &context, Term operation, Term protocol, Term data, Term subject) {
    const bool is_booting = !whereis("kernel_safe_sup"_atom).is_local_pid();
    const bool is_ipv4_by_name = operation == Term::small(1) && protocol == Term::small(1);
    const std::optional<Bytes> name =
        is_booting && is_ipv4_by_name ? flatten_iodata(context.heap, data) : std::nullopt;
    if (name) return in_hosts_file(context.heap, name->text());
    return context.tail_call("clause_names"_atom, "resolve"_atom,
                             {context.heap.tuple(operation, protocol, data), subject});
}

}  // namespace

BuiltinTable name_builtins() {
    static constexpr BuiltinEntry kTable[] = {nif<route_request>("inet_gethost_native", "getit"),
                                              pooled_nif<by_name>("clause_names", "system_by_name"),
                                              pooled_nif<by_address>("clause_names", "system_by_address")};
    return kTable;
}

}  // namespace clause::inet
