// Dates and times of day, in the proleptic Gregorian calendar.
#include <optional>

#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/scheduler/clock.hpp"
#include "core/support/gregorian.hpp"

namespace clause {
namespace {

constexpr std::int64_t kLastYear = INT32_MAX - 1;
/// Local times exist only from this year on, as in OTP.
constexpr std::int64_t kFirstLocalYear = 1902;

Term make_date(Heap &heap, std::int64_t seconds) {
    const Date date = date_of_day(floor_divide(seconds, kSecondsPerDay));
    return heap.tuple(Term::small(date.year), Term::small(date.month), Term::small(date.day));
}

Term make_time(Heap &heap, std::int64_t seconds) {
    seconds -= floor_divide(seconds, kSecondsPerDay) * kSecondsPerDay;
    return heap.tuple(Term::small(seconds / 3600), Term::small(seconds / 60 % 60), Term::small(seconds % 60));
}

Term make_date_time(Heap &heap, std::int64_t seconds) {
    return heap.tuple(make_date(heap, seconds), make_time(heap, seconds));
}

/// Since 1970; empty if `term` is not a date and time from `first_year` on.
std::optional<std::int64_t> seconds_of(Term term, std::int64_t first_year) {
    if (!Tuple::has_arity(term, 2) || !Tuple::has_arity(Tuple(term)[0], 3) ||
        !Tuple::has_arity(Tuple(term)[1], 3))
        return std::nullopt;
    const Term *date = Tuple(term)[0].fields();
    const Term *time = Tuple(term)[1].fields();
    if (!date[0].is_small_in(first_year, kLastYear) || !date[1].is_small_in(1, 12)) return std::nullopt;
    const std::int64_t month_start = days_before(date[0].small_value(), date[1].small_value());
    const std::int64_t month_end = days_before(date[0].small_value(), date[1].small_value() + 1);
    if (!date[2].is_small_in(1, month_end - month_start) || !time[0].is_small_in(0, 23) ||
        !time[1].is_small_in(0, 59) || !time[2].is_small_in(0, 59)) {
        return std::nullopt;
    }
    return (month_start + date[2].small_value() - 1) * kSecondsPerDay + time[0].small_value() * 3600 +
           time[1].small_value() * 60 + time[2].small_value();
}

std::int64_t universal_now() { return system_time() / kNanosecondsPerSecond; }
std::int64_t to_local(std::int64_t universal) {
    return universal + host().local_zone_at(universal).seconds_east;
}

/// The zone in force around the local time `local`. As with mktime, a claim about daylight saving that is
/// wrong for that time picks the nearest zone for which it is right.
LocalZone zone_of_local_time(std::int64_t local, Term is_daylight_saving) {
    const LocalZone zone = host().local_zone_at(local - host().local_zone_at(local).seconds_east);
    if (!is_daylight_saving.is_boolean() || zone.is_daylight_saving == is_daylight_saving.is_true())
        return zone;
    for (std::int64_t days = 1; days < 366; days += 28) {
        for (const std::int64_t distance : {-days * kSecondsPerDay, days * kSecondsPerDay}) {
            const LocalZone other = host().local_zone_at(local + distance);
            if (other.is_daylight_saving != zone.is_daylight_saving) return other;
        }
    }
    return zone;
}

Term date(Heap &heap) { return make_date(heap, to_local(universal_now())); }
Term time(Heap &heap) { return make_time(heap, to_local(universal_now())); }
Term localtime(Heap &heap) { return make_date_time(heap, to_local(universal_now())); }
Term universaltime(Heap &heap) { return make_date_time(heap, universal_now()); }

Result universaltime_to_localtime(Heap &heap, Term universal) {
    const std::optional<std::int64_t> seconds = seconds_of(universal, kFirstLocalYear);
    return seconds ? make_date_time(heap, to_local(*seconds)) : badarg();
}

Result localtime_to_universaltime(Heap &heap, Term local, Atom is_daylight_saving) {
    const std::optional<std::int64_t> seconds = seconds_of(local, kFirstLocalYear);
    if (!seconds || (!is_daylight_saving.is_boolean() && is_daylight_saving != "undefined"_atom))
        return badarg();
    return make_date_time(heap, *seconds - zone_of_local_time(*seconds, is_daylight_saving).seconds_east);
}

Result universaltime_to_posixtime(Term universal) {
    const std::optional<std::int64_t> seconds = seconds_of(universal, -kLastYear);
    return seconds ? Term::small(*seconds) : badarg();
}

Term posixtime_to_universaltime(Heap &heap, std::int64_t seconds) { return make_date_time(heap, seconds); }

}  // namespace

BuiltinTable calendar_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<date>("erlang", "date"),
        bif<time>("erlang", "time"),
        bif<localtime>("erlang", "localtime"),
        bif<universaltime>("erlang", "universaltime"),
        bif<universaltime_to_localtime>("erlang", "universaltime_to_localtime"),
        bif<localtime_to_universaltime>("erlang", "localtime_to_universaltime"),
        bif<universaltime_to_posixtime>("erlang", "universaltime_to_posixtime"),
        bif<posixtime_to_universaltime>("erlang", "posixtime_to_universaltime"),
    };
    return entries;
}

}  // namespace clause
