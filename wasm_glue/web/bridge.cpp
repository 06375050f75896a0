// Messages between Erlang and the JavaScript that embeds it. library/clause_js.erl has the protocol.
#include "wasm_glue/web/bridge.hpp"

#include "builtins/system/halt.hpp"
#include "core/builtin/builtin.hpp"
#include "core/external/external.hpp"
#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "wasm_glue/web/answers.hpp"

namespace clause {
namespace js {

/// Offers the next address or payload, which take turns; nothing if none is left.
[[clang::import_module("clause"), clang::import_name("next_posted")]] Offer next_posted();
/// JavaScript may post before it returns.
[[clang::import_module("clause"), clang::import_name("emit")]] void emit(double channel,
                                                                         const std::uint8_t *bytes,
                                                                         size_t size);

}  // namespace js

namespace {

/// A message of this size is as much work for JavaScript as a reduction is for Erlang.
constexpr std::size_t kBytesPerReduction = 16;
constexpr std::size_t kReductionsPerMessage = 100;

Term take_binary(Heap &heap, js::Offer size) {
    const NewBitstring binary = allocate_bitstring(heap, std::uint64_t(size) * 8);
    if (!binary.term.is_none()) js::take_bytes(binary.data);
    return binary.term;
}

/// The address is {Pid, Port or Name, Tag}, and the message {Tag, Payload}. The receiver decodes the payload,
/// so that this is done in portions and at its expense.
void deliver_to(std::string_view encoded_address) {
    Heap arena;
    const Term payload = take_binary(arena, js::next_posted());
    const Term address = decode_external(
        arena, {reinterpret_cast<const std::uint8_t *>(encoded_address.data()), encoded_address.size()});
    if (address.is_none() || !Tuple::has_arity(address, 2)) return;
    const Term name = Tuple(address)[0];
    const Term receiver = name.is_atom() ? whereis(Atom(name)) : name;
    const Term tag = Tuple(address)[1];
    if (receiver.is_local_pid()) {
        send_message(receiver, Pid(receiver), arena.tuple(tag, payload.is_none() ? "enomem"_atom : payload));
    } else {
        deliver_to_port(receiver, tag, payload.is_none() ? std::nullopt : bytes_of(arena, payload));
    }
}

void deliver_posted() {
    while (const js::Offer address = js::next_posted()) deliver_to(js::take_offered(address));
}

void hand_over(std::int64_t channel, Bytes message) {
    js::emit(double(channel), message.data(), message.size());
    charge_reductions(kReductionsPerMessage + message.size() / kBytesPerReduction);
}

/// So a function that answers at once does not keep its caller waiting for the next step.
Atom emit(std::int64_t channel, Bytes message) {
    hand_over(channel, message);
    deliver_posted();
    return "ok"_atom;
}

/// The server decides whether a program ends or the system.
bool refer_halt(Process &process, int status) {
    const Term server = whereis("clause_js"_atom);
    if (process.is_system || !server.is_local_pid()) return false;
    return send_message(process.pid(), Pid(server),
                        process.heap.tuple("halt"_atom, process.group_leader, Term::small(status)));
}

Atom attach(Process &process) {
    process.is_system = true;
    set_halt_handler(refer_halt);
    return "ok"_atom;
}

}  // namespace

bool emit_term(std::int64_t channel, Term term) {
    Heap arena;
    const Term encoded = encode_external(arena, term);
    const std::optional<Bytes> bytes = encoded.is_none() ? std::nullopt : bytes_of(arena, encoded);
    if (bytes) hand_over(channel, *bytes);
    return bytes.has_value();
}

/// Before boot, and only for an embedded system.
[[clang::export_name("clause_open_bridge")]] void open_bridge() {
    static constexpr BuiltinEntry kTable[] = {
        nif<attach>("clause_js", "attach"),
        nif<emit>("clause_js", "emit_binary"),
    };
    for (const BuiltinTable table :
         {BuiltinTable(kTable), descendant_builtins(), driver_builtins(), nif_builtins()}) {
        if (!register_builtins(table)) panic("two builtins have one name");
    }
}

[[clang::export_name("clause_deliver_posted")]] void deliver_from_javascript() { deliver_posted(); }

}  // namespace clause
