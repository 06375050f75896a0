// The WASI preview 1 host. WASI has no users, permissions, signals, time zones or process ids.
#include <wasi/api.h>
#include <wasi/libc-find-relpath.h>

#include <climits>
#include <cstdlib>

#include "core/host/zone_rule.hpp"
#include "core/image/format.hpp"
#include "wasm_glue/wasi/polling_host.hpp"

namespace clause {
namespace {

class WasiHost final : public PollingHost {
  public:
    std::int64_t cpu_nanoseconds() override {
        __wasi_timestamp_t used = 0;
        if (__wasi_clock_time_get(__WASI_CLOCKID_PROCESS_CPUTIME_ID, 1, &used) == 0)
            return std::int64_t(used);
        // Wasmtime has no such clock. The time awake comes nearest.
        return monotonic_nanoseconds() - started_ - slept_nanoseconds();
    }
    LocalZone local_zone_at(std::int64_t posix_seconds) override {
        return zone_by_environment(posix_seconds).value_or(LocalZone{0, false});
    }
    SystemDescription describe_system() override { return {"wasi", {0, 1, 0}, 1, 1}; }
    HostError set_permissions(const char *path, std::uint32_t /*mode*/) override { return refuse(path); }
    HostError set_owner(const char *path, std::int32_t /*user*/, std::int32_t /*group*/) override {
        return refuse(path);
    }
    /// wasi-libc keeps the name as it is given, with any ".." and links in it.
    HostError change_directory(const char *path) override {
        char resolved[PATH_MAX];
        return PosixHost::change_directory(realpath(path, resolved) != nullptr ? resolved : path);
    }
    Outcome open(const char *path, unsigned flags) override {
        const Outcome opened = PosixHost::open(path, flags);
        if (opened.failed() && !is_shared(path)) unshared_path_ = path;
        return opened;
    }

    /// To Erlang code such a file simply is not there, which would leave its user puzzled.
    void explain_failure() {
        if (unshared_path_.empty()) return;
        print(kStandardError,
              "clause: " + unshared_path_ +
                  " is outside the directories that the WASI engine shares; add its directory with --dir\n");
    }

  private:
    static bool is_shared(const char *path) {
        const char *directory = nullptr;
        char buffer[PATH_MAX];
        char *rest = buffer;
        return __wasilibc_find_relpath(path, &directory, &rest, sizeof buffer) >= 0;
    }

    HostError refuse(const char *path) {
        FileStatus facts{};
        const HostError error = status(path, Links::follow, facts);
        return error == HostError::none ? HostError::enotsup : error;
    }

    void add_permissions(const char * /*path*/, FileStatus &status) override {
        status.access = FileStatus::kReadable | FileStatus::kWritable;
        status.mode |= status.type() == FileType::directory ? 0755 : 0644;
    }

    std::string unshared_path_;  ///< The latest that could not be opened.
    std::int64_t started_ = monotonic_nanoseconds();
};

WasiHost &wasi_host() {
    static WasiHost instance;
    return instance;
}

}  // namespace

Host &host() { return wasi_host(); }

}  // namespace clause

int main(int argument_count, char **arguments) {
    // A WASI program is told no current directory. It stays at "/" unless PWD names one that it can reach.
    if (const char *directory = std::getenv("PWD")) clause::host().change_directory(directory);
    const int status =
        clause::wasi_host().run(argument_count, arguments, clause::attached_image.archive.items());
    if (status != 0) clause::wasi_host().explain_failure();
    return status;
}
