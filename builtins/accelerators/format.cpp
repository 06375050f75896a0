// io_lib:format/2 for the usual control sequences. Programs can see how the result is
// nested, so that is as in OTP: ~s, ~w and ~p each give one element, and all else is flat.
#include <algorithm>
#include <cmath>
#include <string>

#include "builtins/accelerators/layout.hpp"
#include "builtins/accelerators/options.hpp"
#include "builtins/accelerators/print_limits.hpp"
#include "core/number/number_text.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

constexpr std::int64_t kAbsent = INT64_MIN;
constexpr std::int64_t kWidestField = 1000;
constexpr std::int64_t kLineLength = 80;
constexpr std::int64_t kTabWidth = 8;

/// OTP rounds the first 21 digits, half up.
std::string fixed_point_text(double value, std::size_t decimals) {
    std::string digits = float_to_scientific_text(std::fabs(value), 20);
    const std::size_t mark = digits.find('e');
    std::size_t exponent = 0;
    for (const char digit : std::string_view(digits).substr(mark + 2))
        exponent = exponent * 10 + (digit - '0');
    const bool is_fraction = digits[mark + 1] == '-';
    digits.erase(mark).erase(1, 1).insert(0, is_fraction ? exponent : 0, '0');
    const std::size_t size = (is_fraction ? 1 : exponent + 1) + decimals;
    bool carries = size < digits.size() && digits[size] >= '5';
    digits.resize(size, '0');
    for (std::size_t index = size; carries && index-- > 0;) {
        carries = digits[index] == '9';
        digits[index] = carries ? '0' : char(digits[index] + 1);
    }
    digits.insert(size - decimals, 1, '.').insert(0, int(carries), '1');
    return digits.insert(0, int(std::signbit(value)), '-');
}

/// `text` is a character or a deep list of them.
void for_each_code(Term text, auto visit) {
    WorkStack<Term> rests;
    for (rests.push(text); !rests.empty();) {
        Term part = rests.pop();
        for (; part.is_cons() && part.head().is_small(); part = part.tail()) visit(part.head().small_value());
        if (part.is_cons()) {
            rests.push(part.tail());
            rests.push(part.head());
        } else if (!part.is_nil()) {
            visit(part.small_value());
        }
    }
}

/// Its functions give false to decline.
class Formatter {
  public:
    Formatter(Heap &heap, Term format, Term arguments)
        : heap_(heap), output_(heap), format_(format), arguments_(arguments) {}

    bool has_plain_term() const { return has_plain_term_; }

    Result run() {
        const std::optional<Bytes> bytes = bytes_of(heap_, format_);
        if (bytes && bytes->size() <= kMostCells) format_ = TRY(heap_.make_string(bytes->text()));
        while (format_.is_cons() && room_ > 0) {
            const Term next = take_from(format_);
            if (!next.is_small()) return decline();
            if (next != character('~')) {
                put(next);
            } else if (!read_field() || !convert(take_from(format_))) {
                return decline();
            }
        }
        charge_work(4 * (kMostCells - room_));
        return format_.is_nil() && arguments_.is_nil() ? output_.finish() : decline();
    }

  private:
    /// None at the end of `list`.
    static Term take_from(Term &list) {
        return list.is_cons() ? std::exchange(list, list.tail()).head() : Term::none();
    }

    bool take(char wanted) {
        return format_.is_cons() && format_.head() == character(wanted) && !take_from(format_).is_none();
    }

    void put(Term code) {
        output_.add(code);
        count(code);
        if (code == character('\n')) column_ = 0;
    }
    void count(Term code) {
        column_ += code == character('\t') ? kTabWidth : 1;
        --room_;
    }

    bool read_number(std::int64_t &number) {
        if (take('*')) {
            const Term given = take_from(arguments_);
            number = given.small_value();
            return given.is_small() && std::abs(number) <= kWidestField;
        }
        while (format_.is_cons() && is_byte(format_.head()) &&
               digit_value(format_.head().small_value()) < 10) {
            number = std::max<std::int64_t>(number, 0) * 10 + (take_from(format_).small_value() - '0');
            if (number > kWidestField) return false;
        }
        return true;
    }

    bool read_field() {
        width_ = precision_ = kAbsent;
        const bool is_negated = take('-');
        if (!read_number(width_) || (is_negated && width_ == kAbsent)) return false;
        if (is_negated) width_ = -width_;
        if (take('.') && !read_number(precision_)) return false;
        pad_ = !take('.') ? character(' ') : take_from(take('*') ? arguments_ : format_);
        is_unicode_ = take('t');
        is_ordered_ = take('k');
        return is_byte(pad_) && pad_.small_value() >= ' ';
    }

    bool convert(Term control) {
        if (!is_byte(control)) return false;
        const auto letter = char(control.small_value());
        const bool has_field = width_ != kAbsent || precision_ != kAbsent;
        if (letter == 'n' || letter == '~') {
            put(letter == 'n' ? character('\n') : control);
            return !has_field;
        }
        const Term argument = take_from(arguments_);
        if (argument.is_none()) return false;
        if (letter == 'b' || letter == 'B') return put_integer(argument, letter == 'b');
        if (letter == 'f') return put_float(argument);
        if (precision_ != kAbsent) return false;
        if (letter == 's') return argument.is_atom() ? put_flat(Atom(argument).text()) : put_string(argument);
        if (letter == 'w' || letter == 'W') {
            has_plain_term_ = true;
            return is_whole(argument, TermStyle::plain, letter == 'W') &&
                   put_term(argument, TermStyle::plain, room_);
        }
        if (letter == 'p' || letter == 'P') return put_pretty(argument, letter == 'P');
        if (letter != 'c' || has_field || !argument.is_small()) return false;
        put(is_unicode_ ? argument : Term::small(argument.small_value() & 0xFF));
        return true;
    }

    bool is_whole(Term term, TermStyle style, bool has_depth) {
        if (!has_depth && !is_ordered_) return true;
        const PrintLimits limits{.depth = has_depth ? take_from(arguments_) : PrintLimits::kNone,
                                 .maps_order = is_ordered_ ? "ordered"_atom : "undefined"_atom};
        return limits.leave_alone(heap_, term, style);
    }

    /// Negative if `size` characters do not fit the field.
    std::int64_t padding_for(std::int64_t size) const {
        return width_ == kAbsent ? 0 : std::abs(width_) - size;
    }

    bool put_flat(std::string_view text) {
        const std::int64_t padding = padding_for(std::int64_t(text.size()));
        for (std::int64_t left = padding; left > 0 && width_ > 0; --left) put(pad_);
        for (const char byte : text) put(character(byte));
        for (std::int64_t left = padding; left > 0 && width_ < 0; --left) put(pad_);
        return padding >= 0 && is_ascii(text);
    }

    bool put_integer(Term integer, bool is_lowercase) {
        const std::int64_t base = precision_ == kAbsent ? 10 : precision_;
        if (!integer.is_small() || base < kMinBase || base > kMaxBase) return false;
        std::string text = integer_to_text(integer, base);
        // Digits and the minus sign have this bit already.
        for (char &digit : text) digit = char(digit | (is_lowercase ? 'a' - 'A' : 0));
        return put_flat(text);
    }

    bool put_float(Term number) {
        const std::int64_t decimals = precision_ == kAbsent ? 6 : precision_;
        return number.is_float() && decimals >= 1 &&
               put_flat(fixed_point_text(number.float_value(), decimals));
    }

    bool put_nested(Term text, std::int64_t size) {
        const std::int64_t padding = padding_for(size);
        if (padding < 0) return false;
        if (padding > 0) {
            const Term pads = repeat_character(heap_, pad_, padding);
            text = width_ < 0 ? heap_.cons(text, pads) : heap_.cons(pads, text);
        }
        output_.add(text);
        column_ += padding;
        return true;
    }

    bool put_term(Term term, TermStyle style, std::int64_t room) {
        std::int64_t left = room;
        const Result text = write_term(heap_, term, style, left);
        column_ += room - left;
        room_ -= room - left;
        return !text.failed() && put_nested(text.value(), room - left);
    }

    bool put_pretty(Term term, bool has_depth) {
        const TermStyle style = is_unicode_ ? TermStyle::pretty_unicode : TermStyle::pretty;
        const std::int64_t line_length = width_ == kAbsent ? kLineLength : width_;
        width_ = kAbsent;
        if (line_length < 0 || !is_whole(term, style, has_depth)) return false;
        // A line length of zero stands for no limit.
        if (line_length == 0 || term.is_immediate()) return put_term(term, style, room_);
        if (column_ < line_length && put_term(term, style, line_length - column_ - 2)) return true;
        const Result text = lay_out(heap_, term, style, exact_column() + 1, line_length, room_);
        column_ = kWidestField;
        return !text.failed() && put_nested(text.value(), 0);
    }

    /// Goes over the output since the last call.
    std::int64_t exact_column() {
        const Term unseen = last_seen_.is_nil() ? output_.finish() : last_seen_.tail();
        for (Term cell = unseen; cell.is_cons(); cell = cell.tail()) {
            last_seen_ = cell;
            for_each_code(cell.head(), [this](std::int64_t code) {
                seen_column_ += code == '\t' ? kTabWidth - seen_column_ % kTabWidth : 1;
                if (code == '\n') seen_column_ = 0;
            });
        }
        return seen_column_;
    }

    /// Copies the nesting of `string`, with lists for its binaries.
    bool put_string(Term string) {
        // The width of a field counts grapheme clusters beyond Latin-1.
        const Word most = is_unicode_ && width_ == kAbsent ? Term::kMaxSmall : UINT8_MAX;
        std::int64_t size = 0;
        WorkStack<Term *> pending;
        for (pending.push(&string); !pending.empty();) {
            Term *place = pending.pop();
            while (!place->is_nil()) {
                if (!place->is_cons()) {
                    *place = characters_of(*place);
                    if (place->is_none()) return false;
                    continue;
                }
                const Term head = place->head();
                *place = heap_.cons(head, place->tail());
                if (head.is_small()) {
                    ++size;
                } else {
                    pending.push(place->cell());
                }
                count(head);
                if (room_ < 0 || (head.is_small() && Word(head.small_value()) > most)) return false;
                place = place->cell() + 1;
            }
        }
        return put_nested(string, size);
    }

    Term characters_of(Term binary) {
        const std::optional<Bytes> bytes = bytes_of(heap_, binary);
        if (!bytes || bytes->size() > kMostCells) return Term::none();
        const std::string_view text = bytes->text();
        return is_unicode_ && is_valid_utf8(text) ? make_characters(heap_, text) : heap_.make_string(text);
    }

    Heap &heap_;
    ListBuilder output_;
    Term format_;
    Term arguments_;
    std::int64_t room_ = kMostCells;
    std::int64_t column_ = 0;       ///< Or more: it only has to prove that a term fits its line.
    Term last_seen_ = Term::nil();  ///< The cell of the output after which the column is `seen_column_`.
    std::int64_t seen_column_ = 0;
    std::int64_t width_ = kAbsent;  ///< Negative to adjust to the left.
    std::int64_t precision_ = kAbsent;
    Term pad_ = character(' ');
    bool is_unicode_ = false;
    bool is_ordered_ = false;
    bool has_plain_term_ = false;
};

Result format(Heap &heap, Term control, Term arguments) { return Formatter(heap, control, arguments).run(); }

Result format_with(Heap &heap, Term control, Term arguments, Term options) {
    const bool has_limit = option(options, "chars_limit"_atom, PrintLimits::kNone) != PrintLimits::kNone;
    return has_limit ? decline() : format(heap, control, arguments);
}

/// One line of printable ASCII without escapes, empty maps or, since OTP miscounts their width there,
/// binaries under ~w. Beyond that, OTP's text differs from the list's.
Result format_binary(Heap &heap, Term control, Term arguments) {
    std::string text;
    bool is_plain = true;
    Formatter formatter(heap, control, arguments);
    for_each_code(TRY(formatter.run()), [&](std::int64_t code) {
        is_plain = is_plain && !text.ends_with('\n') && code != '\\' &&
                   ((code >= ' ' && code <= '~') || code == '\n');
        text += char(code);
    });
    if (formatter.has_plain_term() && text.contains("<<")) return decline();
    return is_plain && !text.contains("#{}") ? make_binary(heap, text) : decline();
}

}  // namespace

BuiltinTable format_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<format>("format"),
                                                accelerator<format_with>("format"),
                                                accelerator<format_binary>("bformat")};
    return kEntries;
}

}  // namespace clause::accelerators
