// What the parts of the bridge to the embedding JavaScript share.
#pragma once

#include "core/builtin/registry.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/views.hpp"

namespace clause {

class Process;

/// As in js/api/connection.ts.
inline constexpr std::int64_t kPortChannel = 2;

/// What JavaScript posts meanwhile is delivered at the next step. False if there was no memory.
bool emit_term(std::int64_t channel, Term term);

/// Acts on what a driver has posted to its port. There is no payload if there was no room for it.
void deliver_to_port(Term id, Term tag, std::optional<Bytes> payload);

/// Ends another process. An exit signal would put it in the run queue, where it keeps its memory until its
/// turn. Gives `queued` if it was there already, and otherwise `gone`.
Result kill_at_once(Process &caller, Pid pid);

BuiltinTable descendant_builtins();
BuiltinTable driver_builtins();
BuiltinTable nif_builtins();

}  // namespace clause
