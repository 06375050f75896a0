#include "builtins/ets/disposal.hpp"

#include <utility>

#include "core/builtin/portions.hpp"
#include "core/memory/budget.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/timer.hpp"

namespace clause::ets {
namespace {

/// Its process may be killed before it is done.
struct Disposal final : TrapState {
    explicit Disposal(std::unique_ptr<Store> objects) : store(std::move(objects)) {}
    ~Disposal() override {
        if (store != nullptr) dispose_in_background(std::move(store));
    }
    std::unique_ptr<Store> store;
};

bool dispose_portion(Store &store) {
    return run_portion([&](std::int64_t &units) { return store.dispose(units); });
}

Result go_on_disposing(Context &context, Term result) {
    std::unique_ptr<Store> &store = context.trap_state<Disposal>().store;
    if (!dispose_portion(*store)) return trap<go_on_disposing>(context, result);
    store.reset();
    return result;
}

/// A timer that is always due frees one portion each time that a scheduler reads the clock.
struct Sweeper {
    /// More than a process can insert in that time.
    static constexpr std::int64_t kUnitsPerPortion = 256'000;

    static void sweep(Word address) {
        auto *sweeper = reinterpret_cast<Sweeper *>(address);  // NOLINT(*-no-int-to-ptr)
        if (std::int64_t units = kUnitsPerPortion; sweeper->store->dispose(units)) {
            delete sweeper;
        } else {
            sweeper->timer.start_at(monotonic_time() + 1, sweep, address);
        }
    }

    std::unique_ptr<Store> store;
    Timer timer;
};

}  // namespace

Result dispose_then(Context &context, std::unique_ptr<Store> store, Term result) {
    if (dispose_portion(*store)) return result;
    context.set_trap_state(new Disposal(std::move(store)));
    return trap<go_on_disposing>(context, result);
}

void dispose_in_background(std::unique_ptr<Store> store) {
    // Whoever relieves a shortage goes on killing until the memory is back.
    if (std::int64_t units = INT64_MAX; budget::is_short.load() && store->dispose(units)) return;
    Sweeper::sweep(reinterpret_cast<std::uintptr_t>(new Sweeper{std::move(store), {}}));
}

}  // namespace clause::ets
