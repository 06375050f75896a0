// The files of a POSIX system, as far as Linux and WASI agree on them.
#pragma once

#include <sys/stat.h>

#include "core/host/host.hpp"
#include "core/support/target.hpp"

namespace clause {

/// Given no time at all, node:wasi reports only that the time is up, whatever else is ready.
inline constexpr int kShortestPollMilliseconds = kIsWasm ? 1 : 0;

/// The error in errno.
HostError last_error();

/// For a call that gives -1 and sets errno when it fails.
inline HostError error_of(int result) { return result < 0 ? last_error() : HostError::none; }

/// A descriptor that cannot be polled counts as ready, so that using it shows what is wrong.
bool is_ready(Descriptor file, short event, int timeout_milliseconds);

bool is_regular(Descriptor file);

class PosixFiles : public Host {
  public:
    Outcome open(const char *path, unsigned flags) override;
    HostError close(Descriptor file) override;
    Outcome read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) override;
    Outcome write(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset) override;
    /// It does wait if the stream is in blocking mode.
    Outcome write_at_once(Descriptor stream, std::span<const std::uint8_t> bytes) override;
    Outcome seek(Descriptor file, std::int64_t offset, Whence whence) override;
    HostError truncate(Descriptor file, std::int64_t size) override;
    HostError allocate(Descriptor file, std::int64_t offset, std::int64_t size) override;
    HostError sync(Descriptor file, bool data_only) override;
    HostError status_of_open(Descriptor file, FileStatus &status) override;

    HostError status(const char *path, Links links, FileStatus &status) override;
    HostError list_directory(const char *path, std::string &names) override;
    HostError read_link(const char *path, std::string &target) override;

    HostError make_directory(const char *path) override;
    HostError remove_directory(const char *path) override;
    HostError remove_file(const char *path) override;
    HostError rename(const char *from, const char *to) override;
    HostError make_hard_link(const char *existing, const char *path) override;
    HostError make_symbolic_link(const char *target, const char *path) override;
    HostError set_times(const char *path, std::int64_t access_time, std::int64_t modification_time) override;

    HostError current_directory(std::string &path) override;
    HostError change_directory(const char *path) override;

  protected:
    ~PosixFiles() = default;

    /// Fills in `access`, and completes `mode` where the system does not. `path` is null for an open file.
    virtual void add_permissions(const char *path, FileStatus &status) = 0;
};

}  // namespace clause
