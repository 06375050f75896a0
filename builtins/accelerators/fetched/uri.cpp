// uri_string: parsing the usual URIs of RFC 3986, percent-encoding, and the query strings of HTML forms.
#include <algorithm>

#include "builtins/accelerators/text.hpp"
#include "builtins/accelerators/walk.hpp"
#include "core/map/map.hpp"
#include "core/number/number_text.hpp"
#include "core/support/text.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

/// The letters and digits of ASCII, and some of its marks.
class Alphabet {
  public:
    consteval explicit Alphabet(std::string_view marks) {
        for (unsigned byte = 0; byte < 0x80; ++byte) {
            if (digit_value(byte) < kMaxBase || marks.contains(char(byte)))
                bits_[byte / 64] |= Word{1} << byte % 64;
        }
    }
    bool has(std::uint8_t byte) const { return byte < 0x80 && (bits_[byte / 64] >> byte % 64 & 1) != 0; }

    /// Removes the longest start of `text` that is in the alphabet.
    std::string_view take_from(std::string_view &text) const {
        std::size_t size = 0;
        while (size < text.size() && has(text[size])) ++size;
        return std::exchange(text, text.substr(size)).substr(0, size);
    }

  private:
    Word bits_[2]{};
};

constexpr Alphabet kScheme("+-.");
constexpr Alphabet kUnreserved("-._~");
constexpr Alphabet kHost("-._~!$&'()*+,;=%");
constexpr Alphabet kUser("-._~!$&'()*+,;=%:");
constexpr Alphabet kPath("-._~!$&'()*+,;=%:@/");
constexpr Alphabet kQuery("-._~!$&'()*+,;=%:@/?");
constexpr Alphabet kForm("*-._");

/// A URI with a host, or an absolute path. No part but the path is empty.
Result parse(Heap &heap, Term string) {
    constexpr std::size_t kMostPortDigits = 5;
    Text uri(heap);
    if (!uri.load(string) || uri.text.empty() || std::string_view("?:@").contains(uri.text.back()))
        return decline();
    std::string_view rest = uri.text;
    WorkStack<Term> pairs;
    const auto add = [&](Atom key, std::string_view value) {
        pairs.push(key);
        pairs.push(uri.part(value));
        return !value.empty() && !pairs.top().is_none();
    };
    if (rest.starts_with("//")) return decline();
    if (!rest.starts_with('/')) {
        if (rest[0] < 'A' || !add("scheme"_atom, kScheme.take_from(rest)) || !take_prefix(rest, "://"))
            return decline();
        std::string_view ahead = rest;
        if (const std::string_view user = kUser.take_from(ahead); take_prefix(ahead, "@")) {
            if (!add("userinfo"_atom, user)) return decline();
            rest = ahead;
        }
        if (!add("host"_atom, kHost.take_from(rest))) return decline();
        if (take_prefix(rest, ":")) {
            const std::string_view port = kUnreserved.take_from(rest);
            if (port.size() > kMostPortDigits || port.starts_with('-')) return decline();
            pairs.push("port"_atom);
            pairs.push(TRY(integer_from_text(heap, port)));
        }
    }
    pairs.push("path"_atom);
    pairs.push(TRY(uri.part(rest.starts_with('/') ? kPath.take_from(rest) : rest.substr(0, 0))));
    if (take_prefix(rest, "?") && !add("query"_atom, kQuery.take_from(rest))) return decline();
    if (take_prefix(rest, "#") && !add("fragment"_atom, kQuery.take_from(rest))) return decline();
    return rest.empty() ? make_map(heap, {pairs.data(), pairs.size()}) : decline();
}

/// A URI with a scheme and a host, whose parts are of one type and need no encoding.
Result recompose(Heap &heap, Map parts) {
    const bool is_list = map_find(parts, "path"_atom).is_list();
    std::string uri;
    std::size_t found = 0;
    const auto append = [&](Atom key, std::string_view before, const Alphabet &alphabet,
                            std::string_view after) {
        const Term part = map_find(parts, key);
        if (part.is_none()) return true;
        Text text(heap);
        if (!text.load(part) || text.is_list() != is_list) return false;
        ++found;
        std::string_view rest = text.text;
        uri.append(before).append(alphabet.take_from(rest)).append(after);
        return rest.empty();
    };
    for (const Atom needed : {"scheme"_atom, "host"_atom, "path"_atom}) {
        if (map_find(parts, needed).is_none()) return decline();
    }
    if (!append("scheme"_atom, "", kScheme, "://") || uri[0] < 'A' ||
        !append("userinfo"_atom, "", kUser, "@") || !append("host"_atom, "", kHost, ""))
        return decline();
    if (const Term port = map_find(parts, "port"_atom); port.is_small()) {
        uri.append(":").append(integer_to_text(port, 10));
        ++found;
    }
    const std::size_t path = uri.size();
    if (!append("path"_atom, "", kPath, "") || (uri.size() > path && uri[path] != '/') ||
        !append("query"_atom, "?", kQuery, "") || !append("fragment"_atom, "#", kQuery, "") ||
        found != parts.size())
        return decline();
    return is_list ? heap.make_string(uri) : make_binary(heap, uri);
}

void append_encoded(std::string &encoded, std::string_view text, const Alphabet &plain, bool is_form) {
    while (encoded += plain.take_from(text), !text.empty()) {
        const auto byte = std::uint8_t(std::exchange(text, text.substr(1))[0]);
        const char escape[] = {'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
        encoded += is_form && byte == ' ' ? "+" : std::string_view(escape, sizeof escape);
    }
}

/// `piece` lies in `text`.
Result decode(const Text &text, std::string_view piece, bool is_form) {
    if (std::ranges::none_of(piece, [](char byte) { return byte == '%' || byte == '+'; }))
        return text.part(piece);
    std::string decoded(piece);
    std::size_t size = 0;
    for (std::size_t index = 0; index < piece.size(); ++index) {
        char byte = is_form && piece[index] == '+' ? ' ' : piece[index];
        if (byte == '%') {
            if (piece.size() - index < 3) return decline();
            const unsigned high = digit_value(std::uint8_t(piece[++index]));
            const unsigned low = digit_value(std::uint8_t(piece[++index]));
            if ((high | low) >= 16) return decline();
            byte = char(high * 16 + low);
        }
        decoded[size++] = byte;
    }
    const std::string_view result(decoded.data(), size);
    // In a form it starts a character reference.
    return is_valid_utf8(result) && !(is_form && result.contains("&#")) ? text.make(result) : decline();
}

Result quote(Heap &heap, Term string) {
    Text text(heap);
    if (!text.load(string)) return decline();
    std::string encoded;
    append_encoded(encoded, text.text, kUnreserved, false);
    return text.make(encoded);
}

Result unquote(Heap &heap, Term string) {
    Text text(heap);
    return text.load(string) ? decode(text, text.text, false) : decline();
}

Result dissect_query(Heap &heap, Term string) {
    Text text(heap);
    if (!text.load(string) || text.text.empty() || text.text.contains('#')) return decline();
    ListBuilder pairs(heap);
    for (std::size_t start = 0; start <= text.text.size();) {
        const std::string_view pair = text.text.substr(start, text.text.find('&', start) - start);
        const std::size_t sign = pair.find('=');
        const Term key = TRY(decode(text, pair.substr(0, sign), true));
        pairs.add(heap.tuple(
            key, sign == kNowhere ? Term::boolean(true) : TRY(decode(text, pair.substr(sign + 1), true))));
        start += pair.size() + 1;
    }
    return pairs.finish();
}

Result compose_query(Heap &heap, Term pairs) {
    std::string query;
    bool gives_list = pairs.is_nil();
    const auto append = [&](Term string) {
        Text text(heap);
        if (query.size() > kMostCells || !text.load(string)) return false;
        append_encoded(query, text.text, kForm, true);
        gives_list = gives_list || text.is_list();
        return true;
    };
    for (Walk walk; walk.enters(pairs); pairs = pairs.tail()) {
        if (!Tuple::has_arity(pairs.head(), 2)) return decline();
        const Tuple pair(pairs.head());
        if (!append(pair[0])) return decline();
        if (!pair[1].is_true()) query += '=';
        if (!pair[1].is_true() && !append(pair[1])) return decline();
        if (!pairs.tail().is_nil()) query += '&';
    }
    if (!pairs.is_nil()) return decline();
    return gives_list ? heap.make_string(query) : make_binary(heap, query);
}

}  // namespace

BuiltinTable uri_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<parse>("parse"),
        accelerator<recompose>("recompose"),
        accelerator<quote>("quote"),
        accelerator<unquote>("unquote"),
        accelerator<unquote>("percent_decode"),
        accelerator<dissect_query>("dissect_query"),
        accelerator<compose_query>("compose_query"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
