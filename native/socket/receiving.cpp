// recv and its relatives. The handle `zero` stands for a timeout of zero: such a call never waits.
#include <climits>

#include "builtins/io/file.hpp"
#include "core/map/map.hpp"
#include "core/memory/counted.hpp"
#include "core/port/io_vector.hpp"
#include "native/socket/addresses.hpp"
#include "native/socket/control_messages.hpp"
#include "native/socket/families.hpp"
#include "native/socket/socket.hpp"

namespace clause::sockets {
namespace {

/// No call brings more, whatever it asks for: the system's buffers are smaller.
constexpr std::int64_t kMostBytes = 16 << 20;
constexpr std::int64_t kMostControlBytes = 1 << 16;

class Buffer {
  public:
    /// A `size` of zero asks for the socket's own.
    Buffer(const Socket &socket, std::int64_t size)
        : blob_(Counted<Blob>::adopt(Blob::create(
              std::min<std::int64_t>(size > 0 ? size : socket.settings.buffer_bytes, kMostBytes)))) {}

    /// False if there was no memory.
    explicit operator bool() const { return bool(blob_); }
    std::uint8_t *data() const { return blob_->data(); }
    std::size_t size() const { return blob_->capacity(); }

    /// With the flag `trunc` the system tells of more than it gave. What fills little of the buffer is
    /// copied.
    Term to_binary(Heap &heap, std::size_t told) const {
        const ByteSpan bytes(data(), std::min(told, size()));
        return bytes.size() >= size() / 2 ? make_binary_in(heap, *blob_, bytes) : make_binary(heap, bytes);
    }

  private:
    Counted<Blob> blob_;
};

/// Room for one message with its sender and its control messages.
struct Incoming {
    Incoming(const Socket &socket, std::int64_t size, std::int64_t control_size)
        : buffer(socket, size),
          control(
              std::min<std::int64_t>(control_size > 0 ? control_size : socket.settings.receive_control_bytes,
                                     kMostControlBytes),
              '\0') {}

    msghdr header() {
        part = {buffer.data(), buffer.size()};
        return {&address.generic, address.size, &part, 1, control.data(), control.size(), 0};
    }
    Result to_term(Heap &heap, const msghdr &filled, std::size_t size) {
        const Term messages = TRY(decode_control_messages(heap, {control.data(), filled.msg_controllen}));
        const Term parts = heap.cons(TRY(buffer.to_binary(heap, size)), Term::nil());
        const Term message =
            TRY(map_of(heap, {"ctrl"_atom, messages, "flags"_atom,
                              make_flags(heap, kMessageFlags, filled.msg_flags), "iov"_atom, parts}));
        address.size = filled.msg_namelen;
        if (address.size == 0) return message;
        return map_put(heap, Map(message), "addr"_atom, TRY(make_address(heap, address)));
    }

    Buffer buffer;
    std::string control;
    Address address;
    iovec part{};
};

/// `call` reads and gives a size. Unless there was nothing to read, `deliver` is called with that.
Result read_in_turn(Process &caller, Socket &socket, Term handle, auto call, auto deliver) {
    if (const std::optional<Result> answer = socket.take_turn(caller, Role::reader, handle)) return *answer;
    ++socket.reads.tries;
    const ssize_t size = call();
    if (size > 0 || (size == 0 && !socket.is_stream())) {
        charge_for_io(size);
        return deliver(size);
    }
    socket.buffers_filled = 0;
    if (size == 0 || errno != EAGAIN) {
        ++socket.reads.fails;
        return socket.fail(caller, Role::reader, size == 0 ? "closed"_atom : reason_of(errno));
    }
    if (handle != "zero"_atom) return socket.wait(caller, Role::reader, handle);
    socket.end_turn(Role::reader);
    return "timeout"_atom;
}

Result finish(Process &caller, Socket &socket, Term handle, Term value) {
    socket.buffers_filled = 0;
    if (socket.selects_after_reading && handle != "zero"_atom) {
        socket.wait(caller, Role::reader, handle);
        return caller.heap.tuple("select_read"_atom, value);
    }
    socket.end_turn(Role::reader);
    return success(caller.heap, value);
}

Result receive_bytes(Process &caller, Socket &socket, std::int64_t length, std::int64_t flags, Term handle) {
    const Buffer buffer(socket, length);
    if (!buffer) return out_of_memory();
    const auto call = [&] { return recv(socket.descriptor(), buffer.data(), buffer.size(), int(flags)); };
    return read_in_turn(caller, socket, handle, call, [&](std::int64_t size) -> Result {
        Heap &heap = caller.heap;
        const Term bytes = TRY(buffer.to_binary(heap, size));
        const bool is_short = socket.is_stream() && size < length;
        const bool may_have_more = socket.is_stream() && length == 0 && std::size_t(size) == buffer.size() &&
                                   (flags & MSG_PEEK) == 0 &&
                                   ++socket.buffers_filled < socket.settings.most_buffers;
        socket.reads.add(size, !may_have_more && (!is_short || handle == "zero"_atom));
        if (may_have_more) {
            socket.keep_turn(caller, Role::reader, handle);
            return heap.tuple("more"_atom, bytes);
        }
        if (!is_short) return finish(caller, socket, handle, bytes);
        if (handle != "zero"_atom) return heap.tuple(socket.wait(caller, Role::reader, handle), bytes);
        socket.end_turn(Role::reader);
        return heap.tuple("timeout"_atom, bytes);
    });
}

Result receive_from(Process &caller, Socket &socket, std::int64_t length, std::int64_t flags, Term handle) {
    const Buffer buffer(socket, length);
    if (!buffer) return out_of_memory();
    Address sender;
    const auto call = [&] {
        return recvfrom(socket.descriptor(), buffer.data(), buffer.size(), int(flags), &sender.generic,
                        &sender.size);
    };
    return read_in_turn(caller, socket, handle, call, [&](std::size_t size) -> Result {
        Heap &heap = caller.heap;
        socket.reads.add(size, true);
        const Term name = TRY(make_address(heap, sender));
        return finish(caller, socket, handle, heap.tuple(name, TRY(buffer.to_binary(heap, size))));
    });
}

Result receive_message(Process &caller, Socket &socket, std::int64_t length, std::int64_t control_length,
                       std::int64_t flags, Term handle) {
    Incoming incoming(socket, length, control_length);
    if (!incoming.buffer) return out_of_memory();
    msghdr header = incoming.header();
    const auto call = [&] { return recvmsg(socket.descriptor(), &header, int(flags)); };
    return read_in_turn(caller, socket, handle, call, [&](std::size_t size) -> Result {
        socket.reads.add(size, true);
        return finish(caller, socket, handle, TRY(incoming.to_term(caller.heap, header, size)));
    });
}

Result receive_batch(Process &caller, Socket &socket, std::int64_t most, std::int64_t length,
                     std::int64_t control_length, std::int64_t flags, Term handle) {
    if (most < 1) return badarg();
    std::vector<mmsghdr> headers(std::min<std::int64_t>(most, IOV_MAX));
    std::vector<Incoming> batch;
    batch.reserve(headers.size());
    for (mmsghdr &header : headers) {
        if (!batch.emplace_back(socket, length, control_length).buffer) return out_of_memory();
        header.msg_hdr = batch.back().header();
    }
    const auto call = [&] {
        int count = recvmmsg(socket.descriptor(), headers.data(), headers.size(), int(flags), nullptr);
        // The end of a stream fills the rest with empty messages.
        while (socket.is_stream() && count > 0 && headers[count - 1].msg_len == 0) --count;
        return count;
    };
    return read_in_turn(caller, socket, handle, call, [&](std::size_t count) -> Result {
        ListBuilder messages(caller.heap);
        for (std::size_t index = 0; index < count; ++index) {
            const auto &[header, size] = headers[index];
            charge_for_io(size);
            socket.reads.add(size, true);
            messages.add(TRY(batch[index].to_term(caller.heap, header, size)));
        }
        return finish(caller, socket, handle, messages.finish());
    });
}

}  // namespace

BuiltinTable receiving_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        socket_nif<receive_bytes>("nif_recv"), socket_nif<receive_from>("nif_recvfrom"),
        socket_nif<receive_message>("nif_recvmsg"), socket_nif<receive_batch>("nif_recvmmsg")};
    return kTable;
}

}  // namespace clause::sockets
