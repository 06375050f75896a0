// The options of re:compile and re:run, in PCRE2's terms.
#pragma once

#include <optional>

#include "core/term/atom.hpp"

namespace clause {

struct RegexSyntax {
    std::uint32_t flags = 0;
    std::uint32_t newline = 0;     ///< 0 for the default.
    std::uint32_t line_break = 0;  ///< What \R matches; 0 for the default.

    bool operator==(const RegexSyntax &) const = default;
    bool is_unicode() const;
};

struct RegexOptions {
    /// On the steps from one starting position, and on their depth.
    static constexpr std::uint32_t kDefaultLimit = 10'000'000;

    RegexSyntax syntax;
    std::uint32_t match_flags = 0;
    std::uint32_t offset = 0;
    std::uint32_t match_limit = kDefaultLimit;
    std::uint32_t depth_limit = kDefaultLimit;
    bool global = false;
    bool reports_errors = false;
    bool exports = false;
    bool has_run_options = false;
    /// The fields of {capture, Values, Type}, unchecked.
    Term capture_values = "all"_atom;
    Term capture_type = "index"_atom;

    /// Empty if `list` has anything that neither function knows.
    static std::optional<RegexOptions> read(Term list);
};

}  // namespace clause
