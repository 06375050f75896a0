// The library archive as a read-only file system. Its paths are those of the archive.
#pragma once

#include <optional>
#include <vector>

#include "core/host/file_system.hpp"
#include "core/library/archive.hpp"
#include "core/support/target.hpp"

namespace clause {

class ArchiveFiles final : public FileSystem {
  public:
    explicit ArchiveFiles(Archive archive) : archive_(std::move(archive)) {}

    Outcome open(const char *path, unsigned flags) override;
    HostError close(Descriptor file) override;
    Outcome read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) override;
    Outcome write(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset) override;
    Outcome seek(Descriptor file, std::int64_t offset, Whence whence) override;
    HostError status_of_open(Descriptor file, FileStatus &status) override;
    HostError status(const char *path, Links links, FileStatus &status) override;
    HostError list_directory(const char *path, std::string &names) override;
    HostError read_link(const char *path, std::string &target) override;

  private:
    struct OpenFile {
        Archive::Entry entry;
        std::vector<std::uint8_t> contents;
        std::int64_t position = 0;
    };

    Archive archive_;
    Mutex mutex_;
    /// By descriptor. Only descriptors that `open` gave, and that are still open, are ever passed in.
    std::vector<std::optional<OpenFile>> open_files_;
};

}  // namespace clause
