// Waiting for a stream that has answered eagain.
#pragma once

#include "core/host/file_system.hpp"
#include "core/memory/shared_object.hpp"

namespace clause {

/// Called outside any process. The input may be gone again by the time it is read.
using InputHandler = void (*)(Resource &listener);

/// Asks for one call of `handler`, and keeps `listener` alive until then. It replaces an earlier request.
void listen_for_input(Descriptor stream, Resource &listener, InputHandler handler);

void stop_listening(Resource &listener);

}  // namespace clause
