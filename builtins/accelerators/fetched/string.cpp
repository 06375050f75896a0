// The module string, for binaries and flat lists in which each character is a grapheme cluster, but for CR
// LF.
#include <algorithm>
#include <bitset>

#include "builtins/accelerators/code_points.hpp"
#include "builtins/accelerators/text.hpp"
#include "core/support/byte_search.hpp"
#include "core/support/text.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

constexpr std::size_t kAsciiCharacters = 128;
constexpr std::size_t kLongestPattern = 32;

bool is_simple(const Text &text) {
    return text.is_ascii || all_have_property(text.text, Property::stands_alone);
}

class Separators {
  public:
    /// False also if `text` has one beyond ASCII, or if it matters there that CR LF is one cluster.
    bool load(Term list, const Text &text) {
        if (!list.is_cons() || !is_simple(text)) return false;
        bool has_pair = false;
        for (std::size_t count = 0; list.is_cons() && count < kAsciiCharacters; list = list.tail(), ++count) {
            const Term separator = list.head();
            const std::int64_t code = separator.small_value();
            if (is_line_end(separator)) {
                has_pair = true;
            } else if (!separator.is_small() || !is_code_point(code)) {
                return false;
            } else if (Word(code) < kAsciiCharacters) {
                members_[code] = true;
            } else if (char utf8[kMaxUtf8Size];
                       !text.is_ascii && find_bytes(text.text, {utf8, encode_utf8(code, utf8)}) != kNowhere) {
                return false;
            }
        }
        return list.is_nil() &&
               ((has('\r') == has_pair && has('\n') == has_pair) || !text.text.contains('\r'));
    }

    bool has(std::uint8_t member) const { return members_[member]; }

  private:
    static bool is_line_end(Term list) {
        return list.is_cons() && list.head() == character('\r') && list.tail().is_cons() &&
               list.tail().head() == character('\n') && list.tail().tail().is_nil();
    }

    std::bitset<UINT8_MAX + 1> members_;
};

Result trim(Heap &heap, Term string, Term direction, Term list) {
    Text text(heap);
    Separators separators;
    const bool trims_both = direction == "both"_atom;
    if ((!trims_both && direction != "trailing"_atom) || !text.load(string) || !separators.load(list, text))
        return decline();
    std::size_t start = 0;
    std::size_t end = text.text.size();
    while (end > 0 && separators.has(text.text[end - 1])) --end;
    while (trims_both && start < end && separators.has(text.text[start])) ++start;
    return end == text.text.size() ? text.rest(start) : text.part(text.text.substr(start, end - start));
}

Result lexemes(Heap &heap, Term string, Term list) {
    Text text(heap);
    Separators separators;
    if (!text.load(string) || !separators.load(list, text)) return decline();
    ListBuilder found(heap);
    for (std::size_t start = 0, end = 0; start < text.text.size(); start = ++end) {
        while (end < text.text.size() && !separators.has(text.text[end])) ++end;
        if (end > start) found.add(TRY(text.part(text.text.substr(start, end - start))));
    }
    return found.finish();
}

/// It takes no binaries. It knows no clusters either, but `lexemes` declines where they matter.
Result tokens(Heap &heap, List string, Term list) { return lexemes(heap, string, list); }

Result length(Heap &heap, Term string) {
    Text text(heap);
    if (!text.load(string) || !is_simple(text)) return decline();
    std::size_t count = text.is_ascii ? text.text.size() : count_characters(text.text);
    for (std::size_t found = 0; (found = find_bytes(text.text, "\r\n")) != kNowhere; --count)
        text.text.remove_prefix(found + 2);
    return Term::small(std::int64_t(count));
}

Result reverse(Heap &heap, Bitstring string) {
    Text text(heap);
    if (!text.load(string) || !is_simple(text) || text.text.contains('\r')) return decline();
    Term reversed = Term::nil();
    while (!text.text.empty()) reversed = heap.cons(Term::small(take_utf8(text.text)), reversed);
    return reversed;
}

/// Of a binary. OTP walks a list as fast.
Result slice_of(Heap &heap, Bitstring string, std::int64_t start, std::optional<std::int64_t> size) {
    Text text(heap);
    const std::int64_t end = start + size.value_or(0);
    if (start < 0 || end < start || Word(end) > kMostCells || !text.load_start(string, end + 2) ||
        !is_simple(text) || text.text.contains('\r'))
        return decline();
    const auto skip = [&](std::string_view rest, std::size_t count) {
        if (text.is_ascii) return rest.substr(std::min(count, rest.size()));
        for (; count > 0 && !rest.empty(); --count) take_utf8(rest);
        return rest;
    };
    const std::string_view rest = skip(text.text, start);
    if (!size) return text.rest(text.text.size() - rest.size());
    return text.part(rest.substr(0, rest.size() - skip(rest, *size).size()));
}

Result slice_to_end(Heap &heap, Bitstring string, std::int64_t start) {
    return slice_of(heap, string, start, {});
}

Result slice(Heap &heap, Bitstring string, std::int64_t start, std::int64_t size) {
    return slice_of(heap, string, start, size);
}

/// Looks for a short ASCII pattern in a binary, of any text. OTP searches a list as fast.
class Search {
  public:
    Search(Heap &heap, Bytes subject) : heap_(heap), subject_(subject), pattern_(heap) {}

    bool load(Term pattern) {
        return pattern_.load_start(pattern, kLongestPattern) && pattern_.is_ascii && !pattern_.text.empty() &&
               pattern_.text.size() < kLongestPattern && !pattern_.text.ends_with('\r');
    }

    /// Moves to the next match, or to the end. False if that is too far, or if the match may end inside a
    /// cluster.
    bool advance() {
        const std::string_view text = subject_.text().substr(0, kMostBytes);
        const std::size_t from = end;
        start = find_bytes(text.substr(from), pattern_.text);
        if (start != kNowhere) start += from;
        end = start == kNowhere ? text.size() : start + pattern_.text.size();
        charge_bytes((end - from) / sizeof(Word));
        if (end == subject_.size() || start == kNowhere) return end == subject_.size();
        const DecodedUtf8 next = decode_utf8(&subject_[end], subject_.size() - end);
        return next.size == 1 || (next.size > 1 && has_property(next.code_point, Property::stands_alone));
    }

    Term part(std::size_t from, std::size_t to) const {
        return make_sub_bitstring(heap_, subject_.term, Word{from} * 8, Word{to - from} * 8);
    }

    std::size_t start = kNowhere;  ///< Of the match.
    std::size_t end = 0;

  private:
    Heap &heap_;
    Bytes subject_;
    Text pattern_;
};

Result split(Heap &heap, Bytes string, Term pattern, Term where) {
    Search search(heap, string);
    const bool splits_all = where == "all"_atom;
    if ((!splits_all && where != "leading"_atom) || !search.load(pattern)) return decline();
    ListBuilder parts(heap);
    std::size_t from = 0;
    for (; splits_all || from == 0; from = search.end) {
        if (!search.advance()) return decline();
        if (search.start == kNowhere) break;
        parts.add(TRY(search.part(from, search.start)));
    }
    parts.add(TRY(search.part(from, string.size())));
    return parts.finish();
}

Result find(Heap &heap, Bytes string, Term pattern, Term where) {
    Search search(heap, string);
    if (where != "leading"_atom || !search.load(pattern) || !search.advance()) return decline();
    return search.start == kNowhere ? "nomatch"_atom : search.part(search.start, string.size());
}

Result to_integer(Heap &heap, Term string) {
    constexpr std::size_t kMostDigits = 17;
    Text start_of(heap);
    // OTP looks at the two characters after the sign and the digits.
    if (!start_of.load_start(string, kMostDigits + 3) || !start_of.is_ascii) return decline();
    const std::string_view text = start_of.text;
    const auto has_sign = [&](std::size_t index) {
        return index < text.size() && (text[index] == '-' || text[index] == '+');
    };
    const std::size_t start = int(has_sign(0));
    std::size_t end = start;
    std::int64_t value = 0;
    for (; end < text.size() && is_digit(text[end]); ++end) {
        if (end - start == kMostDigits) return decline();
        value = value * 10 + (text[end] - '0');
    }
    if (end == start || has_sign(end)) return decline();
    return heap.tuple(Term::small(text[0] == '-' ? -value : value), TRY(start_of.rest(end)));
}

}  // namespace

BuiltinTable string_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<trim>("trim"),          accelerator<lexemes>("lexemes"),
        accelerator<tokens>("tokens"),      accelerator<length>("length"),
        accelerator<reverse>("reverse"),    accelerator<slice>("slice"),
        accelerator<slice_to_end>("slice"), accelerator<split>("split"),
        accelerator<find>("find"),          accelerator<to_integer>("to_integer"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
