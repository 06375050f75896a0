// The host of the native build: POSIX with users, terminals and signals.
#pragma once

#include "posix/posix_host.hpp"

namespace clause {

class NativeHost final : public PosixHost {
  public:
    /// Sets up the standard descriptors and the signals as the runtime expects them.
    void take_over_process();

    std::int64_t cpu_nanoseconds() override;
    SystemDescription describe_system() override;
    void watch_input(Descriptor stream) override;
    Outcome write_at_once(Descriptor stream, std::span<const std::uint8_t> bytes) override;
    void watch_room(Descriptor stream) override;
    HostError close(Descriptor file) override;
    HostError terminal_size(Descriptor stream, TerminalSize &size) override;
    HostError set_terminal_mode(TerminalMode mode) override;
    void set_signal_action(OsSignal signal, SignalAction action) override;
    HostError set_permissions(const char *path, std::uint32_t mode) override;
    HostError set_owner(const char *path, std::int32_t user, std::int32_t group) override;

  private:
    void add_permissions(const char *path, FileStatus &status) override;
    int run_until_halt() override;
};

NativeHost &native_host();

}  // namespace clause
