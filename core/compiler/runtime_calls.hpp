// What compiled code calls, besides builtins and the helpers that it shares with the interpreter.
// Those that give a term give none, which their caller returns: machine.next is set, and all wasm
// activations unwind to the interpreter.
#pragma once

#include <cstddef>

#include "core/code/function.hpp"
#include "core/interpreter/context.hpp"

namespace clause {

using AnyFunction = void (*)();

/// All that wasm code calls by name. The first is enter_unlinked.
std::span<const AnyFunction> runtime_functions();
extern const AnyFunction kRuntimeFunctions[];  // NOLINT(*-dynamic-static-initializers)

/// The depth of wasm calls is bounded through the Erlang stack: compiled code may add this many words to it
/// before it has to unwind, and each is taken to cost this much of the engine's stack. A function with a
/// larger activation pays the difference. It all fits a Chromium worker and Wasmtime's 512 KiB.
inline constexpr std::size_t kDepthBudgetWords = 1280;
/// Resumed code adds to the budget whatever it pops, so it goes back for a new limit after this many words.
inline constexpr std::size_t kResumedAscentWords = 256;
inline constexpr std::size_t kEngineBytesPerWord = 208;
inline constexpr std::size_t kNativeBytesPerWord = 512;

namespace runtime_calls {

/// Has the interpreter go on at `pc`; the X registers that it needs are in the machine.
Term leave(Term *stack, const Op *pc);

/// After a builtin, or the helper of a dynamic call, has failed. `return_to` is null for a tail call.
Term fail_call(Term *stack, Result failure, const Op *site, const BuiltinEntry *blamed, const Op *return_to);

/// After the comparison at `site` has given kUndecided; its live X registers are in the machine.
Term leave_comparison(Term *stack, const Op *site);

/// The safepoints at entry and return; the live X registers are in the machine. False if the caller
/// must unwind.
bool pause_at_entry(Term *stack, const Function *function);
bool pause_at_return(Term *stack);

/// Gives the new top.
Word *extend_heap(std::uint32_t words);
Term box_float(double value);
/// Infinite if `number` is no number, or is too large.
double convert_to_float(Term number);
Term start_match(Term bitstring);
/// Only the bytes, of the eight at `bytes`, that have some of the `count` bits at `position`.
Word read_exactly(const std::uint8_t *bytes, Word position, std::uint32_t count);

}  // namespace runtime_calls
}  // namespace clause
