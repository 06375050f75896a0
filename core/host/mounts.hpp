// The one tree of files that Erlang code sees: the host's, with the library archive at /otp.
#pragma once

#include <string>
#include <string_view>

#include "core/host/file_system.hpp"
#include "core/library/archive.hpp"

namespace clause {

inline constexpr std::string_view kLibraryRoot = "/otp";

/// False if there is no `archive`.
[[nodiscard]] bool mount_library(std::optional<Archive> archive);

/// A file system, and what a path is called in it.
struct Location {
    FileSystem *files;
    std::string path;
};

Location locate(std::string_view path);

HostError current_directory(std::string &path);
HostError change_directory(std::string_view path);

/// Reads the start of a regular file, or with no `limit` all of it. Anything else is left unread, as einval.
HostError read_regular_file(std::string_view path, std::string &contents,
                            std::size_t limit = std::string::npos);

}  // namespace clause
