// Hashes. crypto.erl passes at most 20,000 bytes at a time, so no call that absorbs takes long.
#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/portions.hpp"

namespace clause::crypto {
namespace {

constexpr Errors kErrors{"hash.c"};

/// It never changes: an update makes another.
struct HashState final : ResourceOf<HashState> {
    static constexpr std::size_t kLibraryBytes = 400;

    HashState(const Digest &algorithm, DigestContext hashed)
        : ResourceOf(kLibraryBytes), digest(algorithm), context(std::move(hashed)) {}

    Result copy_to(DigestContext &copy) const {
        copy.reset(EVP_MD_CTX_dup(context.get()));
        return kErrors.check(int{copy != nullptr}, "Low-level call EVP_MD_CTX_copy failed");
    }

    const Digest &digest;
    const DigestContext context;
};

Result begin(const Digest *digest, DigestContext &context) {
    if (digest == nullptr) return kErrors.badarg(0, "Bad digest type");
    if (digest->method == nullptr) return kErrors.notsup(0, "Digest type not supported in this cryptolib");
    context.reset(EVP_MD_CTX_new());
    return kErrors.check(context ? EVP_DigestInit_ex2(context.get(), digest->method, nullptr) : 0,
                         "Low-level call EVP_DigestInit failed");
}

Result absorb(const DigestContext &context, Bytes data) {
    charge_bytes(data.size());
    return kErrors.check(EVP_DigestUpdate(context.get(), data.data(), data.size()),
                         "Low-level call EVP_DigestUpdate failed");
}

Result finish(Heap &heap, const DigestContext &context, const Digest &digest) {
    const NewBitstring output = allocate_binary(heap, digest.size);
    TRY(output.term);
    TRY(kErrors.check(finish_digest(context.get(), digest, output.data),
                      "Low-level call EVP_DigestFinal failed"));
    return output.term;
}

Result hash(Heap &heap, Term type, Bytes data) {
    const Digest *digest = find_digest(type);
    DigestContext context;
    TRY(begin(digest, context));
    TRY(absorb(context, data));
    return finish(heap, context, *digest);
}

Result hash_init(Heap &heap, Term type) {
    const Digest *digest = find_digest(type);
    DigestContext context;
    TRY(begin(digest, context));
    return heap.adopt_resource(*new HashState(*digest, std::move(context)));
}

Result hash_update(Heap &heap, Term handle, Bytes data) {
    const HashState *state = HashState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad state");
    DigestContext context;
    TRY(state->copy_to(context));
    TRY(absorb(context, data));
    return heap.adopt_resource(*new HashState(state->digest, std::move(context)));
}

Result hash_final(Heap &heap, Term handle) {
    const HashState *state = HashState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad state");
    DigestContext context;
    TRY(state->copy_to(context));
    return finish(heap, context, state->digest);
}

Result hash_final_xof(Heap &heap, Term handle, Term bits) {
    const HashState *state = HashState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad state");
    if (!bits.is_small_in(0, UINT32_MAX)) return kErrors.badarg(1, "Bad len");
    Digest sized = state->digest;
    sized.size = bits.small_value() / 8;
    if (!sized.is_extendable && sized.size != state->digest.size)
        return kErrors.error(kNoArgument, "Low-level call EVP_DigestFinalXOF failed");
    DigestContext context;
    TRY(state->copy_to(context));
    charge_bytes(sized.size);
    return finish(heap, context, sized);
}

bool is_long_output(const Term *arguments) {
    return arguments[1].is_small_in(kPortionBytes * 64, UINT32_MAX);
}

Result hash_equals(Bytes a, Bytes b) {
    if (a.size() != b.size()) return badarg();
    charge_bytes(a.size());
    return Term::boolean(CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0);
}

}  // namespace

BuiltinTable hash_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<hash>("hash_nif"),
        crypto_nif<hash_init>("hash_init_nif"),
        crypto_nif<hash_update>("hash_update_nif"),
        crypto_nif<hash_final>("hash_final_nif"),
        crypto_nif<hash_final_xof, is_long_output>("hash_final_xof_nif"),
        crypto_nif<hash_equals>("hash_equals_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
