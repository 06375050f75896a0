#include "builtins/re/search.hpp"

#include <algorithm>

#include "builtins/binary/characters.hpp"
#include "builtins/re/findings.hpp"
#include "core/bits/portions.hpp"
#include "core/scheduler/blocking_pool.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// One portion of a search, or all the rest of it in the pool.
class Search {
  public:
    Search(Context &context, const SearchState &state, Term regex, Bytes subject, Term values, Term findings)
        : context_(context),
          state_(state),
          handle_(regex),
          regex_(*Regex::from(regex)),
          subject_(subject),
          values_(values),
          findings_(findings),
          captures_(regex_) {}
    Search(const Search &) = delete;
    Search &operator=(const Search &) = delete;
    ~Search() { MatchMemory::trim(); }

    Result run() {
        if (!captures_.select(context_.heap, values_)) return badarg();
        if (offset() > subject_.size()) return state_.global ? Result("nomatch"_atom) : badarg();
        if (regex_.reads_utf8() && state_.checked_bytes != subject_.size()) {
            if (!check_text()) return badarg();
            if (state_.checked_bytes != subject_.size()) return pause();
        }
        return state_.global ? find_all() : find_first();
    }

  private:
    static Result resume(Context &context, Bytes state, Term regex, Bytes subject, Term values,
                         Term findings) {
        return Search(context, thaw<SearchState>(state), regex, subject, values, findings).run();
    }

    /// The pool gives a result of re:run, or {Findings, Subject}.
    static Result return_from_pool(Context &context, Term outcome) {
        if (!outcome.is_tuple() || Tuple(outcome)[0].is_atom()) return outcome;
        return trap<Findings::report>(context, Tuple(outcome)[0], Tuple(outcome)[1], Term::nil());
    }

    Result pause() {
        return trap<resume>(context_, TRY(freeze(context_.heap, state_)), handle_, subject_.term, values_,
                            findings_);
    }

    Result move_to_pool() {
        const Term arguments[] = {TRY(freeze(context_.heap, state_)), handle_, subject_.term, values_,
                                  findings_};
        return run_in_pool(context_, bif<resume>("re", "run").function, arguments,
                           bif<return_from_pool>("re", "run").function);
    }

    static bool can_move() { return kHasThreads && !is_in_pool(); }
    std::size_t &offset() { return state_.request.offset; }

    /// Goes on for a portion, and gives false if the search is refused. Text that is valid throughout needs
    /// no check by PCRE2, which is slower and would be repeated; other text is left to it.
    bool check_text() {
        constexpr std::int64_t kBytesPerUnit = 8;
        const auto rest = subject_.subspan(state_.checked_bytes);
        const std::size_t size = std::min<std::size_t>(rest.size(), budget_.left() * kBytesPerUnit);
        const std::size_t valid = valid_prefix_size(rest.first(size));
        budget_.spend(std::int64_t(valid / kBytesPerUnit));
        state_.checked_bytes += valid;
        if (valid == rest.size()) {
            state_.request.flags |= PCRE2_NO_UTF_CHECK;
            return next_character_start(subject_.text(), offset()) == offset();
        }
        if (size < rest.size() && size - valid < kMaxUtf8Size) return true;
        state_.checked_bytes = subject_.size();
        return !state_.checks_whole_subject;
    }

    /// Empty if the search must be postponed.
    std::optional<RegexMatch> attempt(std::uint32_t more_flags = 0) {
        constexpr std::int64_t kUnitsOfStarting = 32;
        if (state_.is_within_match) {
            return run_portion(
                [&](std::int64_t &units) { return context_.trap_state<PausedMatch>().resume(units); });
        }
        budget_.spend(kUnitsOfStarting);
        MatchRequest request = state_.request;
        request.flags |= more_flags;
        if (can_move() && regex_.may_read_much(subject_, request)) return std::nullopt;
        if (const std::optional<Matching> translated =
                regex_.for_machine_code(subject_, request, can_move())) {
            static const Atomic<bool> never;
            const RegexMatch match =
                translated->run_machine_code(is_in_pool() ? abandonment(context_) : never);
            const std::size_t reached = match.status > 0 ? match.part(0).end() : subject_.size();
            budget_.spend(std::int64_t(std::max(reached, request.offset) - request.offset));
            if (match.status >= PCRE2_ERROR_NOMATCH) return match;
            if (can_move()) return std::nullopt;
        }
        const Matching matching = regex_.for_interpreter(subject_, request);
        if (is_in_pool()) return interpret_in_pool(matching);
        const std::optional<RegexMatch> match =
            run_portion([&](std::int64_t &units) { return matching.interpret(units); });
        if (!match) context_.set_trap_state(new PausedMatch(matching));
        return match;
    }

    /// Empty if the interpreter pauses. A short match never does, even at the end of a slice.
    std::optional<RegexMatch> run_portion(auto interpret) {
        constexpr std::int64_t kLeastUnits = 8 << 10;
        const std::int64_t granted = std::max(budget_.left(), kLeastUnits);
        std::int64_t units = granted;
        const RegexMatch match = interpret(units);
        budget_.spend(granted - units);
        state_.is_within_match = match.is_paused();
        return match.is_paused() ? std::nullopt : std::optional(match);
    }

    /// It stays paused if nobody waits for it any more.
    RegexMatch interpret_in_pool(const Matching &matching) const {
        constexpr std::int64_t kUnitsBetweenChecks = 1 << 20;
        std::int64_t units = kUnitsBetweenChecks;
        RegexMatch match = matching.interpret(units);
        while (match.is_paused() && !is_abandoned(context_))
            match = matching.resume(units = kUnitsBetweenChecks);
        return match;
    }

    Result postpone() {
        if constexpr (!kHasThreads) return pause();
        return state_.is_within_match ? pause() : move_to_pool();
    }

    Result failure(int status) {
        const bool is_bad_text = status <= PCRE2_ERROR_UTF8_ERR1 && status >= PCRE2_ERROR_UTF8_ERR21;
        if (is_bad_text || status == PCRE2_ERROR_BADUTFOFFSET) return badarg();
        if (status == PCRE2_ERROR_NOMEMORY) return system_limit();
        if (status != PCRE2_ERROR_MATCHLIMIT && status != PCRE2_ERROR_DEPTHLIMIT) return "nomatch"_atom;
        budget_.spend(budget_.left());
        if (!state_.reports_errors) return "nomatch"_atom;
        return context_.heap.tuple("error"_atom, status == PCRE2_ERROR_MATCHLIMIT
                                                     ? "match_limit"_atom
                                                     : "match_limit_recursion"_atom);
    }

    Result find_first() {
        const std::optional<RegexMatch> match = attempt();
        if (!match) return postpone();
        if (match->status < 0) return failure(match->status);
        if (captures_.wants_nothing()) return "match"_atom;
        Heap &heap = context_.heap;
        Term values = Term::nil();
        for (std::size_t index = captures_.count_in(*match); index-- != 0;) {
            values = heap.cons(
                TRY(make_capture(heap, subject_, state_.type, captures_.part_in(*match, index))), values);
        }
        return heap.tuple("match"_atom, values);
    }

    Result find_all() {
        if (can_move() && subject_.size() - offset() > Regex::kShortSubject) return move_to_pool();
        while (offset() <= subject_.size()) {
            if (budget_.left() <= 0 && !is_in_pool()) return pause();
            if (is_in_pool() && is_abandoned(context_)) return "nomatch"_atom;
            const std::optional<RegexMatch> match =
                attempt(state_.empty_match ? PCRE2_ANCHORED | PCRE2_NOTEMPTY_ATSTART : 0);
            if (!match) return postpone();
            if (match->status > 0 && !add(*match)) return out_of_memory();
            if (const std::optional<std::size_t> position = std::exchange(state_.empty_match, std::nullopt)) {
                pass_empty_match(*position, match->status > 0 ? match->part(0).size : 0);
                continue;
            }
            if (match->status < 0) {
                const Term outcome = TRY(failure(match->status));
                if (outcome != "nomatch"_atom) return outcome;
                break;
            }
            const Part whole = match->part(0);
            if (whole.size != 0) {
                offset() = std::max(whole.end(), offset() + 1);
            } else {
                state_.empty_match = whole.start;
            }
        }
        if (!state_.has_matched) return "nomatch"_atom;
        if (captures_.wants_nothing()) return "match"_atom;
        if (is_in_pool()) return context_.heap.tuple(findings_, subject_.term);
        return Findings::report(context_, findings_, subject_, Term::nil());
    }

    /// False if memory ran out.
    bool add(RegexMatch match) {
        state_.has_matched = true;
        if (std::exchange(state_.latest, match.part(0)) == match.part(0) || captures_.wants_nothing())
            return true;
        if (findings_.is_nil()) findings_ = context_.heap.adopt_resource(*new Findings(state_.type));
        return Findings::from(findings_)->add(captures_, match);
    }

    void pass_empty_match(std::size_t position, std::size_t longer_size) {
        if (longer_size != 0) {
            offset() = std::max(position + longer_size, offset() + 1);
        } else if (position > offset() && position < subject_.size()) {
            offset() = position;
        } else {
            offset() = after_character(std::max(position, offset()));
        }
    }

    /// As in OTP, (*UTF) alone does not make the steps those of whole characters.
    std::size_t after_character(std::size_t position) const {
        const std::string_view text = subject_.text();
        if (text.substr(position).starts_with("\r\n") && regex_.takes_crlf_as_newline()) return position + 2;
        return regex_.is_unicode() ? next_character_start(text, position + 1) : position + 1;
    }

    Context &context_;
    SearchState state_;
    Term handle_;
    Regex &regex_;
    Bytes subject_;
    Term values_;
    Term findings_;  ///< [] until there are any.
    Captures captures_;
    WorkBudget budget_;
};

}  // namespace

Result search(Context &context, const SearchState &state, Term regex, Bytes subject, Term values) {
    return Search(context, state, regex, subject, values, Term::nil()).run();
}

}  // namespace clause
