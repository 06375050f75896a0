#include "native/attached_library.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string_view>

namespace clause {
namespace {

constexpr std::string_view kMark = "clause:library:1";

/// `clause build` changes the last letter in its copy of this program, which then knows to expect an archive.
const volatile char kKind[] = "clause:built:n";

/// It follows the archive, and ends the file.
struct Trailer {
    std::uint64_t archive_bytes;
    char mark[kMark.size()];
};

/// Empty if it is not there, which booting refuses as damage.
std::span<const std::uint8_t> map_archive(int file) {
    Trailer trailer{};
    const off_t end = lseek(file, -off_t{sizeof trailer}, SEEK_END);
    if (end < 0 || read(file, &trailer, sizeof trailer) != sizeof trailer ||
        std::string_view(trailer.mark, sizeof trailer.mark) != kMark) {
        return {};
    }
    const void *start = mmap(nullptr, end, PROT_READ, MAP_PRIVATE, file, 0);
    if (start == MAP_FAILED || trailer.archive_bytes > std::uint64_t(end)) return {};
    return std::span(static_cast<const std::uint8_t *>(start), end).last(trailer.archive_bytes);
}

}  // namespace

std::optional<std::span<const std::uint8_t>> attached_library() {
    if (kKind[sizeof kKind - 2] == 'n') return std::nullopt;
    const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    const auto archive = map_archive(file);
    close(file);
    return archive;
}

}  // namespace clause
