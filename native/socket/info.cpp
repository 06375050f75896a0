// What `socket` tells of itself and of a socket, and its global settings.
#include <netdb.h>
#include <netinet/in.h>

#include <atomic>
#include <climits>

#include "core/host/environment.hpp"
#include "core/map/map.hpp"
#include "native/socket/families.hpp"
#include "native/socket/ioctl.hpp"
#include "native/socket/options.hpp"

namespace clause::sockets {
namespace {

struct Globals {
    std::atomic<bool> debugs = false;
    std::atomic<bool> debugs_sockets = false;
    std::atomic<bool> uses_registry = get_environment("ESOCK_USE_SOCKET_REGISTRY") != "false";
};

Globals &globals() {
    static Globals instance;
    return instance;
}

/// A map whose keys are made atoms only when it is asked for.
class Report {
  public:
    void add(std::string_view key, Term value) { pairs_.insert(pairs_.end(), {Atom::intern(key), value}); }
    void count(std::string_view key, std::uint64_t number) { add(key, Term::small(std::int64_t(number))); }
    void flag(std::string_view key, bool value) { add(key, Term::boolean(value)); }
    Term to_map(Heap &heap) const { return make_map(heap, pairs_); }

  private:
    std::vector<Term> pairs_;
};

Result command(Context &context, Map request) {
    const Term name = field(request, "command"_atom);
    const Term value = field(request, "data"_atom);
    if (!value.is_boolean()) return context.error(invalid(context.heap, "data"_atom));
    if (name == "debug"_atom) globals().debugs = value.is_true();
    if (name == "socket_debug"_atom) globals().debugs_sockets = value.is_true();
    if (name == "use_registry"_atom) globals().uses_registry = value.is_true();
    return "ok"_atom;
}

Term count_sockets(Heap &heap) {
    Report report;
    const auto count_by = [&report](int Identity::*property, std::initializer_list<Name> names) {
        for (const Name &name : names) report.count(name.text, Socket::count(property, name.number));
    };
    report.count("num_cnt_bits", 64);
    report.count("num_sockets", Socket::count());
    count_by(&Identity::domain, {{"num_dinet", AF_INET}, {"num_dinet6", AF_INET6}, {"num_dlocal", AF_UNIX}});
    count_by(&Identity::type,
             {{"num_tstreams", SOCK_STREAM}, {"num_tdgrams", SOCK_DGRAM}, {"num_tseqpkgs", SOCK_SEQPACKET}});
    count_by(&Identity::protocol, {{"num_pip", IPPROTO_IP},
                                   {"num_ptcp", IPPROTO_TCP},
                                   {"num_pudp", IPPROTO_UDP},
                                   {"num_psctp", IPPROTO_SCTP}});
    return report.to_map(heap);
}

Result describe_system(Heap &heap) {
    Report backend;
    backend.add("name", Atom::intern("unix_essio"));
    backend.add("sctp", "undefined"_atom);
    Report report;
    report.add("io_backend", TRY(backend.to_map(heap)));
    report.add("counters", TRY(count_sockets(heap)));
    report.flag("debug", globals().debugs);
    report.flag("socket_debug", globals().debugs_sockets);
    report.flag("use_registry", globals().uses_registry);
    report.flag("iow", false);
    report.flag("eei", true);
    report.count("iov_max", IOV_MAX);
    return report.to_map(heap);
}

Term count_traffic(Heap &heap, const Socket &socket) {
    Report report;
    const auto add_attempts = [&report](const std::string &prefix, const Counters &counters) {
        report.count(prefix + "_tries", counters.tries);
        report.count(prefix + "_waits", counters.waits);
        report.count(prefix + "_fails", counters.fails);
    };
    const auto add_all = [&](const std::string &prefix, const Counters &counters) {
        add_attempts(prefix, counters);
        report.count(prefix + "_byte", counters.bytes);
        report.count(prefix + "_pkg", counters.packets);
        report.count(prefix + "_pkg_max", counters.largest);
    };
    add_all("read", socket.reads);
    add_all("write", socket.writes);
    add_attempts("acc", socket.accepts);
    report.count("acc_success", socket.accepts.packets);
    if (socket.file_writes.tries != 0) {
        add_all("sendfile", socket.file_writes);
        report.count("sendfile", socket.file_writes.packets);
        report.count("sendfile_max", socket.file_writes.largest);
    }
    return report.to_map(heap);
}

Term list_states(Heap &heap, const Socket &socket, Direction direction) {
    const bool reads = direction == Direction::read;
    const std::pair<const char *, bool> states[] = {
        {"bound", reads && socket.is_bound},
        {"listening", reads && socket.is_listening},
        {"accepting", reads && socket.waiting(Role::acceptor) != 0},
        {"connecting", !reads && socket.waiting(Role::connector) != 0},
        {"connected", !reads && socket.is_connected},
        {"selected", socket.was_selected(direction)},
        {"closing", socket.is_closed()},
        {"closed", socket.descriptor() < 0}};
    ListBuilder names(heap);
    for (const auto &[name, holds] : states) {
        if (holds) names.add(Atom::intern(name));
    }
    return names.finish();
}

Term describe_origin(Heap &heap, const Identity &identity) {
    if (identity.origin < 0) return "normal"_atom;
    const Term tag = Atom::intern("fromfd");
    return identity.is_borrowed ? tag : heap.tuple(tag, Term::small(identity.origin));
}

Result describe_socket(Heap &heap, Socket &socket) {
    const Lock lock(socket.mutex);
    Report report;
    report.add("domain", name_or_number(kDomains, socket.identity.domain));
    report.add("type", name_or_number(kTypes, socket.identity.type));
    report.add("protocol", Term::small(socket.identity.protocol));
    report.add("ctype", describe_origin(heap, socket.identity));
    report.add("owner", socket.is_closed() ? "undefined"_atom : socket.owner());
    report.add("counters", TRY(count_traffic(heap, socket)));
    report.add("rstates", list_states(heap, socket, Direction::read));
    report.add("wstates", list_states(heap, socket, Direction::write));
    report.count("num_readers", socket.waiting(Role::reader));
    report.count("num_writers", socket.waiting(Role::writer));
    report.count("num_acceptors", socket.waiting(Role::acceptor));
    return report.to_map(heap);
}

Term list_features(Heap &heap) {
    const auto feature = [&heap](const char *name, bool is_there) {
        return Term(heap.tuple(Atom::intern(name), Term::boolean(is_there)));
    };
    return heap.list({feature("sctp", false), feature("ipv6", true), feature("local", true),
                      feature("netns", true), feature("sendfile", true)});
}

/// A list of {Names, Number}: those that every system has, and then the system's own.
Term list_protocols(Heap &heap) {
    static constexpr Name kEssential[] = {
        {"ip", IPPROTO_IP}, {"ipv6", IPPROTO_IPV6}, {"tcp", IPPROTO_TCP}, {"udp", IPPROTO_UDP}};
    ListBuilder protocols(heap);
    for (const Name &name : kEssential)
        protocols.add(heap.tuple(heap.list({Atom::intern(name.text)}), Term::small(name.number)));
    static Mutex database;
    const Lock lock(database);
    setprotoent(1);
    while (const protoent *entry = getprotoent()) {
        ListBuilder names(heap);
        names.add(Atom::intern(entry->p_name));
        for (char **alias = entry->p_aliases; *alias != nullptr; ++alias) names.add(Atom::intern(*alias));
        protocols.add(heap.tuple(names.finish(), Term::small(entry->p_proto)));
    }
    endprotoent();
    return protocols.finish();
}

Term list_supported(Heap &heap, Term key) {
    const std::string_view name = key.is_atom() ? Atom(key).text() : "";
    if (name == "protocols") return list_protocols(heap);
    if (name == "options") return list_options(heap);
    if (name == "ioctl_requests") return make_pairs(heap, kIoctlRequests);
    if (name == "ioctl_flags") return make_pairs(heap, kInterfaceFlags);
    return name == "msg_flags" ? make_pairs(heap, kMessageFlags) : Term::nil();
}

}  // namespace

Settings default_settings() {
    return {.debugs = globals().debugs_sockets, .uses_registry = globals().uses_registry};
}

BuiltinTable info_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<command>("prim_socket", "nif_command"), nif<describe_system>("prim_socket", "nif_info"),
        nif<describe_socket>("prim_socket", "nif_info"), nif<list_features>("prim_socket", "nif_supports"),
        nif<list_supported>("prim_socket", "nif_supports")};
    return kTable;
}

}  // namespace clause::sockets
