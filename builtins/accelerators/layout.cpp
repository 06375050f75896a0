// What fits the rest of its line is written on it. Otherwise a list, tuple or map is broken: its unbreakable
// items fill lines, and any other item has its lines to itself.
#include "builtins/accelerators/layout.hpp"

#include <algorithm>

#include "core/map/map.hpp"

namespace clause::accelerators {
namespace {

constexpr int kDeepest = 64;

/// How far the items of {tag, ...} are indented. Each is given up for the next if some tuple's items would
/// start in the right half of the line.
enum class Indentation : std::uint8_t { after_tag = 0, by_four = 4, by_one = 1 };

struct Margin {
    std::int64_t column;
    Term spaces;           ///< What leads there from the start of a line.
    std::int64_t closers;  ///< The brackets that follow on the last line.
    int depth;
};

// NOLINTBEGIN(misc-no-recursion): kDeepest bounds it.
class Layout {
  public:
    Layout(Heap &heap, TermStyle style, std::int64_t line_length, std::int64_t &room)
        : heap_(heap), style_(style), line_length_(line_length), room_(room) {}

    Result run(Term term, std::int64_t column) {
        const Margin margin{column, spaces(column - 1), 0, 0};
        for (const Indentation tried : {Indentation::after_tag, Indentation::by_four, Indentation::by_one}) {
            indentation_ = tried;
            is_too_wide_ = false;
            const Result text = write(term, margin);
            if (!is_too_wide_) return text;
        }
        return decline();
    }

  private:
    Term spaces(std::int64_t count) {
        return count == 1 ? heap_.list({character(' '), Term::nil()})
                          : repeat_character(heap_, character(' '), count);
    }

    Margin indented(Margin margin, std::int64_t by) {
        margin.column += by;
        if (by == 4) margin.spaces = heap_.cons(spaces(2), margin.spaces);
        margin.spaces = heap_.cons(by == 1 ? character(' ') : spaces(by == 4 ? 2 : by), margin.spaces);
        return margin;
    }

    /// On one line, unless that takes more than `most` characters. Sets `width_`.
    Result write_flat(Term term, std::int64_t most) {
        most = std::min(most, room_);
        if (most <= 0) return decline();
        std::int64_t left = most;
        const Result text = write_term(heap_, term, style_, left);
        width_ = most - left;
        room_ -= std::min(width_, most);
        return text;
    }

    /// An item of a map is [Key | Value].
    Result write_flat_item(Term item, bool is_pair, std::int64_t most) {
        if (!is_pair) return write_flat(item, most);
        constexpr std::string_view kArrow = " => ";
        const Term key = TRY(write_flat(item.head(), most));
        const std::int64_t before_value = width_ + std::ssize(kArrow);
        const Term value = TRY(write_flat(item.tail(), most - before_value));
        width_ += before_value;
        return heap_.list({key, heap_.make_string(kArrow), value});
    }

    std::int64_t room_at(const Margin &margin) const {
        return line_length_ - margin.column - margin.closers - 1;
    }

    Result write(Term term, const Margin &margin) {
        if (is_unbreakable(heap_, term, style_)) return write_flat(term, room_);
        const Result flat = write_flat(term, room_at(margin));
        return flat.failed() ? write_broken(term, margin) : flat;
    }

    Result write_broken(Term term, Margin margin) {
        if (++margin.depth > kDeepest || room_ <= 0) return decline();
        ListBuilder inner(heap_);
        if (term.is_cons()) return enclose("[", TRY(fill(inner, term, false, indented(margin, 1), 0)), "]");
        if (term.is_tuple()) return enclose("{", TRY(write_tuple(inner, Tuple(term), margin)), "}");
        if (!term.is_map()) return enclose("<<", TRY(write_bytes(inner, term, indented(margin, 2))), ">>");
        if (std::int64_t(Map(term).size()) > room_) return decline();
        ListBuilder pairs(heap_);
        for (MapCursor cursor{Map(term)}; cursor.next();) pairs.add(heap_.cons(cursor.key(), cursor.value()));
        return enclose("#{", TRY(fill(inner, pairs.finish(), true, indented(margin, 2), 0)), "}");
    }

    Term enclose(std::string_view opening, Term inner, std::string_view closing) {
        return heap_.make_string(opening, heap_.cons(inner, heap_.make_string(closing)));
    }

    Result write_tuple(ListBuilder &out, Tuple tuple, const Margin &margin) {
        if (std::int64_t(tuple.arity()) > room_) return decline();
        const Term items = TRY(heap_.make_list(tuple.elements()));
        if (tuple.arity() == 1 || !tuple[0].is_atom()) return fill(out, items, false, indented(margin, 1), 0);
        out.add(TRY(write_flat(tuple[0], room_)));
        const std::int64_t past_tag = width_ + 2;
        const bool hangs = indentation_ != Indentation::after_tag && past_tag > std::int64_t(indentation_);
        const Margin inner = indented(margin, hangs ? std::int64_t(indentation_) : past_tag);
        is_too_wide_ = indentation_ != Indentation::by_one && inner.column - int(hangs) >= line_length_ / 2;
        if (is_too_wide_) return decline();
        if (!hangs) out.add(character(','));
        return fill(out, items.tail(), false, inner, hangs ? margin.column + past_tag : 0);
    }

    /// Lines share their spaces, but whoever reads the text goes over them.
    void count_line(const Margin &margin) { room_ -= 2 + margin.column / 4; }

    void start_line(ListBuilder &out, const Margin &margin) {
        out.add(character('\n'));
        out.add(margin.spaces);
        count_line(margin);
    }

    /// `column` is where the item before these has ended, or 0 if there is none.
    Result fill(ListBuilder &out, Term items, bool are_pairs, Margin margin, std::int64_t column) {
        const std::int64_t last_closers = margin.closers + 1;
        for (; items.is_cons(); items = items.tail()) {
            const Term item = items.head();
            margin.closers = items.tail().is_nil() ? last_closers : 0;
            const bool shares_line = are_pairs ? is_unbreakable(heap_, item.head(), style_) &&
                                                     is_unbreakable(heap_, item.tail(), style_)
                                               : is_unbreakable(heap_, item, style_);
            if (column != 0) {
                out.add(character(','));
                const std::int64_t most =
                    line_length_ - column - std::max<std::int64_t>(margin.closers, 1) - 2;
                if (const Result flat = shares_line ? write_flat_item(item, are_pairs, most) : decline();
                    !flat.failed()) {
                    out.add(flat.value());
                    column += 1 + width_;
                    continue;
                }
                start_line(out, margin);
            }
            const Result flat = write_flat_item(item, are_pairs, room_at(margin));
            column = margin.column + (shares_line && !flat.failed() ? width_ : line_length_);
            if (!flat.failed()) {
                out.add(flat.value());
            } else if (are_pairs) {
                out.add(TRY(write_broken_pair(item, margin)));
            } else {
                out.add(TRY(shares_line ? write_flat(item, room_) : write_broken(item, margin)));
            }
        }
        return items.is_nil() ? out.finish() : decline();
    }

    Result write_broken_pair(Term pair, const Margin &margin) {
        const Term key = TRY(write(pair.head(), margin));
        const Margin inner = indented(margin, indentation_ == Indentation::by_one ? 1 : 4);
        count_line(inner);
        const Term value = TRY(write(pair.tail(), inner));
        return heap_.cons(key, heap_.cons(heap_.make_string(" =>\n"), heap_.cons(inner.spaces, value)));
    }

    Result write_bytes(ListBuilder &out, Term binary, const Margin &margin) {
        constexpr std::int64_t kShortestLine = 8;
        const std::optional<Bytes> bytes = bytes_of(heap_, binary);
        if (!bytes) return decline();
        const std::int64_t line = std::max(room_at(margin) + 1, kShortestLine);
        std::int64_t left = line;
        for (std::size_t index = 0; index < bytes->size(); ++index) {
            const Term digits = TRY(write_flat(Term::small((*bytes)[index]), room_));
            const bool is_last = index + 1 == bytes->size();
            const std::int64_t width = width_ + int(!is_last);
            const bool starts_line = width > left;
            if (starts_line) start_line(out, margin);
            left = (starts_line ? line : left) - width;
            out.add(is_last && starts_line ? heap_.cons(digits, Term::nil()) : digits);
            if (!is_last) out.add(character(','));
        }
        return out.finish();
    }

    Heap &heap_;
    TermStyle style_;
    std::int64_t line_length_;
    std::int64_t &room_;
    Indentation indentation_ = Indentation::after_tag;
    bool is_too_wide_ = false;
    std::int64_t width_ = 0;  ///< Of what was last written flat.
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Result lay_out(Heap &heap, Term term, TermStyle style, std::int64_t column, std::int64_t line_length,
               std::int64_t &room) {
    return Layout(heap, style, line_length, room).run(term, column);
}

Term repeat_character(Heap &heap, Term code, std::uint32_t size) {
    int halvings = std::max(std::bit_width(size) - 2, 0);
    Term padding = Term::nil();
    for (std::uint32_t left = size >> halvings; left > 0; --left) padding = heap.cons(code, padding);
    while (halvings-- > 0) {
        padding = heap.cons(padding, padding);
        if ((size >> halvings) % 2 != 0) padding = heap.cons(code, padding);
    }
    return padding;
}

}  // namespace clause::accelerators
