// send and its relatives. prim_socket cuts off what was written, and calls again with the rest.
#include <fcntl.h>
#include <sys/sendfile.h>

#include <climits>
#include <deque>

#include "builtins/io/file.hpp"
#include "core/host/host.hpp"
#include "native/socket/addresses.hpp"
#include "native/socket/control_messages.hpp"
#include "native/socket/families.hpp"
#include "native/socket/socket.hpp"

namespace clause::sockets {
namespace {

/// After that much of a file, other processes get a turn.
constexpr std::int64_t kMostFileBytesAtOnce = 4 << 20;

/// What one system call sends.
struct Outgoing {
    /// These two give what is invalid, or none.
    Term read_envelope(Heap &heap, const Socket &socket, Term message) {
        const Term name = field(message, "addr"_atom);
        has_address = !name.is_none();
        if (has_address && !read_address(heap, name, address)) return "addr"_atom;
        Encoded encoded =
            encode_control_messages(heap, field(message, "ctrl"_atom), socket.settings.send_control_bytes);
        if (!encoded) return "ctrl"_atom;
        control = std::move(*encoded);
        return Term::none();
    }
    /// Only a stream can be sent in several calls.
    Term read_parts(Heap &heap, const Socket &socket, Term list) {
        for (; list.is_cons() && parts.size() < IOV_MAX; list = list.tail()) {
            const std::optional<Bytes> bytes = bytes_of(heap, list.head());
            if (!bytes) return "iov"_atom;
            parts.push_back({const_cast<std::uint8_t *>(bytes->data()), bytes->size()});
            size += bytes->size();
        }
        has_more = list.is_cons();
        return list.is_nil() || (has_more && socket.is_stream()) ? Term::none() : "iov"_atom;
    }
    msghdr header() {
        return {has_address ? &address.generic : nullptr,
                has_address ? address.size : 0,
                parts.data(),
                parts.size(),
                control.data(),
                control.size(),
                0};
    }

    Address address;
    std::string control;
    std::vector<iovec> parts;
    std::size_t size = 0;
    bool has_address = false;
    bool has_more = false;
};

/// For a call that has just set errno.
Result wait_or_fail(Process &caller, Socket &socket, Term handle) {
    const int fault = errno;
    ++(fault == EAGAIN ? socket.writes.waits : socket.writes.fails);
    if (fault == EAGAIN) return socket.wait(caller, Role::writer, handle);
    return socket.fail(caller, Role::writer, reason_of(fault));
}

/// `call` writes up to `size` bytes, after which there may be more.
Result write_in_turn(Process &caller, Socket &socket, Term handle, std::size_t size, bool has_more,
                     auto call) {
    if (const std::optional<Result> answer = socket.take_turn(caller, Role::writer, handle)) return *answer;
    ++socket.writes.tries;
    const ssize_t written = call();
    if (written < 0) return wait_or_fail(caller, socket, handle);
    charge_for_io(written);
    const bool is_short = std::size_t(written) < size;
    socket.writes.add(written, !is_short && !has_more);
    if (is_short && socket.is_stream())
        return caller.heap.tuple(socket.wait(caller, Role::writer, handle), Term::small(written));
    if (has_more) {
        socket.keep_turn(caller, Role::writer, handle);
        return caller.heap.tuple("iov"_atom, Term::small(written));
    }
    socket.end_turn(Role::writer);
    return is_short ? success(caller.heap, Term::small(written)) : "ok"_atom;
}

Result send_bytes(Process &caller, Socket &socket, Bytes bytes, std::int64_t flags, Term handle) {
    return write_in_turn(caller, socket, handle, bytes.size(), false,
                         [&] { return send(socket.descriptor(), bytes.data(), bytes.size(), int(flags)); });
}

Result send_to(Process &caller, Socket &socket, Bytes bytes, Term name, std::int64_t flags, Term handle) {
    Address address;
    if (!read_address(caller.heap, name, address)) return invalid(caller.heap, "sockaddr"_atom);
    return write_in_turn(caller, socket, handle, bytes.size(), false, [&] {
        return sendto(socket.descriptor(), bytes.data(), bytes.size(), int(flags), &address.generic,
                      address.size);
    });
}

Result send_message_of(Process &caller, Socket &socket, Term envelope, std::int64_t flags, Term handle,
                       Term parts) {
    Outgoing outgoing;
    Term flaw = outgoing.read_envelope(caller.heap, socket, envelope);
    if (flaw.is_none()) flaw = outgoing.read_parts(caller.heap, socket, parts);
    if (!flaw.is_none()) {
        if (socket.is_first(caller.pid(), Role::writer)) socket.end_turn(Role::writer);
        return invalid(caller.heap, flaw);
    }
    const msghdr header = outgoing.header();
    return write_in_turn(caller, socket, handle, outgoing.size, outgoing.has_more,
                         [&] { return sendmsg(socket.descriptor(), &header, int(flags)); });
}

Result send_vector(Process &caller, Socket &socket, Term parts, Term handle) {
    return send_message_of(caller, socket, Term::nil(), 0, handle, parts);
}

/// Gives `ok`, or else {ok, [{Index, Written}]} for the messages that did not go out whole.
Result send_batch(Process &caller, Socket &socket, List messages, std::int64_t flags, Term handle) {
    Heap &heap = caller.heap;
    std::deque<Outgoing> batch;
    std::vector<mmsghdr> headers;
    for (Term rest = messages; rest.is_cons(); rest = rest.tail()) {
        Outgoing &next = batch.emplace_back();
        if (!next.read_envelope(heap, socket, rest.head()).is_none() ||
            !next.read_parts(heap, socket, field(rest.head(), "iov"_atom)).is_none() || next.has_more)
            return badarg();
        headers.push_back({next.header(), 0});
    }
    if (const std::optional<Result> answer = socket.take_turn(caller, Role::writer, handle)) return *answer;
    ++socket.writes.tries;
    const int sent = sendmmsg(socket.descriptor(), headers.data(), headers.size(), int(flags));
    if (sent < 0) return wait_or_fail(caller, socket, handle);
    socket.end_turn(Role::writer);
    ListBuilder unfinished(heap);
    for (int index = 0; std::size_t(index) < batch.size(); ++index) {
        const unsigned written = headers[index].msg_len;
        charge_for_io(written);
        if (index < sent) socket.writes.add(written, true);
        if (index >= sent || written < batch[index].size)
            unfinished.add(heap.tuple(Term::small(index), Term::small(written)));
    }
    const Term list = unfinished.finish();
    return list.is_nil() ? "ok"_atom : success(heap, list);
}

/// A `count` of zero means all that is left.
Result send_more_of_file(Process &caller, Socket &socket, Term handle, Int64 offset, Int64 count) {
    Heap &heap = caller.heap;
    const bool is_callers = socket.waiting(Role::writer) == 0 || socket.is_first(caller.pid(), Role::writer);
    if (socket.file() < 0 || !is_callers) return caller.error(invalid(heap, "state"_atom));
    Counters &counters = socket.file_writes;
    ++counters.tries;
    off_t position = offset.value;
    const std::int64_t wanted = count.value == 0 ? INT64_MAX : count.value;
    const std::int64_t portion = std::min(wanted, kMostFileBytesAtOnce);
    std::int64_t sent = 0;
    ssize_t written = 1;
    while (sent < portion &&
           (written = sendfile(socket.descriptor(), socket.file(), &position, portion - sent)) > 0)
        sent += written;
    // After some progress, a failure is left for the next call to report.
    if (written < 0 && errno != EAGAIN && sent == 0) {
        ++counters.fails;
        return socket.fail(caller, Role::writer, reason_of(errno));
    }
    charge_for_io(sent);
    const bool is_done = written == 0 || sent == wanted;
    counters.add(sent, is_done);
    if (is_done) {
        socket.end_turn(Role::writer);
        return success(heap, Term::small(sent));
    }
    ++counters.waits;
    return heap.tuple(socket.wait(caller, Role::writer, handle), Term::small(sent));
}

Result send_file(Process &caller, Socket &socket, Term handle, Int64 offset, Int64 count, File &file) {
    if (const std::optional<Result> answer = socket.take_turn(caller, Role::writer, handle)) return *answer;
    const Descriptor own = &file.files() == &host() ? fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0) : -1;
    if (own < 0) {
        const int fault = &file.files() == &host() ? errno : ENOTSUP;
        socket.end_turn(Role::writer);
        return system_failure(caller.heap, fault);
    }
    socket.replace_file(own);
    return send_more_of_file(caller, socket, handle, offset, count);
}

}  // namespace

BuiltinTable sending_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        socket_nif<send_bytes>("nif_send"),
        socket_nif<send_to>("nif_sendto"),
        socket_nif<send_message_of>("nif_sendmsg"),
        socket_nif<send_vector>("nif_sendv"),
        socket_nif<send_batch>("nif_sendmmsg"),
        socket_nif<send_file>("nif_sendfile"),
        socket_nif<send_more_of_file>("nif_sendfile"),
    };
    return kTable;
}

}  // namespace clause::sockets
