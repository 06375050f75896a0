// The ancillary data of sendmsg and recvmsg, as lists of maps.
#pragma once

#include "native/socket/values.hpp"

namespace clause::sockets {

/// Empty if one of them is bad, or if they need more than `most_bytes`.
Encoded encode_control_messages(Heap &heap, Term messages, std::size_t most_bytes);
Result decode_control_messages(Heap &heap, std::string_view bytes);

}  // namespace clause::sockets
