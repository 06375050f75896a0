// Signing and verifying with RSA, DSA, ECDSA, EdDSA, ML-DSA and SLH-DSA.
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/keys.hpp"
#include "builtins/crypto/portions.hpp"
#include "builtins/crypto/rsa_options.hpp"

namespace clause::crypto {
namespace {

using SignatureMethod = std::unique_ptr<EVP_SIGNATURE, Freeing<EVP_SIGNATURE_free>>;

/// What signing and verifying have in common: the key that is used tells them apart.
class Operation {
  public:
    Operation(Term algorithm, Half half) : algorithm_(algorithm), half_(half) {}

    Result read(Heap &heap, Term digest_type, Term data, Term options, int options_argument);
    Result begin(Heap &heap, Term key_term, int key_argument);

    EVP_PKEY_CTX *context() const { return context_.get(); }
    /// The message or its digest.
    std::span<const std::uint8_t> subject() const { return subject_; }

  private:
    bool signs() const { return half_ == Half::private_key; }
    Result read_digest(Heap &heap, Tuple given);
    Result read_message(Heap &heap, Term data);
    Result begin_with_message(const char *method_name);

    Term algorithm_;
    Half half_;
    RsaOptions options_;
    KeyContext context_;
    std::span<const std::uint8_t> subject_;
    std::uint8_t digest_[EVP_MAX_MD_SIZE]{};
};

Result Operation::read(Heap &heap, Term digest_type, Term data, Term options, int options_argument) {
    if (algorithm_ != "eddsa"_atom) {
        const bool may_be_none = algorithm_ == "rsa"_atom || find_message_signer(algorithm_) != nullptr;
        TRY(choose_digest(digest_type, may_be_none, 1, options_.signature_digest));
    }
    TRY(data.is_tuple() ? read_digest(heap, Tuple(data)) : read_message(heap, data));
    return options_.read_for_signing(algorithm_, options, options_argument);
}

Result Operation::read_digest(Heap &heap, Tuple given) {
    if (given.arity() != 2) return kKeyErrors.badarg(2, "Bad list");
    if (given[0] != "digest"_atom) return kKeyErrors.badarg(2, "Expected 'digest' as head");
    const std::optional<Bytes> bytes = flatten_iodata(heap, given[1]);
    if (!bytes) return kKeyErrors.badarg(2, "Bad 2nd element in list");
    if (bytes->size() > kMostBytes) return kKeyErrors.badarg(2, "Too large binary");
    if (options_.signature_digest != nullptr && bytes->size() != options_.signature_digest->size)
        return kKeyErrors.badarg(2, "Bad binary size for the algorithm");
    subject_ = *bytes;
    return kOk;
}

Result Operation::read_message(Heap &heap, Term data) {
    const std::optional<Bytes> message = flatten_iodata(heap, data);
    if (!message) return kKeyErrors.badarg(2, "Expected a binary or a list");
    charge_bytes(message->size());
    const Digest *digest = options_.signature_digest;
    if (digest == nullptr) {
        subject_ = *message;
        return kOk;
    }
    subject_ = {digest_, digest->size};
    return kKeyErrors.check(
        EVP_Digest(message->data(), message->size(), digest_, nullptr, digest->method, nullptr),
        "Can't create EVP_DigestFinal_ex");
}

Result Operation::begin(Heap &heap, Term key_term, int key_argument) {
    Key key;
    TRY(load_key(heap, algorithm_, half_, key_term, key_argument, key));
    charge_key_operation();
    context_ = context_for(key);
    if (!context_) return kKeyErrors.error(kNoArgument, "Can't allocate new EVP_PKEY_CTX");
    if (algorithm_ == "eddsa"_atom || !is_key_family(algorithm_))
        return begin_with_message(EVP_PKEY_get0_type_name(key.get()));
    TRY(signs() ? kKeyErrors.check(EVP_PKEY_sign_init(context()), "Can't EVP_PKEY_sign_init")
                : kKeyErrors.check(EVP_PKEY_verify_init(context()), "Can't EVP_PKEY_verify_init"));
    return options_.apply_to_signing(context(), algorithm_ == "rsa"_atom);
}

Result Operation::begin_with_message(const char *method_name) {
    const SignatureMethod method(EVP_SIGNATURE_fetch(nullptr, method_name, nullptr));
    const auto initialize = signs() ? EVP_PKEY_sign_message_init : EVP_PKEY_verify_message_init;
    return kKeyErrors.check(
        method ? initialize(context(), method.get(), nullptr) : 0,
        signs() ? "Can't EVP_PKEY_sign_message_init" : "Can't EVP_PKEY_verify_message_init");
}

Result sign(Heap &heap, Term algorithm, Term digest_type, Term data, Term key, Term options) {
    Operation signing(algorithm, Half::private_key);
    TRY(signing.read(heap, digest_type, data, options, 4));
    TRY(signing.begin(heap, key, 3));
    constexpr const char *kIfRefused = "Can't EVP_PKEY_sign";
    return collect_output(heap, kKeyErrors, kIfRefused, kIfRefused,
                          [&](std::uint8_t *output, std::size_t *size) {
                              return EVP_PKEY_sign(signing.context(), output, size, signing.subject().data(),
                                                   signing.subject().size());
                          });
}

Result verify(Heap &heap, Term algorithm, Term digest_type, Term data, Term signature_term, Term key,
              Term options) {
    Operation verifying(algorithm, Half::public_key);
    TRY(verifying.read(heap, digest_type, data, options, 5));
    const std::optional<Bytes> signature = bytes_of(heap, signature_term);
    if (!signature) return kKeyErrors.badarg(3, "Expected a binary");
    TRY(verifying.begin(heap, key, 4));
    return Term::boolean(EVP_PKEY_verify(verifying.context(), signature->data(), signature->size(),
                                         verifying.subject().data(), verifying.subject().size()) == 1);
}

bool is_long_message(const Term *arguments) {
    return iodata_size(arguments[2]).value_or(0) > 16 * kPortionBytes;
}

bool is_long_signing(const Term *arguments) {
    return is_long_private_key(arguments[0], arguments[3]) || is_long_message(arguments);
}

}  // namespace

BuiltinTable signature_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<sign, is_long_signing, 2>("pkey_sign_nif"),
        crypto_nif<sign, is_long_signing, 2>("pkey_sign_heavy_nif"),
        crypto_nif<verify, is_long_message, 2>("pkey_verify_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
