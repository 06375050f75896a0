// gen_tcp:send and recv, when they need not wait. prim_inet would monitor the port, encode a reference and
// exchange a message for each, which takes about as long as the system call. All other cases are left to it.
#include "builtins/port/with_port.hpp"
#include "native/inet/network.hpp"
#include "native/inet/tcp_socket.hpp"

namespace clause::inet {
namespace {

constexpr Term kDeclined = Term::nil();
constexpr std::int64_t kReductionsPerSend = 100;
constexpr std::int64_t kReductionsPerPacket = 10;
constexpr std::size_t kBytesPerReduction = 256;

Result with_tcp_socket(Term name, auto action) {
    if (!name.is_local_port()) return kDeclined;
    return with_port(name, kDeclined, [&action](Port &port) -> Result {
        if (!is_tcp_port(port)) return kDeclined;
        return action(port, *static_cast<TcpSocket *>(port.instance()));
    });
}

Result send_data(Context &context, Term name, Term data) {
    const Term result = TRY(with_tcp_socket(name, [&](Port &port, TcpSocket &socket) {
        const std::optional<IoVector> vector = socket.can_send_at_once() && !is_long_to_gather(data)
                                                   ? gather_iodata(context.heap, data)
                                                   : std::nullopt;
        if (!vector) return kDeclined;
        port.count_output(vector->size);
        charge_reductions(kReductionsPerSend + std::int64_t(vector->size / kBytesPerReduction));
        return make_result(context.heap, socket.send_at_once(*vector));
    }));
    return result != kDeclined ? result
                               : context.tail_call("prim_inet"_atom, "send"_atom, {name, data, Term::nil()});
}

Result receive_within(Context &context, Term name, Term size, Term timeout) {
    const bool is_plain = size.is_small() && std::uint64_t(size.small_value()) <= INT32_MAX &&
                          (timeout.is_small() || timeout == "infinity"_atom);
    const Term result =
        TRY(with_tcp_socket(is_plain ? name : Term::nil(), [&](Port & /*port*/, TcpSocket &socket) -> Result {
            const std::optional<Result> packet = socket.receive_at_once(context.heap, size.small_value());
            if (!packet) return kDeclined;
            charge_reductions(kReductionsPerPacket);
            return context.heap.tuple("ok"_atom, TRY(*packet));
        }));
    return result != kDeclined ? result
                               : context.tail_call("prim_inet"_atom, "recv"_atom, {name, size, timeout});
}

Result receive(Context &context, Term name, Term size) {
    return receive_within(context, name, size, "infinity"_atom);
}

}  // namespace

BuiltinTable shortcut_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<send_data>("inet_tcp", "send"),       nif<receive>("inet_tcp", "recv"),
        nif<receive_within>("inet_tcp", "recv"),  nif<send_data>("inet6_tcp", "send"),
        nif<receive>("inet6_tcp", "recv"),        nif<receive_within>("inet6_tcp", "recv"),
        nif<send_data>("local_tcp", "send"),      nif<receive>("local_tcp", "recv"),
        nif<receive_within>("local_tcp", "recv"),
    };
    return kTable;
}

}  // namespace clause::inet
