#include "builtins/accelerators/term_text.hpp"

#include <algorithm>

#include "builtins/accelerators/expansion.hpp"
#include "builtins/accelerators/number_text.hpp"
#include "builtins/accelerators/reserved_words.hpp"
#include "core/boot/emulator_flags.hpp"
#include "core/map/map.hpp"
#include "core/term/print.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

constexpr std::string_view kEscaped = "\n\r\t\v\b\f\x1b";
constexpr std::string_view kEscapeLetters = "nrtvbfe";

bool needs_quotes(Atom atom) {
    const std::string_view name = atom.text();
    const auto is_name_character = [](char byte) {
        return digit_value(byte) < kMaxBase || byte == '_' || byte == '@';
    };
    return name.empty() || name[0] < 'a' || name[0] > 'z' || !std::ranges::all_of(name, is_name_character) ||
           is_reserved_word(atom);
}

bool is_printable(std::int64_t code, TermStyle style) {
    if (code < ' ') return code > 0 && kEscaped.contains(char(code));
    if (code <= UINT8_MAX) return code <= '~' || code >= 0xA0;
    return style == TermStyle::pretty_unicode && emulator_flags.prints_unicode && is_code_point(code) &&
           (code | 1) != 0xFFFF;
}

/// It looks at `most` cells at most, and takes the rest on trust.
bool is_string(Term list, TermStyle style, std::int64_t most) {
    for (; list.is_cons() && most-- > 0; list = list.tail()) {
        if (!list.head().is_small() || !is_printable(list.head().small_value(), style)) return false;
    }
    return list.is_list();
}

enum class Content : std::uint8_t { bytes, latin1, utf8 };

Content content_of(std::string_view bytes, TermStyle style) {
    if (style == TermStyle::plain) return Content::bytes;
    std::string_view rest = bytes;
    while (style == TermStyle::pretty_unicode) {
        if (rest.empty()) return is_ascii(bytes) ? Content::latin1 : Content::utf8;
        const DecodedUtf8 next = decode_utf8(rest.data(), rest.size());
        if (next.size == 0) break;
        if (!is_printable(next.code_point, style)) return Content::bytes;
        rest.remove_prefix(next.size);
    }
    const auto is_text = [style](std::uint8_t byte) { return is_printable(byte, style); };
    return std::ranges::all_of(bytes, is_text) ? Content::latin1 : Content::bytes;
}

class TermWriter {
  public:
    TermWriter(Heap &heap, TermStyle style, std::int64_t &room)
        : heap_(heap), parts_(heap), style_(style), room_(room) {}

    Result run(Term whole) {
        return parts_.run(whole, [this](Term term) {
            const Result written = write(term);
            return room_ < 0 ? decline() : written;
        });
    }

  private:
    bool is_pretty() const { return style_ != TermStyle::plain; }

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
        if (term.is_atom()) return write_atom(Atom(term));
        if (term.is_nil()) return text("[]");
        if (term.is_cons()) return write_list(term);
        if (term.is_tuple()) return write_tuple(Tuple(term));
        if (term.is_map()) return write_map(Map(term));
        if (term.is_bitstring()) {
            const std::optional<Bytes> bytes = bytes_of(heap_, term);
            return bytes ? write_binary(bytes->text()) : decline();
        }
        if (term.is_pid() || term.is_port() || term.is_reference() || term.is_fun()) {
            const std::string printed = print_term(term);
            return is_ascii(printed) ? text(printed) : decline();
        }
        return with_number_text(term, [this](std::string_view number) { return text(number); });
    }

    Result write_atom(Atom atom) {
        const std::string_view name = atom.text();
        if (needs_quotes(atom)) return is_ascii(name) ? quote(TRY(heap_.make_string(name)), '\'') : decline();
        // The features that are enabled decide whether these are reserved.
        return atom == "maybe"_atom || atom == "else"_atom ? decline() : text(name);
    }

    Result quote(Term characters, char mark) {
        ListBuilder quoted(heap_);
        quoted.add(character(mark));
        for (room_ -= 2; characters.is_cons() && room_-- > 0; characters = characters.tail()) {
            const std::int64_t code = characters.head().small_value();
            if (!is_printable(code, style_)) return decline();
            if (code < ' ' || code == mark || code == '\\') {
                quoted.add(character('\\'));
                --room_;
            }
            quoted.add(code < ' ' ? character(kEscapeLetters[kEscaped.find(char(code))]) : characters.head());
        }
        quoted.add(character(mark));
        return characters.is_nil() ? quoted.finish() : decline();
    }

    Result write_list(Term list) {
        if (is_pretty() && is_string(list, style_, room_)) return quote(list, '"');
        const Term first = parts_.defer_head(list.head(), Term::nil());
        Term last = first;
        for (list = list.tail(); list.is_cons() && room_ >= 0; list = list.tail()) {
            const Term next = parts_.defer_head(list.head(), Term::nil());
            separate(std::exchange(last, next), next);
        }
        if (!list.is_nil()) {
            --room_;
            last.cell()[1] = is_pretty() ? parts_.defer_tail(character('|'), list)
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

    Term write_map(Map map) {
        if (map.size() == 0) return text("#{}");
        ListBuilder items(heap_);
        std::size_t left = map.size();
        for (MapCursor cursor(map); room_ >= 0 && cursor.next();) {
            const Term value = parts_.defer_head(cursor.value(), Term::nil());
            items.add(parts_.defer_head(cursor.key(), heap_.cons(text(" => "), value)));
            if (--left == 0) break;
            items.add(character(','));
            --room_;
        }
        return enclose("#{", items.finish(), "}");
    }

    Result write_binary(std::string_view bytes) {
        if (std::int64_t(bytes.size() / kMaxUtf8Size) > room_) return decline();
        if (is_pretty() && bytes.empty()) return text("<<>>");
        const Content content = content_of(bytes, style_);
        if (content == Content::latin1)
            return enclose("<<", TRY(quote(TRY(heap_.make_string(bytes)), '"')), ">>");
        if (content == Content::utf8) {
            const Term quoted = TRY(quote(TRY(make_characters(heap_, bytes)), '"'));
            return text("<<", heap_.list({quoted, text("/utf8>>")}));
        }
        Term items = Term::nil();
        for (std::size_t index = bytes.size(); index-- > 0;)
            items = separate(parts_.defer_head(character(bytes[index]), Term::nil()), items);
        return enclose("<<", items, ">>");
    }

    Heap &heap_;
    Expansion parts_;
    TermStyle style_;
    std::int64_t &room_;
};

}  // namespace

Result write_term(Heap &heap, Term term, TermStyle style, std::int64_t &room) {
    return TermWriter(heap, style, room).run(term);
}

bool is_unbreakable(Heap &heap, Term term, TermStyle style) {
    if (term.is_cons()) return is_string(term, style, kMostCells);
    if (term.is_tuple()) return Tuple(term).arity() == 0;
    if (term.is_map()) return Map(term).size() == 0;
    const std::optional<Bytes> bytes = bytes_of(heap, term);
    return !bytes || bytes->size() > kMostCells || content_of(bytes->text(), style) != Content::bytes;
}

}  // namespace clause::accelerators
