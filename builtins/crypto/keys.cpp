#include "builtins/crypto/keys.hpp"

#include <openssl/core_names.h>

#include <algorithm>

#include "builtins/crypto/curves.hpp"

namespace clause::crypto {
namespace {

constexpr RawAlgorithm kRawAlgorithms[] = {
    {"ed25519", "ED25519", Purpose::edwards_signing},
    {"ed448", "ED448", Purpose::edwards_signing},
    {"x25519", "X25519", Purpose::key_exchange},
    {"x448", "X448", Purpose::key_exchange},
    {"mlkem512", "ML-KEM-512", Purpose::encapsulation},
    {"mlkem768", "ML-KEM-768", Purpose::encapsulation},
    {"mlkem1024", "ML-KEM-1024", Purpose::encapsulation},
    {"slh_dsa_sha2_256f", "SLH-DSA-SHA2-256f", Purpose::signing},
    {"slh_dsa_sha2_256s", "SLH-DSA-SHA2-256s", Purpose::signing},
    {"slh_dsa_shake_256f", "SLH-DSA-SHAKE-256f", Purpose::signing},
    {"slh_dsa_shake_256s", "SLH-DSA-SHAKE-256s", Purpose::signing},
    {"slh_dsa_sha2_192f", "SLH-DSA-SHA2-192f", Purpose::signing},
    {"slh_dsa_sha2_192s", "SLH-DSA-SHA2-192s", Purpose::signing},
    {"slh_dsa_shake_192f", "SLH-DSA-SHAKE-192f", Purpose::signing},
    {"slh_dsa_shake_192s", "SLH-DSA-SHAKE-192s", Purpose::signing},
    {"slh_dsa_sha2_128f", "SLH-DSA-SHA2-128f", Purpose::signing},
    {"slh_dsa_sha2_128s", "SLH-DSA-SHA2-128s", Purpose::signing},
    {"slh_dsa_shake_128f", "SLH-DSA-SHAKE-128f", Purpose::signing},
    {"slh_dsa_shake_128s", "SLH-DSA-SHAKE-128s", Purpose::signing},
    {"mldsa87", "ML-DSA-87", Purpose::signing},
    {"mldsa65", "ML-DSA-65", Purpose::signing},
    {"mldsa44", "ML-DSA-44", Purpose::signing},
};

constexpr const char *kRsaParts[] = {
    OSSL_PKEY_PARAM_RSA_E,         OSSL_PKEY_PARAM_RSA_N,
    OSSL_PKEY_PARAM_RSA_D,         OSSL_PKEY_PARAM_RSA_FACTOR1,
    OSSL_PKEY_PARAM_RSA_FACTOR2,   OSSL_PKEY_PARAM_RSA_EXPONENT1,
    OSSL_PKEY_PARAM_RSA_EXPONENT2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1,
};

const char *part_name(Half half) {
    return half == Half::private_key ? OSSL_PKEY_PARAM_PRIV_KEY : OSSL_PKEY_PARAM_PUB_KEY;
}

Key import_numbers(Heap &heap, const char *algorithm, std::span<const char *const> names, Term list) {
    Parameters parameters;
    return parameters.add_numbers(names, heap, list) ? import_key(algorithm, parameters) : nullptr;
}

/// [E, N] is public. A private key adds D, and may add the five numbers that speed it up.
Key import_rsa(Heap &heap, Half half, Term list) {
    const std::size_t count = half == Half::public_key ? 2 : list_length(list) == 3 ? 3 : rsa_parts().size();
    return import_numbers(heap, "RSA", rsa_parts().first(count), list);
}

Key import_dsa(Heap &heap, Half half, Term list) {
    const char *const names[] = {OSSL_PKEY_PARAM_FFC_P, OSSL_PKEY_PARAM_FFC_Q, OSSL_PKEY_PARAM_FFC_G,
                                 part_name(half)};
    return import_numbers(heap, "DSA", names, list);
}

/// {Curve, Key}
Key import_ecdsa(Heap &heap, Half half, Term pair) {
    Parameters parameters;
    if (!Tuple::has_arity(pair, 2) || add_curve(heap, Tuple(pair)[0], parameters).failed()) return nullptr;
    const bool is_added = half == Half::private_key
                              ? parameters.add_number(part_name(half), heap, Tuple(pair)[1])
                              : parameters.add_bytes(part_name(half), heap, Tuple(pair)[1]);
    return is_added ? import_key("EC", parameters) : nullptr;
}

/// [Key, Curve]
Key import_eddsa(Heap &heap, Half half, Term list) {
    if (list_length(list) != 2) return nullptr;
    const std::optional<Bytes> bytes = bytes_of(heap, list.head());
    const RawAlgorithm *curve = find_raw_algorithm(list.tail().head());
    if (!bytes || curve == nullptr || curve->purpose != Purpose::edwards_signing) return nullptr;
    return import_raw_key(*curve, half, *bytes);
}

struct KeyFamily {
    std::string_view name;
    Key (*import)(Heap &heap, Half half, Term term);
    const char *if_bad_public;
    const char *if_bad_private;
};

constexpr KeyFamily kFamilies[] = {
    {"rsa", import_rsa, "Couldn't get RSA public key", "Couldn't get RSA private key"},
    {"dss", import_dsa, "Couldn't get DSA public key", "Couldn't get DSA private key"},
    {"ecdsa", import_ecdsa, "Couldn't get ECDSA public key", "Couldn't get ECDSA private key"},
    {"eddsa", import_eddsa, "Couldn't get EDDSA public key", "Couldn't get EDDSA private key"},
};

template <class Entry>
const Entry *find_by_text(std::span<const Entry> entries, Term name) {
    if (!name.is_atom()) return nullptr;
    const auto found = std::ranges::find(entries, Atom(name).text(), &Entry::name);
    return found == entries.end() ? nullptr : &*found;
}

/// {seed, Bytes} or {expandedkey, Bytes}
Result load_tagged_key(Heap &heap, Term algorithm, Tuple tagged, int argument, Key &key) {
    const bool is_seed = tagged.arity() == 2 && tagged[0] == "seed"_atom;
    if (!is_seed && (tagged.arity() != 2 || tagged[0] != "expandedkey"_atom))
        return kKeyErrors.badarg(argument, "Invalid key tuple format");
    if (is_seed && is_hash_based(algorithm)) return kKeyErrors.badarg(argument, "Seed key not allowed");
    return load_raw_key(heap, algorithm, is_seed ? OSSL_PKEY_PARAM_ML_DSA_SEED : OSSL_PKEY_PARAM_PRIV_KEY,
                        tagged[1], key);
}

}  // namespace

std::span<const RawAlgorithm> raw_algorithms() { return kRawAlgorithms; }
std::span<const char *const> rsa_parts() { return kRsaParts; }

const RawAlgorithm *find_raw_algorithm(Term name) { return find_by_text(raw_algorithms(), name); }

const RawAlgorithm *find_message_signer(Term name) {
    const RawAlgorithm *algorithm = find_raw_algorithm(name);
    return algorithm != nullptr && algorithm->purpose == Purpose::signing ? algorithm : nullptr;
}

bool is_hash_based(Term name) { return name.is_atom() && Atom(name).text().starts_with("slh_dsa"); }

bool is_key_family(Term algorithm) { return find_by_text<KeyFamily>(kFamilies, algorithm) != nullptr; }

KeyContext context_for(const char *algorithm) {
    return KeyContext(EVP_PKEY_CTX_new_from_name(nullptr, algorithm, nullptr));
}

KeyContext context_for(const Key &key) {
    return KeyContext(key ? EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr) : nullptr);
}

Key import_key(const char *algorithm, Parameters &parameters) {
    const KeyContext context = context_for(algorithm);
    EVP_PKEY *key = nullptr;
    if (context && EVP_PKEY_fromdata_init(context.get()) > 0)
        EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters.get());
    return Key(key);
}

Key import_raw_key(const RawAlgorithm &algorithm, Half half, Bytes bytes) {
    Parameters parameters;
    parameters.add_bytes(part_name(half), bytes);
    return import_key(algorithm.library_name, parameters);
}

BigNumber number_of(const Key &key, const char *name) {
    BIGNUM *number = nullptr;
    EVP_PKEY_get_bn_param(key.get(), name, &number);
    return BigNumber(number);
}

Result generate_key(const KeyContext &context, Parameters &parameters, const Errors &errors,
                    const char *if_refused, const char *if_failed, Key &key) {
    charge_key_operation();
    const bool is_ready =
        context && EVP_PKEY_keygen_init(context.get()) > 0 &&
        (parameters.empty() || EVP_PKEY_CTX_set_params(context.get(), parameters.get()) > 0);
    TRY(errors.check(int{is_ready}, if_refused));
    EVP_PKEY *generated = nullptr;
    const int status = EVP_PKEY_generate(context.get(), &generated);
    key.reset(generated);
    return errors.check(status, if_failed);
}

Result load_raw_key(Heap &heap, Term algorithm, const char *part, Term bytes, Key &key) {
    if (!algorithm.is_atom()) return kKeyErrors.error(0, "Invalid key type");
    const RawAlgorithm *raw = find_raw_algorithm(algorithm);
    if (raw == nullptr) return kKeyErrors.error(kNoArgument, "Can't create PKEY_CTX from name");
    Parameters parameters;
    if (!parameters.add_bytes(part, heap, bytes)) return kKeyErrors.error(1, "Invalid public key");
    key = import_key(raw->library_name, parameters);
    return kKeyErrors.check(int{key != nullptr}, "Can't create PKEY fromdata");
}

Result load_key(Heap &heap, Term algorithm, Half half, Term term, int argument, Key &key) {
    if (term.is_map()) return kKeyErrors.badarg(argument, "Couldn't get engine and/or key id");
    const bool is_private = half == Half::private_key;
    if (const auto *family = find_by_text<KeyFamily>(kFamilies, algorithm)) {
        key = family->import(heap, half, term);
        return key ? kOk
                   : kKeyErrors.badarg(argument, is_private ? family->if_bad_private : family->if_bad_public);
    }
    if (is_private && term.is_tuple()) return load_tagged_key(heap, algorithm, Tuple(term), argument, key);
    return load_raw_key(heap, algorithm, part_name(half), term, key);
}

bool is_long_private_key(Term algorithm, Term term) {
    if (algorithm != "rsa"_atom) return is_hash_based(algorithm);
    constexpr std::uint64_t kLongestQuickModulus = 2048 / 8 + 1;
    return term.is_cons() && term.tail().is_cons() &&
           size_if_binary(term.tail().head()) > kLongestQuickModulus;
}

Term export_numbers(Heap &heap, const Key &key, std::span<const char *const> names) {
    ListBuilder numbers(heap);
    for (const char *name : names) {
        const BigNumber number = number_of(key, name);
        const Term binary = number ? make_number(heap, number.get()) : Term::none();
        if (binary.is_none()) return binary;
        numbers.add(binary);
    }
    return numbers.finish();
}

}  // namespace clause::crypto
