// prim_tty: the standard streams and the terminal's mode. Text is UTF-8 whatever the locale, as two of the
// three hosts have none. Also what clause_break needs, since it works while prim_tty's processes stand still.
#include <algorithm>

#include "builtins/io/file.hpp"
#include "builtins/io/streams.hpp"
#include "builtins/io/tables.hpp"
#include "core/boot/emulator_flags.hpp"
#include "core/host/host.hpp"
#include "core/host/os_signals.hpp"
#include "core/map/map.hpp"
#include "core/process/process.hpp"

namespace clause {
namespace {

constexpr std::int64_t kLargestRead = 1 << 14;

/// Standard input, and one of the two outputs.
class Terminal final : public ResourceOf<Terminal> {
  public:
    explicit Terminal(Descriptor output) : output(output) {}

    void set_reader(Pid pid, Reference tag) {
        reader_ = pid;
        tag_ = tag.number();
    }
    /// Has the reader try to read. It does so only when a process has asked for input.
    void notify_reader() {
        retain();
        Heap arena;
        send_message(reader_, reader_,
                     arena.tuple("select"_atom, arena.adopt_resource(*this), arena.make_reference(tag_),
                                 "ready_input"_atom));
    }
    void await_input() {
        listen_for(Readiness::input, kStandardInput, *this,
                   [](Resource &terminal) { static_cast<Terminal &>(terminal).notify_reader(); });
    }

    const Descriptor output;

  private:
    Pid reader_ = Pid::from_number(0);
    Word tag_ = 0;
};

std::optional<Descriptor> stream_named(Term name) {
    if (name == "stdin"_atom) return kStandardInput;
    if (name == "stdout"_atom) return kStandardOutput;
    if (name == "stderr"_atom) return kStandardError;
    if (const Terminal *terminal = Terminal::from(name)) return terminal->output;
    return std::nullopt;
}

Result is_terminal(Term name) {
    const std::optional<Descriptor> stream = stream_named(name);
    return stream ? Term::boolean(host().is_terminal(*stream)) : badarg();
}

/// The break menu needs the code server, which runs by the time that standard output is opened.
void handle_interrupts() {
    if (emulator_flags.interrupt == Interrupt::ends_program) return;
    const bool is_ignored = emulator_flags.interrupt == Interrupt::is_ignored;
    host().set_signal_action(OsSignal::sigint, is_ignored ? SignalAction::ignore : SignalAction::report);
}

Result create(Heap &heap, Atom name) {
    const std::optional<Descriptor> stream = stream_named(name);
    if (stream == kStandardOutput) handle_interrupts();
    return stream ? make_ok(heap, heap.adopt_resource(*new Terminal(*stream))) : badarg();
}

/// What prim_tty last asked for.
Atomic<bool> wants_keys;

HostError set_key_mode(bool is_on) {
    if (!is_on) return host().set_terminal_mode(TerminalMode::lines);
    const bool takes_interrupt = emulator_flags.interrupt == Interrupt::reaches_shell;
    return host().set_terminal_mode(takes_interrupt ? TerminalMode::all_keys : TerminalMode::keys);
}

Result set_mode(Heap &heap, Terminal &terminal, Map options) {
    if (terminal.output != kStandardOutput) return "ok"_atom;
    const bool is_raw = map_find(options, "input"_atom) == "raw"_atom;
    const bool is_set = set_key_mode(is_raw) == HostError::none;
    wants_keys.store(is_raw && is_set);
    return make_reply(heap, is_raw && !is_set ? HostError::enotsup : HostError::none);
}

Result is_open(Terminal & /*terminal*/, Term name) {
    const std::optional<Descriptor> stream = stream_named(name);
    FileStatus status{};
    return stream ? Term::boolean(host().status_of_open(*stream, status) == HostError::none) : badarg();
}

bool is_unicode(Terminal & /*terminal*/) { return true; }

Atom encoding(Terminal & /*terminal*/) { return "utf8"_atom; }

Atom select_input(Process &process, Terminal &terminal, Reference tag) {
    terminal.set_reader(process.pid(), tag);
    terminal.notify_reader();
    return "ok"_atom;
}

Result read_input(Heap &heap, Terminal &terminal, Term /*tag*/, std::int64_t wanted) {
    if (wanted <= 0) return badarg();
    std::uint8_t buffer[kLargestRead];
    const Outcome count = host().read(kStandardInput, {buffer, std::size_t(std::min(wanted, kLargestRead))},
                                      FileSystem::kAtPosition);
    if (count.error() == HostError::eagain) {
        terminal.await_input();
        return make_ok(heap, make_binary(heap, ""));
    }
    // The reader would crash on any other error.
    if (count.value() <= 0) return heap.tuple("error"_atom, "closed"_atom);
    terminal.notify_reader();
    charge_for_io(count.value());
    return make_ok(heap, make_binary(heap, {buffer, std::size_t(count.value())}));
}

Result write_output(Context &context, Terminal &terminal, Term iovec) {
    return write_stream(context, terminal.output, iovec);
}

Result window_size(Heap &heap, Terminal &terminal) {
    TerminalSize size{};
    const HostError error = host().terminal_size(terminal.output, size);
    if (error != HostError::none) return make_reply(heap, error);
    return make_ok(heap, heap.tuple(Term::small(size.columns), Term::small(size.rows)));
}

Atom enter_break() {
    set_key_mode(false);
    return "ok"_atom;
}

Atom leave_break() {
    set_key_mode(wants_keys.load());
    end_break();
    return "ok"_atom;
}

Result print_in_break(Context &context, Term iodata) {
    return write_stream(context, kStandardOutput, iodata);
}

/// The first byte of what is typed; the rest of the line is dropped.
Result read_choice(Context &context) {
    std::uint8_t line[64];
    const Outcome count = host().read(kStandardInput, line, FileSystem::kAtPosition);
    if (count.error() != HostError::eagain) return count.value() > 0 ? Term::small(line[0]) : "eof"_atom;
    wake_when_ready(context, kStandardInput, Readiness::input);
    return park<read_choice>(context);
}

}  // namespace

BuiltinTable terminal_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<is_terminal>("prim_tty", "isatty"),          nif<create>("prim_tty", "tty_create"),
        nif<set_mode>("prim_tty", "tty_init"),           nif<is_unicode>("prim_tty", "setlocale"),
        nif<encoding>("prim_tty", "tty_encoding"),       nif<select_input>("prim_tty", "tty_select"),
        nif<read_input>("prim_tty", "read_nif"),         nif<write_output>("prim_tty", "write_nif"),
        nif<window_size>("prim_tty", "tty_window_size"), nif<is_open>("prim_tty", "tty_is_open"),
        nif<enter_break>("clause_break", "enter"),       nif<leave_break>("clause_break", "leave"),
        nif<print_in_break>("clause_break", "print"),    nif<read_choice>("clause_break", "read_choice"),
    };
    return kTable;
}

}  // namespace clause
