// The search that re:run has asked for. It checks UTF-8 and matches in portions. Machine code cannot pause,
// nor can one repetition over many bytes, so where there are threads a long search moves to the blocking
// pool.
#pragma once

#include "builtins/re/captures.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {

/// What a search keeps from one portion to the next, besides terms.
struct SearchState {
    MatchRequest request;
    CaptureType type;
    bool global;
    bool reports_errors;
    /// Whether a subject that is to be UTF-8 must be so before the offset too.
    bool checks_whole_subject;
    std::size_t checked_bytes = 0;
    bool has_matched = false;
    /// The latest match of a global search. The attempt after an empty one can find it again.
    Part latest = kNoCapture;
    /// Where the match before this attempt was, if that was empty and so may hide a longer one.
    std::optional<std::size_t> empty_match = std::nullopt;
    /// Whether the trap state is a PausedMatch.
    bool is_within_match = false;
};

/// Ends a builtin with the result of re:run. `regex` is the resource, and `values` says what to capture.
Result search(Context &context, const SearchState &state, Term regex, Bytes subject, Term values);

}  // namespace clause
