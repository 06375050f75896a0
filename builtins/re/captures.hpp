// What a match reports: the option {capture, Values, Type}.
#pragma once

#include "builtins/re/regex.hpp"
#include "core/support/work_stack.hpp"

namespace clause {

/// Valid until the next safepoint.
class Captures {
  public:
    Captures(Heap &heap, const Regex &regex, Bytes subject) : heap_(heap), regex_(regex), subject_(subject) {}

    /// False if they are not valid.
    [[nodiscard]] bool select(Term values, Term type);

    /// If so, success is the plain atom `match`.
    bool wants_nothing() const { return !takes_rest_ && choices_.empty(); }

    Result report(RegexMatch match);

  private:
    enum class Type : std::uint8_t { index, binary, list };

    /// A group by its number, or else the entries of one name, of which the first that took part counts.
    struct Choice {
        std::int64_t group;
        std::size_t first_name;
        std::size_t end_name;
    };
    static constexpr std::int64_t kByName = -1;

    bool select_one(Term value);
    void select_name(std::string_view name);
    Result report_group(RegexMatch match, std::int64_t group);

    Heap &heap_;
    const Regex &regex_;
    Bytes subject_;
    Type type_ = Type::index;
    WorkStack<Choice, 8> choices_;
    /// Whether all groups from 1 to the last that took part follow the choices.
    bool takes_rest_ = false;
};

}  // namespace clause
