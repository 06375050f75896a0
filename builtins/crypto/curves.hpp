// Elliptic curves in Weierstrass form, by name or by their parameters.
#pragma once

#include "builtins/crypto/nif.hpp"
#include "builtins/crypto/parameters.hpp"

namespace clause::crypto {

/// `curve` is {Definition, Name}, as crypto.erl makes it. The name is used if libcrypto knows it.
Result add_curve(Heap &heap, Term curve, Parameters &parameters);

/// Adds the names of those that the providers have.
void list_curves(ListBuilder &names);

}  // namespace clause::crypto
