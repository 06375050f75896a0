// The functions of binary that OTP writes in Erlang.
#include <algorithm>
#include <array>

#include "builtins/accelerators/accelerator.hpp"
#include "core/number/number_text.hpp"
#include "core/support/byte_search.hpp"
#include "core/support/work_stack.hpp"

namespace clause::accelerators {
namespace {

using Pieces = WorkStack<std::string_view>;

Result join_pieces(Heap &heap, Pieces &pieces, std::string_view separator) {
    std::uint64_t size = std::uint64_t{separator.size()} * (pieces.size() - 1);
    for (std::size_t index = 0; index < pieces.size(); ++index) size += pieces[index].size();
    if (size > kMostBytes) return decline();
    charge_bytes(size);
    auto [joined, out] = allocate_bitstring(heap, size * 8);
    if (joined.is_none()) return out_of_memory();
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (index > 0)
            out =
                std::copy_n(reinterpret_cast<const std::uint8_t *>(separator.data()), separator.size(), out);
        out = std::copy_n(reinterpret_cast<const std::uint8_t *>(pieces[index].data()), pieces[index].size(),
                          out);
    }
    return joined;
}

Result join(Heap &heap, Term list, Bytes separator) {
    Pieces pieces;
    for (; list.is_cons() && pieces.size() < kMostCells; list = list.tail()) {
        const std::optional<Bytes> piece = bytes_of(heap, list.head());
        if (!piece) return decline();
        pieces.push(piece->text());
    }
    return list.is_nil() && pieces.size() > 1 ? join_pieces(heap, pieces, separator.text()) : decline();
}

Result replace(Heap &heap, Bytes subject, Bytes pattern, Bytes replacement, Term options) {
    const bool is_global = options.is_cons() && options.head() == "global"_atom;
    if (!(is_global ? options.tail() : options).is_nil()) return decline();
    if (pattern.empty() || subject.size() > kMostBytes) return decline();
    Pieces pieces;
    std::string_view rest = subject.text();
    while (is_global || pieces.empty()) {
        const std::size_t found = find_bytes(rest, pattern.text());
        if (found == std::string_view::npos) break;
        pieces.push(rest.substr(0, found));
        rest.remove_prefix(found + pattern.size());
    }
    pieces.push(rest);
    return join_pieces(heap, pieces, replacement.text());
}

Result encode_hex(Heap &heap, Bytes data, Term letters) {
    const bool is_upper = letters == "uppercase"_atom;
    if (data.size() > kMostBytes || (!is_upper && letters != "lowercase"_atom)) return decline();
    charge_bytes(data.size());
    const char *const digits = is_upper ? "0123456789ABCDEF" : "0123456789abcdef";
    auto [text, out] = allocate_bitstring(heap, data.size() * 16);
    if (text.is_none()) return out_of_memory();
    for (const std::uint8_t byte : data) {
        *out++ = digits[byte / 16];
        *out++ = digits[byte % 16];
    }
    return text;
}

Result decode_hex(Heap &heap, Bytes text) {
    static constexpr auto kValues = [] {
        std::array<std::uint8_t, 256> values{};
        for (std::size_t byte = 0; byte < values.size(); ++byte) values[byte] = digit_value(byte);
        return values;
    }();
    if (text.size() > kMostBytes || text.size() % 2 != 0) return decline();
    charge_bytes(text.size());
    auto [data, out] = allocate_bitstring(heap, text.size() * 4);
    if (data.is_none()) return out_of_memory();
    for (std::size_t index = 0; index < text.size(); index += 2) {
        const unsigned high = kValues[text[index]];
        const unsigned low = kValues[text[index + 1]];
        if ((high | low) >= 16) return decline();
        *out++ = high * 16 + low;
    }
    return data;
}

}  // namespace

BuiltinTable binary_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<join>("join"),
        accelerator<replace>("replace"),
        accelerator<encode_hex>("encode_hex"),
        accelerator<decode_hex>("decode_hex"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
