// The container of a .beam file: an IFF form of chunks, each with a name of four letters.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/support/bytes.hpp"

namespace clause {

/// A view of bytes that it does not own.
class BeamFile {
  public:
    using Chunk = std::span<const std::uint8_t>;

    /// The size of a FunT entry, which ends in four bytes that are derived from the MD5.
    static constexpr std::size_t kLambdaBytes = 24;

    /// Empty unless the header is right and every chunk lies within the form. Bytes after it are ignored.
    static std::optional<BeamFile> open(std::span<const std::uint8_t> bytes);

    std::optional<Chunk> chunk(std::string_view name) const;

    /// Of the chunks that bear on what the code does, as beam_lib:md5/1 gives it.
    std::array<std::uint8_t, 16> md5() const;

    /// OTP's compiler leaves the MD5 in the attribute `vsn`, unless the source sets that, and 27 bits of it
    /// with each fun. True if there is such a record and none agrees with `md5`.
    bool belies(const std::array<std::uint8_t, 16> &md5) const;

    /// The modules of Clause's library end in a chunk Seal: their MD5, and a CRC-32 of the chunks before.
    /// Loading takes the MD5 from there, and leaves checking a function's operands to its first call.
    bool is_sealed() const { return !sealed_md5_.empty(); }

  private:
    explicit BeamFile(std::span<const std::uint8_t> chunks) : chunks_(chunks) {}

    void check_seal();

    std::span<const std::uint8_t> chunks_;
    std::span<const std::uint8_t> sealed_md5_;
};

}  // namespace clause
