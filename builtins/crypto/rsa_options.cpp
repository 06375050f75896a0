#include "builtins/crypto/rsa_options.hpp"

#include <openssl/core_names.h>

#include "builtins/crypto/parameters.hpp"

namespace clause::crypto {
namespace {

/// Calls `read(key, value)` for each option. As in OTP, an improper tail is ignored.
template <class Read>
Result read_each(Term algorithm, Term options, int argument, const char *if_no_pair, Read read) {
    if (!options.is_list()) return kKeyErrors.badarg(argument, "Expected a list");
    if (options.is_cons() && algorithm != "rsa"_atom)
        return kKeyErrors.badarg(argument, "Only RSA supports Options");
    for (; options.is_cons(); options = options.tail()) {
        if (!Tuple::has_arity(options.head(), 2)) return kKeyErrors.badarg(argument, if_no_pair);
        TRY(read(Tuple(options.head())[0], Tuple(options.head())[1]));
    }
    return kOk;
}

/// Zero if `name` is none.
int padding_named(Term name) {
    if (name == "rsa_pkcs1_padding"_atom) return RSA_PKCS1_PADDING;
    if (name == "rsa_pkcs1_pss_padding"_atom) return RSA_PKCS1_PSS_PADDING;
    if (name == "rsa_pkcs1_oaep_padding"_atom) return RSA_PKCS1_OAEP_PADDING;
    if (name == "rsa_x931_padding"_atom) return RSA_X931_PADDING;
    return name == "rsa_no_padding"_atom ? RSA_NO_PADDING : 0;
}

Result read_mask_digest(Term value, int argument, const Digest *&digest) {
    if (!value.is_atom())
        return kKeyErrors.badarg(argument, "Atom expected as argument to option rsa_mgf1_md");
    return choose_digest(value, true, argument, digest);
}

Result set_digest(EVP_PKEY_CTX *context, int (*set)(EVP_PKEY_CTX *, const EVP_MD *), const Digest *digest,
                  const char *if_refused) {
    return digest == nullptr ? kOk : kKeyErrors.check(set(context, digest->method), if_refused);
}

Result set_signature_digest(EVP_PKEY_CTX *context, const Digest *digest) {
    return set_digest(context, EVP_PKEY_CTX_set_signature_md, digest, "Can't EVP_PKEY_CTX_set_signature_md");
}

}  // namespace

Result choose_digest(Term name, bool may_be_none, int argument, const Digest *&digest) {
    digest = find_digest(name);
    if (digest == nullptr)
        return may_be_none && name == "none"_atom ? kOk : kKeyErrors.badarg(argument, "Bad digest type");
    return digest->method != nullptr ? kOk : kKeyErrors.notsup(argument, "Digest type not supported");
}

Result RsaOptions::read_for_signing(Term algorithm, Term options, int argument) {
    return read_each(algorithm, options, argument, "Expects only two-tuples in the list",
                     [&](Term key, Term value) {
                         if (key == "rsa_mgf1_md"_atom) return read_mask_digest(value, argument, mask_digest);
                         if (key == "rsa_padding"_atom) {
                             padding = padding_named(value);
                             if (padding != 0 && padding != RSA_PKCS1_OAEP_PADDING) return kOk;
                             return kKeyErrors.badarg(argument, "Bad value in option rsa_padding");
                         }
                         if (key != "rsa_pss_saltlen"_atom) return kKeyErrors.badarg(argument, "Bad option");
                         if (!value.is_small_in(RSA_PSS_SALTLEN_AUTO, kMostBytes))
                             return kKeyErrors.badarg(argument, "Bad value in option rsa_pss_saltlen");
                         salt_size = int(value.small_value());
                         return kOk;
                     });
}

Result RsaOptions::read_for_encryption(Heap &heap, Term algorithm, Term options, int argument) {
    return read_each(
        algorithm, options, argument, "Expect only two-tuples in the list", [&](Term key, Term value) {
            if (key == "rsa_mgf1_md"_atom) return read_mask_digest(value, argument, mask_digest);
            if (key == "rsa_padding"_atom || key == "rsa_pad"_atom) {
                padding = padding_named(value);
                if (padding != 0 && padding != RSA_PKCS1_PSS_PADDING) return kOk;
                return kKeyErrors.badarg(argument, "Bad padding type in option rsa_padding");
            }
            if (key == "signature_md"_atom) {
                if (value.is_atom()) return choose_digest(value, true, argument, signature_digest);
                return kKeyErrors.badarg(argument, "Atom expected as argument to option signature_md");
            }
            if (key == "rsa_oaep_md"_atom) {
                if (value.is_atom()) return choose_digest(value, true, argument, oaep_digest);
                return kKeyErrors.notsup(argument, "Atom expected as argument to option rsa_oaep_md");
            }
            if (key != "rsa_oaep_label"_atom) return kKeyErrors.badarg(argument, "Unknown option");
            const std::optional<Bytes> label = bytes_of(heap, value);
            if (!label) return kKeyErrors.badarg(argument, "Binary expected for option rsa_oaep_label");
            oaep_label = *label;
            return kOk;
        });
}

Result RsaOptions::apply_to_signing(EVP_PKEY_CTX *context, bool is_rsa) const {
    TRY(set_signature_digest(context, signature_digest));
    if (!is_rsa) return kOk;
    TRY(kKeyErrors.check(EVP_PKEY_CTX_set_rsa_padding(context, padding),
                         "Can't EVP_PKEY_CTX_set_rsa_padding"));
    if (padding != RSA_PKCS1_PSS_PADDING) return kOk;
    TRY(set_digest(context, EVP_PKEY_CTX_set_rsa_mgf1_md, mask_digest, "Can't EVP_PKEY_CTX_set_rsa_mgf1_md"));
    if (salt_size == RSA_PSS_SALTLEN_AUTO) return kOk;
    return kKeyErrors.check(EVP_PKEY_CTX_set_rsa_pss_saltlen(context, salt_size), "Bad rsa_pss_saltlen");
}

Result RsaOptions::apply_to_encryption(EVP_PKEY_CTX *context) const {
    TRY(set_signature_digest(context, signature_digest));
    TRY(kKeyErrors.check(EVP_PKEY_CTX_set_rsa_padding(context, padding), "Couldn't set rsa padding"));
    if (padding != RSA_PKCS1_OAEP_PADDING) return kOk;
    TRY(set_digest(context, EVP_PKEY_CTX_set_rsa_oaep_md, oaep_digest,
                   "Couldn't EVP_PKEY_CTX_set_rsa_oaep_md"));
    TRY(set_digest(context, EVP_PKEY_CTX_set_rsa_mgf1_md, mask_digest,
                   "Couldn't EVP_PKEY_CTX_set_rsa_mgf1_md"));
    if (oaep_label.empty()) return kOk;
    if (oaep_label.size() > kMostBytes) return kKeyErrors.error(kNoArgument, "RSA oep label too large");
    Parameters parameters;
    parameters.add_bytes(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, oaep_label);
    return kKeyErrors.check(EVP_PKEY_CTX_set_params(context, parameters.get()),
                            "Couldn't set RSA oaep label");
}

}  // namespace clause::crypto
