// The digests, ciphers and MACs that crypto names, each fetched from its provider once.
#pragma once

#include <span>

#include "builtins/crypto/library.hpp"
#include "core/term/atom.hpp"

namespace clause::crypto {

struct Digest {
    Atom name;
    const char *library_name;
    const EVP_MD *method;  ///< Null if no provider has it.
    std::size_t size;      ///< For an extendable one, what it gives unless asked for more.
    bool is_extendable;
};

struct Cipher {
    Atom name;
    const char *library_name;
    const EVP_CIPHER *method;  ///< Null if no provider has it.
    std::size_t key_size;      ///< Zero if that is for libcrypto to check.
    std::size_t iv_size;
    std::size_t block_size;
    int mode;
    bool is_aead;

    /// libcrypto would read past the end of an empty key.
    bool takes_key_of(std::size_t size) const { return key_size == 0 ? size != 0 : size == key_size; }
};

struct Mac {
    Atom name;
    EVP_MAC *method;  ///< Null if no provider has it.
};

/// In the order of crypto:supports/1.
std::span<const Digest> digests();
std::span<const Cipher> ciphers();
std::span<const Mac> macs();

/// Null if there is none of that name.
template <class Algorithm>
const Algorithm *find_named(std::span<const Algorithm> algorithms, Term name) {
    for (const Algorithm &algorithm : algorithms) {
        if (algorithm.name == name) return &algorithm;
    }
    return nullptr;
}

inline const Digest *find_digest(Term name) { return find_named(digests(), name); }
inline const Cipher *find_cipher(Term name) { return find_named(ciphers(), name); }

/// Ends the hash in `context`, writing `digest.size` bytes. Gives libcrypto's status.
int finish_digest(EVP_MD_CTX *context, const Digest &digest, std::uint8_t *output);

}  // namespace clause::crypto
