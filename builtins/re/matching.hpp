// One call of PCRE2's matcher, in working memory that the thread keeps from match to match.
#pragma once

#include <pcre2.h>

#include <algorithm>

#include "builtins/binary/part.hpp"
#include "builtins/re/pausing.h"
#include "core/builtin/builtin.hpp"

namespace clause {

struct MatchRequest {
    std::size_t offset;
    std::uint32_t flags;
    std::uint32_t match_limit;
    std::uint32_t depth_limit;
    /// Machine code counts its steps in another way, so it is not for callers who watch the limits.
    bool watches_limits;
};

/// Valid until the thread's next match.
struct RegexMatch {
    /// The number of groups up to the last one that took part, or one of PCRE2's negative codes.
    int status;
    const PCRE2_SIZE *bounds;

    bool is_paused() const { return status == CLAUSE_MATCH_PAUSED; }
    bool has_group(std::int64_t group) const {
        return group >= 0 && group < status && bounds[2 * group] != PCRE2_UNSET;
    }
    /// \K can put the start of a match after its end.
    Part part(std::size_t group) const {
        const std::size_t start = bounds[2 * group];
        return {start, std::max(bounds[2 * group + 1], start) - start};
    }
};

struct Matching {
    const pcre2_code *code;
    std::uint32_t groups;
    std::span<const std::uint8_t> subject;
    MatchRequest request;

    /// For code that was translated. Once `stop` is set, it ends as at the limit of steps.
    RegexMatch run_machine_code(const Atomic<bool> &stop) const;
    /// Counts `units` down, and pauses if they run out.
    RegexMatch interpret(std::int64_t &units) const;
    /// Goes on with the thread's latest match, which has paused.
    RegexMatch resume(std::int64_t &units) const;
};

/// PCRE2's backtracking stack above all.
struct MatchMemory {
    pcre2_match_context *limits;
    pcre2_match_data *data;
    std::uint32_t groups;
    Pausing pausing;
    /// The collector moves a short subject, so a match that may pause reads this copy.
    std::uint8_t *short_subject;

    /// Frees the thread's stack if a match has made it large. That ends the latest RegexMatch.
    static void trim();
};

/// A match that waits for its process's next turn.
class PausedMatch final : public TrapState {
  public:
    /// Takes over the thread's latest match.
    explicit PausedMatch(const Matching &matching);
    ~PausedMatch() override;

    RegexMatch resume(std::int64_t &units);

  private:
    Matching matching_;
    MatchMemory memory_{};
};

}  // namespace clause
