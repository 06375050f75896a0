// Comparisons as functions.
#include "builtins/term/relations.hpp"

#include <array>

#include "builtins/term/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/term/pair_walk.hpp"

namespace clause {
namespace {

enum class Question : std::uint8_t { exactly_equal, equal, order };

template <Pace kPace>
int ask(Question question, Term a, Term b) {
    if (question == Question::order) return kPace == Pace::at_once ? compare(a, b) : try_order(a, b);
    if (question == Question::equal) return kPace == Pace::at_once ? int(!equal(a, b)) : try_equality(a, b);
    return kPace == Pace::at_once || !a.is_pointer() || !b.is_pointer() ? int(!exactly_equal(a, b))
                                                                        : try_exact_equality(a, b);
}

/// `kAnswer` makes the result from the order and the two terms.
template <Pace kPace, Question kQuestion, auto kAnswer>
Result relation(Context &context, Term a, Term b) {
    const int order = ask<kPace>(kQuestion, a, b);
    if (order == kUndecided) return trap<relation<kPace, kQuestion, kAnswer>>(context, a, b);
    return kAnswer(order, a, b);
}

template <class Comparison>
Term holds(int order, Term /*a*/, Term /*b*/) {
    return Term::boolean(Comparison()(order, 0));
}

// Of two that compare equal, both give the first.
Term lesser(int order, Term a, Term b) { return order > 0 ? b : a; }
Term greater(int order, Term a, Term b) { return order < 0 ? b : a; }

template <Pace kPace>
constexpr std::array kRelations{
    bif<relation<kPace, Question::equal, holds<std::equal_to<>>>>("erlang", "=="),
    bif<relation<kPace, Question::equal, holds<std::not_equal_to<>>>>("erlang", "/="),
    bif<relation<kPace, Question::exactly_equal, holds<std::equal_to<>>>>("erlang", "=:="),
    bif<relation<kPace, Question::exactly_equal, holds<std::not_equal_to<>>>>("erlang", "=/="),
    bif<relation<kPace, Question::order, holds<std::less<>>>>("erlang", "<"),
    bif<relation<kPace, Question::order, holds<std::greater_equal<>>>>("erlang", ">="),
    bif<relation<kPace, Question::order, holds<std::greater<>>>>("erlang", ">"),
    bif<relation<kPace, Question::order, holds<std::less_equal<>>>>("erlang", "=<"),
    bif<relation<kPace, Question::order, lesser>>("erlang", "min"),
    bif<relation<kPace, Question::order, greater>>("erlang", "max"),
};

}  // namespace

BuiltinFunction relation_in_one_portion(Atom name) {
    for (const BuiltinEntry &entry : kRelations<Pace::at_once>) {
        if (entry.name == name.text()) return entry.function;
    }
    return nullptr;
}

BuiltinTable relation_builtins() { return kRelations<Pace::in_portions>; }

}  // namespace clause
