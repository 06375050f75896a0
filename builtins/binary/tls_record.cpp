#include "builtins/binary/tls_record.hpp"

#include "builtins/binary/part.hpp"
#include "core/bits/bit_writer.hpp"
#include "core/bits/packet.hpp"

namespace clause {

Result parse_tls_record(Heap &heap, Bytes bytes, std::size_t size, Term socket) {
    constexpr std::int64_t kHandshake = 22;
    constexpr Word kClientHello = 1;
    const auto record = [&](std::int64_t type, std::size_t version_at, Term data) {
        const Term version = heap.tuple(Term::small(bytes[version_at]), Term::small(bytes[version_at + 1]));
        return heap.tuple("ssl_tls"_atom, socket, Term::small(type), version, data);
    };
    if (!is_ssl2_hello(bytes.text()))
        return record(bytes[0], 1, Part{5, size - 5}.cut_from(heap, bytes.term));

    const std::uint64_t body = size - 3;
    const NewBitstring message = allocate_bitstring(heap, (4 + body) * 8);
    if (message.term.is_none()) return out_of_memory();
    BitWriter writer(message.data, 0, 4 + body);
    writer.put_word(kClientHello << 24 | body, 32);
    writer.put_bits({bytes.data() + 3, 0, body * 8});
    return record(kHandshake, 3, message.term);
}

}  // namespace clause
