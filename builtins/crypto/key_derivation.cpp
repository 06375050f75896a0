// PBKDF2 (RFC 8018). libcrypto's own does all rounds in one call, so it serves only FIPS mode.
#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/parameters.hpp"
#include "builtins/crypto/portions.hpp"

namespace clause::crypto {
namespace {

constexpr Errors kErrors{"pbkdf2_hmac.c"};
constexpr const char *kIfFailed = "Low-level call failed";

/// A job whose "bytes" are those that its rounds hash.
class Derivation {
  public:
    static constexpr std::size_t kBytesPerRound = 128;

    /// `key` has a zero for each byte that is wanted.
    Derivation(const Digest &digest, std::uint32_t rounds, Secret key)
        : digest_(&digest), rounds_(rounds), key_(std::move(key)) {}

    bool begin(Bytes password, Bytes salt);

    std::uint64_t size() const {
        const std::uint64_t blocks = (key_.bytes().size() + digest_->size - 1) / digest_->size;
        return std::min(blocks * rounds_, UINT64_MAX / kBytesPerRound) * kBytesPerRound;
    }
    Result step(std::size_t /*offset*/, std::size_t count) {
        for (; count != 0; count -= kBytesPerRound) TRY(kErrors.check(int{run_round()}, kIfFailed));
        return kOk;
    }
    Result finish(Heap &heap, Term /*kept*/) const { return make_binary(heap, key_.bytes()); }

  private:
    static constexpr std::size_t kLargestBlock = 128;

    bool begin_keyed(DigestContext &context, std::uint8_t padding) const;
    /// Leaves the hash of `start` and then `data` as the latest.
    bool hash(const DigestContext &start, std::span<const std::uint8_t> data) const {
        return EVP_MD_CTX_copy_ex(work_.get(), start.get()) > 0 &&
               EVP_DigestUpdate(work_.get(), data.data(), data.size()) > 0 &&
               EVP_DigestFinal_ex(work_.get(), latest().data(), nullptr) > 0;
    }
    std::span<std::uint8_t> latest() const { return block_.bytes().first(digest_->size); }
    bool run_round();

    const Digest *digest_;
    std::uint32_t rounds_;
    Secret key_;
    Secret block_{kLargestBlock};  ///< HMAC's key at first, and then the latest hash.
    /// HMAC's two hashes, which have had its key; and the first of them after the salt too.
    DigestContext inner_, outer_, salted_;
    DigestContext work_{EVP_MD_CTX_new()};
    std::uint32_t blocks_done_ = 0;
    std::uint32_t rounds_done_ = 0;
};

bool Derivation::begin_keyed(DigestContext &context, std::uint8_t padding) const {
    const auto key = block_.bytes().first(EVP_MD_get_block_size(digest_->method));
    context.reset(EVP_MD_CTX_new());
    for (std::uint8_t &byte : key) byte ^= padding;
    const bool is_ready = context && EVP_DigestInit_ex2(context.get(), digest_->method, nullptr) > 0 &&
                          EVP_DigestUpdate(context.get(), key.data(), key.size()) > 0;
    for (std::uint8_t &byte : key) byte ^= padding;
    return is_ready;
}

bool Derivation::begin(Bytes password, Bytes salt) {
    constexpr std::uint8_t kInnerPadding = 0x36;
    constexpr std::uint8_t kOuterPadding = 0x5C;
    if (!block_ || !work_) return false;
    charge_bytes(password.size() + salt.size());
    if (std::cmp_less_equal(password.size(), EVP_MD_get_block_size(digest_->method))) {
        std::ranges::copy(password, block_.bytes().begin());
    } else if (EVP_Digest(password.data(), password.size(), latest().data(), nullptr, digest_->method,
                          nullptr) <= 0) {
        return false;
    }
    if (!begin_keyed(inner_, kInnerPadding) || !begin_keyed(outer_, kOuterPadding)) return false;
    salted_.reset(EVP_MD_CTX_dup(inner_.get()));
    return salted_ && EVP_DigestUpdate(salted_.get(), salt.data(), salt.size()) > 0;
}

bool Derivation::run_round() {
    const auto number = std::bit_cast<std::array<std::uint8_t, 4>>(std::byteswap(blocks_done_ + 1));
    if (!(rounds_done_ == 0 ? hash(salted_, number) : hash(inner_, latest())) || !hash(outer_, latest()))
        return false;
    const auto rest = key_.bytes().subspan(blocks_done_ * digest_->size);
    const auto sum = rest.first(std::min(rest.size(), digest_->size));
    std::ranges::transform(sum, latest(), sum.begin(), std::bit_xor{});
    if (++rounds_done_ == rounds_) {
        rounds_done_ = 0;
        ++blocks_done_;
    }
    return true;
}

Result check_count(Term count, int argument) {
    if (!count.is_small_in(0, Term::kMaxSmall)) return kErrors.badarg(argument, "Not integer");
    if (count == Term::small(0)) return kErrors.badarg(argument, "Must be > 0");
    return kErrors.check(int{count.small_value() <= kMostBytes}, kIfFailed);
}

/// SHA-1 and the SHA-2 family.
bool derives_keys(const Digest &digest) {
    return digest.name == "sha"_atom || std::string_view(digest.library_name).starts_with("SHA2-");
}

Result pbkdf2_hmac(Context &context, Term type, Term password_term, Term salt_term, Term rounds, Term size) {
    TRY(check_count(rounds, 3));
    TRY(check_count(size, 4));
    const Digest *digest = find_digest(type);
    if (digest == nullptr) return kErrors.badarg(0, "Bad digest type");
    if (!derives_keys(*digest)) return kErrors.badarg(0, "Not eligible digest type");
    const std::optional<Bytes> password = bytes_of(context.heap, password_term);
    if (!password || password->size() > kMostBytes) return kErrors.badarg(1, "Not binary");
    const std::optional<Bytes> salt = bytes_of(context.heap, salt_term);
    if (!salt || salt->size() > kMostBytes) return kErrors.badarg(2, "Not binary");
    Secret key(size.small_value());
    if (!key) return out_of_memory();
    if (is_fips_mode()) {
        const auto *text = reinterpret_cast<const char *>(password->data());
        const int status = PKCS5_PBKDF2_HMAC(text, int(password->size()), salt->data(), int(salt->size()),
                                             int(rounds.small_value()), digest->method,
                                             int(key.bytes().size()), key.bytes().data());
        TRY(kErrors.check(status, kIfFailed));
        return make_binary(context.heap, key.bytes());
    }
    Derivation derivation(*digest, rounds.small_value(), std::move(key));
    TRY(kErrors.check(int{derivation.begin(*password, *salt)}, kIfFailed));
    const std::uint64_t work = derivation.size();
    return run_in_portions(context, std::move(derivation), work, Term::nil());
}

bool is_long(const Term *arguments) {
    return is_fips_mode() || size_if_binary(arguments[1]) + size_if_binary(arguments[2]) > kPortionBytes;
}

}  // namespace

BuiltinTable key_derivation_builtins() {
    static constexpr BuiltinEntry kEntries[] = {crypto_nif<pbkdf2_hmac, is_long>("pbkdf2_hmac_nif")};
    return kEntries;
}

}  // namespace clause::crypto
