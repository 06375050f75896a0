// All that differs between targets inside the core. WebAssembly builds have one thread, so there
// locks and atomic counts compile to nothing.
#pragma once

#include <cstdint>

#ifdef __wasm__
#define CLAUSE_THREAD_LOCAL
#else
#define CLAUSE_THREAD_LOCAL thread_local
#endif

#define CLAUSE_INLINE [[gnu::always_inline]] inline

namespace clause {

#ifdef __wasm__
inline constexpr bool kIsWasm = true;

class Mutex {
  public:
    void lock() {}
    bool try_lock() { return true; }
    void unlock() {}
};
#else
inline constexpr bool kIsWasm = false;

/// Nearly all are held for nanoseconds, so unlocking is a plain store that wakes nobody: whoever waits
/// spins, then yields, then naps (native/threads.cpp).
class Mutex {
  public:
    void lock() {
        if (!try_lock()) [[unlikely]]
            wait_and_lock();
    }
    bool try_lock() { return !__atomic_exchange_n(&is_held_, true, __ATOMIC_ACQUIRE); }
    void unlock() { __atomic_store_n(&is_held_, false, __ATOMIC_RELEASE); }

  private:
    [[gnu::cold]] void wait_and_lock();

    bool is_held_ = false;
};
#endif

inline constexpr bool kHasThreads = !kIsWasm;
/// The alignment that keeps what different threads write out of one cache line.
inline constexpr unsigned kThreadSpacing = kHasThreads ? 64 : 8;

#if defined(__wasm__)
inline constexpr const char *kProcessor = "wasm32";
#elif defined(__aarch64__)
inline constexpr const char *kProcessor = "aarch64";
#elif defined(__x86_64__)
inline constexpr const char *kProcessor = "x86_64";
#else
inline constexpr const char *kProcessor = "unknown";
#endif

class [[nodiscard]] Lock {
  public:
    explicit Lock(Mutex &mutex) : mutex_(mutex) { mutex_.lock(); }
    ~Lock() { mutex_.unlock(); }
    Lock(const Lock &) = delete;
    Lock &operator=(const Lock &) = delete;

  private:
    Mutex &mutex_;
};

/// An integer or pointer that threads share. Without the wasm atomics feature these are plain accesses.
template <class T>
class Atomic {
  public:
    constexpr explicit Atomic(T value = {}) : value_(value) {}
    T load() const { return __atomic_load_n(&value_, __ATOMIC_ACQUIRE); }
    void store(T value) { __atomic_store_n(&value_, value, __ATOMIC_RELEASE); }
    T exchange(T value) { return __atomic_exchange_n(&value_, value, __ATOMIC_ACQ_REL); }
    /// On failure `expected` becomes the value found.
    bool compare_exchange(T &expected, T value) {
        return __atomic_compare_exchange_n(&value_, &expected, value, false, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE);
    }
    /// Both return the new value.
    T add(T amount) { return __atomic_add_fetch(&value_, amount, __ATOMIC_ACQ_REL); }
    T subtract(T amount) { return __atomic_sub_fetch(&value_, amount, __ATOMIC_ACQ_REL); }

  private:
    T value_;
};

}  // namespace clause
