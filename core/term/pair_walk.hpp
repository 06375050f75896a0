// Walks two terms side by side. Equality and order differ only in how they look at one pair.
#pragma once

#include <algorithm>

#include "core/support/target.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/pausable_compare.hpp"

namespace clause {

struct Pair {
    Term a;
    Term b;
    bool exact;  ///< An integer differs from the float of the same value.

    bool operator==(const Pair &) const = default;
};

class PairWalk {
  public:
    /// Words of two objects that are yet to be compared. It has no inner pointers, so the objects may move.
    struct Run {
        Term a;
        Term b;
        std::uint32_t next;
        std::uint32_t end : 31;
        std::uint32_t exact : 1;
    };
    /// Gives zero if all is equal, the verdict on the first pair that is not, or kUndecided once `units` are
    /// spent.
    using Portion = int (*)(PairWalk &walk, std::int64_t &units);

    explicit PairWalk(Pair first) : pair(first) {}

    /// Has `count` fields of two boxed objects, from `first` on, compared before all that is pending.
    CLAUSE_INLINE void enter_fields(Term a, Term b, std::size_t first, std::size_t count, bool exact) {
        if (count != 0)
            pending.push({a, b, std::uint32_t(1 + first), std::uint32_t(1 + first + count), exact});
    }

    /// `look(pair)` judges two different words that are not both list cells, or enters their fields and gives
    /// zero.
    template <class Look>
    CLAUSE_INLINE int run(std::int64_t &granted, Look look) {
        std::int64_t units = granted;
        Pair now = pair;
        int verdict = 0;
        for (;;) {
            if (--units < 0) [[unlikely]] {
                pair = now;
                verdict = kUndecided;
                break;
            }
            if (now.a != now.b && now.a.is_cons() && now.b.is_cons()) {
                const std::size_t side = now.a.head() == now.b.head() ? 1 : 0;
                if (side == 0) pending.push({now.a, now.b, 1, 2, now.exact});
                now = {now.a.cell()[side], now.b.cell()[side], now.exact};
                continue;
            }
            if (now.a != now.b) verdict = look(now);
            if (verdict != 0 || pending.empty()) break;
            now = take_pair();
        }
        granted = units;
        return verdict;
    }

    Pair pair;  ///< The next to look at, between portions.
    WorkStack<Run> pending;

  private:
    CLAUSE_INLINE Pair take_pair() {
        constexpr std::uint32_t kMostSkipped = 4;
        Run &run = pending.top();
        const Word *a = run.a.address();
        const Word *b = run.b.address();
        const std::uint32_t last = std::min<std::uint32_t>(run.end - 1, run.next + kMostSkipped);
        std::uint32_t index = run.next;
        while (index < last && a[index] == b[index]) ++index;
        const Pair taken{Term::from_word(a[index]), Term::from_word(b[index]), run.exact != 0};
        run.next = index + 1;
        if (run.next == run.end) pending.pop();
        return taken;
    }
};

/// Whether a comparison runs to its end, or may give kUndecided.
enum class Pace : std::uint8_t { at_once, in_portions };

/// Leaves `pair` as `portion` has left that of the walk.
int compare_at_once(PairWalk::Portion portion, Pair &pair);
int compare_in_portions(PairWalk::Portion portion, Pair first);

template <Pace kPace>
int compare_by(PairWalk::Portion portion, Pair first) {
    return kPace == Pace::at_once ? compare_at_once(portion, first) : compare_in_portions(portion, first);
}

}  // namespace clause
