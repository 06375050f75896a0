// Ties the code of the attached image to the functions that it was compiled from, at their first call.
#pragma once

#include "core/code/instruction.hpp"
#include "core/image/format.hpp"

namespace clause {

/// Runtimes with different builtins decode a function differently, and must not share its code.
std::uint32_t fingerprint_of(const DecodedFunction &decoded);

/// Null if the image has no code that this function can use.
const ImageFunction *claim_precompiled(const DecodedFunction &decoded);
/// Once the function has its ops.
void link_precompiled(const ImageFunction &precompiled, const DecodedFunction &decoded);
/// For a module, which may be null, that is being destroyed.
void release_precompiled(const Module *module);

/// Before any code runs.
void ignore_precompiled_code();

/// Where code that was called directly goes on if it is not linked.
Term enter_unlinked(Term *stack, Term x0, Term x1, Term x2, Term x3);

}  // namespace clause
