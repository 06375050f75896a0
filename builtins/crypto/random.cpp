// Random bytes and numbers from libcrypto's generator, which seeds itself from the host's secure source.
#include <openssl/rand.h>

#include "builtins/crypto/families.hpp"
#include "builtins/crypto/host_random.hpp"
#include "builtins/crypto/numbers.hpp"
#include "builtins/crypto/portions.hpp"

namespace clause::crypto {
namespace {

/// crypto.erl turns this answer into the error low_entropy.
constexpr Term kLowEntropy = "false"_atom;

/// A call of the generator costs as much as a kilobyte of its output, so small requests share one.
class Reserve {
  public:
    static constexpr std::size_t kLargestRequest = 128;

    /// What is handed out is wiped here.
    Result take(Heap &heap, std::size_t size) {
        if (left_ < size) {
            discard();
            if (RAND_bytes(bytes_, sizeof bytes_) <= 0) return kLowEntropy;
            left_ = sizeof bytes_;
        }
        left_ -= size;
        const Term taken = make_binary(heap, {bytes_ + left_, size});
        OPENSSL_cleanse(bytes_ + left_, size);
        return taken;
    }
    void discard() { OPENSSL_cleanse(bytes_, std::exchange(left_, 0)); }

  private:
    std::uint8_t bytes_[1024]{};
    std::size_t left_ = 0;
};

CLAUSE_THREAD_LOCAL constinit Reserve reserve;

struct Filling {
    std::uint8_t *output;
    bool is_random = true;

    Result step(std::size_t offset, std::size_t count) {
        if constexpr (kIsWasm) {
            is_random = is_random && fill_from_host({output + offset, count});
        } else {
            is_random = is_random && RAND_bytes(output + offset, int(count)) > 0;
        }
        return kOk;
    }
    Result finish(Heap & /*heap*/, Term bytes) const { return is_random ? bytes : kLowEntropy; }
};

Result strong_bytes(Context &context, std::int64_t size) {
    if (size < 0 || size > kMostBytes) return badarg();
    if (std::size_t(size) <= Reserve::kLargestRequest && !is_fips_mode())
        return reserve.take(context.heap, size);
    const NewBitstring bytes = allocate_binary(context.heap, size);
    TRY(bytes.term);
    return run_in_portions(context, Filling{bytes.data}, size, bytes.term);
}

/// Null unless `limit` is positive.
BigNumber random_below(const BigNumber &limit) {
    BigNumber number(BN_new());
    if (!limit || !number) return nullptr;
    charge_bytes(BN_num_bytes(limit.get()));
    return BN_rand_range(number.get(), limit.get()) > 0 ? std::move(number) : nullptr;
}

Result strong_range(Heap &heap, Bytes limit) {
    const BigNumber number = random_below(number_from(limit));
    return number ? make_number(heap, number.get()) : kLowEntropy;
}

/// The numbers of rand_uniform/2 have their size in front, in this many bytes.
constexpr std::size_t kPrefixBytes = 4;

BigNumber number_after_prefix(Bytes bytes) {
    if (bytes.size() < kPrefixBytes) return nullptr;
    std::uint64_t size = 0;
    for (const std::uint8_t byte : bytes.first(kPrefixBytes)) size = size << 8 | byte;
    return size == bytes.size() - kPrefixBytes ? number_from(bytes.subspan(kPrefixBytes)) : nullptr;
}

Result uniform(Heap &heap, Bytes from, Bytes to) {
    const BigNumber least = number_after_prefix(from);
    const BigNumber span = number_after_prefix(to);
    if (!least || !span || BN_sub(span.get(), span.get(), least.get()) <= 0) return badarg();
    const BigNumber number = random_below(span);
    if (!number || BN_add(number.get(), number.get(), least.get()) <= 0) return badarg();
    const NewBitstring prefixed = allocate_binary(heap, BN_bn2mpi(number.get(), nullptr));
    TRY(prefixed.term);
    BN_bn2mpi(number.get(), prefixed.data);
    return prefixed.term;
}

Result add_seed(Bytes seed) {
    if (seed.size() > kMostBytes) return badarg();
    charge_bytes(seed.size());
    reserve.discard();
    RAND_seed(seed.data(), int(seed.size()));
    return kOk;
}

}  // namespace

BuiltinTable random_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<strong_bytes>("strong_rand_bytes_nif"),
        crypto_nif<strong_range>("strong_rand_range_nif"),
        crypto_nif<uniform>("rand_uniform_nif"),
        crypto_nif<add_seed>("rand_seed_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
