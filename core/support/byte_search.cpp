#include "core/support/byte_search.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

namespace clause {
namespace {

constexpr std::size_t kLanes = 16;
/// Each place may cost a comparison of the whole needle.
constexpr std::size_t kLongestFiltered = 32;

using Lanes = char __attribute__((vector_size(kLanes)));
using LaneFlags = bool __attribute__((ext_vector_type(kLanes)));

Lanes load_lanes(const char *bytes) {
    Lanes lanes;
    std::memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

bool starts_with(const char *text, std::string_view needle) {
    for (const char byte : needle) {
        if (*text++ != byte) return false;
    }
    return true;
}

}  // namespace

std::size_t find_bytes(std::string_view text, std::string_view needle) {
    if (needle.size() > text.size()) return std::string_view::npos;
    const char *const start = text.data();
    if (needle.size() > kLongestFiltered) {
        const void *found = memmem(start, text.size(), needle.data(), needle.size());
        return found != nullptr ? static_cast<const char *>(found) - start : std::string_view::npos;
    }
    // Sixteen places at once are tried for the needle's first and last byte.
    const std::size_t last = needle.size() - 1;
    const std::size_t places = text.size() - last;
    std::size_t place = 0;
    for (; place + kLanes <= places; place += kLanes) {
        const auto agree =
            (load_lanes(start + place) == needle[0]) & (load_lanes(start + place + last) == needle[last]);
        unsigned candidates = std::bit_cast<std::uint16_t>(__builtin_convertvector(agree, LaneFlags));
        for (; candidates != 0; candidates &= candidates - 1) {
            const std::size_t candidate = place + std::countr_zero(candidates);
            if (last <= 1 || starts_with(start + candidate, needle)) return candidate;
        }
    }
    for (; place < places; ++place) {
        if (starts_with(start + place, needle)) return place;
    }
    return std::string_view::npos;
}

}  // namespace clause
