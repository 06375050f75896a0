// The named values by which libcrypto's providers are told what to do.
#pragma once

#include <openssl/params.h>

#include <array>
#include <span>

#include "core/memory/scratch_array.hpp"
#include "core/term/bitstring.hpp"

namespace clause::crypto {

/// A copy of key material, wiped when it is freed.
class Secret {
  public:
    Secret() = default;
    /// False as a condition if there is no memory.
    explicit Secret(std::span<const std::uint8_t> bytes);
    /// The same, of zeros.
    explicit Secret(std::size_t size);
    Secret(Secret &&) = default;
    Secret &operator=(Secret &&) = default;
    ~Secret();

    explicit operator bool() const { return bool(bytes_); }
    std::span<std::uint8_t> bytes() const { return bytes_.items(); }

  private:
    ScratchArray<std::uint8_t> bytes_;
};

/// It refers to the texts and bytes that it is given, and copies numbers.
class Parameters {
  public:
    void add_text(const char *name, const char *text);
    void add_bytes(const char *name, std::span<const std::uint8_t> bytes);
    /// These are false if there is no memory, or if `term` is not a binary. Numbers are unsigned and
    /// big-endian.
    [[nodiscard]] bool add_number(const char *name, std::span<const std::uint8_t> number);
    [[nodiscard]] bool add_number(const char *name, std::uint32_t number);
    [[nodiscard]] bool add_number(const char *name, Heap &heap, Term term);
    [[nodiscard]] bool add_bytes(const char *name, Heap &heap, Term term);
    /// False unless `list` has just one binary for each name.
    [[nodiscard]] bool add_numbers(std::span<const char *const> names, Heap &heap, Term list);

    bool empty() const { return count_ == 0; }
    OSSL_PARAM *get() { return entries_.data(); }

  private:
    static constexpr std::size_t kMost = 10;

    void add(const OSSL_PARAM &entry);

    std::array<OSSL_PARAM, kMost + 1> entries_{};  ///< An entry of zeros ends them.
    std::array<Secret, kMost> numbers_;
    std::size_t count_ = 0;
};

}  // namespace clause::crypto
