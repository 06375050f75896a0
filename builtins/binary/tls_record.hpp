// A packet of the type ssl_tls, as a term.
#pragma once

#include "core/builtin/result.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

/// {ssl_tls, Socket, ContentType, Version, Data} for the first `size` bytes. A hello of SSL 2 is recast as a
/// handshake message of TLS.
Result parse_tls_record(Heap &heap, Bytes bytes, std::size_t size, Term socket);

}  // namespace clause
