// The requests of socket:ioctl.
#pragma once

#include "native/socket/terms.hpp"

namespace clause::sockets {

extern const Names kIoctlRequests;

}  // namespace clause::sockets
