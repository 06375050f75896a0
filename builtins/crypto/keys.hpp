// The keys of public key algorithms, from the forms that crypto.erl passes.
#pragma once

#include "builtins/crypto/numbers.hpp"
#include "builtins/crypto/parameters.hpp"

namespace clause::crypto {

inline constexpr Errors kKeyErrors{"pkey.c"};

enum class Half : std::uint8_t { public_key, private_key };

enum class Purpose : std::uint8_t { key_exchange, edwards_signing, signing, encapsulation };

/// An algorithm whose keys are plain bytes.
struct RawAlgorithm {
    const char *name;
    const char *library_name;
    Purpose purpose;
};

/// In the order of crypto:supports/1.
std::span<const RawAlgorithm> raw_algorithms();
/// Null if there is none of that name.
const RawAlgorithm *find_raw_algorithm(Term name);

/// ML-DSA and SLH-DSA, which sign a message rather than its digest. Null for any other name.
const RawAlgorithm *find_message_signer(Term name);
/// Whether it is SLH-DSA, which takes up to seconds to make a key or a signature.
bool is_hash_based(Term name);

/// The names of the numbers of an RSA private key, in the order of crypto.erl's lists.
std::span<const char *const> rsa_parts();

// All these are null if libcrypto refuses.
KeyContext context_for(const char *algorithm);
KeyContext context_for(const Key &key);
Key import_key(const char *algorithm, Parameters &parameters);
Key import_raw_key(const RawAlgorithm &algorithm, Half half, Bytes bytes);
BigNumber number_of(const Key &key, const char *name);

/// Makes a new `key` of the kind that `context` is for.
Result generate_key(const KeyContext &context, Parameters &parameters, const Errors &errors,
                    const char *if_refused, const char *if_failed, Key &key);

/// The key of ML-DSA, SLH-DSA or a KEM, with OTP's errors. `part` names the parameter that `bytes` is.
Result load_raw_key(Heap &heap, Term algorithm, const char *part, Term bytes, Key &key);

/// Whether load_key takes `algorithm` as a name for a family of keys: rsa, dss, ecdsa or eddsa.
bool is_key_family(Term algorithm);

/// A key for signing, verifying, encrypting or decrypting. `term` is the NIF's argument number `argument`.
Result load_key(Heap &heap, Term algorithm, Half half, Term term, int argument, Key &key);

/// Whether using the private key `term`, which is not yet checked, may take milliseconds.
bool is_long_private_key(Term algorithm, Term term);

/// The numbers of `key` with those names, as a list of binaries. None if it lacks one, or if memory ran out.
Term export_numbers(Heap &heap, const Key &key, std::span<const char *const> names);

/// Calls `write(output, &size)` twice, as libcrypto wants: with null for the most room needed, then to fill
/// that.
template <class Write>
Result collect_output(Heap &heap, const Errors &errors, const char *if_unsized, const char *if_failed,
                      Write write) {
    std::size_t size = 0;
    TRY(errors.check(write(nullptr, &size), if_unsized));
    const NewBitstring output = allocate_binary(heap, size);
    TRY(output.term);
    TRY(errors.check(write(output.data, &size), if_failed));
    return shortened(heap, output.term, size);
}

}  // namespace clause::crypto
