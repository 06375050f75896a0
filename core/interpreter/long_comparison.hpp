// A comparison that outlasts a time slice, in either tier, becomes a safepoint of the interpreter.
#pragma once

namespace clause {

class Context;
struct Op;

/// `site` has just been told kUndecided, and is run again afterwards. Its live X registers are in the
/// machine.
const Op *pause_comparison(Context &context, const Op *site);

}  // namespace clause
