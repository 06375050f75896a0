// driver_async. There are as many threads as +A says, each with a queue of its own, so that jobs with one key
// are done in order.
#include "core/boot/emulator_flags.hpp"
#include "core/scheduler/worker_pool.hpp"
#include "native/driver/native_driver.hpp"

namespace clause {
namespace {

using JobFunction = void (*)(void *data);

class AsyncJob final : public Job {
  public:
    AsyncJob(NativePort &port, JobFunction body, void *data, JobFunction discard)
        : port_(&port.port),
          data_lock_(port.data_lock),
          driver_(port.driver),
          body_(body),
          data_(data),
          discard_(discard) {
        (void)driver_.begin_use(LoadableDriver::Use::work);
    }
    AsyncJob(const AsyncJob &) = delete;
    AsyncJob &operator=(const AsyncJob &) = delete;
    ~AsyncJob() { driver_.end_use(LoadableDriver::Use::work); }

  private:
    void run() override { body_(data_); }

    /// This thread does not wait for the port, since the driver may be in there waiting for a later job.
    void report() override {
        run_soon([](void *job) { std::unique_ptr<AsyncJob>(static_cast<AsyncJob *>(job))->finish(); }, this);
    }

    void finish() {
        const Entered entered(*port_);
        if (entered && driver_.entry.ready_async != nullptr) {
            NativePort::of(*port_).run(&ErlDrvEntry::ready_async, static_cast<ErlDrvThreadData>(data_));
        } else if (discard_ != nullptr) {
            discard_(data_);
        }
    }

    Counted<Port> port_;
    Counted<erl_drv_port_data_lock> data_lock_;  ///< Drivers count on it for as long as a job lasts.
    NativeDriver &driver_;
    JobFunction body_;
    void *data_;
    JobFunction discard_;
};

WorkerPool &thread_for(unsigned key) {
    static std::deque<WorkerPool> &threads = *[] {
        auto *made = new std::deque<WorkerPool>;
        while (made->size() < emulator_flags.async_threads) made->emplace_back("async", 1);
        return made;
    }();
    return threads[key % threads.size()];
}

Atomic<unsigned> latest_job;

}  // namespace

extern "C" {

unsigned driver_async_port_key(ErlDrvPort handle) { return NativePort::of(handle).port.id().number(); }

/// Jobs without a key go to each thread in turn.
long driver_async(ErlDrvPort handle, unsigned *key, JobFunction body, void *data, JobFunction discard) {
    const unsigned number = latest_job.add(1);
    auto *job = new AsyncJob(NativePort::of(handle), body, data, discard);
    if (thread_for(key != nullptr ? *key : number).submit(*job)) return number;
    delete job;
    return -1;
}

}  // extern "C"

}  // namespace clause
