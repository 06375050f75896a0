// What a port sends to its owner.
#include <cstring>

#include "core/port/port_table.hpp"
#include "core/process/process.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

/// None if memory ran out.
Term prepend_bytes(Heap &heap, ByteSpan bytes, Term tail) {
    if (bytes.empty() || tail.is_none()) return tail;
    return heap.make_string({reinterpret_cast<const char *>(bytes.data()), bytes.size()}, tail);
}

Term make_data(Heap &heap, bool is_binary, ByteSpan body, ByteSpan header, Blob *blob) {
    if (!is_binary) return prepend_bytes(heap, header, prepend_bytes(heap, body, Term::nil()));
    return prepend_bytes(heap, header,
                         blob != nullptr ? make_binary_in(heap, *blob, body) : make_binary(heap, body));
}

bool ends_in_return(ByteSpan line) { return !line.empty() && line.back() == '\r'; }

}  // namespace

bool Port::send(Pid to, Term message) const { return send_message(id_, to, message); }

void Port::count_input(std::size_t bytes) {
    input_bytes_.add(bytes);
    PortTable::input_bytes.add(bytes);
}

void Port::count_output(std::size_t bytes) {
    output_bytes_.add(bytes);
    PortTable::output_bytes.add(bytes);
}

void Port::send_message_of(Heap &heap, Term data) const {
    if (!data.is_none()) send(heap.tuple(id_, heap.tuple("data"_atom, data)));
}

void Port::send_data(Heap &heap, Term data, std::size_t bytes) {
    if (!is_open()) return;
    count_input(bytes);
    send_message_of(heap, data);
    if (data.is_none()) exit("enomem"_atom);
}

void Port::send_data(ByteSpan body, ByteSpan header, Blob *blob) {
    if (!is_open()) return;
    if (options.line_length != 0) {
        count_input(header.size() + body.size());
        return send_lines(body, header);
    }
    Heap scratch;
    send_data(scratch, make_data(scratch, options.is_binary, body, header, blob),
              header.size() + body.size());
}

void Port::send_piece(Atom ending, ByteSpan piece, ByteSpan header) {
    Heap scratch;
    const Term data = make_data(scratch, options.is_binary, piece, header, nullptr);
    send_message_of(scratch, data.is_none() ? data : scratch.tuple(ending, data));
}

/// Gives what is left, of which the last `kept` bytes do not count towards the length.
ByteSpan Port::send_full_pieces(ByteSpan line, std::size_t kept, ByteSpan header) {
    for (; line.size() - kept > options.line_length; line = line.subspan(options.line_length))
        send_piece("noeol"_atom, line.first(options.line_length), header);
    return line;
}

void Port::send_lines(ByteSpan bytes, ByteSpan header) {
    while (!bytes.empty()) {
        const auto *newline =
            static_cast<const std::uint8_t *>(std::memchr(bytes.data(), '\n', bytes.size()));
        ByteSpan line = newline == nullptr ? bytes : bytes.first(newline - bytes.data());
        bytes = bytes.subspan(line.size() + (newline == nullptr ? 0 : 1));
        if (!line_.empty() || newline == nullptr) {
            line_.insert(line_.end(), line.begin(), line.end());
            line = line_;
        }
        // A return belongs to the end of the line, or may turn out to.
        const std::size_t returns = ends_in_return(line) ? 1 : 0;
        line = send_full_pieces(line, returns, header);
        if (newline == nullptr) return void(line_.erase(line_.begin(), line_.end() - line.size()));
        send_piece("eol"_atom, line.first(line.size() - returns), header);
        line_.clear();
    }
}

void Port::end_input() {
    const Entered entered(*this);
    if (is_open() && !line_.empty()) {
        send_piece("noeol"_atom, send_full_pieces(line_, 0, {}), {});
        line_.clear();
    }
    if (!options.reports_eof || !is_open()) return exit("normal"_atom);
    Heap scratch;
    send(scratch.tuple(id_, "eof"_atom));
}

}  // namespace clause
