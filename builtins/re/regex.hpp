// A regular expression that PCRE2 has compiled. Recent ones are cached by their source, so a pattern that is
// passed as text is not compiled at every call. Where PCRE2 can make machine code, busy ones get that too.
#pragma once

#include <pcre2.h>

#include <vector>

#include "builtins/re/options.hpp"
#include "core/builtin/result.hpp"
#include "core/memory/shared_object.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

struct MatchRequest {
    std::size_t offset;
    std::uint32_t flags;
    std::int32_t match_limit;
    std::int32_t depth_limit;
};

/// Valid until the thread's next match.
struct RegexMatch {
    /// The number of groups up to the last one that took part, or one of PCRE2's negative codes.
    int status;
    const PCRE2_SIZE *bounds;

    bool has_group(std::int64_t group) const {
        return group >= 0 && group < status && bounds[2 * group] != PCRE2_UNSET;
    }
    std::size_t start(std::size_t group) const { return bounds[2 * group]; }
    /// \K can put the start of a match after its end.
    std::size_t size(std::size_t group) const {
        return std::max(bounds[2 * group + 1], start(group)) - start(group);
    }
};

class Regex : public ResourceOf<Regex> {
  public:
    struct GroupName {
        std::string_view name;
        unsigned group;
    };

    /// The resource, or the tuple {Message, Position}.
    static Result compile(Heap &heap, std::span<const std::uint8_t> source, RegexSyntax syntax);

    /// One of the pattern's properties that PCRE2 gives as a 32-bit number.
    std::uint32_t property(std::uint32_t which) const;
    /// Whether it was compiled with the option `unicode`.
    bool is_unicode() const { return syntax_.is_unicode(); }
    bool takes_crlf_as_newline() const;

    /// Names are in alphabetical order. With `dupnames` a name comes once for each of its groups.
    std::size_t name_count() const { return property(PCRE2_INFO_NAMECOUNT); }
    GroupName name_at(std::size_t index) const;

    RegexMatch match(std::span<const std::uint8_t> subject, MatchRequest request);

  private:
    Regex(pcre2_code *code, std::span<const std::uint8_t> source, RegexSyntax syntax);
    ~Regex() override;
    const pcre2_code *machine_code(std::size_t work);

    pcre2_code *code_;
    std::vector<std::uint8_t> source_;
    RegexSyntax syntax_;
    /// A copy of the code, for PCRE2 must not translate what another thread may be running.
    Atomic<pcre2_code *> translated_;
    Atomic<std::uint64_t> work_;
};

}  // namespace clause
