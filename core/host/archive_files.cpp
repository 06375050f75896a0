#include "core/host/archive_files.hpp"

#include <algorithm>

#include "core/host/host.hpp"
#include "core/memory/allocator.hpp"

namespace clause {
namespace {

FileStatus status_of(Archive::Entry entry) {
    FileStatus status{};
    status.type_number = std::int64_t(entry.is_directory ? FileType::directory : FileType::regular);
    status.size = std::int64_t(entry.size);
    status.access = FileStatus::kReadable;
    status.mode = entry.is_directory ? 040555 : 0100444;
    status.links = 1;
    return status;
}

}  // namespace

Outcome ArchiveFiles::open(const char *path, unsigned flags) {
    if ((flags & open_flags::kWrite) != 0) return HostError::erofs;
    const std::optional<Archive::Entry> entry = archive_.find(path);
    if (!entry) return HostError::enoent;
    OpenFile opened{*entry, {}};
    if (!entry->is_directory) {
        std::optional<std::vector<std::uint8_t>> contents = archive_.read(path);
        if (!contents && has_run_out_of_memory()) return HostError::enomem;
        if (!contents) {
            // Whoever looks for a module takes any error to mean that there is none.
            host().print(kStandardError,
                         "clause: the library archive is damaged at " + std::string(path) + "\n");
            return HostError::eio;
        }
        opened.contents = std::move(*contents);
    }

    const Lock lock(mutex_);
    auto slot = std::find(open_files_.begin(), open_files_.end(), std::nullopt);
    if (slot == open_files_.end()) slot = open_files_.emplace(slot);
    *slot = std::move(opened);
    return slot - open_files_.begin();
}

HostError ArchiveFiles::close(Descriptor file) {
    const Lock lock(mutex_);
    open_files_[file].reset();
    return HostError::none;
}

Outcome ArchiveFiles::read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) {
    const Lock lock(mutex_);
    OpenFile &opened = *open_files_[file];
    if (opened.entry.is_directory) return HostError::eisdir;
    const std::int64_t size = std::ssize(opened.contents);
    const std::int64_t start = std::min(offset == kAtPosition ? opened.position : offset, size);
    const std::int64_t count = std::min<std::int64_t>(size - start, std::ssize(buffer));
    std::copy_n(opened.contents.begin() + start, count, buffer.begin());
    if (offset == kAtPosition) opened.position += count;
    return count;
}

Outcome ArchiveFiles::write(Descriptor /*file*/, std::span<const std::uint8_t> /*bytes*/,
                            std::int64_t /*offset*/) {
    return HostError::ebadf;
}

Outcome ArchiveFiles::seek(Descriptor file, std::int64_t offset, Whence whence) {
    const Lock lock(mutex_);
    OpenFile &opened = *open_files_[file];
    std::int64_t position = 0;
    if (whence != Whence::start)
        position = whence == Whence::end ? std::ssize(opened.contents) : opened.position;
    if (__builtin_add_overflow(position, offset, &position) || position < 0) return HostError::einval;
    opened.position = position;
    return position;
}

HostError ArchiveFiles::status_of_open(Descriptor file, FileStatus &status) {
    const Lock lock(mutex_);
    status = status_of(open_files_[file]->entry);
    return HostError::none;
}

HostError ArchiveFiles::status(const char *path, Links /*links*/, FileStatus &status) {
    const std::optional<Archive::Entry> entry = archive_.find(path);
    if (!entry) return HostError::enoent;
    status = status_of(*entry);
    return HostError::none;
}

HostError ArchiveFiles::list_directory(const char *path, std::string &names) {
    const std::optional<Archive::Entry> entry = archive_.find(path);
    if (!entry) return HostError::enoent;
    if (!entry->is_directory) return HostError::enotdir;
    for (const std::string &name : archive_.list(path)) names.append(name).push_back('\0');
    return HostError::none;
}

HostError ArchiveFiles::read_link(const char *path, std::string & /*target*/) {
    return archive_.find(path) ? HostError::einval : HostError::enoent;
}

}  // namespace clause
