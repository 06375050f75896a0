// What the compiler knows about the registers at one point of a function.
#pragma once

#include <vector>

#include "core/code/instruction.hpp"

namespace clause {

ValueType type_of(Term constant);
ValueType integer_between(std::int64_t min, std::int64_t max);
/// What holds if both do, and what holds if either does.
ValueType both(ValueType a, ValueType b);
ValueType either(ValueType a, ValueType b);

/// The types that pass `test`. It is exact if all values of those types do.
struct TestedTypes {
    std::uint16_t bits;
    bool is_exact;
};
TestedTypes types_passing(TypeTest test);

/// The type of what `op` gives if it does not fail.
ValueType result_of(Operator op, ValueType left, ValueType right);

class Knowledge {
  public:
    ValueType of(const Operand &reg) const;
    void set(const Operand &reg, ValueType type);

    void allocate(std::size_t count) { y_.resize(y_.size() + count); }
    void deallocate(std::size_t count) { y_.resize(y_.size() - std::min(count, y_.size())); }
    void forget_x() { x_.clear(); }
    /// Keeps what also holds on another path.
    void merge(const Knowledge &other);

    /// A call has returned. From then on no function entry may come for a long time, so garbage of
    /// unbounded size that is made afterwards has to be looked at on return.
    bool is_returning = false;
    bool has_made_garbage = false;

  private:
    std::vector<ValueType> x_;
    std::vector<ValueType> y_;  ///< y0 is last. Those that are missing are unknown.
};

}  // namespace clause
