// Making keys for RSA, elliptic curves and the algorithms whose keys are plain bytes.
#include <openssl/core_names.h>
#include <openssl/ec.h>

#include "builtins/crypto/curves.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/keys.hpp"

namespace clause::crypto {
namespace {

Result generate_rsa(Heap &heap, Term bits, Term exponent) {
    constexpr Errors kErrors{"rsa.c"};
    constexpr std::int64_t kLeastBits = 256;
    if (!bits.is_small_in(0, UINT32_MAX)) return kErrors.badarg(0, "Can't get unsigned int");
    if (bits.small_value() < kLeastBits) return kErrors.badarg(0, "Can't be < 256");
    Parameters parameters;
    if (!parameters.add_number(OSSL_PKEY_PARAM_RSA_E, heap, exponent))
        return kErrors.badarg(1, "Can't get binary public exponent");
    if (!parameters.add_number(OSSL_PKEY_PARAM_RSA_BITS, std::uint32_t(bits.small_value())))
        return out_of_memory();
    Key key;
    TRY(generate_key(context_for("RSA"), parameters, kErrors, "Can't set params",
                     "Can't generate RSA key-pair", key));
    const Term numbers = export_numbers(heap, key, rsa_parts());
    return numbers.is_none() ? kErrors.error(kNoArgument, "Can't get RSA keys") : numbers;
}

constexpr Errors kCurveErrors{"ec.c"};

/// libcrypto has no call of EVP's that finds the public key for a private one.
Result complete_curve_key(Heap &heap, Term curve, Term private_key) {
    using Group = std::unique_ptr<EC_GROUP, Freeing<EC_GROUP_free>>;
    using Point = std::unique_ptr<EC_POINT, Freeing<EC_POINT_free>>;
    const BigNumber secret = number_from(heap, private_key);
    if (!secret) return kCurveErrors.badarg(0, "Bad private key");
    Parameters parameters;
    TRY(add_curve(heap, curve, parameters));
    const Group group(EC_GROUP_new_from_params(parameters.get(), nullptr, nullptr));
    if (!group) return kCurveErrors.error(kNoArgument, "Couldn't get EC_GROUP");
    const int size = BN_num_bytes(EC_GROUP_get0_order(group.get()));
    if (BN_num_bytes(secret.get()) > size) return kCurveErrors.badarg(1, "Couldn't get peer priv key bytes");
    charge_key_operation();
    BN_set_flags(secret.get(), BN_FLG_CONSTTIME);
    const Point point(EC_POINT_new(group.get()));
    TRY(kCurveErrors.check(
        point ? EC_POINT_mul(group.get(), point.get(), secret.get(), nullptr, nullptr, nullptr) : 0,
        "Couldn't multiply POINT"));
    const Term public_key =
        TRY(collect_output(heap, kCurveErrors, "Couldn't get pub_key_size", "Couldn't get pub key bytes",
                           [&](std::uint8_t *output, std::size_t *room) {
                               *room =
                                   EC_POINT_point2oct(group.get(), point.get(), POINT_CONVERSION_UNCOMPRESSED,
                                                      output, *room, nullptr);
                               return int(*room);
                           }));
    return heap.tuple(public_key, TRY(make_number(heap, secret.get(), size)));
}

Result generate_on_curve(Heap &heap, Term curve, Term private_key) {
    if (private_key != "undefined"_atom) return complete_curve_key(heap, curve, private_key);
    Parameters parameters;
    if (add_curve(heap, curve, parameters).failed())
        return kCurveErrors.badarg(0, "Couldn't get Curve definition");
    Key key;
    TRY(generate_key(context_for("EC"), parameters, kCurveErrors, "Can't EVP_PKEY_CTX_set_params",
                     "Couldn't generate EC key", key));
    const Term public_key =
        TRY(collect_output(heap, kCurveErrors, "Can't get pub octet string size",
                           "Can't get pub octet string", [&](std::uint8_t *output, std::size_t *size) {
                               return EVP_PKEY_get_octet_string_param(
                                   key.get(), OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, output, *size, size);
                           }));
    const BigNumber secret = number_of(key, OSSL_PKEY_PARAM_PRIV_KEY);
    if (!secret) return kCurveErrors.error(kNoArgument, "Couldn't get priv key bytes");
    return heap.tuple(public_key,
                      TRY(make_number(heap, secret.get(), (EVP_PKEY_get_bits(key.get()) + 7) / 8)));
}

constexpr Errors kRawErrors{"evp.c"};

Result export_bytes(Heap &heap, const Key &key, int (*get)(const EVP_PKEY *, std::uint8_t *, std::size_t *),
                    const char *if_refused) {
    return collect_output(
        heap, kRawErrors, if_refused, if_refused,
        [&](std::uint8_t *output, std::size_t *size) { return get(key.get(), output, size); });
}

Result generate_raw(Heap &heap, Term name, Term private_key) {
    const RawAlgorithm *algorithm = find_raw_algorithm(name);
    if (algorithm == nullptr) return kRawErrors.badarg(0, "Bad key type");
    Key key;
    if (private_key == "undefined"_atom) {
        Parameters none;
        TRY(generate_key(context_for(algorithm->library_name), none, kRawErrors, "Can't EVP_PKEY_keygen_init",
                         "Can't EVP_PKEY_keygen", key));
    } else {
        const std::optional<Bytes> bytes = bytes_of(heap, private_key);
        if (!bytes) return kRawErrors.error(1, "Can't get max size");
        charge_key_operation();
        key = import_raw_key(*algorithm, Half::private_key, *bytes);
        if (!key) return kRawErrors.error(1, "Can't EVP_PKEY_new_raw_private_key");
    }
    return heap.tuple(
        TRY(export_bytes(heap, key, EVP_PKEY_get_raw_public_key, "Can't EVP_PKEY_get_raw_public_key")),
        TRY(export_bytes(heap, key, EVP_PKEY_get_raw_private_key, "Can't EVP_PKEY_get_raw_private_key")));
}

bool is_long_raw(const Term *arguments) { return is_hash_based(arguments[0]); }

/// The public numbers that a private key holds. crypto.erl turns the errors into answers.
Result public_part(Heap &heap, Term algorithm, Term private_key) {
    static constexpr const char *kDsaParts[] = {OSSL_PKEY_PARAM_FFC_P, OSSL_PKEY_PARAM_FFC_Q,
                                                OSSL_PKEY_PARAM_FFC_G, OSSL_PKEY_PARAM_PUB_KEY};
    Key key;
    TRY(load_key(heap, algorithm, Half::private_key, private_key, 1, key));
    if (algorithm == "ecdsa"_atom) return kKeyErrors.notsup(0, "ECDSA not implemented");
    const Term numbers =
        export_numbers(heap, key, algorithm == "rsa"_atom ? rsa_parts().first(2) : kDsaParts);
    return numbers.is_none() ? kKeyErrors.badarg(1, "Couldn't get DSA public key from private key") : numbers;
}

}  // namespace

BuiltinTable key_generation_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<generate_rsa, always>("rsa_generate_key_nif"),
        crypto_nif<generate_on_curve>("ec_generate_key_nif"),
        crypto_nif<generate_raw, is_long_raw>("evp_generate_key_nif"),
        crypto_nif<public_part>("privkey_to_pubkey_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
