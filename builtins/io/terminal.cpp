// prim_tty: the standard streams. The terminal stays in line mode and has no terminfo, so OTP starts its
// plain shell. Text is UTF-8 whatever the locale, as two of the three hosts have none.
#include <algorithm>

#include "builtins/io/file.hpp"
#include "builtins/io/tables.hpp"
#include "core/host/host.hpp"
#include "core/host/input.hpp"
#include "core/map/map.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/scheduler.hpp"

namespace clause {
namespace {

/// What a shell reports of a program that SIGPIPE ended.
constexpr int kBrokenPipeStatus = 141;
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
        listen_for_input(kStandardInput, *this,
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

Result create(Heap &heap, Atom name) {
    const std::optional<Descriptor> stream = stream_named(name);
    return stream ? make_ok(heap, heap.adopt_resource(*new Terminal(*stream))) : badarg();
}

Result set_mode(Heap &heap, Terminal & /*terminal*/, Map options) {
    const bool is_raw = map_find(options, "input"_atom) == "raw"_atom;
    return make_reply(heap, is_raw ? HostError::enotsup : HostError::none);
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

Result write_output(Heap &heap, Terminal &terminal, Term iovec) {
    const std::optional<HostError> error =
        write_iovec(heap, host(), terminal.output, iovec, FileSystem::kAtPosition);
    if (!error) return badarg();
    // Nobody reads any more, as in `clause FILE | head`. OTP would go on to a cascade of crash reports.
    const bool is_abandoned = *error == HostError::epipe || *error == HostError::econnreset;
    if (is_abandoned && terminal.output == kStandardOutput) halt(kBrokenPipeStatus);
    return make_reply(heap, *error);
}

Result window_size(Heap &heap, Terminal &terminal) {
    TerminalSize size{};
    const HostError error = host().terminal_size(terminal.output, size);
    if (error != HostError::none) return make_reply(heap, error);
    return make_ok(heap, heap.tuple(Term::small(size.columns), Term::small(size.rows)));
}

bool is_printable(std::int64_t character) { return character >= ' ' && character < 0x7F; }

/// prim_tty then works the width out by itself.
Result width_unknown(Heap &heap, Term /*text*/) { return make_reply(heap, HostError::enotsup); }

Result set_up_terminfo(Heap &heap) { return make_reply(heap, HostError::enotsup); }

Term missing_number(Term /*capability*/) { return Term::small(-1); }

bool missing_capability(Term /*capability*/) { return false; }

}  // namespace

BuiltinTable terminal_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<is_terminal>("prim_tty", "isatty"),
        nif<create>("prim_tty", "tty_create"),
        nif<set_mode>("prim_tty", "tty_init"),
        nif<is_unicode>("prim_tty", "setlocale"),
        nif<encoding>("prim_tty", "tty_encoding"),
        nif<select_input>("prim_tty", "tty_select"),
        nif<read_input>("prim_tty", "read_nif"),
        nif<write_output>("prim_tty", "write_nif"),
        nif<window_size>("prim_tty", "tty_window_size"),
        nif<is_printable>("prim_tty", "isprint"),
        nif<width_unknown>("prim_tty", "wcwidth"),
        nif<width_unknown>("prim_tty", "wcswidth"),
        nif<set_up_terminfo>("prim_tty", "setupterm_nif"),
        nif<missing_number>("prim_tty", "tigetnum_nif"),
        nif<missing_capability>("prim_tty", "tigetflag_nif"),
        nif<missing_capability>("prim_tty", "tigetstr_nif"),
    };
    return kTable;
}

}  // namespace clause
