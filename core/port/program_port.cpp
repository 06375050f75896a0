#include "core/port/program_port.hpp"

#include "core/host/environment.hpp"
#include "core/host/host.hpp"
#include "core/host/mounts.hpp"
#include "core/memory/heap.hpp"

namespace clause {
namespace {

ProgramHost *programs = nullptr;

class ProgramPort final : public StreamPort {
  public:
    ProgramPort(Port &port, const Program &program, const StreamOptions &options)
        : StreamPort(port, options.limits), program_(program), reports_exit_(options.reports_exit) {
        if (program.failure != 0) {
            status_ = program.failure;
            if (port.options.has_input) port.set_timer(0);
            return;
        }
        if (program.process_id != 0) port.os_pid = program.process_id;
        if (program.output != kNoStream) await_readable();
    }

    void on_exit(int status) {
        status_ = status;
        if (has_ended_ && reports_exit_) on_end();
    }
    void timeout() override { on_end(); }
    void stop() override {
        for (const Descriptor stream : {program_.input, program_.output}) {
            if (stream != kNoStream) programs->close(stream);
        }
    }

  private:
    Outcome read(std::span<std::uint8_t> buffer) override { return programs->read(program_.output, buffer); }
    Outcome write(std::span<const IoChunk> chunks) override {
        return program_.input == kNoStream ? HostError::epipe : programs->write(program_.input, chunks);
    }
    void await_readable() override { programs->await_readable(program_.output, port_.id()); }
    void await_writable() override { programs->await_writable(program_.input, port_.id()); }

    /// The status waits for the end of the output, and the end for the status.
    void on_end() override {
        has_ended_ = true;
        if (!port_.is_open()) return;
        if (reports_exit_) {
            if (!status_) return;
            Heap scratch;
            port_.send(scratch.tuple(port_.id(), scratch.tuple("exit_status"_atom, Term::small(*status_))));
        }
        port_.end_input();
    }

    Program program_;
    std::optional<int> status_;
    bool reports_exit_;
    bool has_ended_ = false;
};

template <class Instance, class Action>
void report_to(PortId id, Action action) {
    const Counted<Port> port = find_port(id);
    if (!port) return;
    if (const Entered entered(*port); entered) action(*static_cast<Instance *>(port->instance()));
}

std::vector<std::string> changed_environment(const std::vector<std::string> &changes) {
    std::vector<std::string> entries;
    for (const auto &[name, value] : whole_environment()) entries.push_back((name + '=').append(value));
    for (const std::string &change : changes) {
        const std::string_view name = std::string_view(change).substr(0, change.find('=') + 1);
        std::erase_if(entries, [name](const std::string &entry) { return entry.starts_with(name); });
        if (name.size() != change.size()) entries.push_back(change);
    }
    return entries;
}

/// Why a host without programs does not start `path`.
HostError refusal_for(const std::string &path) {
    const Location program = locate(path);
    FileStatus status{};
    const HostError error = program.files->status(program.path.c_str(), Links::follow, status);
    return error == HostError::none || path == kShell ? HostError::enotsup : error;
}

void complain_of_directory(const std::string &directory) {
    FileStatus status{};
    const HostError error = host().status((directory + "/.").c_str(), Links::follow, status);
    if (error != HostError::none)
        host().print(kStandardError, "spawn: Could not cd to " + directory + "\r\n");
}

}  // namespace

void set_program_host(ProgramHost &host) { programs = &host; }

Started start_program(Port &port, ProgramRequest request, const StreamOptions &options) {
    if (programs == nullptr) return Atom::intern(name_of(refusal_for(request.path)));
    request.environment = changed_environment(request.environment);
    Program program;
    const HostError error = programs->start(request, port.id(), program);
    if (error != HostError::none) return Atom::intern(name_of(error));
    if (!request.directory.empty()) complain_of_directory(request.directory);
    return new ProgramPort(port, program, options);
}

void report_readable(PortId port) {
    report_to<StreamPort>(port, [](StreamPort &stream) { stream.on_readable(); });
}

void report_writable(PortId port) {
    report_to<StreamPort>(port, [](StreamPort &stream) { stream.on_writable(); });
}

void report_program_exit(PortId port, int status) {
    report_to<ProgramPort>(port, [status](ProgramPort &program) { program.on_exit(status); });
}

void open_forker_port() {
    const Counted<Port> port = Port::create(stream_driver(), "forker", Pid::from_number(0), {});
    const Entered entered(*port);
    port->start_unlinked(new DriverInstance);
}

}  // namespace clause
