// calendar: the timestamps of RFC 3339, from 1970 to 2199.
#include <cmath>

#include "builtins/accelerators/options.hpp"
#include "builtins/accelerators/text.hpp"
#include "core/host/host.hpp"
#include "core/number/number_text.hpp"
#include "core/support/gregorian.hpp"

namespace clause::accelerators {
namespace {

constexpr std::int64_t kFirstYear = 1970;
/// Until then a time in nanoseconds has 63 bits.
constexpr std::int64_t kLastYear = 2199;

struct Unit {
    unsigned decimals;
    std::int64_t per_second;  ///< Zero for any other unit.
};

Unit unit_in(Term options) {
    const Term name = option(options, "unit"_atom, "second"_atom);
    if (name == "second"_atom) return {0, 1};
    if (name == "millisecond"_atom) return {3, 1'000};
    if (name == "microsecond"_atom) return {6, 1'000'000};
    return {9, name == "nanosecond"_atom ? 1'000'000'000 : 0};
}

/// Takes the fields of a timestamp one by one, and remembers whether all were in order.
struct Reader {
    std::string_view rest;
    bool is_good = true;

    bool take(char mark) { return rest.starts_with(mark) && (rest.remove_prefix(1), true); }

    std::int64_t field(char mark, unsigned digits, std::int64_t least, std::int64_t most) {
        is_good = is_good && (mark == '\0' || take(mark)) && rest.size() >= digits;
        std::int64_t value = 0;
        for (; is_good && digits > 0; --digits, rest.remove_prefix(1)) {
            is_good = digit_value(rest[0]) < 10;
            value = value * 10 + (rest[0] - '0');
        }
        is_good = is_good && value >= least && value <= most;
        return is_good ? value : least;
    }

    /// In seconds east. It ends the text.
    std::int64_t offset() {
        std::int64_t minutes = 0;
        if (!take('Z') && !take('z')) {
            const bool is_west = rest.starts_with('-');
            minutes = field(is_west ? '-' : '+', 2, 0, 23) * 60;
            minutes = (minutes + field(':', 2, 0, 59)) * (is_west ? -1 : 1);
        }
        is_good = is_good && rest.empty();
        return minutes * 60;
    }
};

Result rfc3339_to_system_time(Heap &heap, Term string, Term options) {
    const Unit unit = unit_in(options);
    Text text(heap);
    if (unit.per_second == 0 || !text.load(string)) return decline();
    Reader reader{text.text};
    const std::int64_t year = reader.field('\0', 4, kFirstYear, kLastYear);
    std::int64_t time = days_before(year, reader.field('-', 2, 1, 12));
    time += reader.field('-', 2, 1, 31) - 1;
    time = time * 24 + reader.field(reader.rest.starts_with(' ') ? ' ' : 'T', 2, 0, 23);
    time = time * 60 + reader.field(':', 2, 0, 59);
    time = time * 60 + reader.field(':', 2, 0, 59);
    std::optional<double> fraction = 0;
    if (reader.rest.starts_with('.')) {
        const std::string_view digits = reader.rest.substr(0, reader.rest.find_first_not_of("0123456789", 1));
        if (unit.decimals > 0) fraction = float_from_text(std::string("0").append(digits));
        reader.rest.remove_prefix(digits.size());
    }
    time -= reader.offset();
    if (!reader.is_good || !fraction) return decline();
    return heap.make_integer(time * unit.per_second + std::llround(*fraction * double(unit.per_second)));
}

/// Gives the end of what it writes.
[[gnu::noinline]] char *write_field(char *out, char mark, unsigned digits, std::uint32_t value) {
    *out = mark;
    for (unsigned index = digits; index > 0; --index, value /= 10) out[index] = char('0' + value % 10);
    return out + 1 + digits;
}

Result system_time_to_rfc3339(Heap &heap, Integer given, Term options) {
    const Unit unit = unit_in(options);
    const Term designator = option(options, "time_designator"_atom, character('T'));
    const Term type = option(options, "return"_atom, "string"_atom);
    const Term offset_option = option(options, "offset"_atom, Term::nil());
    // Today's time in nanoseconds is no small integer.
    const bool is_word =
        given.is_bignum() && !Bignum(given).is_negative() && Bignum(given).limbs().size() == 1;
    const Word time = is_word            ? Bignum(given).limbs()[0]
                      : given.is_small() ? given.small_value()
                                         : UINT64_MAX;
    Text offset(heap);
    if (unit.per_second == 0 || time / unit.per_second >= Word(days_before(kLastYear, 13) * kSecondsPerDay) ||
        !is_byte(designator) || (type != "string"_atom && type != "binary"_atom) ||
        !offset_option.is_list() || !offset.load(offset_option))
        return decline();
    auto seconds = std::int64_t(time / unit.per_second);
    Reader reader{offset.text};
    const std::int64_t east =
        offset.text.empty() ? host().local_zone_at(seconds).seconds_east : reader.offset();
    if (!reader.is_good) return decline();
    seconds += east;

    const Date date = date_of_day(floor_divide(seconds, kSecondsPerDay));
    const auto second = std::uint32_t(seconds - floor_divide(seconds, kSecondsPerDay) * kSecondsPerDay);
    char buffer[sizeof " 2000-01-01T00:00:00.000000000+00:00"];
    char *out = write_field(buffer, ' ', 4, date.year);
    out = write_field(write_field(out, '-', 2, date.month), '-', 2, date.day);
    out = write_field(out, char(designator.small_value()), 2, second / 3600);
    out = write_field(write_field(out, ':', 2, second / 60 % 60), ':', 2, second % 60);
    if (unit.decimals > 0) out = write_field(out, '.', unit.decimals, time % unit.per_second);
    if (offset.text.empty()) {
        out = write_field(out, east < 0 ? '-' : '+', 2, std::abs(east) / 3600);
        out = write_field(out, ':', 2, std::abs(east) / 60 % 60);
    }
    const std::string_view text(buffer + 1, out + offset.text.copy(out, offset.text.size()));
    return type == "binary"_atom ? make_binary(heap, text) : heap.make_string(text);
}

}  // namespace

BuiltinTable calendar_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<rfc3339_to_system_time>("rfc3339_to_system_time"),
        accelerator<system_time_to_rfc3339>("system_time_to_rfc3339"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
