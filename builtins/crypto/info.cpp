// What is linked: supports, info, hash_info, cipher_info and FIPS mode. The lists come from asking the
// providers.
#include <openssl/crypto.h>

#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/curves.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/keys.hpp"
#include "core/code/nif_library.hpp"
#include "core/map/map.hpp"

namespace clause::crypto {
namespace {

template <auto kAlgorithms>
Term list_provided(Heap &heap) {
    ListBuilder names(heap);
    for (const auto &algorithm : kAlgorithms()) {
        if (algorithm.method != nullptr) names.add(algorithm.name);
    }
    return names.finish();
}

bool has_keys(const char *algorithm) { return context_for(algorithm) != nullptr; }

void list_raw(Purpose purpose, ListBuilder &names) {
    for (const RawAlgorithm &algorithm : raw_algorithms()) {
        if (algorithm.purpose == purpose && has_keys(algorithm.library_name))
            names.add(Atom::intern(algorithm.name));
    }
}

Term public_key_names(Heap &heap) {
    static constexpr std::pair<const char *, const char *> kFamilies[] = {
        {"rsa", "RSA"},  {"dss", "DSA"}, {"dh", "DH"},         {"ec_gf2m", "EC"},
        {"ecdsa", "EC"}, {"ecdh", "EC"}, {"eddsa", "ED25519"}, {"eddh", "X25519"},
    };
    ListBuilder names(heap);
    list_raw(Purpose::signing, names);
    for (const auto &[name, library_name] : kFamilies) {
        if (has_keys(library_name)) names.add(Atom::intern(name));
    }
    if (!is_fips_mode()) names.add("srp"_atom);
    return names.finish();
}

Term kem_names(Heap &heap) {
    ListBuilder names(heap);
    list_raw(Purpose::encapsulation, names);
    return names.finish();
}

Term curve_names(Heap &heap) {
    ListBuilder names(heap);
    list_curves(names);
    list_raw(Purpose::edwards_signing, names);
    list_raw(Purpose::key_exchange, names);
    return names.finish();
}

Term rsa_option_names(Heap &heap) {
    return heap.list({"rsa_pkcs1_pss_padding"_atom, "rsa_pss_saltlen"_atom, "rsa_mgf1_md"_atom,
                      "rsa_pkcs1_oaep_padding"_atom, "rsa_oaep_label"_atom, "rsa_oaep_md"_atom,
                      "signature_md"_atom, "rsa_pkcs1_padding"_atom, "rsa_x931_padding"_atom,
                      "rsa_no_padding"_atom});
}

Result hash_info(Heap &heap, Term name) {
    const Digest *digest = find_digest(name);
    if (digest == nullptr) return badarg();
    if (digest->method == nullptr) return notsup();
    const Term pairs[] = {"type"_atom,       Term::small(EVP_MD_get_type(digest->method)),
                          "size"_atom,       Term::small(EVP_MD_get_size(digest->method)),
                          "block_size"_atom, Term::small(EVP_MD_get_block_size(digest->method))};
    return make_map(heap, pairs);
}

Atom mode_name(int mode) {
    switch (mode) {
        case EVP_CIPH_ECB_MODE:
            return "ecb_mode"_atom;
        case EVP_CIPH_CBC_MODE:
            return "cbc_mode"_atom;
        case EVP_CIPH_CFB_MODE:
            return "cfb_mode"_atom;
        case EVP_CIPH_OFB_MODE:
            return "ofb_mode"_atom;
        case EVP_CIPH_CTR_MODE:
            return "ctr_mode"_atom;
        case EVP_CIPH_GCM_MODE:
            return "gcm_mode"_atom;
        case EVP_CIPH_CCM_MODE:
            return "ccm_mode"_atom;
        default:
            return "stream_cipher"_atom;
    }
}

Result cipher_info(Heap &heap, Term name) {
    const Cipher *cipher = find_cipher(name);
    if (cipher == nullptr) return badarg();
    if (cipher->method == nullptr) return notsup();
    const int type = EVP_CIPHER_get_type(cipher->method);
    const Term pairs[] = {"type"_atom,       type == NID_undef ? Term("undefined"_atom) : Term::small(type),
                          "key_length"_atom, Term::small(EVP_CIPHER_get_key_length(cipher->method)),
                          "iv_length"_atom,  heap.make_unsigned(cipher->iv_size),
                          "block_size"_atom, heap.make_unsigned(cipher->block_size),
                          "prop_aead"_atom,  Term::boolean(cipher->is_aead),
                          "mode"_atom,       mode_name(cipher->mode)};
    return make_map(heap, pairs);
}

Result info(Heap &heap) {
    const Term pairs[] = {"compile_type"_atom,
                          "normal"_atom,
                          "link_type"_atom,
                          "static"_atom,
                          "cryptolib_version_compiled"_atom,
                          TRY(heap.make_string(OPENSSL_VERSION_TEXT)),
                          "cryptolib_version_linked"_atom,
                          TRY(heap.make_string(OpenSSL_version(OPENSSL_VERSION))),
                          "fips_provider_available"_atom,
                          Term::boolean(has_fips_provider())};
    return make_map(heap, pairs);
}

Result info_lib(Heap &heap) {
    return heap.list({heap.tuple(TRY(make_binary(heap, "OpenSSL")), Term::small(OPENSSL_VERSION_NUMBER),
                                 TRY(make_binary(heap, OpenSSL_version(OPENSSL_VERSION))))});
}

Term info_fips() {
    if (is_fips_mode()) return "enabled"_atom;
    return has_fips_provider() ? "not_enabled"_atom : "not_supported"_atom;
}

/// {Version, Path, IsFipsMode}
Result load(Heap &heap, Tuple settings) {
    if (settings.arity() == 3 && set_fips_mode(settings[2].is_true())) return kOk;
    return nif_error(heap, "load"_atom, "Library load-call unsuccessful: there is no FIPS provider.");
}

}  // namespace

BuiltinTable info_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<list_provided<digests>>("hash_algorithms"),
        crypto_nif<list_provided<ciphers>>("cipher_algorithms"),
        crypto_nif<list_provided<macs>>("mac_algorithms"),
        crypto_nif<public_key_names>("pubkey_algorithms"),
        crypto_nif<kem_names>("kem_algorithms_nif"),
        crypto_nif<curve_names>("curve_algorithms"),
        crypto_nif<rsa_option_names>("rsa_opts_algorithms"),
        crypto_nif<hash_info>("hash_info"),
        crypto_nif<cipher_info>("cipher_info_nif"),
        crypto_nif<info>("info_nif"),
        crypto_nif<info_lib>("info_lib"),
        crypto_nif<info_fips>("info_fips"),
        crypto_nif<set_fips_mode>("enable_fips_mode_nif"),
        crypto_nif<load>(kLoadNif),
    };
    return kEntries;
}

}  // namespace clause::crypto
