// The tables of this folder.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause::crypto {

BuiltinTable aead_builtins();
BuiltinTable arithmetic_builtins();
BuiltinTable cipher_builtins();
BuiltinTable engine_builtins();
BuiltinTable hash_builtins();
BuiltinTable info_builtins();
BuiltinTable key_agreement_builtins();
BuiltinTable key_derivation_builtins();
BuiltinTable key_encryption_builtins();
BuiltinTable key_generation_builtins();
BuiltinTable mac_builtins();
BuiltinTable random_builtins();
BuiltinTable signature_builtins();

}  // namespace clause::crypto
