#include "native/socket/socket.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/memory/counted.hpp"
#include "core/process/names.hpp"
#include "core/term/compare.hpp"
#include "native/inet/system_options.hpp"

namespace clause::sockets {
namespace {

/// What a system call counts for in a time slice.
constexpr int kReductionsPerCall = 20;

/// Guards the two below. It comes after a socket's mutex in the order of locks.
Mutex tables_mutex;
/// Who must hear of a process's end. This does not keep a socket alive.
[[clang::no_destroy]] std::set<std::pair<Word, Socket *>> watches;
/// How many sockets are open, by domain, type and protocol.
[[clang::no_destroy]] std::map<std::tuple<int, int, int>, std::size_t> census;

void add_to_census(const Identity &identity, int change) {
    const Lock lock(tables_mutex);
    census[{identity.domain, identity.type, identity.protocol}] += change;
}

}  // namespace

Socket::Socket(Descriptor descriptor, const Identity &given, const Settings &inherited)
    : identity(given), settings(inherited), descriptor_(descriptor) {
    add_to_census(identity, 1);
}

/// Nobody can call it again, and the registry would have kept it alive, so there is nobody to tell.
Socket::~Socket() {
    if (!is_closed()) add_to_census(identity, -1);
    unwatch_all();
    replace_file(-1);
    close_at_once();
}

Term Socket::open(Process &owner, Descriptor descriptor, const Identity &identity, const Settings &settings,
                  bool is_connected) {
    auto *socket = new Socket(descriptor, identity, settings);
    const Lock lock(socket->mutex);
    socket->is_connected = is_connected;
    socket->owner_ = owner.pid();
    socket->watch(owner.pid());
    if (settings.uses_registry) socket->tell_registry("add"_atom);
    return owner.heap.adopt_resource(*socket);
}

std::size_t Socket::count(int Identity::*property, int value) {
    const Lock lock(tables_mutex);
    std::size_t total = 0;
    for (const auto &[kind, open] : census) {
        if (property == nullptr || std::make_from_tuple<Identity>(kind).*property == value) total += open;
    }
    return total;
}

bool Socket::is_stream() const { return identity.type == SOCK_STREAM; }

bool Socket::give_to(Pid owner) {
    if (!watch(owner)) return false;
    owner_ = owner;
    return true;
}

void Socket::use_registry(bool uses) {
    if (std::exchange(settings.uses_registry, uses) != uses) tell_registry(uses ? "add"_atom : "del"_atom);
}

void Socket::close() {
    owner_ = Term::none();
    for (Line &line : lines_) abort_all(line, "closed"_atom);
    unwatch_all();
    meta = {};
    add_to_census(identity, -1);
    use_registry(false);
}

Descriptor Socket::release_descriptor() {
    const Descriptor descriptor = std::exchange(descriptor_, -1);
    if (was_selected(Direction::read) || was_selected(Direction::write)) forget_descriptor(descriptor);
    return identity.is_borrowed ? -1 : descriptor;
}

void Socket::close_at_once() {
    const Descriptor descriptor = release_descriptor();
    if (descriptor < 0) return;
    inet::SystemSocket{descriptor}.stop_lingering();
    ::close(descriptor);
}

void Socket::replace_file(Descriptor file) {
    if (file_ >= 0) ::close(file_);
    file_ = file;
}

std::optional<Result> Socket::take_turn(Process &caller, Role role, Term handle) {
    Line &line = line_of(role);
    if (line.waiters.empty() || is_first(caller.pid(), role)) return std::nullopt;
    if (line.role != role) return failure(caller.heap, invalid(caller.heap, "state"_atom));
    if (std::ranges::find(line.waiters, caller.pid(), &Waiter::pid) != line.waiters.end())
        return caller.error(invalid(caller.heap, "state"_atom));
    if (handle == "zero"_atom) return "timeout"_atom;
    watch(caller.pid());
    line.waiters.push_back({caller.pid(), StoredTerm(handle)});
    return "select"_atom;
}

void Socket::keep_turn(Process &caller, Role role, Term handle) {
    Line &line = line_of(role);
    if (line.waiters.empty()) {
        watch(caller.pid());
        line.role = role;
        line.waiters.push_back({caller.pid(), {}});
    }
    line.waiters.front().handle = StoredTerm(handle);
}

Atom Socket::wait(Process &caller, Role role, Term handle) {
    keep_turn(caller, role, handle);
    poll(line_of(role));
    return "select"_atom;
}

void Socket::end_turn(Role role) {
    Line &line = line_of(role);
    if (role == Role::writer) replace_file(-1);
    if (!line.waiters.empty()) line.waiters.erase(line.waiters.begin());
    if (!line.waiters.empty()) return poll(line);
    if (std::exchange(line.is_polled, false)) stop_awaiting(descriptor_, direction_of(role));
}

Term Socket::fail(Process &caller, Role role, Atom reason) {
    end_turn(role);
    abort_all(line_of(role), reason);
    return failure(caller.heap, reason);
}

bool Socket::cancel(Pid caller, Role role, Term handle) {
    Line &line = line_of(role);
    const bool is_waiting = line.role == role && std::ranges::any_of(line.waiters, [&](const Waiter &waiter) {
                                return waiter.pid == caller && exactly_equal(waiter.handle.get(), handle);
                            });
    if (is_waiting) leave(line, caller);
    return is_waiting;
}

void Socket::abort_unanswered(Pid caller, Role role) {
    const Line &line = line_of(role);
    if (is_first(caller, role) && line.is_polled) notify(line.waiters.front(), "cancelled"_atom);
}

bool Socket::is_first(Pid caller, Role role) const {
    return waiting(role) != 0 && line_of(role).waiters.front().pid == caller;
}

std::size_t Socket::waiting(Role role) const {
    return line_of(role).role == role ? line_of(role).waiters.size() : 0;
}

void Socket::poll(Line &line) {
    line.was_selected = true;
    line.is_polled = true;
    await_ready(descriptor_, direction_of(line.role), {notice_ready, this, &mutex});
}

void Socket::notice_ready(SharedObject *owner, Descriptor /*descriptor*/, Direction direction) {
    auto &socket = *static_cast<Socket *>(owner);
    Line &line = socket.lines_[int(direction)];
    line.is_polled = false;
    socket.notify(line.waiters.front());
}

void Socket::leave(Line &line, Pid pid) {
    if (is_first(pid, line.role)) return end_turn(line.role);
    std::erase_if(line.waiters, [pid](const Waiter &waiter) { return waiter.pid == pid; });
}

void Socket::abort_all(Line &line, Atom reason) {
    if (line.waiters.empty()) return;
    for (const Waiter &waiter : line.waiters) notify(waiter, reason);
    line.waiters.clear();
    end_turn(line.role);
}

Term Socket::to_term(Heap &heap) {
    retain();
    return heap.tuple("$socket"_atom, heap.adopt_resource(*this));
}

void Socket::notify(const Waiter &waiter, Term abort_reason) {
    Heap scratch;
    const Term handle = waiter.handle.copy_to(scratch);
    if (handle.is_none()) return;
    const Term message = abort_reason.is_none()
                             ? scratch.tuple("$socket"_atom, to_term(scratch), "select"_atom, handle)
                             : scratch.tuple("$socket"_atom, to_term(scratch), "abort"_atom,
                                             scratch.tuple(handle, abort_reason));
    send_message(Term::nil(), waiter.pid, message);
}

void Socket::tell_registry(Atom change) {
    const Term registry = whereis("socket_registry"_atom);
    if (!registry.is_local_pid()) return;
    Heap scratch;
    send_message(Term::nil(), Pid(registry), scratch.tuple("$socket"_atom, change, to_term(scratch)));
}

bool Socket::watch(Pid pid) {
    if (watched_.contains(pid.word())) return true;
    // The entry is there before the hook can run. No other lock is taken under that of the tables, as a
    // socket can be destroyed anywhere.
    {
        const Lock lock(tables_mutex);
        watches.emplace(pid.word(), this);
    }
    if (call_at_exit(pid, notice_exit)) return watched_.insert(pid.word()).second;
    const Lock lock(tables_mutex);
    watches.erase({pid.word(), this});
    return false;
}

void Socket::unwatch_all() {
    if (watched_.empty()) return;
    const Lock lock(tables_mutex);
    for (const Word pid : std::exchange(watched_, {})) watches.erase({pid, this});
}

void Socket::notice_exit(Pid pid) {
    std::vector<Counted<Socket>> sockets;
    {
        const Lock lock(tables_mutex);
        auto next = watches.lower_bound({pid.word(), nullptr});
        for (; next != watches.end() && next->first == pid.word(); next = watches.erase(next)) {
            if (next->second->try_retain()) sockets.push_back(Counted<Socket>::adopt(next->second));
        }
    }
    for (const Counted<Socket> &socket : sockets) {
        const Lock lock(socket->mutex);
        socket->watched_.erase(pid.word());
        for (Line &line : socket->lines_) socket->leave(line, pid);
        if (socket->owner_ != pid) continue;
        socket->close();
        socket->close_at_once();
    }
}

Result call_while_open(Context &context, const Term *arguments, BuiltinFunction body) {
    Socket *socket = Socket::from(arguments[0]);
    if (socket == nullptr) return badarg();
    charge_reductions(kReductionsPerCall);
    const Lock lock(socket->mutex);
    return socket->is_closed() ? failure(context.heap, "closed"_atom) : body(context, arguments);
}

}  // namespace clause::sockets
