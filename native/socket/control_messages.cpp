#include "native/socket/control_messages.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>

#include "core/map/map.hpp"

namespace clause::sockets {
namespace {

struct MessageType {
    int level;
    const char *name;
    int number;
    const Codec *codec = nullptr;  ///< Null if it has only `data`, and no `value`.
    std::size_t least_bytes = 1;   ///< One that was cut shorter has no `value`.
};

constexpr MessageType kMessageTypes[] = {
    {SOL_SOCKET, "rights", SCM_RIGHTS},
    {SOL_SOCKET, "credentials", SCM_CREDENTIALS},
    {SOL_SOCKET, "timestamp", SCM_TIMESTAMP, &kMicroseconds, sizeof(timeval)},
    {SOL_SOCKET, "timestampns", SCM_TIMESTAMPNS, &kNanoseconds, sizeof(timespec)},
    {IPPROTO_IP, "tos", IP_TOS, &kTypeOfService},
    {IPPROTO_IP, "recvtos", IP_RECVTOS, &kTypeOfService},
    {IPPROTO_IP, "ttl", IP_TTL, &kInteger},
    {IPPROTO_IP, "recvttl", IP_RECVTTL, &kInteger},
    {IPPROTO_IP, "pktinfo", IP_PKTINFO, &kPacketInfo, sizeof(in_pktinfo)},
    {IPPROTO_IP, "origdstaddr", IP_ORIGDSTADDR, &kSocketAddress, sizeof(sockaddr_in)},
    {IPPROTO_IP, "recverr", IP_RECVERR, &kExtendedError},
    {IPPROTO_IPV6, "hoplimit", IPV6_HOPLIMIT, &kInteger},
    {IPPROTO_IPV6, "tclass", IPV6_TCLASS, &kInteger},
    {IPPROTO_IPV6, "recvtclass", IPV6_RECVTCLASS, &kInteger},
    {IPPROTO_IPV6, "pktinfo", IPV6_PKTINFO, &kIpv6PacketInfo, sizeof(in6_pktinfo)},
    {IPPROTO_IPV6, "recverr", IPV6_RECVERR, &kExtendedError},
};

constexpr Name kLevels[] = {{"socket", SOL_SOCKET}, {"ip", IPPROTO_IP}, {"ipv6", IPPROTO_IPV6}};

/// `type` is a name or a number.
const MessageType *find_type(int level, Term type) {
    const auto *found = std::ranges::find_if(kMessageTypes, [=](const MessageType &known) {
        return known.level == level &&
               (type.is_atom() ? Atom(type).text() == known.name : type == Term::small(known.number));
    });
    return found == std::end(kMessageTypes) ? nullptr : found;
}

Encoded encode_body(Heap &heap, Term message, const MessageType *known) {
    const Term value = field(message, "value"_atom);
    if (value.is_none()) return encode_native(heap, field(message, "data"_atom));
    const bool is_encodable = known != nullptr && known->codec != nullptr && known->codec->encode != nullptr;
    return is_encodable ? known->codec->encode(value) : std::nullopt;
}

bool append_message(Heap &heap, Term message, std::string &bytes) {
    const std::optional<int> level = level_of(field(message, "level"_atom));
    if (!level) return false;
    const Term type = field(message, "type"_atom);
    const MessageType *known = find_type(*level, type);
    const std::optional<int> number = known != nullptr ? known->number : to_int(type);
    const Encoded body = encode_body(heap, message, known);
    if (!number || !body) return false;
    bytes.append(bytes_in(cmsghdr{CMSG_LEN(body->size()), *level, *number})).append(*body);
    bytes.resize(CMSG_ALIGN(bytes.size()));
    return true;
}

Result decode_message(Heap &heap, const cmsghdr &header, std::string_view body) {
    const Term number = Term::small(header.cmsg_type);
    const MessageType *known = find_type(header.cmsg_level, number);
    const Term message = TRY(map_of(
        heap, {"level"_atom, name_or_number(kLevels, header.cmsg_level), "type"_atom,
               known != nullptr ? Atom::intern(known->name) : number, "data"_atom, make_binary(heap, body)}));
    if (known == nullptr || known->codec == nullptr || body.size() < known->least_bytes) return message;
    return map_put(heap, Map(message), "value"_atom, TRY(known->codec->decode(heap, body)));
}

}  // namespace

Encoded encode_control_messages(Heap &heap, Term messages, std::size_t most_bytes) {
    std::string bytes;
    for (; messages.is_cons(); messages = messages.tail()) {
        if (!append_message(heap, messages.head(), bytes) || bytes.size() > most_bytes) return std::nullopt;
    }
    return bytes;
}

Result decode_control_messages(Heap &heap, std::string_view bytes) {
    ListBuilder messages(heap);
    while (bytes.size() >= sizeof(cmsghdr)) {
        const auto header = object_in<cmsghdr>(bytes);
        if (header.cmsg_len < sizeof header) break;
        messages.add(
            TRY(decode_message(heap, header, bytes.substr(sizeof header, header.cmsg_len - sizeof header))));
        bytes.remove_prefix(std::min(CMSG_ALIGN(header.cmsg_len), bytes.size()));
    }
    return messages.finish();
}

}  // namespace clause::sockets
