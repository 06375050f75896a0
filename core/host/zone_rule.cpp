#include "core/host/zone_rule.hpp"

#include <algorithm>
#include <charconv>

#include "core/support/gregorian.hpp"
#include "core/support/text.hpp"

namespace clause {
namespace {

constexpr std::int32_t kSecondsPerHour = 3600;

/// Reads a rule from the front. After a mistake it gives harmless numbers, and is_finished() is false.
class RuleReader {
  public:
    explicit RuleReader(std::string_view rule) : rest_(rule) {}

    bool is_finished() const { return is_valid_ && rest_.empty(); }
    bool is_at(char character) const { return rest_.starts_with(character); }

    void skip_name() {
        const auto is_letter = [](char character) { return unsigned((character | 0x20) - 'a') < 26; };
        const bool is_quoted = accept('<');
        std::size_t length = 0;
        while (length < rest_.size() && (is_quoted ? rest_[length] != '>' : is_letter(rest_[length])))
            ++length;
        rest_.remove_prefix(length);
        is_valid_ &= length >= 3 && (!is_quoted || accept('>'));
    }

    /// [+|-]hours[:minutes[:seconds]], in seconds.
    std::int32_t duration() {
        const std::int32_t sign = !accept('+') && accept('-') ? -1 : 1;
        std::int32_t seconds = number(0, 167) * kSecondsPerHour;
        if (accept(':')) seconds += number(0, 59) * 60;
        if (accept(':')) seconds += number(0, 59);
        return sign * seconds;
    }

    /// ,day[/time]: when the clocks are changed in `year`, in seconds since 1970 by the clocks before.
    std::int64_t change(std::int64_t year) {
        expect(',');
        const std::int64_t start = day(year) * kSecondsPerDay;
        return start + (accept('/') ? duration() : 2 * kSecondsPerHour);
    }

  private:
    bool accept(char character) {
        const bool is_there = is_at(character);
        if (is_there) rest_.remove_prefix(1);
        return is_there;
    }

    void expect(char character) { is_valid_ &= accept(character); }

    std::int32_t number(std::int32_t least, std::int32_t most) {
        std::int32_t value = -1;
        rest_ = {std::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr,
                 rest_.data() + rest_.size()};
        is_valid_ &= value >= least && value <= most;
        return std::clamp(value, least, most);
    }

    /// Mmonth.week.weekday, where week 5 is the last; Jday, which skips 29 February; or a day from 0.
    std::int64_t day(std::int64_t year) {
        constexpr std::int32_t kFirstOfMarch = 60;
        constexpr std::int64_t kWeekdayOfDayZero = 4;
        if (accept('J')) {
            const std::int32_t ordinal = number(1, 365);
            if (ordinal < kFirstOfMarch) return days_before(year, 1) + ordinal - 1;
            return days_before(year, 3) + ordinal - kFirstOfMarch;
        }
        if (!accept('M')) return days_before(year, 1) + number(0, 365);
        const std::int64_t month = number(1, 12);
        expect('.');
        const std::int64_t week = number(1, 5);
        expect('.');
        const std::int64_t some_such_day = number(0, 6) - kWeekdayOfDayZero;
        const std::int64_t latest =
            std::min(days_before(year, month) + 7 * week, days_before(year, month + 1)) - 1;
        return some_such_day + 7 * floor_divide(latest - some_such_day, 7);
    }

    std::string_view rest_;
    bool is_valid_ = true;
};

std::string initial_rule() {
    const std::string environment = host().environment();
    for (const std::string_view variable : split(environment, '\0')) {
        if (variable.starts_with("TZ=")) return std::string(variable.substr(3));
    }
    return {};
}

}  // namespace

std::optional<LocalZone> zone_by_rule(std::string_view rule, std::int64_t posix_seconds) {
    RuleReader reader(rule);
    reader.skip_name();
    const LocalZone standard{-reader.duration(), false};
    if (reader.is_finished()) return standard;

    reader.skip_name();
    const LocalZone summer{reader.is_at(',') ? standard.seconds_east + kSecondsPerHour : -reader.duration(),
                           true};
    const std::int64_t year =
        year_of_day(floor_divide(posix_seconds + standard.seconds_east, kSecondsPerDay));
    const std::int64_t start = reader.change(year) - standard.seconds_east;
    const std::int64_t end = reader.change(year) - summer.seconds_east;
    if (!reader.is_finished()) return std::nullopt;
    const bool is_between = std::min(start, end) <= posix_seconds && posix_seconds < std::max(start, end);
    // South of the equator the summer spans the new year.
    return is_between == (start < end) ? summer : standard;
}

std::optional<LocalZone> zone_by_environment(std::int64_t posix_seconds) {
    static const std::string rule = initial_rule();
    return zone_by_rule(rule, posix_seconds);
}

}  // namespace clause
