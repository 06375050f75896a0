#include "core/term/print.hpp"

#include <algorithm>

#include "core/bits/match.hpp"
#include "core/code/function.hpp"
#include "core/map/map.hpp"
#include "core/memory/budget.hpp"
#include "core/number/number_text.hpp"
#include "core/support/text.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/identity.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

bool is_lower_case(char32_t character) {
    return (character >= 'a' && character <= 'z') ||
           (character >= 0xDF && character <= 0xFF && character != 0xF7);
}

bool is_name_character(char32_t character) {
    const bool is_upper_case = (character >= 'A' && character <= 'Z') ||
                               (character >= 0xC0 && character <= 0xDE && character != 0xD7);
    return is_lower_case(character) || is_upper_case || is_digit(character) || character == '_';
}

bool needs_quotes(std::string_view text) {
    if (text.empty() || !is_lower_case(take_utf8(text))) return true;
    while (!text.empty()) {
        if (!is_name_character(take_utf8(text))) return true;
    }
    return false;
}

bool is_control(Word character) { return character < ' ' || (character >= 0x80 && character < 0xA0); }

bool is_printable_string(Term list) {
    for (; list.is_cons(); list = list.tail()) {
        const Word character = list.head().small_value();
        if (!list.head().is_small() || character > 0xFF) return false;
        if (is_control(character) && character != '\n' && character != '\t' && character != '\r')
            return false;
    }
    return list.is_nil();
}

std::uint8_t byte_at(BitSpan bits, std::uint64_t index) { return read_bits(bits.subspan(8 * index, 8)); }

bool is_printable_binary(BitSpan bits) {
    for (std::uint64_t index = 0; index < bits.size / 8; ++index) {
        if (byte_at(bits, index) < ' ' || byte_at(bits, index) > '~') return false;
    }
    return bits.size != 0 && bits.size % 8 == 0;
}

class Printer {
  public:
    std::string print(Term term, std::size_t limit) {
        pending_.push({"", term});
        while (!pending_.empty() && text_.size() <= limit) {
            const Item item = pending_.pop();
            text_ += item.prefix;
            if (item.is_list_rest) {
                add_list_rest(item.term);
            } else if (!item.term.is_none()) {
                add(item.term);
            }
        }
        return std::move(text_);
    }

  private:
    struct Item {
        const char *prefix;
        Term term = Term::none();
        bool is_list_rest = false;
    };

    void add(Term term) {
        if (term.is_integer()) {
            text_ += integer_to_text(term);
        } else if (term.is_float()) {
            text_ += float_to_scientific_text(term.float_value(), 6);
        } else if (term.is_atom()) {
            add_atom(Atom(term));
        } else if (term.is_list()) {
            add_list(term);
        } else if (term.is_bitstring()) {
            add_bitstring(Bitstring(term).bits());
        } else if (term.is_fun()) {
            add_fun(Fun(term).callable());
        } else if (term.is_tuple() || term.is_record() || term.is_map()) {
            add_braced(term);
        } else {
            add_identity(identity_of(term));
        }
    }

    void add_number(const char *prefix, Word number) { (text_ += prefix) += std::to_string(number); }

    void add_atom(Atom atom) {
        constexpr std::string_view kEscaped = "'\\\n\f\t\r\b\v";
        constexpr std::string_view kEscapes = "'\\nftrbv";
        std::string_view rest = atom.text();
        const char *quote = needs_quotes(rest) ? "'" : "";
        text_ += quote;
        while (!rest.empty()) {
            const char32_t character = take_utf8(rest);
            const std::size_t escape = character < 0x80 ? kEscaped.find(char(character)) : kEscaped.npos;
            if (escape != kEscaped.npos) {
                text_ += {'\\', kEscapes[escape]};
            } else if (is_control(character)) {
                text_ += '\\';
                for (const int shift : {6, 3, 0}) text_ += char('0' + (character >> shift) % 8);
            } else {
                append_utf8(text_, character);
            }
        }
        text_ += quote;
    }

    void add_string_character(char32_t character) {
        if (character == '\n' || character == '"') text_ += '\\';
        append_utf8(text_, character == '\n' ? 'n' : character);
    }

    void add_list(Term list) {
        if (list.is_nil()) {
            text_ += "[]";
        } else if (is_printable_string(list)) {
            text_ += '"';
            for (; list.is_cons(); list = list.tail()) add_string_character(list.head().small_value());
            text_ += '"';
        } else {
            pending_.push({"]"});
            defer_cell("[", list);
        }
    }

    void add_list_rest(Term rest) {
        if (rest.is_cons()) {
            defer_cell(",", rest);
        } else if (!rest.is_nil()) {
            pending_.push({"|", rest});
        }
    }

    void defer_cell(const char *prefix, Term cell) {
        pending_.push({"", cell.tail(), true});
        pending_.push({prefix, cell.head()});
    }

    void add_bitstring(BitSpan bits) {
        const std::uint64_t bytes = bits.size / 8;
        text_ += "<<";
        if (is_printable_binary(bits)) {
            text_ += '"';
            for (std::uint64_t index = 0; index < bytes; ++index) add_string_character(byte_at(bits, index));
            text_ += '"';
        } else {
            for (std::uint64_t index = 0; index < bytes; ++index) {
                add_number(index == 0 ? "" : ",", byte_at(bits, index));
            }
        }
        if (const unsigned rest = bits.size % 8; rest != 0) {
            add_number(bytes == 0 ? "" : ",", read_bits(bits.subspan(8 * bytes, rest)));
            add_number(":", rest);
        }
        text_ += ">>";
    }

    void add_fun(const Callable &callable) {
        if (callable.role == Callable::Role::lambda) {
            const auto &lambda = static_cast<const Lambda &>(callable);
            (text_ += "#Fun<") += lambda.module.text();
            add_number(".", lambda.index);
            add_number(".", lambda.old_uniq);
            text_ += '>';
        } else {
            text_ += "fun ";
            add_atom(callable.module);
            text_ += ':';
            add_atom(callable.name);
            add_number("/", callable.arity);
        }
    }

    void add_braced(Term term) {
        pending_.push({"}"});
        const std::size_t first = pending_.size();
        const auto defer_element = [&](Term element) {
            pending_.push({pending_.size() == first ? "" : ",", element});
        };
        if (term.is_tuple()) {
            for (const Term element : Tuple(term).elements()) defer_element(element);
        } else if (term.is_map()) {
            text_ += '#';
            for (MapCursor cursor{Map(term)}; cursor.next();) {
                defer_element(cursor.key());
                pending_.push({"=>", cursor.value()});
            }
        } else {
            const Record record(term);
            text_ += '#';
            add_atom(record.module());
            text_ += ':';
            add_atom(record.name());
            for (std::size_t index = 0; index < record.values().size(); ++index) {
                defer_element(record.field_names()[index]);
                pending_.push({"=", record.values()[index]});
            }
        }
        text_ += '{';
        if (!pending_.empty()) std::reverse(pending_.data() + first, pending_.data() + pending_.size());
    }

    void add_identity(const Identity &identity) {
        constexpr std::uint32_t kNodeNumbers = 30000;
        constexpr const char *kOpenings[] = {"<", "#Port<", "#Ref<"};
        add_number(kOpenings[std::size_t(identity.type)],
                   identity.is_of_this_node() ? 0 : 1 + identity.node.entry().hash % kNodeNumbers);
        if (identity.type == Identity::Type::port) {
            add_number(".", identity.joined_halves(0));
        } else {
            const bool is_pid = identity.type == Identity::Type::pid;
            for (std::size_t index = 0; index < identity.count; ++index) {
                add_number(".", identity.identifiers[is_pid ? index : identity.count - 1 - index]);
            }
        }
        text_ += '>';
    }

    std::string text_;
    DeepStack<Item> pending_;
};

}  // namespace

std::string print_term(Term term, std::size_t limit) {
    // A small term that shares its parts can have a text of any length.
    constexpr std::uint64_t kLongest = 32 << 20;
    const std::size_t longest = std::min(budget::margin(), kLongest);
    std::string text = Printer().print(term, std::min(limit, longest));
    if (limit <= longest || text.size() <= longest) return text;
    report_out_of_memory();
    return {};
}

}  // namespace clause
