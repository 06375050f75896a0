// The NIFs of prim_socket and prim_net.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause::sockets {

void register_sockets();

BuiltinTable connection_builtins();
BuiltinTable info_builtins();
BuiltinTable ioctl_builtins();
BuiltinTable net_builtins();
BuiltinTable option_builtins();
BuiltinTable receiving_builtins();
BuiltinTable sending_builtins();

}  // namespace clause::sockets
