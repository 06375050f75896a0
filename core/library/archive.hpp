// The read-only archive that holds OTP's libraries. library/clause_archive.erl writes it.
//
// Numbers are 32-bit little-endian, and offsets count from the start of the archive:
//
//     "CLP1", number of files
//     per file, sorted by the bytes of its path: path offset, path size, data offset, packed size, size
//     per file: the CRC-32 of its data
//     the CRC-32 of all the above, and of the paths
//     the paths, then the data
//
// Data is a raw deflate stream, or the file itself when both sizes are equal. Directories are not
// recorded: one exists when a file lies below it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clause {

/// Paths are relative and normalised, as in "lib/kernel-11.0.1/ebin"; "" is the root. An archive never
/// changes, so any thread may use it.
class Archive {
  public:
    struct Entry {
        bool is_directory;
        /// Of the file once unpacked; zero for a directory.
        size_t size;
    };

    struct File {
        std::string_view path;
        std::span<const uint8_t> packed;
        size_t size;
        uint32_t checksum = 0;
    };

    using Reader = std::optional<std::vector<uint8_t>> (*)(std::string_view path);

    /// An archive whose data is elsewhere, and comes from `reader`. `files` are sorted by their paths.
    Archive(std::vector<File> files, Reader reader) : files_(std::move(files)), reader_(reader) {}

    /// Nothing if the index is damaged. `bytes` is not copied and must outlive the archive.
    static std::optional<Archive> open(std::span<const uint8_t> bytes);

    [[nodiscard]] std::optional<Entry> find(std::string_view path) const;

    /// Nothing if `path` is not a file or its data is damaged.
    [[nodiscard]] std::optional<std::vector<uint8_t>> read(std::string_view path) const;

    /// The sorted names directly inside `directory`; empty if there is no such directory.
    [[nodiscard]] std::vector<std::string> list(std::string_view directory) const;

  private:
    static std::optional<File> parse_record(std::span<const uint8_t> bytes, size_t offset);
    [[nodiscard]] const File *file_at(std::string_view path) const;
    [[nodiscard]] std::span<const File> files_starting_with(std::string_view prefix) const;

    std::vector<File> files_;
    Reader reader_;
};

/// Nothing unless `packed` is a raw deflate stream of just `size` bytes.
std::optional<std::vector<uint8_t>> inflate_exactly(std::span<const uint8_t> packed, size_t size);

}  // namespace clause
