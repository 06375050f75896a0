// erlang:decode_packet/3.
#include <limits>

#include "builtins/binary/families.hpp"
#include "builtins/binary/http.hpp"
#include "builtins/binary/part.hpp"
#include "builtins/binary/tls_record.hpp"
#include "core/bits/packet.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {
namespace {

struct PacketType {
    Term name;
    Framing framing;
    HttpStrings strings = HttpStrings::lists;
};

std::optional<PacketType> packet_type(Term name) {
    const PacketType types[] = {
        {"raw"_atom, Framing::raw},           {Term::small(0), Framing::raw},
        {Term::small(1), Framing::length1},   {Term::small(2), Framing::length2},
        {Term::small(4), Framing::length4},   {"line"_atom, Framing::line},
        {"http"_atom, Framing::http_start},   {"http_bin"_atom, Framing::http_start, HttpStrings::binaries},
        {"httph"_atom, Framing::http_header}, {"httph_bin"_atom, Framing::http_header, HttpStrings::binaries},
        {"asn1"_atom, Framing::asn1},         {"cdr"_atom, Framing::cdr},
        {"sunrm"_atom, Framing::sunrm},       {"fcgi"_atom, Framing::fcgi},
        {"tpkt"_atom, Framing::tpkt},         {"ssl_tls"_atom, Framing::ssl_tls},
    };
    for (const PacketType &type : types) {
        if (type.name == name) return type;
    }
    return std::nullopt;
}

std::optional<PacketLimits> read_limits(Framing framing, Term options) {
    PacketLimits limits;
    for (; options.is_cons(); options = options.tail()) {
        if (!Tuple::has_arity(options.head(), 2)) return std::nullopt;
        const Tuple option(options.head());
        const std::uint64_t value = option[1].small_value();
        if (!option[1].is_small() || value > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
        if (option[0] == "packet_size"_atom) {
            limits.packet_size = value;
        } else if (option[0] == "line_length"_atom) {
            limits.line_length = value;
        } else if (option[0] == "line_delimiter"_atom && framing == Framing::line && value <= 0xFF) {
            limits.line_delimiter = char(value);
        } else {
            return std::nullopt;
        }
    }
    if (!options.is_nil()) return std::nullopt;
    return limits;
}

Result contents(Heap &heap, PacketType type, Bytes bytes, PacketExtent extent) {
    const std::string_view packet = bytes.text().substr(0, extent.size);
    if (type.framing == Framing::http_start) return parse_http_start(heap, packet, type.strings);
    if (type.framing == Framing::http_header) return parse_http_header(heap, packet, type.strings);
    if (type.framing == Framing::ssl_tls) return parse_tls_record(heap, bytes, extent.size, Term::nil());
    return Part{extent.hidden_front, extent.size - extent.hidden_front - extent.hidden_back}.cut_from(
        heap, bytes.term);
}

Result decode_packet(Context &context, Term type_name, Term binary, Term options) {
    Heap &heap = context.heap;
    const std::optional<PacketType> type = packet_type(type_name);
    if (!type) return context.badarg_because("badopt"_atom);
    const std::optional<Bytes> bytes = bytes_of(heap, binary);
    const std::optional<PacketLimits> limits = read_limits(type->framing, options);
    if (!bytes || !limits) return badarg();

    const PacketExtent extent = measure_packet(type->framing, bytes->text(), *limits);
    if (extent.state == PacketExtent::State::invalid) return heap.tuple("error"_atom, "invalid"_atom);
    if (extent.state == PacketExtent::State::unknown) return heap.tuple("more"_atom, "undefined"_atom);
    if (extent.size > bytes->size()) return heap.tuple("more"_atom, heap.make_unsigned(extent.size));
    return heap.tuple("ok"_atom, TRY(contents(heap, *type, *bytes, extent)),
                      Part{extent.size, bytes->size() - extent.size}.cut_from(heap, bytes->term));
}

}  // namespace

BuiltinTable packet_builtins() {
    static constexpr BuiltinEntry kEntries[] = {bif<decode_packet>("erlang", "decode_packet")};
    return kEntries;
}

}  // namespace clause
