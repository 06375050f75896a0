#include "core/host/mounts.hpp"

#include <algorithm>

#include "core/host/archive_files.hpp"
#include "core/host/host.hpp"
#include "core/support/text.hpp"

namespace clause {
namespace {

/// Never destroyed: open files may outlive static objects.
ArchiveFiles *library = nullptr;

Mutex directory_mutex;
/// The current directory while it lies in the archive, where the host cannot follow. Otherwise empty.
std::string library_directory;

bool is_in_library(std::string_view absolute) {
    return library != nullptr && absolute.starts_with(kLibraryRoot) &&
           (absolute.size() == kLibraryRoot.size() || absolute[kLibraryRoot.size()] == '/');
}

/// Follows `path`, which starts in the archive. That has no links, so ".." is a matter of text.
Location locate_from_library(std::string_view path) {
    std::string inside;
    for (const std::string_view part : split(path.substr(kLibraryRoot.size()), '/')) {
        if (part == ".") continue;
        if (part != "..") {
            inside.append(inside.empty() ? "" : "/").append(part);
        } else if (inside.empty()) {
            const std::string_view rest = path.substr(part.data() + part.size() - path.data());
            return {&host(), rest.empty() ? "/" : std::string(rest)};
        } else {
            const std::size_t slash = inside.rfind('/');
            inside.resize(slash == std::string::npos ? 0 : slash);
        }
    }
    return {library, inside};
}

}  // namespace

bool mount_library(std::optional<Archive> archive) {
    if (archive) library = new ArchiveFiles(std::move(*archive));
    return archive.has_value();
}

Location locate(std::string_view path) {
    std::string full(path);
    if (!path.empty() && !path.starts_with('/')) {
        const Lock lock(directory_mutex);
        if (!library_directory.empty()) full.insert(0, library_directory + '/');
    }
    Location location{&host(), std::move(full)};
    // A path can leave the archive through ".." and enter it again.
    while (location.files != library && is_in_library(location.path)) {
        location = locate_from_library(location.path);
    }
    return location;
}

HostError current_directory(std::string &path) {
    const Lock lock(directory_mutex);
    path = library_directory;
    return path.empty() ? host().current_directory(path) : HostError::none;
}

HostError change_directory(std::string_view path) {
    const Location target = locate(path);
    const Lock lock(directory_mutex);
    if (target.files != library) {
        const HostError error = host().change_directory(target.path.c_str());
        if (error == HostError::none) library_directory.clear();
        return error;
    }
    FileStatus status{};
    const HostError error = library->status(target.path.c_str(), Links::follow, status);
    if (error != HostError::none) return error;
    if (status.type() != FileType::directory) return HostError::enotdir;
    library_directory.assign(kLibraryRoot).append(target.path.empty() ? "" : "/").append(target.path);
    return HostError::none;
}

HostError read_regular_file(std::string_view path, std::string &contents, std::size_t limit) {
    const auto [files, name] = locate(path);
    FileStatus status{};
    const HostError error = files->status(name.c_str(), Links::follow, status);
    if (error != HostError::none) return error;
    if (status.type() != FileType::regular) return HostError::einval;
    const Outcome opened = files->open(name.c_str(), open_flags::kRead);
    if (opened.failed()) return opened.error();

    const auto file = Descriptor(opened.value());
    contents.resize(std::min<std::uint64_t>(status.size, limit));
    const Outcome count = files->read(
        file, {reinterpret_cast<std::uint8_t *>(contents.data()), contents.size()}, FileSystem::kAtPosition);
    files->close(file);
    contents.resize(count.failed() ? 0 : count.value());
    return count.error();
}

}  // namespace clause
