// Waiting for a stream that has answered eagain.
#pragma once

#include "core/host/file_system.hpp"

namespace clause {

class InputListener {
  public:
    /// Called between steps. The input may be gone again by the time it is read.
    virtual void input_ready() = 0;

  protected:
    ~InputListener() = default;
};

/// Asks for one call of input_ready. Asking again before it has come changes nothing.
void listen_for_input(Descriptor stream, InputListener &listener);

/// After this, `listener` may be destroyed.
void stop_listening(InputListener &listener);

}  // namespace clause
