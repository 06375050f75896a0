// Who holds how much memory. It is taken while the other schedulers are paused.
#pragma once

#include <span>

#include "core/memory/scratch_array.hpp"
#include "core/process/process.hpp"
#include "core/process/shortage.hpp"

namespace clause {

struct Holding {
    Process *process;
    /// With its binaries and tables, and with the unread mail that it has flooded others with.
    std::uint64_t bytes;
    bool is_vital;    ///< The system cannot do without it.
    bool is_flooded;  ///< It has a heavy load of unread mail.

    // These start as zero, and are for working out sums.
    bool is_parent;
    bool is_in_family;
    std::uint64_t sum;
};

/// It has the processes claimed. Those that have been told to exit meanwhile end with it.
class Census {
  public:
    /// Of only the newest processes if there is no memory for more.
    Census(OwnedBytes owned_bytes, std::uint64_t heavy_bytes);
    ~Census();
    Census(const Census &) = delete;
    Census &operator=(const Census &) = delete;

    /// In the order of their creation.
    std::span<Holding> holdings() const { return storage_.items().first(count_); }
    /// Null if `pid` is anything but one of them.
    Holding *find(Term pid) const;
    /// How many processes there are for each that it has.
    std::uint64_t scale() const { return scale_; }

  private:
    void charge_senders(Holding &receiver) const;

    ScratchArray<Holding> storage_;
    std::size_t count_ = 0;
    std::uint64_t scale_ = 1;
};

}  // namespace clause
