// How much can be written to a stream without waiting. The standard streams are shared with other programs,
// so they must be left in blocking mode; a poll stands in for it, and one serves many short writes.
#pragma once

#include "core/host/file_system.hpp"

namespace clause {

/// At most `wanted` bytes, which count as written. Zero if the stream is full.
std::size_t take_room(Descriptor stream, std::size_t wanted);

}  // namespace clause
