// HMAC, CMAC and Poly1305.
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

}  // namespace

BuiltinTable mac_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<mac, nullptr, 3>("mac_nif"),
        crypto_nif<mac_init>("mac_init_nif"),
        crypto_nif<mac_update, nullptr, 1>("mac_update_nif"),
        crypto_nif<mac_final>("mac_final_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
