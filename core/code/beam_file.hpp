// The container of a .beam file: an IFF form of chunks, each with a name of four letters.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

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

  private:
    explicit BeamFile(std::span<const std::uint8_t> chunks) : chunks_(chunks) {}

    std::span<const std::uint8_t> chunks_;
};

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
    return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

}  // namespace clause
