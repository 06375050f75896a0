// A socket of the module `socket`. No call on it waits: one that would is answered with `select`, and its
// process gets a message when it is worth calling again.
//
// Those who wait stand in one line for each direction. Only the first may use the descriptor. It stays first,
// across calls, until it finishes, cancels or dies, so that what two processes send or read is not mixed.
#pragma once

#include <set>
#include <vector>

#include "core/memory/copy.hpp"
#include "core/process/process.hpp"
#include "native/poller.hpp"
#include "native/socket/terms.hpp"

namespace clause::sockets {

enum class Role : std::uint8_t { reader, acceptor, writer, connector };

struct Identity {
    int domain;
    int type;
    int protocol;
    Descriptor origin = -1;    ///< The descriptor that it was opened from, if any.
    bool is_borrowed = false;  ///< It uses `origin` itself, and leaves it open.
};

/// The options at the level `otp` that an accepted socket inherits.
struct Settings {
    static constexpr int kBufferBytes = 8192;
    static constexpr int kControlBytes = 1024;

    int buffer_bytes = kBufferBytes;
    int most_buffers = 0;  ///< That a `recv` without a length fills; zero means one.
    int receive_control_bytes = kControlBytes;
    int send_control_bytes = kControlBytes;
    bool debugs = false;
    bool reports_wraps = false;
    bool uses_registry = true;
};

struct Counters {
    void add(std::uint64_t moved, bool ends_packet) {
        bytes += moved;
        unfinished += moved;
        if (!ends_packet) return;
        ++packets;
        largest = std::max(largest, std::exchange(unfinished, 0));
    }

    std::uint64_t tries = 0, waits = 0, fails = 0, packets = 0, bytes = 0, largest = 0;
    std::uint64_t unfinished = 0;  ///< The bytes so far of the present packet.
};

/// All of it is guarded by `mutex`.
class Socket final : public ResourceOf<Socket> {
  public:
    /// The resource, on the heap of its owner.
    static Term open(Process &owner, Descriptor descriptor, const Identity &identity,
                     const Settings &settings, bool is_connected);
    /// How many are open; given a property, only those in which it has that value.
    static std::size_t count(int Identity::*property = nullptr, int value = 0);

    Descriptor descriptor() const { return descriptor_; }
    bool is_stream() const;
    bool is_closed() const { return owner_.is_none(); }
    /// None once it is closed.
    Term owner() const { return owner_; }
    /// False if there is no such process.
    bool give_to(Pid owner);
    void use_registry(bool uses);

    /// Aborts those who wait. The descriptor stays open until `release_descriptor` gives it away.
    void close();
    /// Negative if there is nothing to close.
    Descriptor release_descriptor();

    /// Empty if `caller` may go ahead, and then it calls one of the next four. Otherwise the answer to its
    /// call.
    std::optional<Result> take_turn(Process &caller, Role role, Term handle);
    /// For a caller that will call again at once.
    void keep_turn(Process &caller, Role role, Term handle);
    /// Gives `select`.
    Atom wait(Process &caller, Role role, Term handle);
    void end_turn(Role role);
    /// Ends the turn of the whole line, and gives {error, Reason}.
    Term fail(Process &caller, Role role, Atom reason);

    /// False if `caller` does not wait with that handle.
    bool cancel(Pid caller, Role role, Term handle);
    /// If `caller` is first and has had no message yet, it gets `abort` for its handle.
    void abort_unanswered(Pid caller, Role role);
    bool is_first(Pid caller, Role role) const;
    std::size_t waiting(Role role) const;
    bool was_selected(Direction direction) const { return lines_[int(direction)].was_selected; }

    /// The file that the first writer sends, which is closed when its turn ends; negative if there is none.
    Descriptor file() const { return file_; }
    void replace_file(Descriptor file);

    Mutex mutex;
    const Identity identity;
    Settings settings;
    StoredTerm meta{"undefined"_atom};
    bool selects_after_reading = false;
    bool is_bound = false;
    bool is_listening = false;
    bool is_connected = false;
    int buffers_filled = 0;
    Counters reads, writes, accepts, file_writes;

  private:
    struct Waiter {
        Pid pid;
        StoredTerm handle;
    };
    struct Line {
        std::vector<Waiter> waiters;
        Role role = Role::reader;  ///< Of them all.
        bool is_polled = false;
        bool was_selected = false;
    };

    Socket(Descriptor descriptor, const Identity &given, const Settings &inherited);
    ~Socket() override;

    static Direction direction_of(Role role) {
        return role < Role::writer ? Direction::read : Direction::write;
    }
    Line &line_of(Role role) { return lines_[int(direction_of(role))]; }
    const Line &line_of(Role role) const { return lines_[int(direction_of(role))]; }

    void poll(Line &line);
    static void notice_ready(SharedObject *owner, Descriptor descriptor, Direction direction);
    void leave(Line &line, Pid pid);
    void abort_all(Line &line, Atom reason);
    void notify(const Waiter &waiter, Term abort_reason = Term::none());
    void tell_registry(Atom change);
    Term to_term(Heap &heap);

    bool watch(Pid pid);
    void unwatch_all();
    static void notice_exit(Pid pid);
    void close_at_once();

    Descriptor descriptor_;
    Descriptor file_ = -1;
    Term owner_ = Term::none();
    Line lines_[2];
    /// The living processes that have ever owned it or waited for it. Waiting again then costs nothing.
    std::set<Word> watched_;
};

/// Calls `body` with the socket that is the first argument locked, or answers {error, closed}.
Result call_while_open(Context &context, const Term *arguments, BuiltinFunction body);

template <auto kBody>
constexpr BuiltinEntry socket_nif(const char *name) {
    static constexpr BuiltinEntry kDirect = nif<kBody>("", "");
    BuiltinEntry entry = nif<kBody>("prim_socket", name);
    entry.function = [](Context &context, const Term *arguments) {
        return call_while_open(context, arguments, kDirect.function);
    };
    return entry;
}

/// What a new socket starts with, as socket:use_registry/1 and its like have left it.
Settings default_settings();

}  // namespace clause::sockets
