// A regular expression that PCRE2 has compiled. Recent ones are cached by their source, so a pattern that is
// passed as text is not compiled at every call. Where PCRE2 can make machine code, busy ones get that too.
#pragma once

#include <pcre2.h>

#include <vector>

#include "builtins/binary/part.hpp"
#include "builtins/re/options.hpp"
#include "core/builtin/result.hpp"
#include "core/memory/shared_object.hpp"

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

    bool has_group(std::int64_t group) const {
        return group >= 0 && group < status && bounds[2 * group] != PCRE2_UNSET;
    }
    /// \K can put the start of a match after its end.
    Part part(std::size_t group) const {
        const std::size_t start = bounds[2 * group];
        return {start, std::max(bounds[2 * group + 1], start) - start};
    }
};

class Regex : public ResourceOf<Regex> {
  public:
    using Text = std::span<const std::uint8_t>;

    struct GroupName {
        std::string_view name;
        unsigned group;
    };

    /// So many bytes are searched without asking first how long that will take.
    static constexpr std::size_t kShortSubject = 32 << 10;

    /// The resource, or the tuple {Message, Position}.
    static Result compile(Heap &heap, Text source, RegexSyntax syntax);

    /// One of the pattern's properties that PCRE2 gives as a 32-bit number.
    std::uint32_t property(std::uint32_t which) const;
    /// Whether it was compiled with the option `unicode`.
    bool is_unicode() const { return syntax_.is_unicode(); }
    /// By that option, or by (*UTF).
    bool reads_utf8() const { return (all_flags_ & PCRE2_UTF) != 0; }
    bool takes_crlf_as_newline() const;

    /// Names are in alphabetical order. With `dupnames` a name comes once for each of its groups.
    std::size_t name_count() const { return property(PCRE2_INFO_NAMECOUNT); }
    GroupName name_at(std::size_t index) const;

    RegexMatch match(Text subject, const MatchRequest &request);
    /// The same, or empty if that would hold a scheduler for long.
    std::optional<RegexMatch> match_if_short(Text subject, const MatchRequest &request);

    /// Frees the thread's backtracking stack if a match has made it large. That ends the latest RegexMatch.
    static void trim_scratch();

  private:
    Regex(pcre2_code *code, Text source, RegexSyntax syntax);
    ~Regex() override;

    const pcre2_code *machine_code(std::size_t work);
    RegexMatch run(const pcre2_code *code, Text subject, const MatchRequest &request,
                   std::uint32_t steps) const;
    RegexMatch match_within(Text subject, const MatchRequest &request, std::uint32_t steps);

    pcre2_code *code_;
    std::vector<std::uint8_t> source_;  ///< Only if it is in the cache.
    RegexSyntax syntax_;
    std::uint32_t all_flags_;
    std::uint32_t groups_;
    /// Verbs and limits within a pattern act differently in machine code.
    bool has_verbs_;
    /// A copy of the code, for PCRE2 must not translate what another thread may be running.
    Atomic<pcre2_code *> translated_;
    Atomic<std::uint64_t> work_;
};

}  // namespace clause
