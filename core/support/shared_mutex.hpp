// A lock that many readers, or one writer, hold for a short time. Writers go first. Native builds only.
#pragma once

#include <cstdint>

namespace clause {

/// Waits for what another thread will do within nanoseconds, unless that one has lost its processor: it
/// spins, then yields, then naps.
class Patience {
  public:
    [[gnu::cold]] void wait();

  private:
    unsigned waits_ = 0;
};

/// Each side announces itself and then looks for the other, so a writer pays for one atomic operation, as
/// with a Mutex.
class SharedMutex {
  public:
    void lock() {
        for (Patience patience; has_writer() || __atomic_exchange_n(&has_writer_, true, __ATOMIC_SEQ_CST);)
            patience.wait();
        for (Patience patience; __atomic_load_n(&readers_, __ATOMIC_SEQ_CST) != 0;) patience.wait();
    }
    void unlock() { __atomic_store_n(&has_writer_, false, __ATOMIC_RELEASE); }

    void lock_shared() {
        for (Patience patience;;) {
            __atomic_add_fetch(&readers_, 1, __ATOMIC_SEQ_CST);
            if (!has_writer()) return;
            unlock_shared();
            while (has_writer()) patience.wait();
        }
    }
    void unlock_shared() { __atomic_sub_fetch(&readers_, 1, __ATOMIC_RELEASE); }

  private:
    bool has_writer() const { return __atomic_load_n(&has_writer_, __ATOMIC_SEQ_CST); }

    std::uint32_t readers_ = 0;
    bool has_writer_ = false;
};

}  // namespace clause
