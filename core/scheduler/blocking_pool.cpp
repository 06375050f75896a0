#include "core/scheduler/blocking_pool.hpp"

#include "core/memory/copy.hpp"
#include "core/process/process.hpp"
#include "core/process/receive.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/run_queue.hpp"
#include "core/scheduler/worker_pool.hpp"

namespace clause {
namespace {

constexpr std::uint64_t kReductionsPerErrand = 40;
constexpr std::int64_t kNanosecondsPerReduction = 32;

/// One call. The process and the pool each hold a reference, since either may be done with it first.
struct Errand final : SharedObject, Context, Job {
    Errand(Pid process, BuiltinFunction function) : SharedObject(0), caller(process), body(function) {}

    void run() override {
        machine.fuel = machine.deferred_fuel = 0;
        machine.out_of_memory = false;
        result = body(*this, Tuple(arguments).elements().data());
        CLAUSE_ASSERT(!result.is_pending());
        if (machine.out_of_memory) result = out_of_memory();
    }

    void report() override {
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
    Atomic<bool> is_abandoned;
};

WorkerPool &pool() {
    constexpr unsigned kMostThreads = 64;
    [[clang::no_destroy]] static WorkerPool instance("blocking calls", kMostThreads);
    return instance;
}

struct Awaited final : TrapState {
    Awaited(Errand &started, BuiltinFunction continuation) : errand(started), then(continuation) {}
    ~Awaited() override {
        errand.is_abandoned.store(true);
        errand.release();
    }

    Errand &errand;
    const BuiltinFunction then;
};

Result await_errand(Context &context) {
    const Awaited &awaited = context.trap_state<Awaited>();
    if (!awaited.errand.is_done.load()) return park<await_errand>(context);
    const Term result = TRY(copy_to_heap(context.heap, TRY(awaited.errand.result)));
    return awaited.then == nullptr ? result : awaited.then(context, &result);
}

void spin_until_done(const Errand &errand) {
    const std::int64_t start = monotonic_time();
    std::int64_t spent = 0;
    while (!errand.is_done.load() && spent < WorkerPool::kSpinNanoseconds) spent = monotonic_time() - start;
    charge_reductions(spent / kNanosecondsPerReduction);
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
    errand->retain();
    const bool is_worth_spinning = pool().is_alert() && run_queue_length(own_scheduler()) == 0;
    if (!pool().submit(*errand)) {
        errand->release();
        return system_limit();
    }
    if (is_worth_spinning) spin_until_done(*errand);
    return errand->is_done.load() ? trap<await_errand>(context) : park<await_errand>(context);
}

const Atomic<bool> &abandonment(Context &context) { return static_cast<Errand &>(context).is_abandoned; }

Pid caller_of(Context &context) {
    return is_in_pool() ? static_cast<Errand &>(context).caller : self_of(context);
}

}  // namespace clause
