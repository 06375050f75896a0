// OpenSSL's libcrypto: starting it, its FIPS mode, and owning its objects.
#pragma once

#include <openssl/evp.h>

#include <memory>

namespace clause::crypto {

template <auto kFree>
struct Freeing {
    void operator()(auto *object) const { kFree(object); }
};

/// libcrypto wipes the keys and states in these when it frees them.
using DigestContext = std::unique_ptr<EVP_MD_CTX, Freeing<EVP_MD_CTX_free>>;
using MacContext = std::unique_ptr<EVP_MAC_CTX, Freeing<EVP_MAC_CTX_free>>;
using CipherContext = std::unique_ptr<EVP_CIPHER_CTX, Freeing<EVP_CIPHER_CTX_free>>;
using KeyContext = std::unique_ptr<EVP_PKEY_CTX, Freeing<EVP_PKEY_CTX_free>>;
using Key = std::unique_ptr<EVP_PKEY, Freeing<EVP_PKEY_free>>;

/// Loads the providers, once. Nothing does so at boot, so a snapshot of a booted system holds no random
/// state.
void start_library();

bool has_fips_provider();
bool is_fips_mode();
/// False if the mode cannot be had.
bool set_fips_mode(bool is_on);

/// What `kFetch` gives, which is made once for each mode, as FIPS mode has other algorithms.
template <auto kFetch>
const auto &cached() {
    if (is_fips_mode()) [[unlikely]] {
        [[clang::no_destroy]] static const auto approved = kFetch();
        return approved;
    }
    [[clang::no_destroy]] static const auto all = kFetch();
    return all;
}

}  // namespace clause::crypto
