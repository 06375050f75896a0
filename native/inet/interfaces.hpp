// The requests that are about the machine, for which a socket is only the way in.
#pragma once

#include "native/inet/protocol.hpp"
#include "native/inet/wire.hpp"

namespace clause::inet {

/// kBadPort for any other request. `descriptor` is a socket in the network namespace that is asked about.
Fault answer_about_machine(Request request, int descriptor, const std::string &name_space, Reader &reader,
                           Writer &reply);

}  // namespace clause::inet
