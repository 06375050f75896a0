// Options, as prim_socket numbers them.
#pragma once

#include "native/socket/socket.hpp"

namespace clause::sockets {

/// A list of {Level, Number, [{Name, Number} | Name]}. A name alone is an option that is not supported.
Term list_options(Heap &heap);

/// For the level `otp`.
Result set_own_option(Process &caller, Socket &socket, std::int64_t option, Term value);
Result get_own_option(Context &context, Socket &socket, std::int64_t option);

}  // namespace clause::sockets
