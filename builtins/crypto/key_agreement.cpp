// Diffie-Hellman: modulo a prime, on elliptic curves, and with X25519 and X448.
#include <openssl/core_names.h>

#include "builtins/crypto/curves.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/keys.hpp"

namespace clause::crypto {
namespace {

enum class PeerCheck : std::uint8_t { on_import_only, full };

Result derive(Heap &heap, const Key &own, const Key &peer, PeerCheck check, const Errors &errors,
              const char *if_bad_peer, const char *if_failed) {
    charge_key_operation();
    const KeyContext context = context_for(own);
    TRY(errors.check(context ? EVP_PKEY_derive_init(context.get()) : 0, "Can't EVP_PKEY_derive_init"));
    TRY(errors.check(EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), int{check == PeerCheck::full}),
                     if_bad_peer));
    return collect_output(heap, errors, "Can't get result size", if_failed,
                          [&](std::uint8_t *output, std::size_t *size) {
                              return EVP_PKEY_derive(context.get(), output, size);
                          });
}

constexpr const char *kIfNoBinaries = "Bad peer public key; binary expected";
constexpr Errors kPrimeErrors{"dh.c"};

/// `group` is [P, G].
Result add_group(Heap &heap, Term group, int argument, Parameters &parameters) {
    if (!group.is_cons() || !parameters.add_number(OSSL_PKEY_PARAM_FFC_P, heap, group.head()))
        return kPrimeErrors.badarg(argument, "Bad value of 'p'");
    const Term rest = group.tail();
    if (!rest.is_cons() || !parameters.add_number(OSSL_PKEY_PARAM_FFC_G, heap, rest.head()))
        return kPrimeErrors.badarg(argument, "Bad value of 'g'");
    return rest.tail().is_nil() ? kOk : kPrimeErrors.badarg(argument, "Not a two-element list");
}

constexpr const char *kIfNoPair = "Can't generate DH key pair";

Result complete_modular_key(Heap &heap, const Key &group, Term private_key) {
    constexpr int kLeastBits = 512;
    const BigNumber secret = number_from(heap, private_key);
    const BigNumber public_key = secret_power(number_of(group, OSSL_PKEY_PARAM_FFC_G), secret,
                                              number_of(group, OSSL_PKEY_PARAM_FFC_P));
    if (!public_key || EVP_PKEY_get_bits(group.get()) < kLeastBits)
        return kPrimeErrors.error(kNoArgument, kIfNoPair);
    charge_key_operation();
    return heap.tuple(TRY(make_number(heap, public_key.get())), TRY(make_number(heap, secret.get())));
}

/// `private_bits` is zero for libcrypto's choice.
Result generate_modular(Heap &heap, Term private_key, Term numbers, Term /*header_size*/, Term private_bits) {
    const bool is_given = private_key != "undefined"_atom;
    if (is_given && !is_binary(private_key)) return kPrimeErrors.badarg(0, "PrivKeyIn");
    Parameters parameters;
    TRY(add_group(heap, numbers, 1, parameters));
    if (!private_bits.is_small_in(0, Term::kMaxSmall))
        return kPrimeErrors.badarg(3, "Bad value of length element");
    const Key group = import_key("DH", parameters);
    if (!group) return kPrimeErrors.error(kNoArgument, "Can't do fromdata");
    if (is_given) return complete_modular_key(heap, group, private_key);
    Parameters wishes;
    const std::int64_t bits =
        std::min<std::int64_t>(private_bits.small_value(), EVP_PKEY_get_bits(group.get()) - 1);
    if (bits > 0 && !wishes.add_number(OSSL_PKEY_PARAM_DH_PRIV_LEN, std::uint32_t(bits)))
        return out_of_memory();
    Key key;
    TRY(generate_key(context_for(group), wishes, kPrimeErrors, "Can't set params", kIfNoPair, key));
    static constexpr const char *kHalves[] = {OSSL_PKEY_PARAM_PUB_KEY, OSSL_PKEY_PARAM_PRIV_KEY};
    const Term halves = export_numbers(heap, key, kHalves);
    if (halves.is_none()) return kPrimeErrors.error(kNoArgument, "Can't get public key");
    return heap.tuple(halves.head(), halves.tail().head());
}

Result agree_modular(Heap &heap, Term peer_public, Term own_private, Term group) {
    Parameters peer;
    Parameters own;
    if (!peer.add_number(OSSL_PKEY_PARAM_PUB_KEY, heap, peer_public) ||
        !own.add_number(OSSL_PKEY_PARAM_PRIV_KEY, heap, own_private))
        return kPrimeErrors.badarg(0, kIfNoBinaries);
    TRY(add_group(heap, group, 2, peer));
    TRY(add_group(heap, group, 2, own));
    return derive(heap, import_key("DH", own), import_key("DH", peer), PeerCheck::full, kPrimeErrors,
                  "Can't get result size", "Can't get result");
}

template <int kArgument>
bool is_long_group(const Term *arguments) {
    constexpr std::uint64_t kLongestQuickPrime = 1536 / 8;
    return arguments[kArgument].is_cons() && size_if_binary(arguments[kArgument].head()) > kLongestQuickPrime;
}

Result agree_on_curve(Heap &heap, Term peer_public, Term curve, Term own_private) {
    constexpr Errors kErrors{"ecdh.c"};
    Parameters peer;
    Parameters own;
    if (!peer.add_bytes(OSSL_PKEY_PARAM_PUB_KEY, heap, peer_public) ||
        !own.add_number(OSSL_PKEY_PARAM_PRIV_KEY, heap, own_private))
        return kErrors.badarg(0, kIfNoBinaries);
    TRY(add_curve(heap, curve, peer));
    TRY(add_curve(heap, curve, own));
    const Key peer_key = import_key("EC", peer);
    const Key own_key = import_key("EC", own);
    if (!peer_key || !own_key) return kErrors.error(kNoArgument, "Can't do fromdata");
    return derive(heap, own_key, peer_key, PeerCheck::on_import_only, kErrors,
                  "Can't derive secret or set peer", "Can't get result");
}

Result agree_raw(Heap &heap, Term curve, Term peer_public, Term own_private) {
    constexpr Errors kErrors{"evp.c"};
    const RawAlgorithm *algorithm = find_raw_algorithm(curve);
    if (algorithm == nullptr) return kErrors.badarg(0, "Bad curve");
    const std::optional<Bytes> own_bytes = bytes_of(heap, own_private);
    if (!own_bytes) return kErrors.badarg(2, "Binary expected");
    const Key own = import_raw_key(*algorithm, Half::private_key, *own_bytes);
    if (!own) return kErrors.badarg(2, "Not a valid raw private key");
    const std::optional<Bytes> peer_bytes = bytes_of(heap, peer_public);
    if (!peer_bytes) return kErrors.badarg(1, "Binary expected");
    const Key peer = import_raw_key(*algorithm, Half::public_key, *peer_bytes);
    if (!peer) return kErrors.badarg(1, "Not a raw public peer key");
    return derive(heap, own, peer, PeerCheck::full, kErrors, "Can't EVP_PKEY_derive_set_peer",
                  "Can't EVP_PKEY_derive");
}

}  // namespace

BuiltinTable key_agreement_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<generate_modular, is_long_group<1>>("dh_generate_key_nif"),
        crypto_nif<agree_modular, is_long_group<2>>("dh_compute_key_nif"),
        crypto_nif<agree_on_curve>("ecdh_compute_key_nif"),
        crypto_nif<agree_raw>("evp_compute_key_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
