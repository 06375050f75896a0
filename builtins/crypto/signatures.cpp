// Signing and verifying with RSA, DSA, ECDSA, EdDSA, ML-DSA and SLH-DSA.
#include <openssl/core_names.h>

#include "builtins/crypto/families.hpp"
#include "builtins/crypto/keys.hpp"
#include "builtins/crypto/portions.hpp"
#include "builtins/crypto/rsa_options.hpp"

namespace clause::crypto {
namespace {

constexpr const char *kIfNoHash = "Can't create EVP_DigestFinal_ex";

using SignatureMethod = std::unique_ptr<EVP_SIGNATURE, Freeing<EVP_SIGNATURE_free>>;

bool is_lattice_based(Term algorithm) {
    return algorithm.is_atom() && Atom(algorithm).text().starts_with("mldsa");
}

/// What signing and verifying have in common: the key that is used tells them apart.
/// It is a job that hashes the message, where the algorithm lets that be done beforehand.
class Operation {
  public:
    Operation(Term algorithm, Half half) : algorithm_(algorithm), half_(half) {}

    Result read(Heap &heap, Term digest_type, Term data, Term options, int options_argument);
    Result begin(Heap &heap, Term key_term, int key_argument);
    /// `signature` is the one to verify, if any.
    Result run(Context &context, Term signature) &&;

    Result step(std::size_t offset, std::size_t count) const {
        return absorb(subject_.subspan(offset, count));
    }
    Result finish(Heap &heap, Term signature) const;

  private:
    using ByteSpan = std::span<const std::uint8_t>;

    EVP_PKEY_CTX *context() const { return context_.get(); }
    bool signs() const { return half_ == Half::private_key; }
    Result read_digest(Heap &heap, Tuple given);
    Result read_message(Heap &heap, Term data);
    Result begin_with_message(const Key &key);
    Result begin_hash(const Digest &digest);
    Result begin_lattice_hash(const Key &key);
    Result absorb(ByteSpan bytes) const {
        return kKeyErrors.check(EVP_DigestUpdate(hash_.get(), bytes.data(), bytes.size()), kIfNoHash);
    }
    Result conclude(Heap &heap, ByteSpan subject, Term signature) const;

    Term algorithm_;
    Half half_;
    RsaOptions options_;
    KeyContext context_;
    Bytes subject_{};     ///< The message, or a digest that was given.
    DigestContext hash_;  ///< Null if libcrypto gets the subject as it is.
    Digest digest_{};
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
    subject_ = *message;
    return options_.signature_digest == nullptr ? kOk : begin_hash(*options_.signature_digest);
}

Result Operation::begin_hash(const Digest &digest) {
    digest_ = digest;
    hash_.reset(EVP_MD_CTX_new());
    return kKeyErrors.check(hash_ ? EVP_DigestInit_ex2(hash_.get(), digest.method, nullptr) : 0, kIfNoHash);
}

/// ML-DSA signs the hash that FIPS 204 calls mu: of the public key's hash, an empty context, and the message.
Result Operation::begin_lattice_hash(const Key &key) {
    constexpr std::size_t kHashBytes = 64;
    constexpr std::size_t kLongestKey = 2592;
    Digest shake = *find_digest("shake256"_atom);
    shake.size = kHashBytes;
    std::uint8_t public_key[kLongestKey];
    std::size_t size = sizeof public_key;
    TRY(kKeyErrors.check(EVP_PKEY_get_raw_public_key(key.get(), public_key, &size), kIfNoHash));
    TRY(begin_hash(shake));
    TRY(absorb({public_key, size}));
    std::uint8_t prefix[kHashBytes + 2] = {};
    TRY(kKeyErrors.check(finish_digest(hash_.get(), shake, prefix), kIfNoHash));
    TRY(begin_hash(shake));
    return absorb(prefix);
}

Result Operation::begin(Heap &heap, Term key_term, int key_argument) {
    Key key;
    TRY(load_key(heap, algorithm_, half_, key_term, key_argument, key));
    charge_key_operation();
    context_ = context_for(key);
    if (!context_) return kKeyErrors.error(kNoArgument, "Can't allocate new EVP_PKEY_CTX");
    if (algorithm_ == "eddsa"_atom || !is_key_family(algorithm_)) return begin_with_message(key);
    TRY(signs() ? kKeyErrors.check(EVP_PKEY_sign_init(context()), "Can't EVP_PKEY_sign_init")
                : kKeyErrors.check(EVP_PKEY_verify_init(context()), "Can't EVP_PKEY_verify_init"));
    return options_.apply_to_signing(context(), algorithm_ == "rsa"_atom);
}

Result Operation::begin_with_message(const Key &key) {
    Parameters parameters;
    if (!hash_ && subject_.size() > kPortionBytes && is_lattice_based(algorithm_)) {
        TRY(begin_lattice_hash(key));
        if (!parameters.add_number(OSSL_SIGNATURE_PARAM_MU, 1U)) return out_of_memory();
    }
    const SignatureMethod method(EVP_SIGNATURE_fetch(nullptr, EVP_PKEY_get0_type_name(key.get()), nullptr));
    const auto initialize = signs() ? EVP_PKEY_sign_message_init : EVP_PKEY_verify_message_init;
    return kKeyErrors.check(
        method ? initialize(context(), method.get(), parameters.empty() ? nullptr : parameters.get()) : 0,
        signs() ? "Can't EVP_PKEY_sign_message_init" : "Can't EVP_PKEY_verify_message_init");
}

Result Operation::run(Context &context, Term signature) && {
    const Bytes subject = subject_;
    if (hash_) return run_in_portions(context, std::move(*this), subject.size(), signature, subject.term);
    charge_bytes(subject.size());
    return conclude(context.heap, subject, signature);
}

Result Operation::finish(Heap &heap, Term signature) const {
    std::uint8_t digest[EVP_MAX_MD_SIZE];
    TRY(kKeyErrors.check(finish_digest(hash_.get(), digest_, digest), kIfNoHash));
    return conclude(heap, {digest, digest_.size}, signature);
}

Result Operation::conclude(Heap &heap, ByteSpan subject, Term signature) const {
    if (!signs()) {
        const Bytes given = *bytes_of(heap, signature);
        return Term::boolean(
            EVP_PKEY_verify(context(), given.data(), given.size(), subject.data(), subject.size()) == 1);
    }
    constexpr const char *kIfRefused = "Can't EVP_PKEY_sign";
    return collect_output(heap, kKeyErrors, kIfRefused, kIfRefused,
                          [&](std::uint8_t *output, std::size_t *size) {
                              return EVP_PKEY_sign(context(), output, size, subject.data(), subject.size());
                          });
}

Result sign(Context &context, Term algorithm, Term digest_type, Term data, Term key, Term options) {
    Operation signing(algorithm, Half::private_key);
    TRY(signing.read(context.heap, digest_type, data, options, 4));
    TRY(signing.begin(context.heap, key, 3));
    return std::move(signing).run(context, Term::nil());
}

Result verify(Context &context, Term algorithm, Term digest_type, Term data, Term signature_term, Term key,
              Term options) {
    Operation verifying(algorithm, Half::public_key);
    TRY(verifying.read(context.heap, digest_type, data, options, 5));
    const std::optional<Bytes> signature = bytes_of(context.heap, signature_term);
    if (!signature) return kKeyErrors.badarg(3, "Expected a binary");
    TRY(verifying.begin(context.heap, key, 4));
    return std::move(verifying).run(context, signature->term);
}

/// EdDSA and SLH-DSA hash their message within libcrypto's one call, and twice for signing.
bool is_long_message(const Term *arguments) {
    return (arguments[0] == "eddsa"_atom || is_hash_based(arguments[0])) &&
           size_if_binary(arguments[2]) > kMostAtOnce;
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
