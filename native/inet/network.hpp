// What the native host adds for gen_tcp, gen_udp and inet.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {
class Port;
}

namespace clause::inet {

/// Registers the drivers, and the builtins below.
void register_network();

BuiltinTable name_builtins();
BuiltinTable shortcut_builtins();

/// Whether its instance is a TcpSocket.
bool is_tcp_port(const Port &port);

}  // namespace clause::inet
