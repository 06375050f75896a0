// A driver that is written in C, and its side of each of its ports.
#pragma once

#include <list>
#include <mutex>
#include <unordered_set>

#include "core/host/file_system.hpp"
#include "core/port/loaded_drivers.hpp"
#include "core/port/port.hpp"
#include "native/abi/io_queue.hpp"
#include "native/abi/shared_library.hpp"

/// It keeps the port's queue within reach of a thread that outlasts the port.
struct erl_drv_port_data_lock final : clause::SharedObject {  // NOLINT(readability-identifier-naming)
    explicit erl_drv_port_data_lock(clause::Port &guarded) : SharedObject(0), port(&guarded) {}

    const clause::Counted<clause::Port> port;
    std::mutex mutex;
};

namespace clause {

class NativeDriver final : public LoadableDriver {
  public:
    /// The DriverLoader.
    static DriverLoad load(const std::string &directory, const std::string &name);
    /// `code` is empty for a driver that another one has added.
    NativeDriver(const ErlDrvEntry &callbacks, SharedLibrary code);

    Started start(Port &port, const std::string &command) override;
    PortLock *shared_lock() override { return has_flag(ERL_DRV_FLAG_USE_PORT_LOCKING) ? nullptr : &lock_; }
    bool takes_forced_output() const override { return has_flag(ERL_DRV_FLAG_SOFT_BUSY); }

    const ErlDrvEntry &entry;

  private:
    bool has_flag(int flag) const { return (flags_ & flag) != 0; }
    void unload() override;

    std::optional<SharedLibrary> code_;
    int flags_;  ///< The entry goes with the code.
    PortLock lock_;
};

/// An ErlDrvPort points to one. It has a use of its driver until it stops.
class NativePort final : public DriverInstance {
  public:
    NativePort(Port &own_port, NativeDriver &own_driver) : port(own_port), driver(own_driver) {}

    static NativePort &of(ErlDrvPort handle) { return *reinterpret_cast<NativePort *>(handle); }
    /// `port` is of a NativeDriver, and has started.
    static NativePort &of(Port &port) { return *static_cast<NativePort *>(port.instance()); }
    ErlDrvPort handle() { return reinterpret_cast<ErlDrvPort>(this); }

    /// Calls one of the driver's callbacks, if it has that one. Without it the result is -1.
    template <class Returned, class... Parameters, class... Arguments>
    Returned run(Returned (*ErlDrvEntry::*callback)(ErlDrvData, Parameters...), Arguments... arguments) {
        const CallbackScope scope{*this};
        return driver.entry.*callback == nullptr ? Returned(-1)
                                                 : (driver.entry.*callback)(data, arguments...);
    }

    /// Gives the error, if `result` of the callback `start` is one; otherwise it becomes the port's data.
    std::optional<Atom> take_start_result(ErlDrvData result);
    /// Another port of the same driver, which stays entered until the running callback returns. May be null.
    NativePort *create_port(Pid owner, const char *name);
    /// Gives up all that it holds. The driver is not called for it again.
    void abandon();

    Port &port;
    NativeDriver &driver;
    ErlDrvData data = nullptr;
    IoQueue queue;
    Counted<erl_drv_port_data_lock> data_lock;
    bool has_binary_control = false;
    bool has_stopped = false;                 ///< Guarded as the queue is.
    std::unordered_set<Descriptor> selected;  ///< Another port may have taken some of them over since.

  private:
    friend class NativeDriver;

    struct CreatedPort {
        explicit CreatedPort(const Counted<Port> &created) : port(created), entered(*port) {}
        Counted<Port> port;
        Entered entered;
    };

    struct CallbackScope {
        ~CallbackScope() { owner.created_.clear(); }
        NativePort &owner;
    };

    void output(const IoVector &vector) override;
    void output_vector(const IoVector &vector);
    Term control(Heap &heap, std::uint32_t operation, ByteSpan request) override;
    Term call(Heap &heap, std::uint32_t operation, Term request) override;
    void timeout() override { run(&ErlDrvEntry::timeout); }
    void process_exit(Word monitor, Pid process) override;
    std::size_t queued_bytes() const override;
    void flush() override { run(&ErlDrvEntry::flush); }
    void stop() override;
    std::unique_lock<std::mutex> lock_queue() const;

    std::list<CreatedPort> created_;
};

/// Ends whatever the port has left selected.
void deselect_all(NativePort &port);

}  // namespace clause
