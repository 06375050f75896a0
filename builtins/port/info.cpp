// Listing and inspecting ports.
#include "builtins/port/families.hpp"
#include "builtins/port/with_port.hpp"
#include "core/process/sending.hpp"

namespace clause {

class PortInspector {
  public:
    /// None if there is no such item.
    static Term value_of(Heap &heap, const Port &port, Term item) {
        if (item == "name"_atom) return heap.make_string(port.name());
        // OTP's is an index into its table, in steps of eight.
        if (item == "id"_atom) return heap.make_unsigned(port.id().number() * 8);
        if (item == "connected"_atom) return port.owner();
        if (item == "links"_atom) return peers(heap, port, Bond::Type::link);
        if (item == "monitors"_atom) return peers(heap, port, Bond::Type::reference);
        if (item == "monitored_by"_atom) return peers(heap, port, Bond::Type::watcher);
        if (item == "input"_atom) return heap.make_unsigned(port.input_bytes_.load());
        if (item == "output"_atom) return heap.make_unsigned(port.output_bytes_.load());
        if (item == "os_pid"_atom) return port.os_pid ? heap.make_integer(*port.os_pid) : "undefined"_atom;
        if (item == "queue_size"_atom) return heap.make_unsigned(port.instance()->queued_bytes());
        if (item == "parallelism"_atom) return Term::boolean(port.options.is_parallel);
        if (item == "locking"_atom)
            return &port.lock_ == &port.own_lock_ ? "port_level"_atom : "driver_level"_atom;
        if (item != "memory"_atom) return Term::none();
        return heap.make_unsigned(sizeof(Port) + port.bonds_.bytes() + port.line_.capacity() +
                                  port.instance()->queued_bytes());
    }

  private:
    static Term peers(Heap &heap, const Port &port, Bond::Type type) {
        ListBuilder list(heap);
        port.bonds_.for_each([&](const Bond &bond) {
            if (bond.type() != type) return;
            list.add(type == Bond::Type::reference ? heap.tuple("process"_atom, bond.peer) : bond.peer);
        });
        return list.finish();
    }
};

namespace {

Term list_ports(Heap &heap) {
    ListBuilder list(heap);
    for (const Counted<Port> &port : all_ports()) list.add(port->id());
    return list.finish();
}

bool is_of_this_node(Term name) {
    return name.is_atom() || name.is_local_port() ||
           (name.is(Kind::external_port) && External(name).node() == this_node());
}

Term item_of(Heap &heap, const Port &port, Term item) {
    if (item == "registered_name"_atom) {
        const Term name = name_of(port.id());
        return name.is_none() ? Term::nil() : heap.tuple(item, name);
    }
    const Term value = PortInspector::value_of(heap, port, item);
    if (value.is_none()) return "badarg"_atom;
    return heap.tuple(item, value);
}

Result port_info(Heap &heap, Term name) {
    if (!is_of_this_node(name)) return "badarg"_atom;
    return with_any_port(name, "undefined"_atom, [&heap](const Port &port) {
        ListBuilder list(heap);
        for (const Atom item : {"registered_name"_atom, "name"_atom, "links"_atom, "id"_atom,
                                "connected"_atom, "input"_atom, "output"_atom, "os_pid"_atom}) {
            if (const Term entry = item_of(heap, port, item); !entry.is_nil()) list.add(entry);
        }
        return list.finish();
    });
}

Result port_info_item(Heap &heap, Term name, Term item) {
    if (!is_of_this_node(name)) return "badtype"_atom;
    return with_any_port(name, "undefined"_atom, [&](const Port &port) { return item_of(heap, port, item); });
}

}  // namespace

BuiltinTable port_info_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<list_ports>("erlang", "ports"),
        bif<port_info>("erts_internal", "port_info"),
        bif<port_info_item>("erts_internal", "port_info"),
    };
    return kTable;
}

}  // namespace clause
