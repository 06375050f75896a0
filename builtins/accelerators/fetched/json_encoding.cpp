// json:encode/1 and format/1. Programs can see how their iodata is nested, so that is as in OTP.
#include "builtins/accelerators/expansion.hpp"
#include "builtins/accelerators/fetched/json_text.hpp"
#include "builtins/accelerators/number_text.hpp"
#include "core/map/map.hpp"

namespace clause::accelerators {
namespace {

class JsonWriter {
  public:
    explicit JsonWriter(Heap &heap) : heap_(heap), parts_(heap) {}

    Result run(Term whole) {
        const Result written = parts_.run(whole, [this](Term value) { return write(value); });
        charge_work(work_);
        return written;
    }

  protected:
    static constexpr std::size_t kWorkPerValue = 8;
    static constexpr std::size_t kRememberedKeys = 32;

    struct Key {
        Term term = Term::none();
        Term written;
    };

    bool spend(std::size_t work) { return (work_ += work) <= kMostBytes; }

    CLAUSE_INLINE Term binary(std::string_view text) {
        const std::size_t bits = text.size() * 8;
        if (bits > HeapBits::kMaxBits) return make_binary(heap_, text);
        HeapBits &made = HeapBits::create_at(heap_.allocate(HeapBits::words_for(bits)), bits);
        std::memcpy(made.data(), text.data(), text.size());
        return Term::boxed_at(&made);
    }

    Result write(Term value) {
        if (value.is_cons()) return write_array(value);
        if (value.is_nil()) return binary("[]");
        if (value.is_map()) return write_object(Map(value));
        if (value.is_boolean() || value == "null"_atom) return binary(Atom(value).text());
        return value.is_number() ? write_number(value) : write_string(value);
    }

    Result write_number(Term number) {
        return with_number_text(number, [this](std::string_view text) { return binary(text); });
    }

    Result write_array(Term list) {
        Term array = Term::nil();
        Term *open = &array;
        for (char mark = '['; list.is_cons() && spend(kWorkPerValue); list = list.tail(), mark = ',') {
            const Term element = parts_.defer_head(list.head(), Term::nil());
            *open = heap_.cons(character(mark), element);
            open = element.cell() + 1;
        }
        *open = heap_.cons(character(']'), Term::nil());
        return list.is_nil() ? array : decline();
    }

    Result write_object(Map map) {
        if (map.size() == 0) return binary("{}");
        if (map.size() > kMostCells || !spend(map.size() * 2 * kWorkPerValue)) return decline();
        Term first = Term::none();
        ListBuilder rest(heap_);
        for (MapCursor cursor(map); cursor.next();) {
            const Term key = TRY(write_key(cursor.key()));
            const Term entry = heap_.cons(key, parts_.defer_tail(character(':'), cursor.value()));
            first.is_none() ? void(first = entry) : rest.add(heap_.cons(character(','), entry));
        }
        return heap_.list({character('{'), first, rest.finish(), character('}')});
    }

    Result write_key(Term key) {
        Key &known =
            keys_[(key.word() / sizeof(Word) ^ key.word() >> Term::kImmediateShift) % kRememberedKeys];
        if (known.term != key)
            known = {key, key.is_number() ? quote(TRY(write_number(key))) : TRY(write_string(key))};
        return known.written;
    }

    Term quote(Term text) { return heap_.cons(character('"'), heap_.cons(text, closing_quote_)); }

    Result write_string(Term value) {
        if (value.is_atom()) value = TRY(binary(Atom(value).text()));
        const std::optional<Bytes> bytes = bytes_of(heap_, value);
        if (!bytes || !spend(bytes->size())) return decline();
        const char *const start = bytes->text().data();
        const char *const end = start + bytes->size();
        Term written = closing_quote_;
        for (const char *next = start;; ++next) {
            const char *const plain = std::exchange(next, skip_plain_json(next, end));
            if (next == end && plain == start) return quote(value);
            Term after = next == end ? closing_quote_ : TRY(escape(*next));
            if (next != plain)
                after = heap_.cons(
                    make_sub_bitstring(heap_, bytes->term, Word(plain - start) * 8, Word(next - plain) * 8),
                    after);
            written = heap_.cons(written, after);
            if (next == end) return written;
        }
    }

    Result escape(std::uint8_t byte) {
        if (byte >= 0x80) return decline();
        const std::size_t index = kJsonEscaped.find(char(byte));
        char text[] = {'\\', 'u', '0', '0', char('0' + byte / 16), "0123456789ABCDEF"[byte % 16]};
        if (index == std::string_view::npos) return binary(std::string_view(text, sizeof text));
        text[1] = kJsonEscapeLetters[index];
        return binary(std::string_view(text, 2));
    }

    Heap &heap_;
    Expansion parts_;
    Term closing_quote_ = heap_.cons(character('"'), Term::nil());
    std::size_t work_ = 0;
    Key keys_[kRememberedKeys]{};
};

// NOLINTBEGIN(misc-no-recursion): kDeepest bounds it.
class JsonFormatter : JsonWriter {
  public:
    explicit JsonFormatter(Heap &heap) : JsonWriter(heap) {}

    Result run(Term whole) {
        const Result written = format(whole, 0, 0);
        charge_work(work_);
        return heap_.list({TRY(written), character('\n')});
    }

  private:
    static constexpr std::size_t kDeepest = 10;
    static constexpr std::size_t kIndent = 2;
    static constexpr std::size_t kLineLength = 100;

    static std::size_t size_of(Term iodata) {
        std::size_t size = 0;
        WorkStack<Term> parts;
        for (parts.push(iodata); !parts.empty();) {
            Term part = parts.pop();
            for (; part.is_cons(); part = part.tail()) parts.push(part.head());
            size += part.is_bitstring() ? Bitstring(part).bit_size() / 8 : int(part.is_small());
        }
        return size;
    }

    Term new_line(std::size_t level) {
        constexpr std::string_view kLongest = "\n                    ";
        static_assert(kLongest.size() == 1 + kDeepest * kIndent);
        Term &line = new_lines_[level];
        return line.is_bitstring() ? line : line = binary(kLongest.substr(0, 1 + level * kIndent));
    }

    Result format(Term value, std::size_t level, std::size_t column) {
        const bool is_object = value.is_map() && Map(value).size() > 0;
        if (!spend(kWorkPerValue)) return decline();
        if (!is_object && !value.is_cons()) return write(value);
        if (level == kDeepest) return decline();
        return is_object ? format_object(Map(value), level) : format_array(value, level, column);
    }

    /// Its first element decides whether each has a line, or they fill lines.
    Result format_array(Term list, std::size_t level, std::size_t column) {
        const Term head = list.head();
        const bool fills = !head.is_list() && !head.is_map() && !head.is_bitstring() && column <= kLineLength;
        const Term line = new_line(level + 1);
        if (!fills) column = (level + 1) * kIndent;
        const Term first = TRY(format(head, level + 1, column));
        if (fills) column += 1 + size_of(first);
        ListBuilder rest(heap_);
        for (list = list.tail(); list.is_cons(); list = list.tail()) {
            const Term element = TRY(format(list.head(), level + 1, column));
            const bool shares_line = fills && column < kLineLength;
            const Term item =
                heap_.cons(shares_line ? character(',') : heap_.cons(character(','), line), element);
            if (fills) column = shares_line ? column + size_of(item) : size_of(item) - 2;
            rest.add(item);
        }
        if (!list.is_nil()) return decline();
        return fills ? heap_.list({character('['), first, rest.finish(), character(']')})
                     : heap_.list(
                           {character('['), line, first, rest.finish(), new_line(level), character(']')});
    }

    /// Only a flat map lists its keys in order.
    Result format_object(Map map, std::size_t level) {
        if (!map.is_flat()) return decline();
        const Term line = new_line(level + 1);
        Term first = Term::none();
        ListBuilder rest(heap_);
        for (MapCursor cursor(map); cursor.next();) {
            const Term key = TRY(write_key(cursor.key()));
            const std::size_t key_size = size_of(key);
            if (!spend(key_size)) return decline();
            const Term value = TRY(format(cursor.value(), level + 1, (level + 1) * kIndent + 2 + key_size));
            const Term entry = heap_.cons(key, heap_.cons(colon_, value));
            if (map.size() == 1 && !cursor.value().is_list() && !cursor.value().is_map())
                return heap_.list({heap_.make_string("{ "), entry, heap_.make_string(" }")});
            first.is_none() ? void(first = entry)
                            : rest.add(heap_.cons(character(','), heap_.cons(line, entry)));
        }
        const Term end = heap_.list({new_line(level), character('}')});
        const Term others = map.size() == 1 ? end : heap_.cons(rest.finish(), end);
        return heap_.cons(character('{'), heap_.cons(line, heap_.cons(first, others)));
    }

    Term colon_ = heap_.make_string(": ");
    Term new_lines_[kDeepest + 1]{};
};
// NOLINTEND(misc-no-recursion)

Result encode(Heap &heap, Term value) { return JsonWriter(heap).run(value); }
Result format(Heap &heap, Term value) { return JsonFormatter(heap).run(value); }

}  // namespace

BuiltinTable json_encoding_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<encode>("encode"), accelerator<format>("format")};
    return kEntries;
}

}  // namespace clause::accelerators
