// The lock of a table: one or more stripes, each of which readers share. Holding any stripe keeps the table's
// attributes from changing. With one scheduler, and so in wasm, there are none.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "core/scheduler/crew.hpp"
#include "core/support/shared_mutex.hpp"

namespace clause::ets {

enum class Striping : std::uint8_t {
    none,
    by_scheduler,  ///< A reader takes its own stripe, and so shares no cache line; a writer takes all.
    by_key,        ///< Each guards one part of the store. What concerns more than one key takes all.
};

class TableLock {
  public:
    struct alignas(kThreadSpacing) Stripe : SharedMutex {};

    /// Keeps some stripes locked until it is destroyed or takes others.
    class Hold {
      public:
        Hold() = default;
        /// Of the whole table.
        Hold(TableLock &lock, bool is_exclusive) { take(lock.for_whole(is_exclusive), is_exclusive); }
        Hold(const Hold &) = delete;
        Hold &operator=(const Hold &) = delete;
        CLAUSE_INLINE ~Hold() { release(); }

        CLAUSE_INLINE void take(std::span<Stripe> stripes, bool is_exclusive) {
            if constexpr (kHasThreads) {
                release();
                for (Stripe &stripe : stripes) is_exclusive ? stripe.lock() : stripe.lock_shared();
                stripes_ = stripes;
                is_exclusive_ = is_exclusive;
            }
        }
        CLAUSE_INLINE void release() {
            if constexpr (kHasThreads) {
                for (Stripe &stripe : stripes_) is_exclusive_ ? stripe.unlock() : stripe.unlock_shared();
                stripes_ = {};
            }
        }

      private:
        std::span<Stripe> stripes_;
        bool is_exclusive_ = false;
    };

    explicit TableLock(Striping striping)
        : striping_(scheduler_count() == 1 ? Striping::none : striping), stripes_(count_for(striping)) {}

    /// Into how many parts the store is to be split: a power of two.
    std::size_t part_count() const {
        return kHasThreads && striping_ == Striping::by_key ? stripes_.size() : 1;
    }

    std::span<Stripe> for_whole(bool is_exclusive) {
        if (striping_ != Striping::by_scheduler || is_exclusive) return stripes_;
        return for_part(own_scheduler() & (stripes_.size() - 1));
    }
    std::span<Stripe> for_part(std::size_t part) { return {&stripes_[part], 1}; }

  private:
    static std::size_t count_for(Striping striping) {
        constexpr unsigned kMost = 64;
        constexpr unsigned kPartsPerScheduler = 8;
        if (scheduler_count() == 1) return 0;
        if (striping == Striping::none) return 1;
        const unsigned wanted = scheduler_count() * (striping == Striping::by_key ? kPartsPerScheduler : 1);
        return wanted < kMost ? std::bit_ceil(wanted) : kMost;
    }

    Striping striping_;
    std::vector<Stripe> stripes_;
};

}  // namespace clause::ets
