#include "core/host/machine_memory.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "core/support/text.hpp"
#include "native/control_groups.hpp"

namespace clause {
namespace {

/// Empty if there is no such file. The kernel's files do not know their sizes.
std::string text_of(const std::string &path) {
    char text[4096];
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return {};
    const ssize_t size = read(file, text, sizeof text);
    close(file);
    return {text, std::size_t(std::max<ssize_t>(size, 0))};
}

/// A container sees its own group as the root, and so may lack the folders that `group` names.
std::uint64_t lowest_from(std::string_view group, const std::string &root, std::string_view file) {
    std::uint64_t lowest = UINT64_MAX;
    for (;; group = group.substr(0, group.rfind('/'))) {
        const std::string text = text_of(std::string(root).append(group).append(file));
        std::uint64_t bytes = UINT64_MAX;  // Also for "max".
        std::from_chars(text.data(), text.data() + text.size(), bytes);
        lowest = std::min(lowest, bytes);
        if (!group.starts_with('/')) return lowest;
    }
}

}  // namespace

std::uint64_t control_group_memory(std::string_view membership, const std::string &root) {
    constexpr std::string_view kVersion1 = ":memory:";
    constexpr std::string_view kVersion2 = "0::";
    std::uint64_t lowest = UINT64_MAX;
    for (const std::string_view line : split(membership, '\n')) {
        if (line.starts_with(kVersion2)) {
            lowest = std::min(lowest, lowest_from(line.substr(kVersion2.size()), root, "/memory.max"));
        } else if (const std::size_t at = line.find(kVersion1); at != std::string_view::npos) {
            lowest = std::min(lowest, lowest_from(line.substr(at + kVersion1.size()), root + "/memory",
                                                  "/memory.limit_in_bytes"));
        }
    }
    return lowest;
}

std::uint64_t machine_memory() {
    std::uint64_t bytes = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    // These count address space, of which the allocator and the threads' stacks take much more than they use.
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0)
            bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur / 2);
    }
    return std::min(bytes, control_group_memory(text_of("/proc/self/cgroup"), "/sys/fs/cgroup"));
}

}  // namespace clause
