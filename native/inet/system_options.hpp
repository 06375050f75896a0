// The options of a socket that the system keeps, and ancillary data, as prim_inet encodes them.
#pragma once

#include <sys/socket.h>

#include <optional>

#include "core/memory/heap.hpp"
#include "native/inet/protocol.hpp"
#include "native/inet/wire.hpp"

namespace clause::inet {

struct SystemSocket {
    /// Reads the value. False if there is no such option or, where OTP minds that, the system refuses it.
    bool set_option(Option option, Reader &reader) const;
    /// Writes the option and its value, or nothing if this socket has none. False if it cannot be asked for.
    bool get_option(Option option, Reader &reader, Writer &writer) const;

    /// Whether closing it would wait for the peer.
    bool lingers() const;
    /// So that closing it does not hold up the scheduler. The system goes on sending either way.
    void stop_lingering() const;

    template <class Value>
    bool set(int level, int name, const Value &value) const {
        return setsockopt(descriptor, level, name, &value, sizeof value) == 0;
    }
    template <class Value>
    std::optional<Value> get(int level, int name) const {
        Value value{};
        socklen_t size = sizeof value;
        if (getsockopt(descriptor, level, name, &value, &size) < 0) return std::nullopt;
        return value;
    }

    int descriptor = -1;
    int domain = AF_UNSPEC;
};

/// Room for the ancillary data of one message.
struct alignas(cmsghdr) AncillaryBuffer {
    char bytes[256];
};

/// Fills the buffer that `message` points to from a list of options. False if one is not ancillary.
bool read_ancillary(Reader &reader, msghdr &message);
/// A list of {tos | tclass | ttl, Value}.
Term make_ancillary(Heap &heap, msghdr &message);

}  // namespace clause::inet
