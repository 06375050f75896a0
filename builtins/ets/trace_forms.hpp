// The calls that only a match specification for tracing may make. Nothing can be traced, so such a
// specification runs only in match_spec_test, where, as on OTP, its actions change nothing.
#pragma once

#include <string_view>

#include "core/interpreter/context.hpp"

namespace clause::ets {

struct TraceForm {
    /// The parts of the result of a specification for tracing, which is a tuple.
    enum Outcome : std::uint8_t { kMessage, kReturnTrace, kExceptionTrace, kOutcomes };

    std::string_view name;
    std::uint8_t least_arity;
    std::uint8_t most_arity;
    /// Gets `most_arity` arguments, of which those left out are `undefined`.
    BuiltinFunction function;
    bool is_allowed_in_guard = false;
    /// The part, if any, that it sets to its argument, or else to true.
    Outcome sets = kOutcomes;
};

/// Null if there is none.
const TraceForm *find_trace_form(Atom name);

}  // namespace clause::ets
