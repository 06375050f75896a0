#include "posix/posix_files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace clause {
namespace {

constexpr std::size_t kLongestPath = 4096;

Outcome outcome_of(std::int64_t result) { return result < 0 ? Outcome(last_error()) : Outcome(result); }

/// Fails as a call of the system would if a path is empty, which wasi-libc takes for the current directory.
bool are_named(const auto *...paths) {
    errno = ENOENT;
    return ((*paths != '\0') && ...);
}

FileType type_of(mode_t mode) {
    if (S_ISREG(mode)) return FileType::regular;
    if (S_ISDIR(mode)) return FileType::directory;
    if (S_ISLNK(mode)) return FileType::symlink;
    return S_ISCHR(mode) || S_ISBLK(mode) ? FileType::device : FileType::other;
}

FileStatus status_from(const struct stat &facts) {
    return {.type_number = std::int64_t(type_of(facts.st_mode)),
            .size = facts.st_size,
            .access = 0,
            .access_time = facts.st_atim.tv_sec,
            .modification_time = facts.st_mtim.tv_sec,
            .change_time = facts.st_ctim.tv_sec,
            .mode = facts.st_mode,
            .links = std::int64_t(facts.st_nlink),
            .device = std::int64_t(facts.st_dev),
            .special_device = std::int64_t(facts.st_rdev),
            .inode = std::int64_t(facts.st_ino),
            .user = facts.st_uid,
            .group = facts.st_gid};
}

int posix_flags(unsigned flags) {
    using namespace open_flags;
    int result = O_RDONLY;
    if ((flags & kWrite) != 0) result = O_CREAT | ((flags & kRead) != 0 ? O_RDWR : O_WRONLY);
    if ((flags & kAppend) != 0) result |= O_APPEND;
    if ((flags & kTruncate) != 0) result |= O_TRUNC;
    if ((flags & kExclusive) != 0) result |= O_EXCL;
    if ((flags & kSync) != 0) result |= O_SYNC;
    return result | O_CLOEXEC | O_NOCTTY;
}

}  // namespace

HostError last_error() {
    switch (errno) {
#define CLAUSE_CASE(name, posix_name) \
    case posix_name:                  \
        return HostError::name;
        CLAUSE_HOST_ERRORS(CLAUSE_CASE)
#undef CLAUSE_CASE
        case ENOSYS:
            return HostError::enotsup;
#ifdef ENOTCAPABLE
        case ENOTCAPABLE:
            return HostError::eacces;
#endif
        default:
            return HostError::eio;
    }
}

bool is_ready(Descriptor file, short event, int timeout_milliseconds) {
    pollfd request{file, event, 0};
    return poll(&request, 1, timeout_milliseconds) != 0;
}

bool is_regular(Descriptor file) {
    struct stat facts{};
    return fstat(file, &facts) == 0 && S_ISREG(facts.st_mode);
}

Outcome PosixFiles::open(const char *path, unsigned flags) {
    const int file = are_named(path) ? ::open(path, posix_flags(flags), 0666) : -1;
    if (file < 0) return last_error();
    // Only now: a FIFO that is opened without blocking reads as ended until it has a writer.
    if (!is_regular(file)) fcntl(file, F_SETFL, fcntl(file, F_GETFL) | O_NONBLOCK);
    return file;
}

HostError PosixFiles::close(Descriptor file) { return error_of(::close(file)); }

Outcome PosixFiles::read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) {
    if (offset != kAtPosition) return outcome_of(pread(file, buffer.data(), buffer.size(), offset));
    // Standard input is shared with other programs, so it must be left in blocking mode.
    if (file == kStandardInput) {
        static const bool can_block = !is_regular(kStandardInput);
        if (can_block && !is_ready(file, POLLIN, kShortestPollMilliseconds)) return HostError::eagain;
    }
    return outcome_of(::read(file, buffer.data(), buffer.size()));
}

Outcome PosixFiles::write(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset) {
    if (offset != kAtPosition) return outcome_of(pwrite(file, bytes.data(), bytes.size(), offset));
    while (true) {
        const Outcome written = PosixFiles::write_at_once(file, bytes);
        if (written.error() != HostError::eagain) return written;
        is_ready(file, POLLOUT, -1);
    }
}

Outcome PosixFiles::write_at_once(Descriptor stream, std::span<const std::uint8_t> bytes) {
    return outcome_of(::write(stream, bytes.data(), bytes.size()));
}

Outcome PosixFiles::seek(Descriptor file, std::int64_t offset, Whence whence) {
    constexpr int kOrigins[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    return outcome_of(lseek(file, offset, kOrigins[int(whence)]));
}

HostError PosixFiles::truncate(Descriptor file, std::int64_t size) { return error_of(ftruncate(file, size)); }

HostError PosixFiles::allocate(Descriptor file, std::int64_t offset, std::int64_t size) {
    errno = posix_fallocate(file, offset, size);
    return errno == 0 ? HostError::none : last_error();
}

HostError PosixFiles::sync(Descriptor file, bool data_only) {
    return error_of(data_only ? fdatasync(file) : fsync(file));
}

HostError PosixFiles::status_of_open(Descriptor file, FileStatus &status) {
    struct stat facts{};
    if (fstat(file, &facts) < 0) return last_error();
    status = status_from(facts);
    add_permissions(nullptr, status);
    return HostError::none;
}

HostError PosixFiles::status(const char *path, Links links, FileStatus &status) {
    if (!are_named(path)) return last_error();
    struct stat facts{};
    if ((links == Links::follow ? stat(path, &facts) : lstat(path, &facts)) < 0) return last_error();
    status = status_from(facts);
    add_permissions(path, status);
    return HostError::none;
}

HostError PosixFiles::list_directory(const char *path, std::string &names) {
    DIR *directory = are_named(path) ? opendir(path) : nullptr;
    if (directory == nullptr) return last_error();
    // Only errno tells a failure from the end.
    for (errno = 0; const dirent *entry = readdir(directory); errno = 0) {
        const std::string_view name = entry->d_name;
        if (name != "." && name != "..") names.append(name).push_back('\0');
    }
    const HostError error = errno == 0 ? HostError::none : last_error();
    closedir(directory);
    return error;
}

HostError PosixFiles::read_link(const char *path, std::string &target) {
    char buffer[kLongestPath];
    const Outcome size = outcome_of(are_named(path) ? readlink(path, buffer, sizeof buffer) : -1);
    if (!size.failed()) target.assign(buffer, size.value());
    return size.error();
}

HostError PosixFiles::make_directory(const char *path) {
    return error_of(are_named(path) ? mkdir(path, 0777) : -1);
}
HostError PosixFiles::remove_directory(const char *path) {
    return error_of(are_named(path) ? rmdir(path) : -1);
}
HostError PosixFiles::remove_file(const char *path) { return error_of(are_named(path) ? unlink(path) : -1); }
HostError PosixFiles::rename(const char *from, const char *to) {
    return error_of(are_named(from, to) ? ::rename(from, to) : -1);
}

HostError PosixFiles::make_hard_link(const char *existing, const char *path) {
    return error_of(are_named(existing, path) ? link(existing, path) : -1);
}

HostError PosixFiles::make_symbolic_link(const char *target, const char *path) {
    return error_of(are_named(target, path) ? symlink(target, path) : -1);
}

HostError PosixFiles::set_times(const char *path, std::int64_t access_time, std::int64_t modification_time) {
    const timespec times[] = {{access_time, 0}, {modification_time, 0}};
    return error_of(are_named(path) ? utimensat(AT_FDCWD, path, times, 0) : -1);
}

HostError PosixFiles::current_directory(std::string &path) {
    char buffer[kLongestPath];
    if (getcwd(buffer, sizeof buffer) == nullptr) return last_error();
    path = buffer;
    return HostError::none;
}

HostError PosixFiles::change_directory(const char *path) {
    return error_of(are_named(path) ? chdir(path) : -1);
}

}  // namespace clause
