// A builtin is a typed C++ function:
//
//     Result setelement(Context &context, std::int64_t position, Tuple tuple, Term value);
//
// Its first parameter may be Heap &, Context & or Process &, or be left out. Each other parameter is an
// Erlang argument; one of the wrong type raises badarg before the body runs. It returns a Result, a term
// or a bool. It allocates without collecting, so raw terms are safe in it until it returns or traps.
//
// A family file ends in a table:  bif<setelement>("erlang", "setelement").
#pragma once

#include <type_traits>
#include <utility>

#include "core/builtin/registry.hpp"
#include "core/interpreter/context.hpp"
#include "core/interpreter/machine.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

/// How a parameter is made from a term: `load` is false if the term is of another type. Views are
/// checked by their `matches`. Specialise it for a family's own argument types.
template <class T>
struct Parameter {
    T value;
    bool load(Context & /*context*/, Term term) {
        if (!T::matches(term)) return false;
        value = T(term);
        return true;
    }
    T get() const { return value; }
};

/// A small integer.
template <>
struct Parameter<std::int64_t> {
    std::int64_t value;
    bool load(Context & /*context*/, Term term) {
        value = term.small_value();
        return term.is_small();
    }
    std::int64_t get() const { return value; }
};

template <>
struct Parameter<bool> {
    bool value;
    bool load(Context & /*context*/, Term term) {
        value = term.is_true();
        return term.is_boolean();
    }
    bool get() const { return value; }
};

template <>
struct Parameter<Bytes> {
    std::optional<Bytes> value;
    bool load(Context &context, Term term) {
        value = bytes_of(context.heap, term);
        return value.has_value();
    }
    Bytes get() const { return *value; }  // NOLINT(*-unchecked-optional-access): only after load.
};

/// A resource of one type.
template <class T>
struct Parameter<T &> {
    T *value;
    bool load(Context & /*context*/, Term term) {
        value = T::from(term);
        return value != nullptr;
    }
    T &get() const { return *value; }
};

namespace builtin_detail {

template <class T>
concept Caller = std::is_same_v<T, Heap> || std::is_base_of_v<Context, T>;

template <auto kBody, class... Types>
struct Arguments {
    static constexpr unsigned kArity = sizeof...(Types);

    template <std::size_t... kIndexes, class... First>
    CLAUSE_INLINE static Result convert(std::index_sequence<kIndexes...> /*indexes*/,
                                        [[maybe_unused]] Context &context, [[maybe_unused]] const Term *terms,
                                        Parameter<Types>... parameters, First &...first) {
        if (!(parameters.load(context, terms[kIndexes]) && ...)) return badarg();
        if constexpr (std::is_same_v<decltype(kBody(first..., parameters.get()...)), bool>) {
            return Term::boolean(kBody(first..., parameters.get()...));
        } else {
            return kBody(first..., parameters.get()...);
        }
    }
    template <class... First>
    CLAUSE_INLINE static Result call_with(Context &context, const Term *terms, First &...first) {
        return convert(std::index_sequence_for<Types...>(), context, terms, Parameter<Types>{}..., first...);
    }
};

template <auto kBody, class Signature = decltype(kBody)>
struct Adapter;

template <auto kBody, class Returned, class... Types>
struct Adapter<kBody, Returned (*)(Types...)> : Arguments<kBody, Types...> {
    static Result call(Context &context, const Term *terms) { return Adapter::call_with(context, terms); }
};

template <auto kBody, class Returned, Caller First, class... Types>
struct Adapter<kBody, Returned (*)(First &, Types...)> : Arguments<kBody, Types...> {
    static Result call(Context &context, const Term *terms) {
        if constexpr (std::is_same_v<First, Heap>) {
            return Adapter::call_with(context, terms, context.heap);
        } else {
            return Adapter::call_with(context, terms, static_cast<First &>(context));
        }
    }
};

template <auto kBody, class... Terms>
Result continue_with(Context &context, Stop stop, Terms... terms) {
    static_assert(sizeof...(terms) == Adapter<kBody>::kArity && sizeof...(terms) <= Context::kMaxTrapTerms);
    return context.continue_with(Adapter<kBody>::call, {Term(terms)...}, stop);
}

}  // namespace builtin_detail

/// A function that exists whether or not its module is loaded.
template <auto kBody>
constexpr BuiltinEntry bif(const char *module, const char *name) {
    using Adapter = builtin_detail::Adapter<kBody>;
    return {module, name, Adapter::call, Adapter::kArity, BuiltinKind::bif};
}

/// A function, exported or not, that replaces its namesake when the module is loaded.
template <auto kBody>
constexpr BuiltinEntry nif(const char *module, const char *name) {
    using Adapter = builtin_detail::Adapter<kBody>;
    return {module, name, Adapter::call, Adapter::kArity, BuiltinKind::nif};
}

/// Ends a portion: `kBody`, itself written as a builtin, is called with `terms` after a safepoint.
/// Builtins that are allowed in guards never trap.
template <auto kBody, class... Terms>
Result trap(Context &context, Terms... terms) {
    return builtin_detail::continue_with<kBody>(context, Stop::preempted, terms...);
}

/// As trap, but the process sleeps until it is woken. `kBody` parks again if it was woken too early.
template <auto kBody, class... Terms>
Result park(Context &context, Terms... terms) {
    return builtin_detail::continue_with<kBody>(context, Stop::parked, terms...);
}

/// The work that a builtin may do before it traps. A unit is about one list cell; what was spent is
/// charged as reductions when the budget goes out of scope.
class WorkBudget {
  public:
    static constexpr std::int64_t kUnitsPerReduction = 32;

    WorkBudget() = default;
    WorkBudget(const WorkBudget &) = delete;
    WorkBudget &operator=(const WorkBudget &) = delete;
    ~WorkBudget() { charge_reductions((granted_ - left_) / kUnitsPerReduction); }

    /// False once the budget is used up. A fresh budget always allows some work.
    bool spend(std::int64_t units = 1) {
        const bool had_some = left_ > 0;
        left_ -= units;
        return had_some;
    }
    std::int64_t left() const { return left_; }

  private:
    static constexpr std::int32_t kLeastReductions = 16;

    std::int64_t granted_ =
        (machine.reductions_left() > kLeastReductions ? machine.reductions_left() : kLeastReductions) *
        kUnitsPerReduction;
    std::int64_t left_ = granted_;
};

}  // namespace clause
