#include "builtins/accelerators/print_limits.hpp"

#include <algorithm>

#include "core/map/map.hpp"
#include "core/support/work_stack.hpp"

namespace clause::accelerators {
namespace {

// Under a limit on characters OTP deepens the text in steps, to 1, 5, 13 and so on. From the third on it
// gives up if a step leaves the length as it was, and the entries that a step adds to a map have the depth of
// the one before.
constexpr std::int64_t kThirdDepth = 13;
constexpr std::int64_t kThirdStep = 8;

/// An item has less depth left than the one before it. Only flat maps list their keys in order.
bool is_shallow(Heap &heap, Term whole, TermStyle style, std::int64_t depth, std::int64_t lost_in_maps,
                bool is_ordered) {
    struct Part {
        Term term;
        std::int64_t depth;
    };
    WorkStack<Part> parts;
    std::size_t count = 0;
    const auto add = [&](Term term, std::int64_t left) {
        parts.push({term, left});
        return left > 1 && ++count < kMostCells;
    };
    for (bool fits = add(whole, depth); fits;) {
        if (parts.empty()) return true;
        auto [term, left] = parts.pop();
        if (term.is_cons() && (style == TermStyle::plain || !is_unbreakable(heap, term, style))) {
            for (; fits && term.is_cons(); term = term.tail()) fits = add(term.head(), --left);
            fits = fits && (term.is_nil() || add(term, --left));
        } else if (term.is_cons()) {
            for (; fits && term.is_cons(); term = term.tail()) fits = ++count < kMostCells;
        } else if (term.is_tuple()) {
            fits = std::ranges::all_of(Tuple(term).elements(), [&](Term item) { return add(item, --left); });
        } else if (term.is_map()) {
            fits = (!is_ordered || Map(term).is_flat()) && std::cmp_less(Map(term).size() + 1, left);
            left -= 1 + lost_in_maps;
            for (MapCursor cursor{Map(term)}; fits && cursor.next();)
                fits = add(cursor.key(), left) && add(cursor.value(), left);
        } else if (term.is_bitstring()) {
            fits = std::cmp_less(Bitstring(term).bit_size() / 8 + 1, left);
        }
    }
    return false;
}

/// The dots of a step can take three times the room of what they hide.
bool is_short(Heap &heap, Term term, TermStyle style, std::int64_t characters) {
    std::int64_t room = std::min<std::int64_t>(characters / 4, kMostCells);
    return style != TermStyle::plain && !write_term(heap, term, style, room).failed();
}

}  // namespace

bool PrintLimits::leave_alone(Heap &heap, Term term, TermStyle style) const {
    const bool is_ordered = maps_order == "ordered"_atom;
    if (!depth.is_small() || !characters.is_small() || (!is_ordered && maps_order != "undefined"_atom))
        return false;
    const std::int64_t levels = depth == kNone ? INT64_MAX : depth.small_value();
    if (characters == kNone)
        return (depth == kNone && !is_ordered) || is_shallow(heap, term, style, levels, 0, is_ordered);
    return is_shallow(heap, term, style, std::min(levels, kThirdDepth), kThirdStep, is_ordered) &&
           is_short(heap, term, style, characters.small_value());
}

}  // namespace clause::accelerators
