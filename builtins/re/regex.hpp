// A regular expression that PCRE2 has compiled. Recent ones are cached by their source, so a pattern that is
// passed as text is not compiled at every call. Where PCRE2 can make machine code, busy ones get that too.
#pragma once

#include <vector>

#include "builtins/re/matching.hpp"
#include "builtins/re/options.hpp"
#include "core/builtin/result.hpp"
#include "core/memory/shared_object.hpp"

namespace clause {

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

    Matching for_interpreter(Text subject, const MatchRequest &request) const {
        return {code_, groups_, subject, request};
    }
    /// Empty if it is for the interpreter. Machine code gets few steps, so that it is the interpreter that
    /// decides whether a limit was reached, and fewer still if it `must_be_quick`.
    std::optional<Matching> for_machine_code(Text subject, const MatchRequest &request, bool must_be_quick);
    /// Whether the outcome may depend on more than kShortSubject bytes.
    bool may_read_much(Text subject, const MatchRequest &request) const;

  private:
    Regex(pcre2_code *code, Text source, RegexSyntax syntax);
    ~Regex() override;

    const pcre2_code *machine_code(std::size_t work);
    bool is_anchored(const MatchRequest &request) const {
        return ((all_flags_ | request.flags) & PCRE2_ANCHORED) != 0;
    }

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
