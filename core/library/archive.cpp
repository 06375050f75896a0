#include "core/library/archive.hpp"

#include <zlib.h>

#include <algorithm>

#include "core/external/compression.hpp"
#include "core/support/bytes.hpp"
#include "core/support/heap_sort.hpp"

namespace clause {

namespace {

constexpr std::string_view kMagic = "CLP1";
constexpr size_t kNumberBytes = 4;
constexpr size_t kHeaderBytes = kMagic.size() + kNumberBytes;
constexpr size_t kRecordBytes = 5 * kNumberBytes;

uint32_t number_at(std::span<const uint8_t> bytes, size_t offset) {
    return uint32_t{bytes[offset]} | uint32_t{bytes[offset + 1]} << 8 | uint32_t{bytes[offset + 2]} << 16 |
           uint32_t{bytes[offset + 3]} << 24;
}

std::optional<std::span<const uint8_t>> slice(std::span<const uint8_t> bytes, size_t offset, size_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
    return bytes.subspan(offset, size);
}

uint32_t checksum_of(std::span<const uint8_t> bytes, uint32_t of_earlier = 0) {
    return crc32_z(of_earlier, bytes.data(), bytes.size());
}

std::string prefix_of_children(std::string_view directory) {
    return directory.empty() ? std::string() : std::string(directory) + '/';
}

}  // namespace

std::optional<std::vector<uint8_t>> inflate_exactly(std::span<const uint8_t> packed, size_t size) {
    std::vector<uint8_t> contents(size);
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return std::nullopt;
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = contents.data();
    stream.avail_out = static_cast<uInt>(size);
    const bool complete = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    if (!complete) return std::nullopt;
    return contents;
}

std::optional<Archive> Archive::open(std::span<const uint8_t> bytes) {
    if (bytes.size() < kHeaderBytes || !as_text(bytes).starts_with(kMagic)) return std::nullopt;
    const size_t count = number_at(bytes, kMagic.size());
    const uint64_t index_bytes = kHeaderBytes + uint64_t{count} * (kRecordBytes + kNumberBytes);
    if (index_bytes + kNumberBytes > bytes.size()) return std::nullopt;

    std::vector<File> files;
    files.reserve(count);
    size_t path_bytes = 0;
    for (size_t index = 0; index < count; ++index) {
        std::optional<File> file = parse_record(bytes, kHeaderBytes + index * kRecordBytes);
        if (!file || (!files.empty() && files.back().path >= file->path)) return std::nullopt;
        file->checksum = number_at(bytes, kHeaderBytes + count * kRecordBytes + index * kNumberBytes);
        path_bytes += file->path.size();
        files.push_back(*file);
    }
    const auto paths = slice(bytes, index_bytes + kNumberBytes, path_bytes);
    if (!paths || checksum_of(*paths, checksum_of(bytes.first(index_bytes))) != number_at(bytes, index_bytes))
        return std::nullopt;
    return Archive(std::move(files), nullptr);
}

std::optional<Archive::Entry> Archive::find(std::string_view path) const {
    if (const File *file = file_at(path)) return Entry{.is_directory = false, .size = file->size};
    if (!path.empty() && files_starting_with(prefix_of_children(path)).empty()) return std::nullopt;
    return Entry{.is_directory = true, .size = 0};
}

std::optional<std::vector<uint8_t>> Archive::read(std::string_view path) const {
    const File *file = file_at(path);
    if (file == nullptr) return std::nullopt;
    if (reader_ != nullptr) return reader_(path);
    if (checksum_of(file->packed) != file->checksum) return std::nullopt;
    if (file->packed.size() != file->size) return inflate_exactly(file->packed, file->size);
    return std::vector<uint8_t>(file->packed.begin(), file->packed.end());
}

std::vector<std::string> Archive::list(std::string_view directory) const {
    const std::string prefix = prefix_of_children(directory);
    std::vector<std::string> names;
    for (const File &file : files_starting_with(prefix)) {
        const std::string_view below = file.path.substr(prefix.size());
        const std::string_view name = below.substr(0, below.find('/'));
        if (names.empty() || names.back() != name) names.emplace_back(name);
    }
    // The order of paths is not that of names: "a-b/x" comes before "a/x".
    heap_sort(names);
    return names;
}

std::optional<Archive::File> Archive::parse_record(std::span<const uint8_t> bytes, size_t offset) {
    const auto field = [&](size_t index) { return number_at(bytes, offset + index * kNumberBytes); };
    const auto path = slice(bytes, field(0), field(1));
    const auto packed = slice(bytes, field(2), field(3));
    const size_t size = field(4);
    if (!path || path->empty() || !packed) return std::nullopt;
    if (size < packed->size() || size > packed->size() * kBestDeflateRatio) return std::nullopt;
    return File{.path = as_text(*path), .packed = *packed, .size = size};
}

const Archive::File *Archive::file_at(std::string_view path) const {
    const auto found = std::ranges::lower_bound(files_, path, {}, &File::path);
    return found != files_.end() && found->path == path ? &*found : nullptr;
}

std::span<const Archive::File> Archive::files_starting_with(std::string_view prefix) const {
    const auto start_of_path = [&](const File &file) { return file.path.substr(0, prefix.size()); };
    return std::ranges::equal_range(files_, prefix, {}, start_of_path);
}

}  // namespace clause
