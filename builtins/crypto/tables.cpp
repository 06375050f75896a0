#include "builtins/builtins.hpp"
#include "builtins/crypto/families.hpp"

namespace clause {

BuiltinFamilies crypto_families() {
    using namespace crypto;
    static constexpr BuiltinTable (*kFamilies[])() = {
        aead_builtins,           arithmetic_builtins,     cipher_builtins,        engine_builtins,
        hash_builtins,           info_builtins,           key_agreement_builtins, key_derivation_builtins,
        key_encryption_builtins, key_generation_builtins, mac_builtins,           random_builtins,
        signature_builtins,
    };
    return kFamilies;
}

}  // namespace clause
