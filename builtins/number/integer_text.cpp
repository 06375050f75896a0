// Integers to and from lists and binaries.
//
// OTP writes list_to_integer and binary_to_integer in Erlang, over two builtins that answer `big` for what
// they do not want to read. Erlang code then assembles the integer from pieces, and can be preempted while
// it does. ERTS says `big` beyond the small integers; here that is kept for texts that would hold up the
// scheduler.
#include "core/builtin/builtin.hpp"
#include "core/number/number_text.hpp"

namespace clause {
namespace {

constexpr std::size_t kLongestTextReadAtOnce = 20'000;
/// In any base.
constexpr int kMostSmallDigits = 11;

class Base : public TermView<Base> {
  public:
    using TermView::TermView;
    static bool matches(Term term) {
        return term.is_small() && term.small_value() >= kMinBase && term.small_value() <= kMaxBase;
    }

    unsigned value() const { return small_value(); }
};

Term integer_to_list(Heap &heap, Integer integer) {
    return with_integer_text(integer, [&](std::string_view text) { return heap.make_string(text); });
}

Term integer_to_list_in_base(Heap &heap, Integer integer, Base base) {
    return heap.make_string(integer_to_text(integer, base.value()));
}

Term integer_to_binary(Heap &heap, Integer integer) {
    return with_integer_text(integer, [&](std::string_view text) { return make_binary(heap, text); });
}

Term integer_to_binary_in_base(Heap &heap, Integer integer, Base base) {
    return make_binary(heap, integer_to_text(integer, base.value()));
}

/// Gives the integer, or the reason as an atom.
Result binary_to_integer(Heap &heap, Term binary, Term base) {
    const std::optional<Bytes> bytes = bytes_of(heap, binary);
    if (!bytes || !Base::matches(base)) return "badarg"_atom;
    if (bytes->size() > kLongestTextReadAtOnce) return "big"_atom;
    const Result integer = integer_from_text(heap, bytes->text(), Base(base).value());
    return integer.is_error() ? integer.reason() : integer;
}

/// Gives {Integer, Rest}, or the reason as an atom.
Result list_to_integer(Heap &heap, Term list, Term base) {
    if (!list.is_cons()) return list.is_nil() ? "no_integer"_atom : "not_a_list"_atom;
    if (!Base::matches(base)) return "badarg"_atom;
    const auto is_digit = [base](Term term) {
        return term.is_small() && digit_value(term.small_value()) < Base(base).value();
    };

    // Most are a few digits with no sign.
    std::int64_t value = 0;
    Term rest = list;
    for (int digits = 0; rest.is_cons() && is_digit(rest.head()) && digits < kMostSmallDigits;
         ++digits, rest = rest.tail())
        value = value * Base(base).value() + digit_value(rest.head().small_value());
    if (rest != list && !(rest.is_cons() && is_digit(rest.head())))
        return heap.tuple(Term::small(value), rest);

    std::string text;
    if (list.head() == Term::small('-') || list.head() == Term::small('+')) {
        text += char(list.head().small_value());
        list = list.tail();
    }
    for (; list.is_cons() && is_digit(list.head()); list = list.tail()) {
        if (text.size() == kLongestTextReadAtOnce) return "big"_atom;
        text += char(list.head().small_value());
    }
    const Result integer = integer_from_text(heap, text, Base(base).value());
    if (integer.is_error()) return "no_integer"_atom;
    return heap.tuple(TRY(integer), list);
}

}  // namespace

BuiltinTable integer_text_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<integer_to_list>("erlang", "integer_to_list"),
        bif<integer_to_list_in_base>("erlang", "integer_to_list"),
        bif<integer_to_binary>("erlang", "integer_to_binary"),
        bif<integer_to_binary_in_base>("erlang", "integer_to_binary"),
        bif<binary_to_integer>("erts_internal", "binary_to_integer"),
        bif<list_to_integer>("erts_internal", "list_to_integer"),
    };
    return entries;
}

}  // namespace clause
