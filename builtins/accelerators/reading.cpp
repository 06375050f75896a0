// The input of io_lib: whole lines, and fread/2 with ~d, ~f and ~s where all that the format asks for is
// there.
#include "builtins/accelerators/text.hpp"
#include "core/number/number_text.hpp"
#include "core/support/byte_search.hpp"
#include "core/support/text.hpp"

namespace clause::accelerators {
namespace {

constexpr std::size_t kLongestLine = 256;

bool is_space(char byte) { return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r'; }
bool is_in_word(char byte) { return !is_space(byte); }

std::size_t skip(std::string_view text, std::size_t position, bool (*skips)(char)) {
    while (position < text.size() && skips(text[position])) ++position;
    return position;
}

Result fread(Heap &heap, List control, List characters) {
    Text format(heap);
    Text input(heap);
    if (!format.load(control) || !input.load_start(characters, kLongestLine) || !input.is_ascii)
        return decline();
    const std::string_view line = input.text;
    ListBuilder values(heap);
    std::size_t end = 0;
    for (std::string_view rest = format.text; !rest.empty(); rest.remove_prefix(1)) {
        if (!is_space(rest[0]) && rest[0] != '~') {
            if (end == line.size() || line[end] != rest[0]) return decline();
            ++end;
            continue;
        }
        const std::size_t start = end = skip(line, end, is_space);
        if (rest[0] != '~') continue;
        rest.remove_prefix(1);
        if (start == line.size()) return decline();
        if (rest.starts_with('s')) {
            end = skip(line, start, is_in_word);
            values.add(TRY(input.part(line.substr(start, end - start))));
            continue;
        }
        end = skip(line, start + int(line[start] == '-' || line[start] == '+'), is_digit);
        if (rest.starts_with('d')) {
            values.add(TRY(integer_from_text(heap, line.substr(start, end - start))));
            continue;
        }
        const std::optional<FloatPrefix> number = float_from_prefix(line.substr(start));
        if (!rest.starts_with('f') || !number || line[end] != '.') return decline();
        end = start + number->size;
        if (end < line.size() && (line[end] == 'e' || line[end] == 'E')) return decline();
        values.add(heap.make_float(number->value));
    }
    // At the end of what was loaded, an item may have been cut short.
    if (end == kLongestLine) return decline();
    return heap.tuple("ok"_atom, values.finish(), input.rest(end));
}

/// With which an I/O server takes a line from what it has read.
Result collect_line(Heap &heap, Term state, Bytes data, Term /*encoding*/, Term /*unused*/) {
    const std::size_t end =
        state == "start"_atom ? find_bytes(data.text().substr(0, kMostBytes), "\n") + 1 : 0;
    if (end == 0 || data.text().substr(0, end).ends_with("\r\n")) return decline();
    charge_bytes(end / sizeof(Word));
    return heap.tuple("stop"_atom, TRY(make_sub_bitstring(heap, data.term, 0, Word{end} * 8)),
                      TRY(make_sub_bitstring(heap, data.term, Word{end} * 8, Word{data.size() - end} * 8)));
}

}  // namespace

BuiltinTable reading_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<fread>("fread"),
                                                accelerator<collect_line>("collect_line")};
    return kEntries;
}

}  // namespace clause::accelerators
