#include "builtins/accelerators/term_text.hpp"

#include <algorithm>

#include "builtins/accelerators/expansion.hpp"
#include "builtins/accelerators/number_text.hpp"

namespace clause::accelerators {
namespace {

constexpr std::string_view kEscaped = "\n\r\t\v\b\f\x1b";
constexpr std::string_view kEscapeLetters = "nrtvbfe";

/// Whether `words`, each of which stands between spaces, has `name`.
bool is_among(std::string_view words, std::string_view name) {
    for (std::size_t at = words.find(name); at != std::string_view::npos; at = words.find(name, at + 1)) {
        if (words[at - 1] == ' ' && words[at + name.size()] == ' ') return true;
    }
    return false;
}

bool needs_quotes(std::string_view name) {
    constexpr std::string_view kReserved =
        " after and andalso band begin bnot bor bsl bsr bxor case catch cond div end fun if let not of or "
        "orelse receive rem try when xor ";
    const auto is_name_character = [](char byte) {
        return digit_value(byte) < kMaxBase || byte == '_' || byte == '@';
    };
    return name.empty() || name[0] < 'a' || name[0] > 'z' || !std::ranges::all_of(name, is_name_character) ||
           is_among(kReserved, name);
}

bool is_printable(std::int64_t code) {
    return code >= ' ' ? code <= '~' : code > 0 && kEscaped.contains(char(code));
}

class TermWriter {
  public:
    TermWriter(Heap &heap, TermStyle style, std::int64_t &room)
        : heap_(heap), parts_(heap), is_pretty_(style == TermStyle::pretty), room_(room) {}

    Result run(Term whole) {
        return parts_.run(whole, [this](Term term) {
            const Result written = write(term);
            return room_ < 0 ? decline() : written;
        });
    }

  private:
    Term text(std::string_view characters, Term tail = Term::nil()) {
        room_ -= std::int64_t(characters.size());
        for (std::size_t index = characters.size(); index-- > 0;)
            tail = heap_.cons(character(characters[index]), tail);
        return tail;
    }
    Term enclose(std::string_view opening, Term inner, std::string_view closing) {
        return text(opening, heap_.cons(inner, text(closing)));
    }
    /// Puts `cell`, whose head is an item, before the items of `rest`.
    Term separate(Term cell, Term rest) {
        cell.cell()[1] = rest.is_nil() ? rest : text(",", rest);
        return cell;
    }

    Result write(Term term) {
        if (term.is_atom()) return write_atom(Atom(term).text());
        if (term.is_nil()) return text("[]");
        if (term.is_cons()) return write_list(term);
        if (term.is_tuple()) return write_tuple(Tuple(term));
        if (FlatMap::matches(term)) return write_map(FlatMap(term));
        if (term.is_bitstring()) {
            const std::optional<Bytes> bytes = bytes_of(heap_, term);
            return bytes ? write_binary(bytes->text()) : decline();
        }
        return with_number_text(term, [this](std::string_view number) { return text(number); });
    }

    Result write_atom(std::string_view name) {
        if (needs_quotes(name)) return quote(name, '\'');
        // The features that are enabled decide whether these are reserved.
        return name == "maybe" || name == "else" ? decline() : text(name);
    }

    Result quote(std::string_view characters, char mark) {
        std::string quoted(1, mark);
        for (const char byte : characters) {
            if (!is_printable(byte)) return decline();
            if (byte < ' ' || byte == mark || byte == '\\') quoted += '\\';
            quoted += byte < ' ' ? kEscapeLetters[kEscaped.find(byte)] : byte;
        }
        return text(quoted += mark);
    }

    Result write_list(Term list) {
        if (is_pretty_) {
            std::string characters;
            Term rest = list;
            for (; rest.is_cons() && rest.head().is_small(); rest = rest.tail()) {
                const std::int64_t code = rest.head().small_value();
                if (std::int64_t(characters.size()) > room_) return decline();
                if (!is_printable(code) && code < 0xA0) break;
                characters += code < 0xA0 ? char(code) : '\0';
            }
            if (rest.is_nil()) return quote(characters, '"');
        }
        const Term first = parts_.defer_head(list.head(), Term::nil());
        Term last = first;
        for (list = list.tail(); list.is_cons() && room_ >= 0; list = list.tail()) {
            const Term next = parts_.defer_head(list.head(), Term::nil());
            separate(std::exchange(last, next), next);
        }
        if (!list.is_nil()) {
            --room_;
            last.cell()[1] = is_pretty_ ? parts_.defer_tail(character('|'), list)
                                        : heap_.cons(character('|'), parts_.defer_head(list, Term::nil()));
        }
        return enclose("[", first, "]");
    }

    Term write_tuple(Tuple tuple) {
        if (tuple.arity() == 0) return text("{}");
        Term items = Term::nil();
        for (std::size_t index = tuple.arity(); index-- > 0 && room_ >= 0;)
            items = separate(parts_.defer_head(tuple[index], Term::nil()), items);
        return enclose("{", items, "}");
    }

    Term write_map(FlatMap map) {
        if (map.size() == 0) return text("#{}");
        Term items = Term::nil();
        for (std::size_t index = map.size(); index-- > 0;) {
            const Term value = parts_.defer_head(map.values()[index], Term::nil());
            const Term pair = parts_.defer_head(map.keys()[index], heap_.cons(text(" => "), value));
            items = separate(heap_.cons(pair, Term::nil()), items);
        }
        return enclose("#{", items, "}");
    }

    Result write_binary(std::string_view bytes) {
        if (std::int64_t(bytes.size()) > room_) return decline();
        if (is_pretty_ && bytes.empty()) return text("<<>>");
        const auto may_be_text = [](std::uint8_t byte) { return byte >= 0x80 || is_printable(byte); };
        if (is_pretty_ && std::ranges::all_of(bytes, may_be_text))
            return enclose("<<", TRY(quote(bytes, '"')), ">>");
        Term items = Term::nil();
        for (std::size_t index = bytes.size(); index-- > 0;)
            items = separate(parts_.defer_head(character(bytes[index]), Term::nil()), items);
        return enclose("<<", items, ">>");
    }

    Heap &heap_;
    Expansion parts_;
    bool is_pretty_;
    std::int64_t &room_;
};

}  // namespace

Result write_term(Heap &heap, Term term, TermStyle style, std::int64_t &room) {
    return TermWriter(heap, style, room).run(term);
}

}  // namespace clause::accelerators
