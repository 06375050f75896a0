#include "builtins/crypto/library.hpp"

#include <malloc.h>
#include <openssl/provider.h>

#include <algorithm>
#include <cstring>

#include "core/memory/allocator.hpp"
#include "core/support/target.hpp"

namespace clause::crypto {
namespace {

Atomic<bool> fips_mode;

/// Never null, as the library does not recover from every failure. It asks for little at a time.
void *reallocate(void *old, std::size_t bytes, const char * /*file*/, int /*line*/) {
    void *memory = allocate_memory(bytes);
    if (old == nullptr) return memory;
    std::memcpy(memory, old, std::min(bytes, malloc_usable_size(old)));
    free_memory(old);
    return memory;
}

bool load_providers() {
    CRYPTO_set_mem_functions([](std::size_t bytes, const char *, int) { return allocate_memory(bytes); },
                             reallocate, [](void *memory, const char *, int) { free_memory(memory); });
    for (const char *name : {"default", "legacy"}) OSSL_PROVIDER_load(nullptr, name);
    fips_mode.store(EVP_default_properties_is_fips_enabled(nullptr) != 0);
    return true;
}

}  // namespace

void start_library() { [[maybe_unused]] static const bool kHasStarted = load_providers(); }

bool has_fips_provider() {
    static const bool kIsLoaded = OSSL_PROVIDER_load(nullptr, "fips") != nullptr;
    return kIsLoaded;
}

bool is_fips_mode() { return fips_mode.load(); }

bool set_fips_mode(bool is_on) {
    if (is_on == is_fips_mode()) return true;
    if (is_on && !has_fips_provider()) return false;
    if (EVP_default_properties_enable_fips(nullptr, int{is_on}) <= 0) return false;
    fips_mode.store(is_on);
    return true;
}

}  // namespace clause::crypto
