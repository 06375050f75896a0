// External programs, for a host that can start them. It only moves bytes and reports: options, framing and
// queues are the core's (core/port/stream_port.hpp).
#pragma once

#include <string>
#include <vector>

#include "core/host/file_system.hpp"
#include "core/port/io_vector.hpp"
#include "core/term/views.hpp"

namespace clause {

inline constexpr Descriptor kNoStream = -1;
inline constexpr std::string_view kShell = "/bin/sh";

struct ProgramRequest {
    std::string path;
    std::vector<std::string> arguments;    ///< From the name that it is to see for itself on.
    std::vector<std::string> environment;  ///< Each NAME=value.
    std::string directory;                 ///< Empty for the current one.
    bool uses_stdio = true;                ///< Otherwise it reads descriptor 3 and writes 4.
    bool merges_errors = false;            ///< Its standard error goes where its output does.
    /// A stream that is not piped is the runtime's own.
    bool pipes_input = true;
    bool pipes_output = true;
};

struct Program {
    /// If the file or the directory would not do, the system's number for the error. Nothing else is set
    /// then. OTP finds that out in the new process, and so gives it as the exit status.
    std::int32_t failure = 0;
    std::int32_t process_id = 0;  ///< Zero if the host will only learn later that it has failed.
    Descriptor input = kNoStream;
    Descriptor output = kNoStream;
};

/// Nothing here waits. The descriptors are good for these functions only.
class ProgramHost {
  public:
    /// An error is a lack of resources, or a path that may not be executed. For a program that does start,
    /// report_program_exit follows once, even if the port has closed long before.
    virtual HostError start(const ProgramRequest &request, PortId port, Program &program) = 0;
    /// Both give the number of bytes, or eagain. Reading 0 is the end.
    virtual Outcome read(Descriptor stream, std::span<std::uint8_t> buffer) = 0;
    virtual Outcome write(Descriptor stream, std::span<const IoChunk> chunks) = 0;
    /// Each asks for one call of its report, which may come although the stream is not ready.
    virtual void await_readable(Descriptor stream, PortId port) = 0;
    virtual void await_writable(Descriptor stream, PortId port) = 0;
    /// What `write` has taken still reaches the program.
    virtual void close(Descriptor stream) = 0;

  protected:
    ~ProgramHost() = default;
};

/// Before boot. Without one, starting a program fails with enotsup.
void set_program_host(ProgramHost &programs);

// What the host reports, as in events.hpp.

void report_readable(PortId port);
void report_writable(PortId port);
/// `status` is 128 plus the number of the signal, if one ended it.
void report_program_exit(PortId port, int status);

}  // namespace clause
