// What the heads of a match specification say about the keys of the objects that it can match.
#pragma once

#include <vector>

#include "builtins/ets/store.hpp"

namespace clause::ets {

/// It points into the clauses, which must be those of a compiled specification.
class KeyPatterns {
  public:
    KeyPatterns(Term clauses, std::size_t key_index, TableType type);

    /// Whether only the objects under `keys` can match.
    bool are_bound() const { return are_bound_; }
    /// In order, and without repeats.
    std::span<const Term> keys() const { return patterns_; }

    /// As Visitor::locate.
    int locate(Term key) const;

  private:
    std::vector<Term> patterns_;  ///< Left empty if any key may match.
    bool are_bound_ = true;
};

/// Whether it can be told from the clauses that each result has the key of the object that was matched.
bool keeps_keys(Term clauses, std::size_t key_index);

}  // namespace clause::ets
