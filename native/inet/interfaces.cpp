#include "native/inet/interfaces.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <sys/ioctl.h>

#include <climits>

#include "native/inet/address.hpp"
#include "native/inet/name_space.hpp"

namespace clause::inet {
namespace {

enum Property : std::uint8_t { address = 1, broadcast, destination, mtu, netmask, flags, hardware };

struct PropertyCalls {
    unsigned long get;
    unsigned long set;
};

/// In the order of Property.
constexpr PropertyCalls kCalls[] = {
    {SIOCGIFADDR, SIOCSIFADDR},     {SIOCGIFBRDADDR, SIOCSIFBRDADDR}, {SIOCGIFDSTADDR, SIOCSIFDSTADDR},
    {SIOCGIFMTU, SIOCSIFMTU},       {SIOCGIFNETMASK, SIOCSIFNETMASK}, {SIOCGIFFLAGS, SIOCSIFFLAGS},
    {SIOCGIFHWADDR, SIOCSIFHWADDR},
};

struct Flag {
    unsigned system;
    std::int32_t on;
    std::int32_t off = 0;  ///< Zero if it cannot be changed.
};

constexpr Flag kFlags[] = {{IFF_UP, 0x01, 0x100}, {IFF_BROADCAST, 0x02, 0x200},
                           {IFF_LOOPBACK, 0x04},  {IFF_POINTOPOINT, 0x08, 0x800},
                           {IFF_RUNNING, 0x10},   {IFF_MULTICAST, 0x20}};

void write_flags(Writer &reply, unsigned system) {
    std::int32_t bits = 0;
    for (const Flag &flag : kFlags) bits |= (system & flag.system) != 0 ? flag.on : 0;
    reply.byte(flags);
    reply.integer(bits);
}

short change_flags(unsigned system, std::int32_t changes) {
    for (const Flag &flag : kFlags) {
        if (flag.off != 0 && (changes & flag.on) != 0) system |= flag.system;
        if ((changes & flag.off) != 0) system &= ~flag.system;
    }
    return short(system);
}

void write_ip(Writer &reply, Property property, const sockaddr *value) {
    if (value == nullptr || ip_bytes_of(*value).empty()) return;
    reply.byte(property);
    reply.byte(family_of(value->sa_family));
    reply.text(ip_bytes_of(*value));
}

void write_hardware(Writer &reply, const void *bytes, std::size_t size) {
    reply.byte(hardware);
    reply.sized<std::uint16_t>({static_cast<const char *>(bytes), size});
}

void write_name(Writer &reply, const char *name) {
    reply.text(name);
    reply.byte(0);
}

void write_entry(Writer &reply, const ifaddrs &entry) {
    write_name(reply, entry.ifa_name);
    write_flags(reply, entry.ifa_flags);
    if (entry.ifa_addr != nullptr && entry.ifa_addr->sa_family == AF_PACKET) {
        const auto *link = reinterpret_cast<const sockaddr_ll *>(entry.ifa_addr);
        write_hardware(reply, link->sll_addr, link->sll_halen);
    } else {
        write_ip(reply, address, entry.ifa_addr);
        write_ip(reply, netmask, entry.ifa_netmask);
        if ((entry.ifa_flags & IFF_POINTOPOINT) != 0) {
            write_ip(reply, destination, entry.ifa_dstaddr);
        } else if ((entry.ifa_flags & IFF_BROADCAST) != 0) {
            write_ip(reply, broadcast, entry.ifa_broadaddr);
        }
    }
    reply.byte(0);
}

Fault list_interfaces(Request request, const std::string &name_space, Writer &reply) {
    ifaddrs *first = nullptr;
    if (const Fault fault = in_name_space(name_space, [&first] { return fault_of(getifaddrs(&first)); }))
        return fault;
    for (const ifaddrs *entry = first; entry != nullptr; entry = entry->ifa_next) {
        if (request == Request::interface_addresses) {
            write_entry(reply, *entry);
        } else if (entry->ifa_addr != nullptr && entry->ifa_addr->sa_family == AF_INET) {
            write_name(reply, entry->ifa_name);
        }
    }
    freeifaddrs(first);
    return 0;
}

void get_property(int descriptor, ifreq request, Property property, Writer &reply) {
    if (ioctl(descriptor, kCalls[property - 1].get, &request) < 0) return;
    if (property == flags) return write_flags(reply, request.ifr_flags);
    if (property == hardware) return write_hardware(reply, request.ifr_hwaddr.sa_data, IFHWADDRLEN);
    if (property != mtu) return write_ip(reply, property, &request.ifr_addr);
    reply.byte(mtu);
    reply.integer(request.ifr_mtu);
}

/// As in OTP, a change that the system refuses is not an error.
void set_property(int descriptor, ifreq request, Property property, Reader &reader) {
    ioctl(descriptor, kCalls[property - 1].get, &request);
    if (property == flags) {
        request.ifr_flags = change_flags(request.ifr_flags, reader.integer());
    } else if (property == mtu) {
        request.ifr_mtu = reader.integer();
    } else if (property == hardware) {
        reader.sized<std::uint16_t>().copy(request.ifr_hwaddr.sa_data, sizeof request.ifr_hwaddr.sa_data);
    } else {
        const std::uint8_t family = reader.byte();
        if (family == family_ipv6) reader.spoil();
        const in_addr symbolic{htonl(family == family_loopback ? INADDR_LOOPBACK : INADDR_ANY)};
        reinterpret_cast<sockaddr_in &>(request.ifr_addr) = {
            AF_INET, 0, family == family_ipv4 ? reader.object<in_addr>() : symbolic, {}};
    }
    if (!reader.is_spoiled()) ioctl(descriptor, kCalls[property - 1].set, &request);
}

Fault visit_interface(Request request, int descriptor, Reader &reader, Writer &reply) {
    ifreq named{};
    reader.sized<std::uint8_t>().copy(named.ifr_name, sizeof named.ifr_name - 1);
    while (reader.has_more()) {
        const auto property = Property(reader.byte());
        if (property < address || property > hardware) return EINVAL;
        if (request == Request::get_interface) {
            get_property(descriptor, named, property, reply);
        } else {
            set_property(descriptor, named, property, reader);
        }
    }
    return reader.is_spent() ? 0 : EINVAL;
}

Fault find_service(Request request, Reader &reader, Writer &reply) {
    const bool is_by_name = request == Request::service_by_name;
    const std::string name(is_by_name ? reader.sized<std::uint8_t>() : "");
    const int port = is_by_name ? 0 : reader.object<in_port_t>();
    const std::string protocol(reader.sized<std::uint8_t>());
    char buffer[4096];
    servent entry{};
    servent *found = nullptr;
    if (is_by_name) {
        getservbyname_r(name.c_str(), protocol.c_str(), &entry, buffer, sizeof buffer, &found);
        if (found != nullptr) reply.object(in_port_t(found->s_port));
    } else {
        getservbyport_r(port, protocol.c_str(), &entry, buffer, sizeof buffer, &found);
        if (found != nullptr) reply.text(found->s_name);
    }
    return found != nullptr && reader.is_spent() ? 0 : EINVAL;
}

Fault write_host_name(Writer &reply) {
    char name[HOST_NAME_MAX + 1];
    if (gethostname(name, sizeof name) < 0) return errno;
    reply.text(name);
    return 0;
}

}  // namespace

Fault answer_about_machine(Request request, int descriptor, const std::string &name_space, Reader &reader,
                           Writer &reply) {
    switch (request) {
        case Request::host_name:
            return write_host_name(reply);
        case Request::service_by_name:
        case Request::service_by_port:
            return find_service(request, reader, reply);
        case Request::interface_names:
        case Request::interface_addresses:
            return list_interfaces(request, name_space, reply);
        case Request::get_interface:
        case Request::set_interface:
            return visit_interface(request, descriptor, reader, reply);
        default:
            return kBadPort;
    }
}

}  // namespace clause::inet
