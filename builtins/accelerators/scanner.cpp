// erl_scan without options. Names beyond ASCII, numeric escapes, triple quotes, sigils other than ~"" and
// every error are left to OTP.
#include "builtins/accelerators/accelerator.hpp"
#include "builtins/accelerators/reserved_words.hpp"
#include "core/number/number_text.hpp"
#include "core/support/text.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

constexpr int kEnd = -1;
constexpr int kNoCharacter = -2;

/// Where one starts another, the longer comes first.
constexpr std::string_view kLongOperators =
    "...  ..   &&   ?=   <<   <:-  <-   <:=  <=   >>   >=   ->   --   ++   =:=  =/=  =<   =>   ==   /=   ||  "
    " :=   ::   #_   ";
constexpr std::size_t kOperatorWidth = 5;

CLAUSE_INLINE int first_of(Term list) {
    if (!list.is_cons()) return list.is_nil() ? kEnd : kNoCharacter;
    const std::int64_t code = list.head().small_value();
    if (is_byte(list.head())) return int(code);
    const bool is_character = list.head().is_small() && is_code_point(code) && (code | 1) != 0xFFFF;
    return is_character ? int(code) : kNoCharacter;
}

bool is_space(int code) { return code >= 0 && code <= ' '; }
/// What lies beyond ASCII may be part of a name.
bool continues_name(int code) {
    return digit_value(code) < kMaxBase || code == '_' || code == '@' || code > 0x7F;
}

/// The words that the enabled features reserve. It fails until erl_features has been asked once.
Result feature_keywords(Context &context) {
    const Term key = context.heap.tuple("erl_features"_atom, "keywords"_atom);
    return find_builtin("persistent_term"_atom, "get"_atom, 1)->function(context, &key);
}

/// Its functions give false to decline.
class Scanner {
  public:
    Scanner(Heap &heap, Term text, Term keywords)
        : heap_(heap), tokens_(heap), rest_(text), keywords_(keywords), next_(first_of(text)) {}

    /// Up to the end of the text, or with `is_one_form` up to the first full stop, which must be there.
    Result scan(Term location, bool is_one_form) {
        has_columns_ = Tuple::has_arity(location, 2);
        const Term line = has_columns_ ? Tuple(location)[0] : location;
        const Term column = has_columns_ ? Tuple(location)[1] : Term::small(1);
        if (!line.is_small() || !column.is_small()) return decline();
        line_ = line.small_value();
        column_ = column.small_value();
        if (line_ < 0 || line_ > INT32_MAX || column_ < 1 || column_ > INT32_MAX) return decline();
        while (!(is_one_form ? has_ended_form_ : next_ == kEnd)) {
            if (!scan_token()) return decline();
        }
        charge_work(4 * taken_);
        const Term scanned = heap_.tuple("ok"_atom, tokens_.finish(), here());
        return is_one_form ? heap_.tuple("done"_atom, scanned, rest_) : scanned;
    }

  private:
    Term here() {
        return has_columns_ ? Term(heap_.tuple(Term::small(line_), Term::small(column_)))
                            : Term::small(line_);
    }

    /// `next_` is a character.
    int take() {
        const int taken = next_;
        line_ += int(taken == '\n');
        column_ = taken == '\n' ? 1 : column_ + 1;
        move_to(rest_.tail(), 1);
        return taken;
    }
    void move_to(Term rest, std::size_t distance) {
        rest_ = rest;
        next_ = (taken_ += distance) < kMostCells ? first_of(rest) : kNoCharacter;
    }
    int after_next() const { return first_of(rest_.tail()); }

    bool add(Atom category, Term value) {
        tokens_.add(value.is_none() ? heap_.tuple(category, start_) : heap_.tuple(category, start_, value));
        return true;
    }
    bool add(Atom category) { return add(category, Term::none()); }

    bool scan_token() {
        if (next_ < 0 || next_ > 0x7F) return false;
        if (is_space(next_)) return take() >= 0;
        if (next_ == '%') {
            while (next_ >= 0 && next_ != '\n') take();
            return true;
        }
        start_ = here();
        size_ = 0;
        if (is_digit(next_)) return scan_number();
        if (continues_name(next_) && next_ != '@') return scan_name();
        if (next_ == '"') return scan_string();
        if (next_ == '\'') return scan_quoted_atom();
        if (next_ == '~') return scan_sigil();
        if (next_ != '$') return scan_operator();
        take();
        const int code = take_escaped();
        return code >= 0 && add("char"_atom, Term::small(code));
    }

    std::string_view word() const { return {word_, size_}; }
    bool keep(int code) {
        if (code < 0 || code > 0x7F || size_ == sizeof word_) return false;
        word_[size_++] = char(code);
        return true;
    }

    bool scan_name() {
        const bool is_variable = next_ < 'a';
        Term rest = rest_;
        std::size_t size = 0;
        for (int code = next_; continues_name(code); rest = rest.tail(), code = first_of(rest)) {
            if (code > 0x7F || size == sizeof word_) return false;
            word_[size++] = char(code);
        }
        size_ = size;
        column_ += std::int64_t(size);
        move_to(rest, size);
        const Atom name = Atom::intern(word());
        if (is_variable) return add("var"_atom, name);
        for (Term words = keywords_; words.is_cons(); words = words.tail()) {
            if (words.head() == name) return add(name);
        }
        return is_reserved_word(name) ? add(name) : add("atom"_atom, name);
    }

    bool keep_digits(unsigned base) {
        const std::size_t first = size_;
        while (digit_value(next_) < base) {
            if (!keep(take())) return false;
            if (next_ == '_' && digit_value(after_next()) < base) take();
        }
        return size_ > first;
    }

    bool scan_number() {
        Word base = 10;
        if (!keep_digits(base)) return false;
        if (next_ == '#') {
            base = size_ > 2 ? 0 : integer_from_text(heap_, word()).value().small_value();
            take();
            size_ = 0;
            if (base < kMinBase || base > kMaxBase || !keep_digits(base)) return false;
        } else if (next_ == '.' && is_digit(after_next())) {
            return scan_fraction();
        }
        if (continues_name(next_) || next_ == '#' || (next_ == '.' && continues_name(after_next())))
            return false;
        const Result value = integer_from_text(heap_, word(), base);
        return !value.failed() && add("integer"_atom, value.value());
    }

    bool scan_fraction() {
        if (!keep(take()) || !keep_digits(10)) return false;
        if (next_ == 'e' || next_ == 'E') {
            if (!keep(take()) || ((next_ == '+' || next_ == '-') && !keep(take())) || !keep_digits(10))
                return false;
        }
        const std::optional<double> value = float_from_text(word());
        return value && !continues_name(next_) && add("float"_atom, heap_.make_float(*value));
    }

    /// Negative to decline.
    int take_escaped() {
        if (next_ != '\\') return next_ < 0 ? next_ : take();
        take();
        if (next_ < 0 || next_ > 0x7F || is_digit(next_) || next_ == 'x' || next_ == '^') return kNoCharacter;
        const int letter = take();
        const std::size_t index = std::string_view("nrtvbfesd").find(char(letter));
        return index == std::string_view::npos ? letter : "\n\r\t\v\b\f\x1b \x7f"[index];
    }

    bool scan_string() {
        ListBuilder characters(heap_);
        for (take(); next_ != '"';) {
            const int code = take_escaped();
            if (code < 0) return false;
            characters.add(Term::small(code));
        }
        take();
        return next_ != '"' && add("string"_atom, characters.finish());
    }

    bool scan_quoted_atom() {
        for (take(); next_ != '\'';) {
            if (!keep(take_escaped())) return false;
        }
        take();
        return add("atom"_atom, Atom::intern(word()));
    }

    bool scan_sigil() {
        take();
        add("sigil_prefix"_atom, ""_atom);
        start_ = here();
        if (next_ != '"' || !scan_string() || continues_name(next_)) return false;
        start_ = here();
        return add("sigil_suffix"_atom, Term::nil());
    }

    bool scan_operator() {
        keep(take());
        if (word_[0] == '.' && (is_space(next_) || next_ == '%' || next_ == kEnd)) {
            has_ended_form_ = next_ != kEnd;
            if (is_space(next_)) take();
            return add("dot"_atom);
        }
        const bool may_go_on = next_ > ' ' && (next_ == '_' || !continues_name(next_));
        for (std::size_t at = 0; may_go_on && at < kLongOperators.size(); at += kOperatorWidth) {
            if (kLongOperators[at] != word_[0] || kLongOperators[at + 1] != next_) continue;
            const char third = kLongOperators[at + 2];
            if (third != ' ' && third != after_next()) continue;
            keep(take());
            if (third != ' ' && (next_ < 0 || !keep(take()))) return false;
            break;
        }
        if (size_ > 1) return add(Atom::intern(word()));
        Term &mark = marks_[word_[0] % std::size(marks_)];
        if (!mark.is_atom() || Atom(mark).text()[0] != word_[0]) mark = Atom::intern(word());
        return add(Atom(mark));
    }

    Heap &heap_;
    ListBuilder tokens_;
    Term rest_;
    Term keywords_;
    int next_;
    std::size_t taken_ = 0;
    std::int64_t line_ = 0;
    std::int64_t column_ = 0;
    bool has_columns_ = false;
    bool has_ended_form_ = false;
    Term start_ = Term::nil();  ///< The location of the token.
    Term marks_[32]{};          ///< Operators of one character that have been seen.
    std::size_t size_ = 0;
    char word_[Atom::kMaxCharacters]{};
};

Result scan(Context &context, Term text, Term location, bool is_one_form) {
    return Scanner(context.heap, text, TRY(feature_keywords(context))).scan(location, is_one_form);
}

Result string(Context &context, Term text, Term location, Term options) {
    return options.is_nil() ? scan(context, text, location, false) : decline();
}

Result tokens(Context &context, Term continuation, Term text, Term location, Term options) {
    return continuation.is_nil() && options.is_nil() ? scan(context, text, location, true) : decline();
}

}  // namespace

BuiltinTable scanner_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<string>("string"), accelerator<tokens>("tokens")};
    return kEntries;
}

}  // namespace clause::accelerators
