// The module string, for binaries and flat lists of ASCII. There each character is a grapheme cluster, but
// for CR LF.
#include <algorithm>
#include <bitset>
#include <string>

#include "builtins/accelerators/accelerator.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

constexpr std::size_t kAsciiCharacters = 128;
constexpr std::size_t kLongestPattern = 32;
constexpr std::size_t kNowhere = std::string_view::npos;

/// A string, or its start. Its parts are of its own type.
class Ascii {
  public:
    // NOLINTNEXTLINE(*-member-init): the short copy is written before it is read.
    explicit Ascii(Heap &heap) : heap_(heap) {}
    Ascii(const Ascii &) = delete;
    Ascii &operator=(const Ascii &) = delete;

    bool load(Term string) { return load_start(string, kMostCells + 1) && text.size() <= kMostCells; }

    /// Reads `most` characters at most.
    bool load_start(Term string, std::size_t most) {
        string_ = string;
        const bool is_loaded = string.is_list() ? load_list(most) : load_binary(most);
        charge_bytes(text.size());
        return is_loaded;
    }

    Term part(std::size_t start, std::size_t end) const {
        if (string_.is_list()) return heap_.make_string(text.substr(start, end - start));
        return make_sub_bitstring(heap_, Bitstring(string_), Word{start} * 8, Word{end - start} * 8);
    }

    /// With what was not read.
    Term rest(std::size_t start) const {
        if (!string_.is_list()) return part(start, Bitstring(string_).bit_size() / 8);
        Term list = string_;
        for (; start > 0; --start) list = list.tail();
        return list;
    }

    std::string_view text;

  private:
    bool load_list(std::size_t most) {
        char *copy = short_copy_;
        std::size_t size = 0;
        Term list = string_;
        for (std::size_t capacity = sizeof short_copy_; list.is_cons() && size < most; list = list.tail()) {
            if (!is_byte(list.head()) || Word(list.head().small_value()) >= kAsciiCharacters) return false;
            if (size == capacity) {
                if (copy == short_copy_) long_copy_.assign(copy, size);
                long_copy_.resize(capacity *= 4);
                copy = long_copy_.data();
            }
            copy[size++] = char(list.head().small_value());
        }
        text = {copy, size};
        return list.is_list();
    }

    bool load_binary(std::size_t most) {
        if (!is_binary(string_) || Bitstring(string_).bits().offset != 0) return false;
        const BitSpan bits = Bitstring(string_).bits();
        text = {reinterpret_cast<const char *>(bits.data), std::size_t(std::min<Word>(bits.size / 8, most))};
        return is_ascii(text);
    }

    Heap &heap_;
    Term string_ = Term::nil();
    std::string long_copy_;
    char short_copy_[256];
};

class Separators {
  public:
    /// False also if it matters in `text` that CR LF is one cluster.
    bool load(Term list, std::string_view text) {
        if (!list.is_cons()) return false;
        bool has_pair = false;
        for (std::size_t count = 0; list.is_cons() && count < kAsciiCharacters; list = list.tail(), ++count) {
            const Term separator = list.head();
            if (separator.is_small() && is_code_point(separator.small_value())) {
                if (Word(separator.small_value()) < kAsciiCharacters)
                    members_[separator.small_value()] = true;
            } else if (is_line_end(separator)) {
                has_pair = true;
            } else {
                return false;
            }
        }
        return list.is_nil() && ((has('\r') == has_pair && has('\n') == has_pair) || !text.contains('\r'));
    }

    bool has(char member) const { return members_[member]; }

  private:
    static bool is_line_end(Term list) {
        return list.is_cons() && list.head() == character('\r') && list.tail().is_cons() &&
               list.tail().head() == character('\n') && list.tail().tail().is_nil();
    }

    std::bitset<kAsciiCharacters> members_;
};

/// Changes the case of the 26 letters from `first` on.
Result change_case(Heap &heap, Term string, char first) {
    Ascii ascii(heap);
    if (!ascii.load(string)) return decline();
    const auto change = [first](char byte) {
        return std::uint8_t(byte - first) < 26 ? char(byte ^ ('a' - 'A')) : byte;
    };
    if (std::ranges::all_of(ascii.text, [&](char byte) { return change(byte) == byte; })) return string;
    if (string.is_list()) {
        ListBuilder changed(heap);
        for (const char byte : ascii.text) changed.add(character(change(byte)));
        return changed.finish();
    }
    const NewBitstring changed = allocate_bitstring(heap, ascii.text.size() * 8);
    if (!changed.term.is_none()) std::ranges::transform(ascii.text, changed.data, change);
    return changed.term;
}

Result lowercase(Heap &heap, Term string) { return change_case(heap, string, 'A'); }
Result uppercase(Heap &heap, Term string) { return change_case(heap, string, 'a'); }

Result trim(Heap &heap, Term string, Term direction, Term list) {
    Ascii ascii(heap);
    Separators separators;
    const bool trims_both = direction == "both"_atom;
    if ((!trims_both && direction != "trailing"_atom) || !ascii.load(string) ||
        !separators.load(list, ascii.text))
        return decline();
    std::size_t start = 0;
    std::size_t end = ascii.text.size();
    while (end > 0 && separators.has(ascii.text[end - 1])) --end;
    while (trims_both && start < end && separators.has(ascii.text[start])) ++start;
    return end == ascii.text.size() ? ascii.rest(start) : ascii.part(start, end);
}

Result lexemes(Heap &heap, Term string, Term list) {
    Ascii ascii(heap);
    Separators separators;
    if (!ascii.load(string) || !separators.load(list, ascii.text)) return decline();
    ListBuilder found(heap);
    for (std::size_t start = 0, end = 0; start < ascii.text.size(); start = ++end) {
        while (end < ascii.text.size() && !separators.has(ascii.text[end])) ++end;
        if (end > start) found.add(TRY(ascii.part(start, end)));
    }
    return found.finish();
}

/// Looks for a short ASCII pattern in a binary, of any text. OTP searches a list as fast.
class Search {
  public:
    Search(Heap &heap, Bytes subject) : heap_(heap), subject_(subject), pattern_(heap) {}

    bool load(Term pattern) {
        return pattern_.load_start(pattern, kLongestPattern) && !pattern_.text.empty() &&
               pattern_.text.size() < kLongestPattern && !pattern_.text.ends_with('\r');
    }

    /// Moves to the next match, or to the end. False if that is too far, or if the match may end inside a
    /// cluster.
    bool advance() {
        const std::string_view text = subject_.text().substr(0, kMostBytes);
        const std::size_t from = end;
        start = text.find(pattern_.text, from);
        end = start == kNowhere ? text.size() : start + pattern_.text.size();
        charge_bytes((end - from) / sizeof(Word));
        return end == subject_.size() || (start != kNowhere && subject_[end] < kAsciiCharacters);
    }

    Term part(std::size_t from, std::size_t to) const {
        return make_sub_bitstring(heap_, subject_.term, Word{from} * 8, Word{to - from} * 8);
    }

    std::size_t start = kNowhere;  ///< Of the match.
    std::size_t end = 0;

  private:
    Heap &heap_;
    Bytes subject_;
    Ascii pattern_;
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
    Ascii ascii(heap);
    // OTP looks at the two characters after the sign and the digits.
    if (!ascii.load_start(string, kMostDigits + 3)) return decline();
    const std::string_view text = ascii.text;
    const auto has_sign = [&](std::size_t index) {
        return index < text.size() && (text[index] == '-' || text[index] == '+');
    };
    const std::size_t start = int(has_sign(0));
    std::size_t end = start;
    std::int64_t value = 0;
    for (; end < text.size() && text[end] >= '0' && text[end] <= '9'; ++end) {
        if (end - start == kMostDigits) return decline();
        value = value * 10 + (text[end] - '0');
    }
    if (end == start || has_sign(end)) return decline();
    return heap.tuple(Term::small(text[0] == '-' ? -value : value), TRY(ascii.rest(end)));
}

/// It takes no binaries. It knows no clusters either, but `lexemes` declines where they matter.
Result tokens(Heap &heap, List string, Term list) { return lexemes(heap, string, list); }

}  // namespace

BuiltinTable string_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<lowercase>("lowercase"),   accelerator<lowercase>("casefold"),
        accelerator<uppercase>("uppercase"),   accelerator<trim>("trim"),
        accelerator<lexemes>("lexemes"),       accelerator<tokens>("tokens"),
        accelerator<split>("split"),           accelerator<find>("find"),
        accelerator<to_integer>("to_integer"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
