// External programs, where the platform grants them. The other side is js/runtime/program_imports.ts.
#include <algorithm>

#include "core/host/programs.hpp"
#include "wasm_glue/web/answers.hpp"

namespace clause {
namespace js {

#define CLAUSE_IMPORT(result, name) [[clang::import_module("clause"), clang::import_name(#name)]] result name

/// `texts` is a list: the path, the directory, the arguments and the environment. It stores the process id
/// and the two streams. A port's number crosses as a double.
CLAUSE_IMPORT(Answer, start_program)(double port, const char *texts, size_t size, size_t argument_count,
                                     bool uses_stdio, bool merges_errors, bool pipes_input, bool pipes_output,
                                     std::int32_t (&program)[3]);
CLAUSE_IMPORT(Answer, read_program)(Descriptor stream, std::uint8_t *buffer, size_t size);
CLAUSE_IMPORT(Answer, write_program)(Descriptor stream, const std::uint8_t *bytes, size_t size);
CLAUSE_IMPORT(void, await_program)(Descriptor stream, double port);
CLAUSE_IMPORT(void, close_program)(Descriptor stream);

#undef CLAUSE_IMPORT

}  // namespace js

namespace {

class WebPrograms final : public ProgramHost {
  public:
    HostError start(const ProgramRequest &request, PortId port, Program &program) override {
        std::string texts = request.path + '\0' + request.directory + '\0';
        for (const auto *list : {&request.arguments, &request.environment}) {
            for (const std::string &text : *list) texts.append(text).push_back('\0');
        }
        std::int32_t numbers[3]{};
        const js::Answer answer = js::start_program(
            double(port.number()), texts.data(), texts.size(), request.arguments.size(), request.uses_stdio,
            request.merges_errors, request.pipes_input, request.pipes_output, numbers);
        program = {0, numbers[0], numbers[1], numbers[2]};
        return js::error_of(answer);
    }

    Outcome read(Descriptor stream, std::span<std::uint8_t> buffer) override {
        return js::outcome_of(js::read_program(stream, buffer.data(), buffer.size()));
    }
    /// A short chunk, such as a packet's length, is joined with what follows it.
    Outcome write(Descriptor stream, std::span<const IoChunk> chunks) override {
        std::uint8_t joined[65536];
        ByteSpan bytes = chunks.front().bytes;
        if (chunks.size() > 1 && bytes.size() < sizeof joined) {
            std::uint8_t *end = joined;
            for (; !chunks.empty() && end != std::end(joined); chunks = chunks.subspan(1)) {
                const ByteSpan next = chunks.front().bytes;
                end = std::copy_n(next.data(), std::min<size_t>(next.size(), std::end(joined) - end), end);
            }
            bytes = {joined, end};
        }
        return js::outcome_of(js::write_program(stream, bytes.data(), bytes.size()));
    }
    void await_readable(Descriptor stream, PortId port) override {
        js::await_program(stream, double(port.number()));
    }
    void await_writable(Descriptor stream, PortId port) override { await_readable(stream, port); }
    void close(Descriptor stream) override { js::close_program(stream); }
};

constinit WebPrograms programs;

PortId port_numbered(double number) { return PortId::from_number(Word(number)); }

}  // namespace

[[clang::export_name("clause_grant_programs")]] void grant_from_javascript() { set_program_host(programs); }

[[clang::export_name("clause_report_program_ready")]] void ready_from_javascript(double port,
                                                                                 bool can_write) {
    (can_write ? report_writable : report_readable)(port_numbered(port));
}

[[clang::export_name("clause_report_program_exit")]] void exit_from_javascript(double port, int status) {
    report_program_exit(port_numbered(port), status);
}

}  // namespace clause
