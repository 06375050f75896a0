// re:run. A global search runs in portions of whole matches; PCRE2 cannot be stopped within one.
#include <algorithm>

#include "builtins/binary/part.hpp"
#include "builtins/binary/portions.hpp"
#include "builtins/re/captures.hpp"
#include "builtins/re/families.hpp"
#include "builtins/re/patterns.hpp"

namespace clause {
namespace {

/// What a search keeps from one portion to the next.
struct Scan {
    MatchRequest request;
    bool global;
    bool reports_errors;
    /// The latest match of a global search. The attempt after an empty one can find it again.
    std::optional<Part> latest;
};

/// One portion of a search.
class Scanner {
  public:
    Scanner(Heap &heap, Regex &regex, Bytes subject, Scan &scan, Captures &captures)
        : heap_(heap), regex_(regex), subject_(subject), scan_(scan), captures_(captures) {}

    Result find_first() {
        const RegexMatch match = attempt(0);
        if (match.status < 0) return failure(match.status);
        return captures_.wants_nothing() ? "match"_atom
                                         : Term(heap_.tuple("match"_atom, TRY(captures_.report(match))));
    }

    /// Adds to `found`, latest first. Gives the search's result, or [] if the portion ended before that.
    Result find_all(Term &found) {
        while (scan_.request.offset <= subject_.size()) {
            if (budget_.left() <= 0) return Term::nil();
            const RegexMatch match = attempt(0);
            if (match.status < 0) {
                const Term outcome = TRY(failure(match.status));
                if (outcome != "nomatch"_atom) return outcome;
                break;
            }
            found = TRY(add(match, found));
            if (match.size(0) == 0) {
                found = TRY(pass_empty_match(match.start(0), found));
            } else {
                scan_.request.offset = std::max(match.start(0) + match.size(0), scan_.request.offset + 1);
            }
        }
        if (found.is_nil()) return "nomatch"_atom;
        return captures_.wants_nothing() ? "match"_atom
                                         : Term(heap_.tuple("match"_atom, reversed(heap_, found)));
    }

  private:
    RegexMatch attempt(std::uint32_t more_flags) {
        constexpr std::int64_t kUnitsOfStarting = 64;
        MatchRequest request = scan_.request;
        request.flags |= more_flags;
        const RegexMatch match = regex_.match(subject_, request);
        const std::size_t reached = match.status > 0 ? match.start(0) + match.size(0) : subject_.size();
        const bool moved = (request.flags & PCRE2_ANCHORED) == 0 && reached > request.offset;
        budget_.spend(kUnitsOfStarting + (moved ? std::int64_t(reached - request.offset) : 0));
        // That attempt has checked the rest of the subject.
        scan_.request.flags |= PCRE2_NO_UTF_CHECK;
        return match;
    }

    Result failure(int status) {
        const bool is_bad_text = status <= PCRE2_ERROR_UTF8_ERR1 && status >= PCRE2_ERROR_UTF8_ERR21;
        if (is_bad_text || status == PCRE2_ERROR_BADOFFSET || status == PCRE2_ERROR_BADUTFOFFSET)
            return badarg();
        if (status == PCRE2_ERROR_NOMEMORY) return system_limit();
        if (status != PCRE2_ERROR_MATCHLIMIT && status != PCRE2_ERROR_DEPTHLIMIT) return "nomatch"_atom;
        end_time_slice();
        if (!scan_.reports_errors) return "nomatch"_atom;
        return heap_.tuple("error"_atom, status == PCRE2_ERROR_MATCHLIMIT ? "match_limit"_atom
                                                                          : "match_limit_recursion"_atom);
    }

    Result add(RegexMatch match, Term found) {
        const Part whole{match.start(0), match.size(0)};
        if (std::exchange(scan_.latest, whole) == whole) return found;
        return heap_.cons(TRY(captures_.report(match)), found);
    }

    /// Looks for a longer match in the same place, and moves on.
    Result pass_empty_match(std::size_t position, Term found) {
        std::size_t &offset = scan_.request.offset;
        const RegexMatch longer = attempt(PCRE2_ANCHORED | PCRE2_NOTEMPTY_ATSTART);
        if (longer.status > 0 && longer.size(0) != 0) {
            offset = std::max(position + longer.size(0), offset + 1);
        } else {
            offset = position > offset && position < subject_.size()
                         ? position
                         : after_character(std::max(position, offset));
        }
        return longer.status > 0 ? add(longer, found) : found;
    }

    std::size_t after_character(std::size_t position) const {
        const bool is_crlf =
            position < subject_.size() && subject_.text().substr(position).starts_with("\r\n");
        if (is_crlf && regex_.takes_crlf_as_newline()) return position + 2;
        const bool is_utf8 = (regex_.property(PCRE2_INFO_ALLOPTIONS) & PCRE2_UTF) != 0;
        ++position;
        while (is_utf8 && position < subject_.size() && (subject_[position] & 0xC0) == 0x80) ++position;
        return position;
    }

    Heap &heap_;
    Regex &regex_;
    Bytes subject_;
    Scan &scan_;
    Captures &captures_;
    WorkBudget budget_;
};

Result resume_scan(Context &context, Bytes frozen, Term resource, Bytes subject, Term values, Term type,
                   Term found);

Result run_scan(Context &context, Scan scan, Term resource, Bytes subject, Term values, Term type,
                Term found) {
    Regex &regex = *Regex::from(resource);
    Captures captures(context.heap, regex, subject);
    if (!captures.select(values, type)) return badarg();
    Scanner scanner(context.heap, regex, subject, scan, captures);
    if (!scan.global) return scanner.find_first();
    const Term outcome = TRY(scanner.find_all(found));
    if (!outcome.is_nil()) return outcome;
    return trap<resume_scan>(context, TRY(freeze(context.heap, scan)), resource, subject.term, values, type,
                             found);
}

Result resume_scan(Context &context, Bytes frozen, Term resource, Bytes subject, Term values, Term type,
                   Term found) {
    return run_scan(context, thaw<Scan>(frozen), resource, subject, values, type, found);
}

/// With a compiled pattern only `anchored` may be added, and the conventions that it has may be repeated.
bool agrees(const Regex &regex, RegexSyntax syntax) {
    return (syntax.flags & ~PCRE2_ANCHORED) == 0 &&
           (syntax.newline == 0 || syntax.newline == regex.property(PCRE2_INFO_NEWLINE)) &&
           (syntax.line_break == 0 || syntax.line_break == regex.property(PCRE2_INFO_BSR));
}

Result run_with(Context &context, Term subject, Term pattern, Term option_list) {
    Heap &heap = context.heap;
    const std::optional<RegexOptions> options = RegexOptions::read(option_list);
    if (!options || options->exports) return context.badarg_because("badopt"_atom);
    std::uint32_t flags = options->match_flags;
    Term resource = resource_of_pattern(pattern);
    if (resource.is_none()) {
        resource = TRY(compile_regex(heap, pattern, options->syntax));
        if (resource.is_tuple()) {
            if (!options->reports_errors) return badarg();
            return heap.tuple("error"_atom, heap.tuple("compile"_atom, resource));
        }
    } else {
        if (!agrees(*Regex::from(resource), options->syntax)) return badarg();
        flags |= options->syntax.flags;
    }
    const std::optional<Bytes> text = regex_text(heap, subject, Regex::from(resource)->is_unicode());
    if (!text) return badarg();
    const Scan scan{{std::size_t(options->offset), flags, options->match_limit, options->depth_limit},
                    options->global,
                    options->reports_errors,
                    std::nullopt};
    return run_scan(context, scan, resource, *text, options->capture_values, options->capture_type,
                    Term::nil());
}

Result run(Context &context, Term subject, Term pattern) {
    return run_with(context, subject, pattern, Term::nil());
}

/// OTP skips the check for valid UTF-8 on a later call. No caller's word is enough for that.
Result internal_run(Context &context, Term subject, Term pattern, Term option_list, bool /*is_first_call*/) {
    return run_with(context, subject, pattern, option_list);
}

}  // namespace

BuiltinTable regex_run_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<run>("re", "run"),
        bif<run_with>("re", "run"),
        bif<internal_run>("re", "internal_run"),
    };
    return kEntries;
}

}  // namespace clause
