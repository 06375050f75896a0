#include "native/native_programs.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "native/poller.hpp"
#include "posix/posix_files.hpp"

namespace clause {
namespace {

/// Whom the events of a descriptor are for.
class Addressee final : public SharedObject {
  public:
    Addressee(PortId id, pid_t child) : SharedObject(0), port(id), process(child) {}

    const PortId port;
    const pid_t process;
};

void await(Descriptor stream, Direction direction, decltype(Listener::handler) handler, PortId port,
           pid_t process = 0) {
    const auto addressee = Counted<Addressee>::adopt(new Addressee(port, process));
    await_ready(stream, direction, {handler, addressee.get()});
}

void report_ready(SharedObject *owner, Descriptor /*stream*/, Direction direction) {
    (direction == Direction::read ? report_readable : report_writable)(static_cast<Addressee *>(owner)->port);
}

void reap(SharedObject *owner, Descriptor watch, Direction direction) {
    constexpr int kFirstStatusOfSignals = 128;
    const auto &child = *static_cast<Addressee *>(owner);
    int status = 0;
    if (waitpid(child.process, &status, WNOHANG) == 0) return await_ready(watch, direction, {reap, owner});
    close_descriptor(watch);
    report_program_exit(child.port,
                        WIFSIGNALED(status) ? kFirstStatusOfSignals + WTERMSIG(status) : WEXITSTATUS(status));
}

/// It closes the ends that it still has.
class Pipe {
  public:
    enum End : std::uint8_t { reading, writing };

    Pipe() = default;
    Pipe(const Pipe &) = delete;
    Pipe &operator=(const Pipe &) = delete;
    ~Pipe() {
        close(reading);
        close(writing);
    }

    bool open() { return pipe2(ends_, O_CLOEXEC) == 0; }
    Descriptor operator[](End end) const { return ends_[end]; }
    void close(End end) {
        if (ends_[end] != kNoStream) ::close(std::exchange(ends_[end], kNoStream));
    }
    Descriptor take(End end) {
        if (ends_[end] != kNoStream) fcntl(ends_[end], F_SETFL, O_NONBLOCK);
        return std::exchange(ends_[end], kNoStream);
    }

  private:
    Descriptor ends_[2] = {kNoStream, kNoStream};
};

std::vector<char *> pointers_to(const std::vector<std::string> &texts) {
    std::vector<char *> pointers;
    pointers.reserve(texts.size() + 1);
    for (const std::string &text : texts) pointers.push_back(const_cast<char *>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

/// Gives zero, or the number of an error. As in OTP, the program has a session of its own, so the terminal's
/// signals pass it by.
int spawn(const ProgramRequest &request, Descriptor input, Descriptor output, pid_t &process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (request.merges_errors && output != kNoStream)
        posix_spawn_file_actions_adddup2(&actions, output, kStandardError);
    Descriptor target = request.uses_stdio ? kStandardInput : kStandardError + 1;
    for (const Descriptor stream : {input, output}) {
        if (stream != kNoStream) {
            posix_spawn_file_actions_adddup2(&actions, stream, target);
        } else if (!request.uses_stdio) {
            posix_spawn_file_actions_addclose(&actions, target);
        }
        ++target;
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, std::max(target, kStandardError + 1));
    if (!request.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, request.directory.c_str());

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

    const int error =
        posix_spawn(&process, request.path.c_str(), &actions, &attributes,
                    pointers_to(request.arguments).data(), pointers_to(request.environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/// Where SIGCHLD is ignored, the system throws exit statuses away. Its default does nothing either.
void keep_exit_statuses() {
    struct sigaction handling{};
    if (sigaction(SIGCHLD, nullptr, &handling) == 0 && handling.sa_handler == SIG_IGN)
        std::signal(SIGCHLD, SIG_DFL);
}

HostError watch_for_exit(pid_t process, PortId port) {
    const auto watch = Descriptor(syscall(SYS_pidfd_open, process, 0));
    if (watch >= 0) {
        await(watch, Direction::read, reap, port, process);
        return HostError::none;
    }
    const HostError error = last_error();
    kill(process, SIGKILL);
    waitpid(process, nullptr, 0);
    return error;
}

class NativePrograms final : public ProgramHost {
  public:
    HostError start(const ProgramRequest &request, PortId port, Program &program) override {
        Pipe input;
        Pipe output;
        if (access(request.path.c_str(), X_OK) != 0 || (request.pipes_input && !input.open()) ||
            (request.pipes_output && !output.open()))
            return last_error();
        keep_exit_statuses();
        pid_t process = 0;
        errno = spawn(request, input[Pipe::reading], output[Pipe::writing], process);
        if (errno == EAGAIN || errno == ENOMEM || errno == EMFILE || errno == ENFILE) return last_error();
        program.failure = errno;
        if (program.failure != 0) return HostError::none;
        // That leaves a descriptor free for the watch.
        input.close(Pipe::reading);
        output.close(Pipe::writing);
        if (const HostError error = watch_for_exit(process, port); error != HostError::none) return error;
        program = {0, process, input.take(Pipe::writing), output.take(Pipe::reading)};
        return HostError::none;
    }

    Outcome read(Descriptor stream, std::span<std::uint8_t> buffer) override {
        const ssize_t count = ::read(stream, buffer.data(), buffer.size());
        return count < 0 ? Outcome(last_error()) : count;
    }
    Outcome write(Descriptor stream, std::span<const IoChunk> chunks) override {
        constexpr std::size_t kMostChunks = 256;
        iovec pieces[kMostChunks];
        chunks = chunks.first(std::min(chunks.size(), kMostChunks));
        std::ranges::transform(chunks, pieces, [](const IoChunk &chunk) {
            return iovec{const_cast<std::uint8_t *>(chunk.bytes.data()), chunk.bytes.size()};
        });
        const ssize_t count = writev(stream, pieces, int(chunks.size()));
        return count < 0 ? Outcome(last_error()) : count;
    }
    void await_readable(Descriptor stream, PortId port) override {
        await(stream, Direction::read, report_ready, port);
    }
    void await_writable(Descriptor stream, PortId port) override {
        await(stream, Direction::write, report_ready, port);
    }
    void close(Descriptor stream) override { close_descriptor(stream); }
};

constinit NativePrograms programs;

}  // namespace

ProgramHost &native_programs() { return programs; }

}  // namespace clause
