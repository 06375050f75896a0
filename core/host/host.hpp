// All that the core knows of the world. Each program defines host(); any scheduler thread may call it.
// What a host has to tell the core, it tells through events.hpp.
#pragma once

#include <string>
#include <string_view>

#include "core/host/file_system.hpp"

namespace clause {

// clang-format off
/// X(name in Erlang, name in <signal.h>).
#define CLAUSE_SIGNALS(X) \
    X(sighup, SIGHUP) X(sigquit, SIGQUIT) X(sigabrt, SIGABRT) X(sigalrm, SIGALRM) X(sigterm, SIGTERM) \
    X(sigusr1, SIGUSR1) X(sigusr2, SIGUSR2) X(sigchld, SIGCHLD) X(sigstop, SIGSTOP) X(sigtstp, SIGTSTP) \
    X(sigcont, SIGCONT) X(sigwinch, SIGWINCH) X(sigint, SIGINT)
// clang-format on

enum class OsSignal : std::uint8_t {
#define CLAUSE_ENUMERATOR(name, posix_name) name,
    CLAUSE_SIGNALS(CLAUSE_ENUMERATOR)
#undef CLAUSE_ENUMERATOR
};

enum class SignalAction : std::uint8_t { system_default, ignore, report };

struct LocalZone {
    std::int32_t seconds_east;  ///< Local time less UTC.
    bool is_daylight_saving;
};

struct SystemDescription {
    std::string name;  ///< As in os:type() = {unix, Name}.
    std::int32_t version[3];
    std::int32_t processors;
    std::int32_t process_id;
};

struct TerminalSize {
    std::int32_t columns;
    std::int32_t rows;
};

enum class TerminalMode : std::uint8_t {
    lines,     ///< As the terminal was found.
    keys,      ///< No echo, no editing, and no translation of line ends either way.
    all_keys,  ///< The same, and ^C is input rather than a signal.
};

/// Its file system has the three standard descriptors open. `write` to those never answers eagain.
class Host : public FileSystem {
  public:
    /// From any origin; never goes back.
    virtual std::int64_t monotonic_nanoseconds() = 0;
    /// Since 1970, UTC.
    virtual std::int64_t system_nanoseconds() = 0;
    /// The processor time that this program has used.
    virtual std::int64_t cpu_nanoseconds() = 0;
    virtual LocalZone local_zone_at(std::int64_t posix_seconds) = 0;

    virtual SystemDescription describe_system() = 0;
    /// Each NAME=value, followed by a NUL.
    virtual std::string environment() = 0;

    /// Asks for one call of report_input, once reading `stream` would give data, the end or an error.
    virtual void watch_input(Descriptor stream) = 0;
    /// Writes as much as a stream takes without waiting. If that is nothing, it answers eagain.
    virtual Outcome write_at_once(Descriptor stream, std::span<const std::uint8_t> bytes) = 0;
    /// Asks for one call of report_room, once write_at_once would make progress or fail.
    virtual void watch_room(Descriptor stream) = 0;

    virtual bool is_terminal(Descriptor stream) = 0;
    virtual HostError terminal_size(Descriptor /*stream*/, TerminalSize & /*size*/) {
        return HostError::enotsup;
    }
    /// Of standard input. However the program ends, the host goes back to `lines`.
    virtual HostError set_terminal_mode(TerminalMode mode) {
        return mode == TerminalMode::lines ? HostError::none : HostError::enotsup;
    }
    /// `report` asks for calls of report_signal. A host that gets no signals has nothing to do.
    virtual void set_signal_action(OsSignal /*signal*/, SignalAction /*action*/) {}

    HostError print(Descriptor stream, std::string_view text);

  protected:
    ~Host() = default;
};

Host &host();

/// The host is asked only once: every operation on a file name calls os:type/0.
const SystemDescription &system_description();

}  // namespace clause
