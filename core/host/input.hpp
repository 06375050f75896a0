// Waiting for a stream that has answered eagain.
#pragma once

#include "core/host/file_system.hpp"
#include "core/memory/shared_object.hpp"

namespace clause {

enum class Readiness : std::uint8_t { input, room };

/// Called outside any process. The stream may have ceased to be ready by the time it is used.
using InputHandler = void (*)(Resource &listener);

/// Asks for one call of `handler`, and keeps `listener` alive until then. It replaces an earlier request.
void listen_for(Readiness readiness, Descriptor stream, Resource &listener, InputHandler handler);

void stop_listening(Resource &listener);

}  // namespace clause
