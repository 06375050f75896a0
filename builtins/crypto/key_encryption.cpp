// Encrypting with a public key algorithm: RSA in both directions, and key encapsulation.
#include <openssl/core_names.h>

#include "builtins/crypto/families.hpp"
#include "builtins/crypto/keys.hpp"
#include "builtins/crypto/rsa_options.hpp"

namespace clause::crypto {
namespace {

struct Direction {
    int (*initialize)(EVP_PKEY_CTX *);
    int (*transform)(EVP_PKEY_CTX *, std::uint8_t *, std::size_t *, const std::uint8_t *, std::size_t);
};

/// To encrypt with the private key is to sign what has not been hashed.
Direction direction_for(bool is_private, bool encrypts) {
    if (is_private)
        return encrypts ? Direction{EVP_PKEY_sign_init, EVP_PKEY_sign}
                        : Direction{EVP_PKEY_decrypt_init, EVP_PKEY_decrypt};
    return encrypts ? Direction{EVP_PKEY_encrypt_init, EVP_PKEY_encrypt}
                    : Direction{EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover};
}

Result transform(Heap &heap, Term algorithm, Term text, Term key_term, Term option_list, bool is_private,
                 bool encrypts) {
    const std::optional<Bytes> input = bytes_of(heap, text);
    if (!input) return kKeyErrors.badarg(1, "Binary expected");
    RsaOptions options;
    TRY(options.read_for_encryption(heap, algorithm, option_list, 3));
    if (!is_key_family(algorithm)) return kKeyErrors.badarg(0, "Bad algorithm");
    Key key;
    TRY(load_key(heap, algorithm, is_private ? Half::private_key : Half::public_key, key_term, 2, key));
    charge_key_operation();
    const KeyContext context = context_for(key);
    const Direction direction = direction_for(is_private, encrypts);
    if (!context || direction.initialize(context.get()) <= 0)
        return kKeyErrors.notsup(kNoArgument, "Can't initiate encrypt/decrypt");
    if (algorithm == "rsa"_atom) TRY(options.apply_to_encryption(context.get()));
    return collect_output(heap, kKeyErrors, "Couldn't get size of result", "Couldn't get the result",
                          [&](std::uint8_t *output, std::size_t *size) {
                              return direction.transform(context.get(), output, size, input->data(),
                                                         input->size());
                          });
}

bool is_long_transform(const Term *arguments) {
    return arguments[4].is_true() && is_long_private_key(arguments[0], arguments[2]);
}

constexpr Errors kErrors{"evp.c"};
constexpr const char *kIfUnsized = "Can't get encapsulate sizes";

/// {Secret, Capsule}
Result encapsulate(Heap &heap, Term algorithm, Term public_key) {
    Key key;
    TRY(load_raw_key(heap, algorithm, OSSL_PKEY_PARAM_PUB_KEY, public_key, key));
    charge_key_operation();
    const KeyContext context = context_for(key);
    TRY(kErrors.check(context ? EVP_PKEY_encapsulate_init(context.get(), nullptr) : 0,
                      "Can't encapsulate_init"));
    std::size_t capsule_size = 0;
    std::size_t secret_size = 0;
    TRY(kErrors.check(EVP_PKEY_encapsulate(context.get(), nullptr, &capsule_size, nullptr, &secret_size),
                      kIfUnsized));
    const NewBitstring capsule = allocate_binary(heap, capsule_size);
    const NewBitstring secret = allocate_binary(heap, secret_size);
    if (capsule.term.is_none() || secret.term.is_none()) return out_of_memory();
    TRY(kErrors.check(
        EVP_PKEY_encapsulate(context.get(), capsule.data, &capsule_size, secret.data, &secret_size),
        "Can't encapsulate"));
    return heap.tuple(secret.term, capsule.term);
}

Result decapsulate(Heap &heap, Term algorithm, Term private_key, Term capsule_term) {
    const std::optional<Bytes> capsule = bytes_of(heap, capsule_term);
    if (!capsule) return kErrors.error(2, "Invalid encapsulated secret");
    Key key;
    TRY(load_raw_key(heap, algorithm, OSSL_PKEY_PARAM_PRIV_KEY, private_key, key));
    charge_key_operation();
    const KeyContext context = context_for(key);
    TRY(kErrors.check(context ? EVP_PKEY_decapsulate_init(context.get(), nullptr) : 0,
                      "Can't decapsulate_init"));
    return collect_output(
        heap, kErrors, kIfUnsized, "Can't encapsulate", [&](std::uint8_t *output, std::size_t *size) {
            return EVP_PKEY_decapsulate(context.get(), output, size, capsule->data(), capsule->size());
        });
}

}  // namespace

BuiltinTable key_encryption_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<transform, is_long_transform>("pkey_crypt_nif"),
        crypto_nif<encapsulate>("encapsulate_key_nif"),
        crypto_nif<decapsulate>("decapsulate_key_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
