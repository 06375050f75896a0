// Ports whose drivers are written in JavaScript. The other end is js/api/drivers.ts.
#include <algorithm>

#include "core/builtin/builtin.hpp"
#include "core/external/external.hpp"
#include "core/port/port.hpp"
#include "wasm_glue/web/bridge.hpp"

namespace clause {
namespace {

/// A port is busy while its driver has this much to work on. Even an empty command counts for something.
constexpr std::size_t kBusyWeight = 1 << 16;
constexpr std::size_t kWeightOfCommand = 64;

class JavaScriptPort final : public DriverInstance {
  public:
    explicit JavaScriptPort(Port &port) : port_(port) {}

    void output(const IoVector &data) override {
        Heap arena;
        const NewBitstring bytes = allocate_bitstring(arena, std::uint64_t{data.size} * 8);
        if (bytes.term.is_none()) return port_.exit("enomem"_atom);
        std::uint8_t *end = bytes.data;
        for (const IoChunk &chunk : data.chunks) end = std::ranges::copy(chunk.bytes, end).out;
        if (!emit_term(kPortChannel, arena.tuple("output"_atom, port_.id(), bytes.term)))
            return port_.exit("enomem"_atom);
        set_backlog(backlog_ + data.size + kWeightOfCommand);
    }

    void stop() override {
        Heap arena;
        emit_term(kPortChannel, arena.tuple("close"_atom, port_.id()));
    }

    void finish_output(std::size_t size) {
        set_backlog(backlog_ - std::min(backlog_, size + kWeightOfCommand));
    }

  private:
    void set_backlog(std::size_t weight) {
        backlog_ = weight;
        port_.set_busy(backlog_ >= kBusyWeight);
    }

    Port &port_;
    std::size_t backlog_ = 0;
};

Atom relay_module() { return "clause_js_native"_atom; }

class JavaScriptDriver final : public Driver {
  public:
    explicit JavaScriptDriver(std::string name) : Driver(std::move(name)) {}

    Started start(Port &port, const std::string &command) override {
        Heap arena;
        const Term text = make_binary(arena, command);
        if (text.is_none() || !emit_term(kPortChannel, arena.tuple("open"_atom, port.id(), text,
                                                                   Term::boolean(port.options.is_binary))))
            return "enomem"_atom;
        port.defer_start();
        return new JavaScriptPort(port);
    }

    std::optional<Atom> relay() const override { return relay_module(); }
};

bool add_driver(Bytes name) {
    auto *driver = new JavaScriptDriver(std::string(name.text()));
    if (register_driver(*driver)) return true;
    driver->release();
    return false;
}

}  // namespace

void deliver_to_port(Term id, Term tag, std::optional<Bytes> payload) {
    const Counted<Port> port = find_port(id);
    if (!port || port->driver().relay() != relay_module()) return;
    const Entered entered(*port);
    if (!entered) return;
    if (!payload) return port->exit("enomem"_atom);
    if (tag == "data"_atom) return port->send_data(*payload);
    if (tag == "eof"_atom) return port->end_input();
    if (tag == "started"_atom) return port->acknowledge_start();
    if (tag.is_small())
        return static_cast<JavaScriptPort *>(port->instance())->finish_output(tag.small_value());

    Heap arena;
    const Term term = decode_external(arena, *payload);
    if (term.is_none()) {
        port->exit("badarg"_atom);
    } else if (tag == "message"_atom) {
        port->send(term);
    } else if (tag == "refused"_atom) {
        port->acknowledge_start(term.is_atom() ? Atom(term) : "badarg"_atom);
    } else {
        port->exit(term);
    }
}

BuiltinTable driver_builtins() {
    static constexpr BuiltinEntry kTable[] = {nif<add_driver>("clause_js_native", "add_driver")};
    return kTable;
}

}  // namespace clause
