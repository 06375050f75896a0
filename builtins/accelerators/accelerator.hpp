// What the accelerators share. Each is written as a builtin, but never traps, and any failure, an argument
// of the wrong type included, leaves the call to OTP's body. So none has an effect before it is sure to
// succeed, and none may serve a function that loops by calling itself.
#pragma once

#include "core/builtin/portions.hpp"

namespace clause::accelerators {

/// An accelerator cannot be preempted, so it declines more list cells or bytes than these.
inline constexpr std::size_t kMostCells = 1 << 17;
inline constexpr std::size_t kMostBytes = 1 << 20;

constexpr Result decline() { return badarg(); }

template <auto kBody>
constexpr BuiltinEntry accelerator(const char *name) {
    return nif<kBody>(nullptr, name);
}

/// For a pass over `size` bytes.
inline void charge_bytes(std::size_t size) { charge_work(size / 2); }

/// A character as a list element.
constexpr Term character(char value) { return Term::small(std::uint8_t(value)); }

BuiltinTable base64_table();
BuiltinTable binary_table();
BuiltinTable calendar_table();
BuiltinTable filename_table();
BuiltinTable format_table();
BuiltinTable json_decoding_table();
BuiltinTable json_encoding_table();
BuiltinTable letter_case_table();
BuiltinTable list_table();
BuiltinTable maps_table();
BuiltinTable printing_table();
BuiltinTable reading_table();
BuiltinTable scanner_table();
BuiltinTable sets_table();
BuiltinTable sorting_table();
BuiltinTable string_table();
BuiltinTable unicode_table();
BuiltinTable uri_table();
BuiltinTable writing_table();

}  // namespace clause::accelerators
