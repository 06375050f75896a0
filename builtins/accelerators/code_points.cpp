#include "builtins/accelerators/code_points.hpp"

#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

constexpr auto kAlone = std::uint8_t(Property::stands_alone);
constexpr auto kComposed = kAlone | std::uint8_t(Property::composed);
constexpr auto kCaseless = kComposed | std::uint8_t(Property::caseless);

struct Range {
    char32_t first : 24;
    char32_t properties : 8;
    char32_t last;
};

constexpr Range kRanges[] = {
    {0x0000, kComposed, 0x02FF},   {0x0370, kAlone, 0x0387},    {0x0388, kComposed, 0x0482},
    {0x048A, kComposed, 0x058F},   {0x05D0, kCaseless, 0x05FF}, {0x1E00, kComposed, 0x1EFF},
    {0x200E, kCaseless, 0x20CF},   {0x2100, kAlone, 0x24FF},    {0x2500, kCaseless, 0x27FF},
    {0x3000, kCaseless, 0x3029},   {0x3030, kCaseless, 0x3098}, {0x309B, kCaseless, 0xA63F},
    {0xAC00, kCaseless, 0xD7A3},   {0xFF01, kComposed, 0xFF9D}, {0x1F300, kCaseless, 0x1F3FA},
    {0x1F400, kCaseless, 0x1FAFF},
};

}  // namespace

bool has_property(char32_t code, Property property) {
    for (const Range &range : kRanges) {
        if (code <= range.last)
            return code >= range.first && (range.properties & std::uint8_t(property)) != 0;
    }
    return false;
}

bool all_have_property(std::string_view text, Property property) {
    while (!text.empty()) {
        if (!has_property(take_utf8(text), property)) return false;
    }
    return true;
}

}  // namespace clause::accelerators
