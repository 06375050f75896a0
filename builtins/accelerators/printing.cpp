// Writing one term that no limit cuts short. OTP's own io_lib:format ends up here too, and so does logger.
#include <algorithm>

#include "builtins/accelerators/layout.hpp"
#include "builtins/accelerators/options.hpp"
#include "builtins/accelerators/print_limits.hpp"

namespace clause::accelerators {
namespace {

constexpr std::int64_t kUsualLineLength = 80;

/// A line length of zero stands for no limit.
Result write_lines(Heap &heap, Term term, TermStyle style, std::int64_t column, std::int64_t line_length) {
    std::int64_t room = kMostCells;
    const Result text = line_length == 0 ? write_term(heap, term, style, room)
                                         : lay_out(heap, term, style, column, line_length, room);
    charge_work(4 * (kMostCells - room));
    return text;
}

Result write(Heap &heap, Term term) { return write_lines(heap, term, TermStyle::plain, 1, 0); }

Result write_with(Heap &heap, Term term, Term depth, Term /*encoding*/, Term maps_order, Term limit) {
    return PrintLimits{depth, limit, maps_order}.leave_alone(heap, term, TermStyle::plain) ? write(heap, term)
                                                                                           : decline();
}

Result print(Heap &heap, Term term) {
    return write_lines(heap, term, TermStyle::pretty, 1, kUsualLineLength);
}

Result print_with(Heap &heap, Term term, Term options) {
    const auto is_usual = [options](Atom name, Term usual) { return option(options, name, usual) == usual; };
    if (!is_usual("line_max_chars"_atom, PrintLimits::kNone) ||
        !is_usual("record_print_fun"_atom, "no_fun"_atom) || !is_usual("strings"_atom, Term::boolean(true)))
        return decline();
    const Term encoding = option(options, "encoding"_atom, "unicode"_atom);
    const Term column = option(options, "column"_atom, Term::small(1));
    const Term line_length = option(options, "line_length"_atom, Term::small(kUsualLineLength));
    if ((encoding != "latin1"_atom && encoding != "unicode"_atom) || !is_byte(column) ||
        !is_byte(line_length))
        return decline();
    const TermStyle style = encoding == "latin1"_atom ? TermStyle::pretty : TermStyle::pretty_unicode;
    const PrintLimits limits{option(options, "depth"_atom, PrintLimits::kNone),
                             option(options, "chars_limit"_atom, PrintLimits::kNone),
                             option(options, "maps_order"_atom, "undefined"_atom)};
    if (!limits.leave_alone(heap, term, style)) return decline();
    return write_lines(heap, term, style, std::max<std::int64_t>(column.small_value(), 1),
                       line_length.small_value());
}

}  // namespace

BuiltinTable writing_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<write>("write"),
                                                accelerator<write_with>("write")};
    return kEntries;
}

BuiltinTable printing_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<print>("print"),
                                                accelerator<print_with>("print")};
    return kEntries;
}

}  // namespace clause::accelerators
