// Counting days in the proleptic Gregorian calendar.
#pragma once

#include <cstdint>

namespace clause {

inline constexpr std::int64_t kSecondsPerDay = 86'400;

constexpr std::int64_t floor_divide(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// From 1970 to the first day of a month, which may be the thirteenth.
constexpr std::int64_t days_before(std::int64_t year, std::int64_t month) {
    constexpr std::int64_t kCommonYear[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    const auto leap_days_until = [](std::int64_t last) {
        return floor_divide(last, 4) - floor_divide(last, 100) + floor_divide(last, 400);
    };
    return (year - 1970) * 365 + leap_days_until(month > 2 ? year : year - 1) - leap_days_until(1969) +
           kCommonYear[month - 1];
}

/// The year of the day that is `days` after the first of 1970.
constexpr std::int64_t year_of_day(std::int64_t days) {
    constexpr std::int64_t kDaysPer400Years = 146'097;
    std::int64_t year = 1971 + floor_divide(days * 400, kDaysPer400Years);
    while (days_before(year, 1) > days) --year;
    return year;
}

struct Date {
    std::int64_t year;
    std::int64_t month;
    std::int64_t day;
};

constexpr Date date_of_day(std::int64_t days) {
    const std::int64_t year = year_of_day(days);
    // No month is longer than this, so the guess is right or one short.
    std::int64_t month = (days - days_before(year, 1)) / 31 + 1;
    if (days_before(year, month + 1) <= days) ++month;
    return {year, month, days - days_before(year, month) + 1};
}

}  // namespace clause
