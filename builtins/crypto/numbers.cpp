// Also the NIFs that are plain modular arithmetic: mod_pow and SRP.
#include "builtins/crypto/numbers.hpp"

#include <algorithm>

#include "builtins/crypto/families.hpp"

namespace clause::crypto {
namespace {

using Scratch = std::unique_ptr<BN_CTX, Freeing<BN_CTX_free>>;

/// The result of `operation`, a function of libcrypto. Null if that fails or an operand is null.
template <class Operation, class... Operands>
BigNumber compute(Operation operation, const Operands &...operands) {
    BigNumber result(BN_new());
    const Scratch scratch(BN_CTX_new());
    if (!result || !scratch || !(operands && ...)) return nullptr;
    return operation(result.get(), operands.get()..., scratch.get()) > 0 ? std::move(result) : nullptr;
}

int add(BIGNUM *sum, const BIGNUM *a, const BIGNUM *b, BN_CTX * /*scratch*/) { return BN_add(sum, a, b); }

int power_in_constant_time(BIGNUM *power, const BIGNUM *base, const BIGNUM *exponent, const BIGNUM *modulus,
                           BN_CTX *scratch) {
    return BN_mod_exp_mont_consttime(power, base, exponent, modulus, scratch, nullptr);
}

Result mod_pow(Heap &heap, Bytes base, Bytes exponent, Bytes modulus, Term /*header_size*/) {
    charge_reductions(Word{exponent.size()} * modulus.size() / 8);
    const BigNumber power =
        compute(BN_mod_exp, number_from(base), number_from(exponent), number_from(modulus));
    return power ? make_number(heap, power.get()) : badarg();
}

bool is_nonzero(const BigNumber &number) { return number && BN_is_zero(number.get()) == 0; }

/// SRP ends if the public value of either side is a multiple of the prime.
bool is_acceptable(const BigNumber &public_value, const BigNumber &prime) {
    return is_nonzero(compute(BN_nnmod, public_value, prime));
}

Result srp_answer(Heap &heap, const BigNumber &value) {
    if (is_fips_mode()) return notsup();
    charge_key_operation();
    return value ? make_number(heap, value.get()) : "error"_atom;
}

/// B = k * v + g^b
Result srp_host_public(Heap &heap, Bytes multiplier, Bytes verifier, Bytes generator, Bytes host_private,
                       Bytes modulus) {
    const BigNumber prime = number_from(modulus);
    const BigNumber value =
        compute(BN_mod_add, compute(BN_mod_mul, number_from(multiplier), number_from(verifier), prime),
                secret_power(number_from(generator), number_from(host_private), prime), prime);
    return is_nonzero(value) ? srp_answer(heap, value) : srp_answer(heap, nullptr);
}

/// S = (B - k * g^x) ^ (a + u * x)
Result srp_user_secret(Heap &heap, Bytes user_private, Bytes scrambler, Bytes host_public, Bytes multiplier,
                       Bytes generator, Bytes derived_key, Bytes modulus) {
    const BigNumber prime = number_from(modulus);
    const BigNumber offered = number_from(host_public);
    if (!is_acceptable(offered, prime)) return srp_answer(heap, nullptr);
    const BigNumber key = number_from(derived_key);
    const BigNumber verifier = secret_power(number_from(generator), key, prime);
    const BigNumber base =
        compute(BN_mod_sub, offered, compute(BN_mod_mul, number_from(multiplier), verifier, prime), prime);
    const BigNumber exponent =
        compute(add, number_from(user_private), compute(BN_mul, number_from(scrambler), key));
    return srp_answer(heap, secret_power(base, exponent, prime));
}

/// S = (A * v^u) ^ b
Result srp_host_secret(Heap &heap, Bytes verifier, Bytes host_private, Bytes scrambler, Bytes user_public,
                       Bytes modulus) {
    const BigNumber prime = number_from(modulus);
    const BigNumber offered = number_from(user_public);
    if (!is_acceptable(offered, prime)) return srp_answer(heap, nullptr);
    const BigNumber base = compute(BN_mod_mul, offered,
                                   secret_power(number_from(verifier), number_from(scrambler), prime), prime);
    return srp_answer(heap, secret_power(base, number_from(host_private), prime));
}

template <int kExponent, int kModulus>
bool is_long_power(const Term *arguments) {
    // The time grows with the exponent's size and the square of the modulus's; this is about a millisecond.
    constexpr double kMostWork = 128.0 * 256 * 256;
    const auto modulus_size = double(size_if_binary(arguments[kModulus]));
    return double(size_if_binary(arguments[kExponent])) * modulus_size * modulus_size > kMostWork;
}

}  // namespace

BigNumber number_from(std::span<const std::uint8_t> bytes) {
    return BigNumber(bytes.size() > kMostBytes ? nullptr
                                               : BN_bin2bn(bytes.data(), int(bytes.size()), nullptr));
}

BigNumber number_from(Heap &heap, Term term) {
    const std::optional<Bytes> bytes = bytes_of(heap, term);
    return bytes ? number_from(*bytes) : nullptr;
}

Term make_number(Heap &heap, const BIGNUM *number, int least_size) {
    const int size = std::max(BN_num_bytes(number), least_size);
    const NewBitstring binary = allocate_binary(heap, size);
    if (!binary.term.is_none()) BN_bn2binpad(number, binary.data, size);
    return binary.term;
}

BigNumber secret_power(const BigNumber &base, const BigNumber &exponent, const BigNumber &modulus) {
    return compute(power_in_constant_time, base, exponent, modulus);
}

BuiltinTable arithmetic_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<mod_pow, is_long_power<1, 2>>("mod_exp_nif"),
        crypto_nif<srp_host_public, is_long_power<3, 4>>("srp_value_B_nif"),
        crypto_nif<srp_user_secret, is_long_power<0, 6>>("srp_user_secret_nif"),
        crypto_nif<srp_host_secret, is_long_power<1, 4>>("srp_host_secret_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
