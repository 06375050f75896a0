// What stands behind a port. A Driver is registered by name and makes one DriverInstance for each port.
// Every function of an instance is called with its port entered (port.hpp), on whichever thread has
// something for it, so none may wait for long.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/port/io_vector.hpp"
#include "core/term/views.hpp"

namespace clause {

class Heap;
class Port;

/// The holder may take it again. Locks of pids, names and timers may be taken under it, never around it.
class PortLock {
  public:
    void lock();
    void unlock();

  private:
    Mutex mutex_;
    Atomic<const void *> holder_;
    unsigned depth_ = 0;
};

/// It is deleted with its port, which is after `stop` and once nobody refers to the port.
class DriverInstance {
  public:
    DriverInstance() = default;
    DriverInstance(const DriverInstance &) = delete;
    DriverInstance &operator=(const DriverInstance &) = delete;
    virtual ~DriverInstance() = default;

    /// port_command, and {Owner, {command, Data}}.
    virtual void output(const IoVector & /*data*/) {}
    /// port_control and port_call. The answer is made on `heap`; none raises badarg.
    virtual Term control(Heap & /*heap*/, std::uint32_t /*operation*/, ByteSpan /*data*/) {
        return Term::none();
    }
    virtual Term call(Heap & /*heap*/, std::uint32_t /*operation*/, Term /*data*/) { return Term::none(); }

    /// The port's timer has run out.
    virtual void timeout() {}
    /// A process that Port::monitor was given has ended; the monitor is gone.
    virtual void process_exit(Word /*monitor*/, Pid /*process*/) {}

    /// Output that is yet to be written. A port that is closed, but not killed, lingers until this is zero,
    /// which is looked at whenever the port is left.
    virtual std::size_t queued_bytes() const { return 0; }
    /// The port has begun to linger.
    virtual void flush() {}
    /// The last call.
    virtual void stop() {}
};

/// What Driver::start gives: an instance made with `new`, or else the error that open_port raises.
struct Started {
    // NOLINTBEGIN(*-explicit-constructor)
    Started(DriverInstance *started) : instance(started) {}
    Started(Atom reason) : error(reason) {}
    // NOLINTEND(*-explicit-constructor)

    DriverInstance *instance = nullptr;
    Atom error = "badarg"_atom;
};

/// Made with `new`. The registry and each port hold a reference.
class Driver : public SharedObject {
  public:
    const std::string &name() const { return name_; }

    /// `command` is all that open_port was given, starting with the name. The port is entered and can be
    /// used.
    virtual Started start(Port &port, const std::string &command) = 0;

    /// A lock for all of its ports to share; null if each is to have its own.
    virtual PortLock *shared_lock() { return nullptr; }
    /// Whether port_command may `force` data on a busy port.
    virtual bool takes_forced_output() const { return false; }
    /// For a driver whose answers take time: the module whose control/3 and call/3 then stand in for
    /// erts_internal's port_control and port_call.
    virtual std::optional<Atom> relay() const { return std::nullopt; }

  protected:
    explicit Driver(std::string name) : SharedObject(0), name_(std::move(name)) {}

  private:
    std::string name_;
};

/// Takes over the caller's reference, unless the name is taken, for which it gives false.
bool register_driver(Driver &driver);
/// Its ports stay open.
void unregister_driver(Driver &driver);

/// Null if there is none.
Counted<Driver> find_driver(std::string_view name);
/// In the order of their registration.
std::vector<Counted<Driver>> all_drivers();

}  // namespace clause
