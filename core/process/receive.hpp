// What the instructions for messages call, in both tiers. Every Context that runs is a Process.
#pragma once

#include "core/builtin/result.hpp"
#include "core/term/views.hpp"

namespace clause {

class Context;

/// The message at the receive position, moved onto the heap. None at the end of the mailbox, and when the
/// process must die. The position survives calls and yields.
Term peek_message(Context &context);
/// These two follow a peek that gave a message. Removing it ends the receive.
void remove_message(Context &context);
void skip_message(Context &context);
void end_receive_by_timeout(Context &context);

/// At the entry of kServerLoops[loop], of core/code/server_loops.hpp.
void enter_server_loop(Context &context, std::size_t loop, const Term *arguments);

enum class Wait : std::uint8_t { wait, timed_out, bad_timeout };

/// Called after every fruitless scan. Only the first call of a receive looks at `timeout`, which may be in
/// an X register and so be lost by waiting. After `bad_timeout` too, call end_receive_by_timeout.
Wait wait_with_timeout(Context &context, Term timeout);

/// A marker is an immediate. None of these four allocates on the heap.
Term reserve_receive_marker(Context &context);
void bind_receive_marker(Context &context, Term marker, Term reference);
void use_receive_marker(Context &context, Term reference);
void clear_receive_marker(Context &context, Term reference);

/// erlang:send/2. It traps only for a busy port.
Result send(Context &context, Term to, Term message);

Pid self_of(Context &context);

}  // namespace clause
