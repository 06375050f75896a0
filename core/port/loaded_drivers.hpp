// The drivers that erl_ddll loads: which processes use each, and the unloading or reloading that waits for
// its ports to close. Loading itself is up to the host.
#pragma once

#include <optional>

#include "core/builtin/result.hpp"
#include "core/port/driver.hpp"

namespace clause {

class Process;

class LoadableDriver : public Driver {
  public:
    /// What keeps it loaded: a port, or other work that will call its code.
    enum class Use : std::uint8_t { port, work };

    /// False if its ports are being killed, or it has been unloaded.
    [[nodiscard]] bool begin_use(Use use);
    /// It may be unloaded before this returns.
    void end_use(Use use);
    void make_permanent();

  protected:
    using Driver::Driver;

  private:
    friend struct LoadedDriver;

    /// Its code is not called again.
    virtual void unload() = 0;

    std::size_t uses_[2] = {};
    bool takes_ports_ = true;
};

/// A driver, or why there is none: an atom of erl_ddll's, or else the words of the system.
struct DriverLoad {
    Counted<LoadableDriver> driver{};
    std::optional<Atom> error{};
    std::string system_error{};
};

/// `directory` is empty or ends in a slash.
using DriverLoader = DriverLoad (*)(const std::string &directory, const std::string &name);

/// Before any code runs. Without a loader, no driver can be loaded.
void set_driver_loader(DriverLoader loader);

/// The options `monitor` and `reload`.
enum class WhenPending : std::uint8_t { never, on_driver, always };

struct DriverRequest {
    std::string name;
    std::string directory{};
    bool kills_ports = false;
    WhenPending monitors = WhenPending::never;
    WhenPending reloads = WhenPending::never;
};

enum class DriverEvent : std::uint8_t { loaded, unloaded, unloaded_only };

// These give what their namesakes in erl_ddll do.

Term try_load_driver(Process &user, const DriverRequest &request);
Term try_unload_driver(Process &user, const DriverRequest &request);
/// A message that is due at once calls the driver `given_name`.
Term monitor_driver(Process &watcher, const std::string &name, Term given_name, DriverEvent event);
void demonitor_driver(Pid watcher, Word reference);
Result describe_driver(Heap &heap, const std::string &name, Atom item);

/// The words behind {open_error, `code`}.
std::string text_of_open_error(std::int64_t code);

}  // namespace clause
