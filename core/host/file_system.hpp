// Files, with the meaning that POSIX gives each call. Whatever a file system does not override answers
// as an empty, read-only one would, so a host implements only what it has.
//
// Paths are NUL-terminated bytes. Calls complete before they return. A stream with nothing to read answers
// eagain rather than wait; the core then asks Host::watch_input, and reads again when that is answered.
#pragma once

#include <span>
#include <string>

#include "core/host/host_error.hpp"

namespace clause {

using Descriptor = std::int32_t;
inline constexpr Descriptor kStandardInput = 0;
inline constexpr Descriptor kStandardOutput = 1;
inline constexpr Descriptor kStandardError = 2;

namespace open_flags {
inline constexpr unsigned kRead = 1;
inline constexpr unsigned kWrite = 2;  ///< Creates the file if it is missing.
inline constexpr unsigned kAppend = 4;
inline constexpr unsigned kTruncate = 8;
inline constexpr unsigned kExclusive = 16;
inline constexpr unsigned kSync = 32;
}  // namespace open_flags

enum class FileType : std::uint8_t { regular, directory, symlink, device, other };
enum class Whence : std::uint8_t { start, current, end };
enum class Links : std::uint8_t { keep, follow };

/// Thirteen 64-bit integers, so that a foreign host can fill it as an array.
struct FileStatus {
    static constexpr std::int64_t kReadable = 1;
    static constexpr std::int64_t kWritable = 2;

    std::int64_t type_number;  ///< A FileType.
    std::int64_t size;
    std::int64_t access;       ///< What this program may do with it.
    std::int64_t access_time;  ///< The three times are POSIX seconds.
    std::int64_t modification_time;
    std::int64_t change_time;
    std::int64_t mode;  ///< With the type bits, as in st_mode.
    std::int64_t links;
    std::int64_t device;
    std::int64_t special_device;
    std::int64_t inode;
    std::int64_t user;
    std::int64_t group;

    FileType type() const { return FileType(type_number); }
};

class FileSystem {
  public:
    /// As an offset: at the descriptor's position, which then moves.
    static constexpr std::int64_t kAtPosition = -1;

    // NOLINTBEGIN(*-named-parameter, *-unused-parameters)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"
    /// Gives a descriptor. A directory may be opened for reading. A host that must not wait for the other end
    /// of a named pipe answers eagain.
    virtual Outcome open(const char *path, unsigned flags) { return HostError::enoent; }
    virtual HostError close(Descriptor file) { return HostError::ebadf; }
    /// Both give the number of bytes, which may be fewer than asked for. Reading 0 is the end of the file.
    virtual Outcome read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) = 0;
    virtual Outcome write(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset) = 0;
    /// Gives the new position.
    virtual Outcome seek(Descriptor file, std::int64_t offset, Whence whence) { return HostError::espipe; }
    virtual HostError truncate(Descriptor file, std::int64_t size) { return HostError::einval; }
    virtual HostError allocate(Descriptor file, std::int64_t offset, std::int64_t size) {
        return HostError::enotsup;
    }
    /// Returns when the data, and unless `data_only` the metadata too, is on the storage device.
    virtual HostError sync(Descriptor file, bool data_only) { return HostError::none; }
    virtual HostError status_of_open(Descriptor file, FileStatus &status) { return HostError::ebadf; }

    virtual HostError status(const char *path, Links links, FileStatus &status) { return HostError::enoent; }
    /// Appends each name but "." and "..", followed by a NUL.
    virtual HostError list_directory(const char *path, std::string &names) { return HostError::enoent; }
    virtual HostError read_link(const char *path, std::string &target) { return HostError::einval; }

    virtual HostError make_directory(const char *path) { return HostError::erofs; }
    virtual HostError remove_directory(const char *path) { return HostError::erofs; }
    virtual HostError remove_file(const char *path) { return HostError::erofs; }
    virtual HostError rename(const char *from, const char *to) { return HostError::erofs; }
    virtual HostError make_hard_link(const char *existing, const char *path) { return HostError::erofs; }
    virtual HostError make_symbolic_link(const char *target, const char *path) { return HostError::erofs; }
    virtual HostError set_permissions(const char *path, std::uint32_t mode) { return HostError::erofs; }
    /// -1 leaves that one as it is.
    virtual HostError set_owner(const char *path, std::int32_t user, std::int32_t group) {
        return HostError::erofs;
    }
    virtual HostError set_times(const char *path, std::int64_t access_time, std::int64_t modification_time) {
        return HostError::erofs;
    }

    virtual HostError current_directory(std::string &path) {
        path = "/";
        return HostError::none;
    }
    virtual HostError change_directory(const char *path) { return HostError::enoent; }
#pragma clang diagnostic pop
    // NOLINTEND(*-named-parameter, *-unused-parameters)

    /// Stops at the first error.
    HostError write_all(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset);

  protected:
    ~FileSystem() = default;
};

}  // namespace clause
