// HMAC, CMAC and Poly1305, and PBKDF2, which is built on the first.
#include <openssl/core_names.h>

#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/parameters.hpp"
#include "builtins/crypto/portions.hpp"

namespace clause::crypto {
namespace {

constexpr Errors kErrors{"mac.c"};

Result choose_digest(Term name, Parameters &parameters) {
    const Digest *digest = find_digest(name);
    if (digest == nullptr) return kErrors.badarg(1, "Bad digest algorithm for HMAC");
    if (digest->method == nullptr) return kErrors.notsup(1, "Unsupported digest algorithm");
    parameters.add_text(OSSL_MAC_PARAM_DIGEST, digest->library_name);
    return kOk;
}

Result choose_cipher(Term name, Bytes key, Parameters &parameters) {
    const Cipher *cipher = find_cipher(name);
    if (cipher == nullptr) return kErrors.badarg(1, "Unknown cipher");
    if (!cipher->takes_key_of(key.size())) return kErrors.badarg(2, "Bad key size");
    if (cipher->method == nullptr) return kErrors.notsup(1, "Unsupported cipher algorithm");
    parameters.add_text(OSSL_MAC_PARAM_CIPHER, cipher->library_name);
    return kOk;
}

Result begin(Heap &heap, Term type, Term subtype, Term key_data, const char *if_refused,
             MacContext &context) {
    constexpr std::size_t kPoly1305KeySize = 32;
    const std::optional<Bytes> key = flatten_iodata(heap, key_data);
    if (!key) return kErrors.badarg(2, "Bad key");
    const Mac *mac = find_named(macs(), type);
    if (mac == nullptr) return kErrors.badarg(0, "Unknown mac algorithm");
    if (mac->method == nullptr) return kErrors.notsup(0, "Unsupported mac algorithm");
    Parameters parameters;
    if (type == "hmac"_atom) {
        TRY(choose_digest(subtype, parameters));
    } else if (type == "cmac"_atom) {
        TRY(choose_cipher(subtype, *key, parameters));
    } else if (key->size() != kPoly1305KeySize) {
        return kErrors.badarg(2, "Bad key length");
    }
    context.reset(EVP_MAC_CTX_new(mac->method));
    return kErrors.check(
        context ? EVP_MAC_init(context.get(), key->data(), key->size(), parameters.get()) : 0, if_refused);
}

Result absorb(const MacContext &context, std::span<const std::uint8_t> data) {
    return kErrors.check(context ? EVP_MAC_update(context.get(), data.data(), data.size()) : 0, "mac update");
}

Result make_code(Heap &heap, const MacContext &context) {
    std::uint8_t code[EVP_MAX_MD_SIZE];
    std::size_t size = 0;
    TRY(kErrors.check(context ? EVP_MAC_final(context.get(), code, &size, sizeof code) : 0, "Signing"));
    const Term binary = make_binary(heap, {code, size});
    OPENSSL_cleanse(code, size);
    return binary;
}

struct WholeMac {
    MacContext context;
    Bytes data;

    Result step(std::size_t offset, std::size_t count) const {
        return absorb(context, data.subspan(offset, count));
    }
    Result finish(Heap &heap, Term /*kept*/) const { return make_code(heap, context); }
};

Result mac(Context &context, Term type, Term subtype, Term key, Term text) {
    const std::optional<Bytes> data = flatten_iodata(context.heap, text);
    if (!data) return kErrors.badarg(3, "Bad text");
    WholeMac job{nullptr, *data};
    TRY(begin(context.heap, type, subtype, key, "Couldn't get mac", job.context));
    return run_in_portions(context, std::move(job), data->size(), data->term);
}

struct MacState final : ResourceOf<MacState> {
    static constexpr std::size_t kLibraryBytes = 1000;

    MacState(MacContext begun, bool ends_once)
        : ResourceOf(kLibraryBytes), context(std::move(begun)), is_single_use(ends_once) {}

    Mutex mutex;
    MacContext context;  ///< Null once it is used up.
    /// libcrypto does not survive another use of a Poly1305 context that has ended.
    const bool is_single_use;
};

Result mac_init(Heap &heap, Term type, Term subtype, Term key) {
    MacContext context;
    TRY(begin(heap, type, subtype, key, "Can't initialize EVP_MAC_CTX", context));
    return heap.adopt_resource(*new MacState(std::move(context), type == "poly1305"_atom));
}

struct MacUpdate {
    MacState *state;
    Bytes data;

    Result step(std::size_t offset, std::size_t count) const {
        const Lock lock(state->mutex);
        return absorb(state->context, data.subspan(offset, count));
    }
    static Result finish(Heap & /*heap*/, Term handle) { return handle; }
};

Result mac_update(Context &context, Term handle, Term text) {
    const std::optional<Bytes> data = flatten_iodata(context.heap, text);
    if (!data) return kErrors.badarg(1, "Bad text");
    MacState *state = MacState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad ref");
    return run_in_portions(context, MacUpdate{state, *data}, data->size(), handle, data->term);
}

Result mac_final(Heap &heap, Term handle) {
    MacState *state = MacState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad ref");
    const Lock lock(state->mutex);
    const Result code = make_code(heap, state->context);
    if (state->is_single_use) state->context.reset();
    return code;
}

constexpr Errors kDerivationErrors{"pbkdf2_hmac.c"};

Result check_count(Term count, int argument) {
    if (!is_between(count, 0, Term::kMaxSmall)) return kDerivationErrors.badarg(argument, "Not integer");
    if (count == Term::small(0)) return kDerivationErrors.badarg(argument, "Must be > 0");
    return kDerivationErrors.check(int{count.small_value() <= kMostBytes}, "Low-level call failed");
}

/// SHA-1 and the SHA-2 family.
bool derives_keys(const Digest &digest) {
    return digest.name == "sha"_atom || std::string_view(digest.library_name).starts_with("SHA2-");
}

Result pbkdf2_hmac(Heap &heap, Term type, Term password_term, Term salt_term, Term iterations, Term size) {
    TRY(check_count(iterations, 3));
    TRY(check_count(size, 4));
    const Digest *digest = find_digest(type);
    if (digest == nullptr) return kDerivationErrors.badarg(0, "Bad digest type");
    if (!derives_keys(*digest)) return kDerivationErrors.badarg(0, "Not eligible digest type");
    const std::optional<Bytes> password = bytes_of(heap, password_term);
    if (!password || password->size() > kMostBytes) return kDerivationErrors.badarg(1, "Not binary");
    const std::optional<Bytes> salt = bytes_of(heap, salt_term);
    if (!salt || salt->size() > kMostBytes) return kDerivationErrors.badarg(2, "Not binary");
    const NewBitstring key = allocate_binary(heap, size.small_value());
    TRY(key.term);
    charge_reductions(iterations.small_value() * size.small_value() / 4);
    const auto *text = reinterpret_cast<const char *>(password->data());
    const int status =
        PKCS5_PBKDF2_HMAC(text, int(password->size()), salt->data(), int(salt->size()),
                          int(iterations.small_value()), digest->method, int(size.small_value()), key.data);
    TRY(kDerivationErrors.check(status, "Low-level call failed"));
    return key.term;
}

bool is_long_derivation(const Term *arguments) {
    return !is_between(arguments[3], 0, 2000) || !is_between(arguments[4], 0, 128) ||
           size_if_binary(arguments[1]) + size_if_binary(arguments[2]) > kPortionBytes;
}

}  // namespace

BuiltinTable mac_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<mac, nullptr, 3>("mac_nif"),
        crypto_nif<mac_init>("mac_init_nif"),
        crypto_nif<mac_update, nullptr, 1>("mac_update_nif"),
        crypto_nif<mac_final>("mac_final_nif"),
        crypto_nif<pbkdf2_hmac, is_long_derivation>("pbkdf2_hmac_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
