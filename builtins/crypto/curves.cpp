#include "builtins/crypto/curves.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>

#include <algorithm>
#include <bitset>

namespace clause::crypto {
namespace {

constexpr Errors kErrors{"ec.c"};

struct CurveName {
    const char *name;
    const char *library_name = name;
};

/// In the order of crypto:supports/1.
constexpr CurveName kCurves[] = {
    // clang-format off
    {"secp160k1"}, {"secp160r1"}, {"secp160r2"}, {"secp192k1"}, {"secp224k1"}, {"secp224r1"}, {"secp256k1"},
    {"secp384r1"}, {"secp521r1"}, {"secp192r1", "prime192v1"}, {"prime192v1"}, {"prime192v2"}, {"prime192v3"},
    {"prime239v1"}, {"prime239v2"}, {"prime239v3"}, {"secp256r1", "prime256v1"}, {"prime256v1"},
    {"wtls7", "wap-wsg-idm-ecid-wtls7"}, {"wtls9", "wap-wsg-idm-ecid-wtls9"},
    {"wtls12", "wap-wsg-idm-ecid-wtls12"}, {"brainpoolP160r1"}, {"brainpoolP160t1"}, {"brainpoolP192r1"},
    {"brainpoolP192t1"}, {"brainpoolP224r1"}, {"brainpoolP224t1"}, {"brainpoolP256r1"}, {"brainpoolP256t1"},
    {"brainpoolP320r1"}, {"brainpoolP320t1"}, {"brainpoolP384r1"}, {"brainpoolP384t1"}, {"brainpoolP512r1"},
    {"brainpoolP512t1"}, {"sect163k1"}, {"sect163r1"}, {"sect163r2"}, {"sect193r1"}, {"sect193r2"},
    {"sect233k1"}, {"sect233r1"}, {"sect239k1"}, {"sect283k1"}, {"sect283r1"}, {"sect409k1"}, {"sect409r1"},
    {"sect571k1"}, {"sect571r1"}, {"c2pnb163v1"}, {"c2pnb163v2"}, {"c2pnb163v3"}, {"c2pnb176v1"},
    {"c2tnb191v1"}, {"c2tnb191v2"}, {"c2tnb191v3"}, {"c2pnb208w1"}, {"c2tnb239v1"}, {"c2tnb239v2"},
    {"c2tnb239v3"}, {"c2pnb272w1"}, {"c2pnb304w1"}, {"c2tnb359v1"}, {"c2pnb368w1"}, {"c2tnb431r1"},
    {"wtls3", "wap-wsg-idm-ecid-wtls3"}, {"wtls5", "wap-wsg-idm-ecid-wtls5"},
    {"wtls10", "wap-wsg-idm-ecid-wtls10"}, {"wtls11", "wap-wsg-idm-ecid-wtls11"}, {"secp112r1"},
    {"secp112r2"}, {"secp128r1"}, {"secp128r2"}, {"wtls6", "wap-wsg-idm-ecid-wtls6"},
    {"wtls8", "wap-wsg-idm-ecid-wtls8"}, {"sect113r1"}, {"sect113r2"}, {"sect131r1"}, {"sect131r2"},
    {"wtls1", "wap-wsg-idm-ecid-wtls1"}, {"wtls4", "wap-wsg-idm-ecid-wtls4"}, {"ipsec3", "Oakley-EC2N-3"},
    {"ipsec4", "Oakley-EC2N-4"},
    // clang-format on
};

/// Null if libcrypto has no such curve.
const char *library_name_of(Term name) {
    if (!name.is_atom()) return nullptr;
    const std::string_view text = Atom(name).text();
    const auto *found = std::ranges::find(kCurves, text, &CurveName::name);
    return found == std::end(kCurves) ? nullptr : found->library_name;
}

std::bitset<std::size(kCurves)> find_provided_curves() {
    std::bitset<std::size(kCurves)> is_provided;
    const KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr));
    for (std::size_t index = 0; context && index < is_provided.size(); ++index) {
        EVP_PKEY *key = nullptr;
        is_provided[index] = EVP_PKEY_paramgen_init(context.get()) > 0 &&
                             EVP_PKEY_CTX_set_group_name(context.get(), kCurves[index].library_name) > 0 &&
                             EVP_PKEY_paramgen(context.get(), &key) > 0;
        EVP_PKEY_free(key);
    }
    return is_provided;
}

Result bad_curve(const char *description, int line = __builtin_LINE()) {
    return kErrors.error(1, description, line);
}

/// The polynomial x^`degree` + 1, plus a power of x for each of `middle`, which ascend.
Result add_polynomial(std::int64_t degree, std::span<const Term> middle, Parameters &parameters) {
    const bool is_trinomial = middle.size() == 1;
    if (!std::ranges::all_of(middle, [](Term power) { return power.is_small_in(0, UINT32_MAX); }))
        return bad_curve(is_trinomial ? "uint expected (k1)" : "Expecting uint (k1,k2,k3)");
    std::array<std::uint8_t, OPENSSL_ECC_MAX_FIELD_BITS / 8 + 1> polynomial{};
    const auto add_power = [&](std::int64_t power) { polynomial.rbegin()[power / 8] |= 1U << power % 8; };
    std::int64_t previous = 0;
    for (const Term power : middle) {
        if (power.small_value() <= previous || power.small_value() >= degree)
            return bad_curve(is_trinomial ? "bad values (field_bits or k1)"
                                          : "bad values (field_bits, k1, k2 or k3)");
        add_power(previous = power.small_value());
    }
    add_power(0);
    add_power(degree);
    return parameters.add_number(OSSL_PKEY_PARAM_EC_P, polynomial) ? kOk : out_of_memory();
}

Result add_binary_field(Term degree, Term basis, Parameters &parameters) {
    parameters.add_text(OSSL_PKEY_PARAM_EC_FIELD_TYPE, SN_X9_62_characteristic_two_field);
    if (!degree.is_small_in(0, OPENSSL_ECC_MAX_FIELD_BITS)) return bad_curve("Bad field-bits (M)");
    if (basis == "onbasis"_atom) return kErrors.notsup(1, "'onbasis' not supported");
    if (!basis.is_tuple()) return bad_curve("Bad last field");
    const std::span<const Term> parts = Tuple(basis).elements();
    if (parts.size() != 2 && parts.size() != 4) return bad_curve("Bad tuple");
    if (parts[0] != (parts.size() == 2 ? "tpbasis"_atom : "ppbasis"_atom)) return bad_curve("Bad atom");
    return add_polynomial(degree.small_value(), parts.subspan(1), parameters);
}

Result add_field(Heap &heap, Term field, Parameters &parameters) {
    if (!field.is_tuple()) return bad_curve("Bad Field");
    const Tuple parts(field);
    if (parts.arity() == 3 && parts[0] == "characteristic_two_field"_atom)
        return add_binary_field(parts[1], parts[2], parameters);
    if (parts.arity() != 2 || parts[0] != "prime_field"_atom) return bad_curve("Bad field-type");
    parameters.add_text(OSSL_PKEY_PARAM_EC_FIELD_TYPE, SN_X9_62_prime_field);
    return parameters.add_number(OSSL_PKEY_PARAM_EC_P, heap, parts[1]) ? kOk : bad_curve("Bad p (Prime)");
}

/// {Field, {A, B, Seed}, Generator, Order, Cofactor}. The seed plays no part in arithmetic.
Result add_definition(Heap &heap, Term definition, Parameters &parameters) {
    if (!Tuple::has_arity(definition, 5)) return bad_curve("Bad curve def. Expect 5-tuple.");
    const Tuple parts(definition);
    if (!parameters.add_bytes(OSSL_PKEY_PARAM_EC_GENERATOR, heap, parts[2]))
        return bad_curve("Bad Generator (Point)");
    if (!parameters.add_number(OSSL_PKEY_PARAM_EC_ORDER, heap, parts[3])) return bad_curve("Bad order");
    if (parts[4] == "none"_atom) return bad_curve("Cofactor must be != none");
    if (!parameters.add_number(OSSL_PKEY_PARAM_EC_COFACTOR, heap, parts[4])) return bad_curve("Bad cofactor");
    if (!Tuple::has_arity(parts[1], 3)) return bad_curve("Bad Prime");
    if (!parameters.add_number(OSSL_PKEY_PARAM_EC_A, heap, Tuple(parts[1])[0])) return bad_curve("Bad a");
    if (!parameters.add_number(OSSL_PKEY_PARAM_EC_B, heap, Tuple(parts[1])[1])) return bad_curve("Bad b");
    return add_field(heap, parts[0], parameters);
}

}  // namespace

Result add_curve(Heap &heap, Term curve, Parameters &parameters) {
    if (!Tuple::has_arity(curve, 2)) return bad_curve("Tuple arity 2 expected.");
    const char *name = library_name_of(Tuple(curve)[1]);
    if (name == nullptr) return add_definition(heap, Tuple(curve)[0], parameters);
    parameters.add_text(OSSL_PKEY_PARAM_GROUP_NAME, name);
    return kOk;
}

void list_curves(ListBuilder &names) {
    const auto &is_provided = cached<find_provided_curves>();
    for (std::size_t index = 0; index < is_provided.size(); ++index) {
        if (is_provided[index]) names.add(Atom::intern(kCurves[index].name));
    }
}

}  // namespace clause::crypto
