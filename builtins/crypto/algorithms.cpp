#include "builtins/crypto/algorithms.hpp"

#include <array>

namespace clause::crypto {
namespace {

struct Naming {
    const char *name;
    const char *library_name;
    std::size_t size = 0;  ///< Of a cipher's key, or of an extendable digest's output.
};

constexpr Naming kDigests[] = {
    {"blake2s", "BLAKE2s256"},
    {"blake2b", "BLAKE2b512"},
    {"sm3", "SM3"},
    {"shake256", "SHAKE-256", 32},
    {"shake128", "SHAKE-128", 16},
    {"sha3_512", "SHA3-512"},
    {"sha3_384", "SHA3-384"},
    {"sha3_256", "SHA3-256"},
    {"sha3_224", "SHA3-224"},
    {"sha512_256", "SHA2-512/256"},
    {"sha512_224", "SHA2-512/224"},
    {"sha512", "SHA2-512"},
    {"sha384", "SHA2-384"},
    {"sha256", "SHA2-256"},
    {"sha224", "SHA2-224"},
    {"sha", "SHA1"},
    {"ripemd160", "RIPEMD160"},
    {"md5", "MD5"},
    {"md4", "MD4"},
};

constexpr Naming kCiphers[] = {
    {"chacha20", "ChaCha20", 32},
    {"aes_256_ofb", "AES-256-OFB", 32},
    {"aes_192_ofb", "AES-192-OFB", 24},
    {"aes_128_ofb", "AES-128-OFB", 16},
    {"sm4_ctr", "SM4-CTR", 16},
    {"sm4_ofb", "SM4-OFB", 16},
    {"sm4_cfb", "SM4-CFB", 16},
    {"sm4_ecb", "SM4-ECB", 16},
    {"sm4_cbc", "SM4-CBC", 16},
    {"blowfish_ecb", "BF-ECB"},
    {"blowfish_ofb64", "BF-OFB"},
    {"blowfish_cfb64", "BF-CFB"},
    {"blowfish_cbc", "BF-CBC"},
    {"des_ede3_cfb", "DES-EDE3-CFB"},
    {"des_ecb", "DES-ECB"},
    {"des_cfb", "DES-CFB"},
    {"des_cbc", "DES-CBC"},
    {"rc2_cbc", "RC2-CBC"},
    {"aes_128_cbc", "AES-128-CBC", 16},
    {"aes_192_cbc", "AES-192-CBC", 24},
    {"aes_256_cbc", "AES-256-CBC", 32},
    {"aes_128_cfb128", "AES-128-CFB", 16},
    {"aes_192_cfb128", "AES-192-CFB", 24},
    {"aes_256_cfb128", "AES-256-CFB", 32},
    {"aes_128_cfb8", "AES-128-CFB8", 16},
    {"aes_192_cfb8", "AES-192-CFB8", 24},
    {"aes_256_cfb8", "AES-256-CFB8", 32},
    {"aes_128_ecb", "AES-128-ECB", 16},
    {"aes_192_ecb", "AES-192-ECB", 24},
    {"aes_256_ecb", "AES-256-ECB", 32},
    {"sm4_gcm", "SM4-GCM", 16},
    {"sm4_ccm", "SM4-CCM", 16},
    {"chacha20_poly1305", "ChaCha20-Poly1305", 32},
    {"aes_256_gcm", "AES-256-GCM", 32},
    {"aes_256_ccm", "AES-256-CCM", 32},
    {"aes_192_gcm", "AES-192-GCM", 24},
    {"aes_192_ccm", "AES-192-CCM", 24},
    {"aes_128_gcm", "AES-128-GCM", 16},
    {"aes_128_ccm", "AES-128-CCM", 16},
    {"aes_256_ctr", "AES-256-CTR", 32},
    {"aes_192_ctr", "AES-192-CTR", 24},
    {"aes_128_ctr", "AES-128-CTR", 16},
    {"rc4", "RC4"},
    {"des_ede3_cbc", "DES-EDE3-CBC"},
};

constexpr Naming kMacs[] = {{"cmac", "CMAC"}, {"hmac", "HMAC"}, {"poly1305", "POLY1305"}};

Digest fetch_digest(const Naming &naming) {
    const EVP_MD *method = EVP_MD_fetch(nullptr, naming.library_name, nullptr);
    const bool is_extendable = naming.size != 0;
    const std::size_t size = is_extendable || method == nullptr ? naming.size : EVP_MD_get_size(method);
    return {Atom::intern(naming.name), naming.library_name, method, size, is_extendable};
}

Cipher fetch_cipher(const Naming &naming) {
    Cipher cipher{};
    cipher.name = Atom::intern(naming.name);
    cipher.library_name = naming.library_name;
    cipher.key_size = naming.size;
    cipher.method = EVP_CIPHER_fetch(nullptr, naming.library_name, nullptr);
    if (cipher.method == nullptr) return cipher;
    cipher.iv_size = EVP_CIPHER_get_iv_length(cipher.method);
    cipher.block_size = EVP_CIPHER_get_block_size(cipher.method);
    cipher.mode = EVP_CIPHER_get_mode(cipher.method);
    cipher.is_aead = (EVP_CIPHER_get_flags(cipher.method) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
    return cipher;
}

Mac fetch_mac(const Naming &naming) {
    return {Atom::intern(naming.name), EVP_MAC_fetch(nullptr, naming.library_name, nullptr)};
}

template <auto &kNamings, auto kFetch>
auto fetch_all() {
    std::array<decltype(kFetch(kNamings[0])), std::size(kNamings)> algorithms{};
    for (std::size_t index = 0; index < algorithms.size(); ++index)
        algorithms[index] = kFetch(kNamings[index]);
    return algorithms;
}

}  // namespace

std::span<const Digest> digests() { return cached<fetch_all<kDigests, fetch_digest>>(); }
std::span<const Cipher> ciphers() { return cached<fetch_all<kCiphers, fetch_cipher>>(); }
std::span<const Mac> macs() { return cached<fetch_all<kMacs, fetch_mac>>(); }

int finish_digest(EVP_MD_CTX *context, const Digest &digest, std::uint8_t *output) {
    return digest.is_extendable ? EVP_DigestFinalXOF(context, output, digest.size)
                                : EVP_DigestFinal_ex(context, output, nullptr);
}

}  // namespace clause::crypto
