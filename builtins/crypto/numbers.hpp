// libcrypto's bignums, which crypto.erl passes as unsigned big-endian binaries.
#pragma once

#include <openssl/bn.h>

#include "builtins/crypto/nif.hpp"

namespace clause::crypto {

using BigNumber = std::unique_ptr<BIGNUM, Freeing<BN_clear_free>>;

/// Null if it is too large, or if there is no memory.
BigNumber number_from(std::span<const std::uint8_t> bytes);
/// Null also if `term` is not a binary.
BigNumber number_from(Heap &heap, Term term);

/// With zeros in front if it has fewer than `least_size` bytes; zero itself has none. None if memory ran out.
Term make_number(Heap &heap, const BIGNUM *number, int least_size = 0);

/// base^exponent mod `modulus`, which is odd, in a time that does not tell the exponent. Null on failure.
BigNumber secret_power(const BigNumber &base, const BigNumber &exponent, const BigNumber &modulus);

/// For an operation with a public key algorithm, which takes some tenths of a millisecond.
inline void charge_key_operation() { charge_reductions(2000); }

}  // namespace clause::crypto
