// The options of signing, verifying, encrypting and decrypting, all of which concern RSA.
#pragma once

#include <openssl/rsa.h>

#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/keys.hpp"

namespace clause::crypto {

struct RsaOptions {
    int padding = RSA_PKCS1_PADDING;
    const Digest *signature_digest = nullptr;
    const Digest *mask_digest = nullptr;
    const Digest *oaep_digest = nullptr;
    std::span<const std::uint8_t> oaep_label;
    int salt_size = RSA_PSS_SALTLEN_AUTO;

    /// `options` is the NIF's argument number `argument`.
    Result read_for_signing(Term algorithm, Term options, int argument);
    Result read_for_encryption(Heap &heap, Term algorithm, Term options, int argument);

    /// `context` is ready for its operation. Of the options, other algorithms have only the signature's
    /// digest.
    Result apply_to_signing(EVP_PKEY_CTX *context, bool is_rsa) const;
    Result apply_to_encryption(EVP_PKEY_CTX *context) const;
};

/// `digest` becomes that of the atom `name`; null for `none`, if that is allowed.
Result choose_digest(Term name, bool may_be_none, int argument, const Digest *&digest);

}  // namespace clause::crypto
