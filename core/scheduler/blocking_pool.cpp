#include "core/scheduler/blocking_pool.hpp"

#include <deque>
#include <vector>

#include "core/memory/copy.hpp"
#include "core/process/process.hpp"
#include "core/process/receive.hpp"
#include "core/support/threads.hpp"

namespace clause {
namespace {

constexpr std::uint64_t kReductionsPerErrand = 40;

/// One call. The process and the pool each hold a reference, since either may be done with it first.
struct Errand final : SharedObject, Context {
    Errand(Pid process, BuiltinFunction function) : SharedObject(0), caller(process), body(function) {}

    void run() {
        machine.fuel = machine.deferred_fuel = 0;
        machine.out_of_memory = false;
        result = body(*this, Tuple(arguments).elements().data());
        CLAUSE_ASSERT(!result.is_pending());
        if (machine.out_of_memory) result = out_of_memory();
    }

    void report() {
        const Pid process = caller;
        is_done.store(true);
        release();
        wake(process);
    }

    const Pid caller;
    const BuiltinFunction body;
    Term arguments = Term::none();
    Result result = Term::none();
    Atomic<bool> is_done;
};

/// Threads are started as they are needed, and stay.
class Pool {
  public:
    /// False if there is no thread, and none can be had.
    bool submit(Errand &errand) {
        Doorbell *sleeper = nullptr;
        {
            const Lock lock(mutex_);
            if (!sleepers_.empty()) {
                sleeper = sleepers_.back();
                sleepers_.pop_back();
            } else if (!add_thread() && thread_count_ == 0) {
                return false;
            }
            errand.retain();
            waiting_.push_back(&errand);
        }
        if constexpr (kHasThreads) {
            if (sleeper != nullptr) sleeper->ring();
        }
        return true;
    }

  private:
    static constexpr unsigned kMostThreads = 64;

    bool add_thread() {
        if constexpr (kHasThreads) {
            const auto body = [](void *pool) { static_cast<Pool *>(pool)->serve(); };
            if (thread_count_ == kMostThreads || !start_thread("blocking calls", body, this)) return false;
            ++thread_count_;
        }
        return kHasThreads;
    }

    /// Null if there is none, and then `bell` will be rung.
    Errand *take_errand(Doorbell &bell) {
        const Lock lock(mutex_);
        std::erase(sleepers_, &bell);
        if (waiting_.empty()) {
            sleepers_.push_back(&bell);
            return nullptr;
        }
        Errand *errand = waiting_.front();
        waiting_.pop_front();
        return errand;
    }

    [[noreturn]] void serve() {
        Doorbell bell;
        Errand *finished = nullptr;
        while (true) {
            // It reports only once it is free again, so a run of calls by one process needs one thread.
            Errand *errand = take_errand(bell);
            if (finished != nullptr) finished->report();
            finished = errand;
            if (errand != nullptr) {
                errand->run();
            } else if constexpr (kHasThreads) {
                bell.wait();
            }
        }
    }

    Mutex mutex_;
    std::deque<Errand *> waiting_;
    std::vector<Doorbell *> sleepers_;
    unsigned thread_count_ = 0;
};

Pool &pool() {
    [[clang::no_destroy]] static Pool instance;
    return instance;
}

struct Awaited final : TrapState {
    Awaited(Errand &started, BuiltinFunction continuation) : errand(started), then(continuation) {}
    ~Awaited() override { errand.release(); }

    Errand &errand;
    const BuiltinFunction then;
};

Result await_errand(Context &context) {
    const Awaited &awaited = context.trap_state<Awaited>();
    if (!awaited.errand.is_done.load()) return park<await_errand>(context);
    const Term result = TRY(copy_to_heap(context.heap, TRY(awaited.errand.result)));
    return awaited.then == nullptr ? result : awaited.then(context, &result);
}

}  // namespace

Result run_in_pool(Context &context, BuiltinFunction body, std::span<const Term> arguments,
                   BuiltinFunction then) {
    charge_reductions(kReductionsPerErrand);
    auto *errand = new Errand(self_of(context), body);
    context.set_trap_state(new Awaited(*errand, then));
    // Literals are copied too, as the pool takes no part in their release.
    errand->arguments =
        TRY(copy_to_heap(errand->heap, TRY(context.heap.make_tuple(arguments)), Literals::copy));
    return pool().submit(*errand) ? park<await_errand>(context) : system_limit();
}

Pid caller_of(Context &context) {
    return is_in_pool() ? static_cast<Errand &>(context).caller : self_of(context);
}

}  // namespace clause
