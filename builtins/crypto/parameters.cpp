#include "builtins/crypto/parameters.hpp"

#include <algorithm>

#include "builtins/crypto/nif.hpp"

namespace clause::crypto {

Secret::Secret(std::span<const std::uint8_t> bytes) : bytes_(bytes.size()) {
    if (bytes_) std::ranges::copy(bytes, bytes_.data());
}

Secret::Secret(std::size_t size) : bytes_(size) {
    if (bytes_) std::ranges::fill(bytes(), 0);
}

Secret::~Secret() {
    if (bytes_) OPENSSL_cleanse(bytes().data(), bytes().size());
}

void Parameters::add(const OSSL_PARAM &entry) {
    CLAUSE_ASSERT(count_ < kMost);
    entries_[count_++] = entry;
}

// NOLINTBEGIN(*-const-cast): libcrypto has one type for the parameters that it reads and those that it
// writes.
void Parameters::add_text(const char *name, const char *text) {
    add(OSSL_PARAM_construct_utf8_string(name, const_cast<char *>(text), 0));
}

void Parameters::add_bytes(const char *name, std::span<const std::uint8_t> bytes) {
    add(OSSL_PARAM_construct_octet_string(name, const_cast<std::uint8_t *>(bytes.data()), bytes.size()));
}
// NOLINTEND(*-const-cast)

bool Parameters::add_number(const char *name, std::span<const std::uint8_t> number) {
    static_assert(std::endian::native == std::endian::little);
    if (number.size() > kMostBytes) return false;
    Secret &copy = numbers_[count_] = Secret(number);
    if (!copy) return false;
    std::ranges::reverse(copy.bytes());
    add(OSSL_PARAM_construct_BN(name, copy.bytes().data(), copy.bytes().size()));
    return true;
}

bool Parameters::add_number(const char *name, std::uint32_t number) {
    return add_number(name, std::bit_cast<std::array<std::uint8_t, 4>>(std::byteswap(number)));
}

bool Parameters::add_number(const char *name, Heap &heap, Term term) {
    const std::optional<Bytes> number = bytes_of(heap, term);
    return number && add_number(name, *number);
}

bool Parameters::add_bytes(const char *name, Heap &heap, Term term) {
    const std::optional<Bytes> bytes = bytes_of(heap, term);
    if (bytes) add_bytes(name, *bytes);
    return bytes.has_value();
}

bool Parameters::add_numbers(std::span<const char *const> names, Heap &heap, Term list) {
    for (const char *name : names) {
        if (!list.is_cons() || !add_number(name, heap, list.head())) return false;
        list = list.tail();
    }
    return list.is_nil();
}

}  // namespace clause::crypto
