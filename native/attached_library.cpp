#include "native/attached_library.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string_view>

namespace clause {
namespace {

constexpr std::string_view kMark = "clause:library:1";

/// It follows the archive, and ends the file.
struct Trailer {
    std::uint64_t archive_bytes;
    char mark[kMark.size()];
};

std::optional<std::span<const std::uint8_t>> map_archive(int file) {
    Trailer trailer{};
    const off_t end = lseek(file, -off_t{sizeof trailer}, SEEK_END);
    if (end < 0 || read(file, &trailer, sizeof trailer) != sizeof trailer ||
        std::string_view(trailer.mark, sizeof trailer.mark) != kMark) {
        return std::nullopt;
    }
    const void *start = mmap(nullptr, end, PROT_READ, MAP_PRIVATE, file, 0);
    // Booting refuses an empty archive as damaged.
    if (start == MAP_FAILED || trailer.archive_bytes > std::uint64_t(end))
        return std::span<const std::uint8_t>();
    return std::span(static_cast<const std::uint8_t *>(start), end).last(trailer.archive_bytes);
}

}  // namespace

std::optional<std::span<const std::uint8_t>> attached_library() {
    const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0) return std::nullopt;
    const auto archive = map_archive(file);
    close(file);
    return archive;
}

}  // namespace clause
