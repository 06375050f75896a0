// What a match reports: the option {capture, Values, Type}.
#pragma once

#include "builtins/re/regex.hpp"
#include "core/support/work_stack.hpp"

namespace clause {

enum class CaptureType : std::uint8_t { index, binary, bytes, characters };

/// What a group has captured if it took no part in the match.
inline constexpr Part kNoCapture{PCRE2_UNSET, 0};

std::optional<CaptureType> read_capture_type(Term type, const Regex &regex);

Result make_capture(Heap &heap, Bytes subject, CaptureType type, Part part);

/// The groups that are wanted.
class Captures {
  public:
    explicit Captures(const Regex &regex) : regex_(regex) {}

    /// False if `values` is not valid, or the memory has run out.
    [[nodiscard]] bool select(Heap &heap, Term values);

    /// If so, success is the plain atom `match`.
    bool wants_nothing() const { return !takes_rest_ && choices_.empty(); }

    std::size_t count_in(RegexMatch match) const {
        return choices_.size() + (takes_rest_ ? match.status - 1 : 0);
    }

    /// `index` is below count_in(match).
    Part part_in(RegexMatch match, std::size_t index);

  private:
    /// A group by its number, or else the entries of one name, of which the first that took part counts.
    struct Choice {
        std::int64_t group;
        std::size_t first_name;
        std::size_t end_name;
    };
    static constexpr std::int64_t kByName = -1;

    bool select_one(Heap &heap, Term value);
    void select_name(std::string_view name);

    const Regex &regex_;
    DeepStack<Choice, 8> choices_;
    /// Whether all groups from 1 to the last that took part follow the choices.
    bool takes_rest_ = false;
};

}  // namespace clause
