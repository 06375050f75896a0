#include "core/port/loaded_drivers.hpp"

#include <algorithm>
#include <list>
#include <map>

#include "core/code/nif_library.hpp"
#include "core/port/port.hpp"
#include "core/process/process.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

constexpr std::int64_t kFirstOpenError = -10;

DriverLoad refuse_driver(const std::string & /*directory*/, const std::string & /*name*/) {
    return {.system_error = "this host has no shared objects"};
}

DriverLoader host_loader = refuse_driver;

/// Guards all of this file, and the uses of every driver. It may be taken within a port, never around one.
Mutex mutex;
[[clang::no_destroy]] std::vector<std::string> open_errors;

Term reason_of(Heap &heap, const DriverLoad &failure) {
    if (failure.error) return *failure.error;
    if (std::ranges::count(open_errors, failure.system_error) == 0)
        open_errors.push_back(failure.system_error);
    const auto index = std::ranges::find(open_errors, failure.system_error) - open_errors.begin();
    return heap.tuple("open_error"_atom, Term::small(kFirstOpenError - index));
}

Atom atom_of(const std::string &name) { return atom_from_latin1(name).value_or("undefined"_atom); }

void send_news(Pid watcher, Word reference, Atom direction, Term name, Term news) {
    Heap scratch;
    send_message(watcher, watcher,
                 scratch.tuple(direction, scratch.make_reference(reference), "driver"_atom, name, news));
}

void forget_user(Pid process);

}  // namespace

struct LoadedDriver {
    enum class State : std::uint8_t { loaded, unloading, reloading, permanent };

    struct Monitor {
        Pid watcher;
        Word reference;
        DriverEvent event;
    };

    std::size_t port_count() const { return driver->uses_[int(LoadableDriver::Use::port)]; }
    bool is_in_use() const { return port_count() + driver->uses_[int(LoadableDriver::Use::work)] != 0; }
    bool is_due() const { return (state == State::unloading || state == State::reloading) && !is_in_use(); }

    void add_user(Pid process) {
        call_at_exit(process, forget_user);
        users.push_back(process);
    }

    Term add_monitor(Process &watcher, DriverEvent event) {
        call_at_exit(watcher.pid(), forget_user);
        monitors.push_back({watcher.pid(), Reference::next_number(), event});
        return watcher.heap.make_reference(monitors.back().reference);
    }

    void announce(std::initializer_list<DriverEvent> events, Atom direction, Term news) {
        const Term name = atom_of(driver->name());
        std::erase_if(monitors, [&](const Monitor &monitor) {
            if (std::ranges::count(events, monitor.event) == 0) return false;
            send_news(monitor.watcher, monitor.reference, direction, name, news);
            return true;
        });
    }

    void keep() {
        driver->takes_ports_ = true;
        state = State::loaded;
    }

    /// Adds the driver to `doomed` if its ports are to be killed.
    void await_last_port(State next, bool kills, std::vector<Counted<LoadableDriver>> &doomed) {
        if (state == State::reloading) announce({DriverEvent::loaded}, "DOWN"_atom, "load_cancelled"_atom);
        state = next;
        if (!kills && !kills_ports) return;
        driver->takes_ports_ = false;
        doomed.push_back(driver);
    }

    /// Unloads it, and reloads it if that was asked for. False if it is gone.
    bool turn_over() {
        driver->takes_ports_ = false;
        unregister_driver(*driver);
        driver->unload();
        announce({DriverEvent::unloaded, DriverEvent::unloaded_only}, "DOWN"_atom, "unloaded"_atom);
        if (state != State::reloading) return false;
        const DriverLoad load = load_and_register(directory, driver->name());
        if (!load.driver) {
            Heap scratch;
            announce({DriverEvent::loaded}, "DOWN"_atom,
                     scratch.tuple("load_failure"_atom, reason_of(scratch, load)));
            return false;
        }
        driver = load.driver;
        state = State::loaded;
        announce({DriverEvent::loaded}, "UP"_atom, "loaded"_atom);
        return true;
    }

    static DriverLoad load_and_register(const std::string &directory, const std::string &name) {
        DriverLoad load = host_loader(directory, name);
        if (!load.driver) return load;
        if (!register_driver(*load.driver)) {
            load.driver->unload();
            return {.error = "linked_in_driver"_atom};
        }
        load.driver->retain();
        add_taint(atom_of(name));
        return load;
    }

    Counted<LoadableDriver> driver;
    std::string directory;  ///< While it is reloading, that of the next version.
    bool kills_ports = false;
    State state = State::loaded;
    std::vector<Pid> users{};  ///< Each as often as it has loaded the driver.
    std::vector<Monitor> monitors{};
};

namespace {

using State = LoadedDriver::State;

[[clang::no_destroy]] std::list<LoadedDriver> loaded_drivers;

LoadedDriver *find_loaded(const std::string &name) {
    const auto found = std::ranges::find_if(
        loaded_drivers, [&name](const LoadedDriver &loaded) { return loaded.driver->name() == name; });
    return found == loaded_drivers.end() ? nullptr : &*found;
}

/// Holds the mutex. At its end it does what has become due, and then, with the mutex free, kills ports.
class Change {
  public:
    Change() { mutex.lock(); }
    Change(const Change &) = delete;
    Change &operator=(const Change &) = delete;
    ~Change() {
        loaded_drivers.remove_if([](LoadedDriver &loaded) { return loaded.is_due() && !loaded.turn_over(); });
        mutex.unlock();
        for (const Counted<LoadableDriver> &driver : doomed) {
            for (const Counted<Port> &port : all_ports()) {
                if (&port->driver() == driver.get()) port->exit("driver_unloaded"_atom);
            }
        }
    }

    std::vector<Counted<LoadableDriver>> doomed;
};

void forget_user(Pid process) {
    Change change;
    for (LoadedDriver &loaded : loaded_drivers) {
        std::erase_if(loaded.monitors, [process](const auto &monitor) { return monitor.watcher == process; });
        if (std::erase(loaded.users, process) != 0 && loaded.users.empty() &&
            loaded.state != State::permanent)
            loaded.await_last_port(State::unloading, false, change.doomed);
    }
}

Term refusal(Process &user, Term reason) { return user.heap.tuple("error"_atom, reason); }

Term pending(Process &user, LoadedDriver &loaded, const DriverRequest &request, bool is_on_driver,
             DriverEvent event) {
    const Atom status = is_on_driver ? "pending_driver"_atom : "pending_process"_atom;
    if (request.monitors == WhenPending::never ||
        (request.monitors == WhenPending::on_driver && !is_on_driver))
        return user.heap.tuple("ok"_atom, status);
    return user.heap.tuple("ok"_atom, status, loaded.add_monitor(user, event));
}

Term load_first(Process &user, const DriverRequest &request) {
    if (find_driver(request.name)) return refusal(user, "linked_in_driver"_atom);
    if (request.reloads != WhenPending::never) return refusal(user, "not_loaded"_atom);
    const DriverLoad load = LoadedDriver::load_and_register(request.directory, request.name);
    if (!load.driver) return refusal(user, reason_of(user.heap, load));
    loaded_drivers.push_back({load.driver, request.directory, request.kills_ports});
    loaded_drivers.back().add_user(user.pid());
    return user.heap.tuple("ok"_atom, "loaded"_atom);
}

Term load_again(Process &user, LoadedDriver &loaded, const DriverRequest &request) {
    if (loaded.directory != request.directory || loaded.kills_ports != request.kills_ports)
        return refusal(user, "inconsistent"_atom);
    loaded.add_user(user.pid());
    if (loaded.state == State::reloading) return pending(user, loaded, request, true, DriverEvent::loaded);
    if (loaded.state == State::unloading)
        loaded.announce({DriverEvent::unloaded}, "UP"_atom, "unload_cancelled"_atom);
    loaded.keep();
    return user.heap.tuple("ok"_atom, "already_loaded"_atom);
}

Term reload(Process &user, LoadedDriver &loaded, const DriverRequest &request, Change &change) {
    if (loaded.state == State::reloading) return refusal(user, "pending_reload"_atom);
    if (loaded.state == State::loaded && loaded.kills_ports != request.kills_ports)
        return refusal(user, "inconsistent"_atom);
    if (std::ranges::count(loaded.users, user.pid()) == 0)
        return refusal(user, "not_loaded_by_this_process"_atom);
    const bool is_last_user = loaded.users.size() == 1;
    if (!is_last_user && request.reloads == WhenPending::on_driver)
        return refusal(user, "pending_process"_atom);
    loaded.directory = request.directory;
    loaded.await_last_port(State::reloading, false, change.doomed);
    return pending(user, loaded, request, is_last_user, DriverEvent::loaded);
}

/// [{Pid, Count}]
Term tally(Heap &heap, const std::vector<Pid> &processes) {
    std::map<Word, std::int64_t> counts;
    for (const Pid process : processes) ++counts[process.word()];
    ListBuilder list(heap);
    for (const auto [process, count] : counts)
        list.add(heap.tuple(Term::from_word(process), Term::small(count)));
    return list.finish();
}

}  // namespace

void set_driver_loader(DriverLoader loader) { host_loader = loader; }

bool LoadableDriver::begin_use(Use use) {
    const Lock lock(mutex);
    if (use == Use::port && !takes_ports_) return false;
    ++uses_[int(use)];
    return true;
}

void LoadableDriver::end_use(Use use) {
    const Change change;
    --uses_[int(use)];
}

void LoadableDriver::make_permanent() {
    const Lock lock(mutex);
    LoadedDriver *loaded = find_loaded(name());
    if (loaded == nullptr) return;
    loaded->announce({DriverEvent::loaded, DriverEvent::unloaded, DriverEvent::unloaded_only}, "UP"_atom,
                     "permanent"_atom);
    loaded->keep();
    loaded->state = State::permanent;
}

Term try_load_driver(Process &user, const DriverRequest &request) {
    Change change;
    LoadedDriver *loaded = find_loaded(request.name);
    if (loaded == nullptr) return load_first(user, request);
    if (loaded->state == State::permanent) return refusal(user, "permanent"_atom);
    return request.reloads == WhenPending::never ? load_again(user, *loaded, request)
                                                 : reload(user, *loaded, request, change);
}

Term try_unload_driver(Process &user, const DriverRequest &request) {
    Change change;
    LoadedDriver *loaded = find_loaded(request.name);
    if (loaded == nullptr)
        return refusal(user, find_driver(request.name) ? "linked_in_driver"_atom : "not_loaded"_atom);
    if (loaded->state == State::permanent) return refusal(user, "permanent"_atom);
    if (const auto own = std::ranges::find(loaded->users, user.pid()); own != loaded->users.end()) {
        loaded->users.erase(own);
    } else if (!loaded->users.empty()) {
        return refusal(user, "not_loaded_by_this_process"_atom);
    }
    if (!loaded->users.empty()) return pending(user, *loaded, request, false, DriverEvent::unloaded);
    loaded->await_last_port(State::unloading, request.kills_ports, change.doomed);
    // As in OTP, it is said to be pending even if nothing is in the way.
    return pending(user, *loaded, request, true, DriverEvent::unloaded);
}

Term monitor_driver(Process &watcher, const std::string &name, Term given_name, DriverEvent event) {
    const Lock lock(mutex);
    const auto at_once = [&](Atom direction, Atom news) {
        const Reference reference = watcher.heap.make_reference();
        send_news(watcher.pid(), reference.number(), direction, given_name, news);
        return reference;
    };
    LoadedDriver *loaded = find_loaded(name);
    if (loaded == nullptr && !find_driver(name)) return at_once("DOWN"_atom, "unloaded"_atom);
    if (loaded == nullptr || loaded->state == State::permanent) return at_once("UP"_atom, "permanent"_atom);
    if (event != DriverEvent::loaded || loaded->state == State::reloading)
        return loaded->add_monitor(watcher, event);
    return loaded->state == State::loaded ? at_once("UP"_atom, "loaded"_atom)
                                          : at_once("DOWN"_atom, "load_cancelled"_atom);
}

void demonitor_driver(Pid watcher, Word reference) {
    const Lock lock(mutex);
    for (LoadedDriver &loaded : loaded_drivers) {
        std::erase_if(loaded.monitors, [=](const LoadedDriver::Monitor &monitor) {
            return monitor.watcher == watcher && monitor.reference == reference;
        });
    }
}

Result describe_driver(Heap &heap, const std::string &name, Atom item) {
    const Lock lock(mutex);
    const LoadedDriver *loaded = find_loaded(name);
    if (loaded == nullptr && !find_driver(name)) return badarg();
    const bool is_permanent = loaded != nullptr && loaded->state == State::permanent;
    if (item == "linked_in_driver"_atom) return Term::boolean(loaded == nullptr);
    if (item == "permanent"_atom) return Term::boolean(is_permanent);
    const bool is_of_monitors = item == "awaiting_load"_atom || item == "awaiting_unload"_atom;
    if (!is_of_monitors && item != "processes"_atom && item != "driver_options"_atom &&
        item != "port_count"_atom)
        return badarg();
    if (loaded == nullptr) return "linked_in_driver"_atom;
    if (item == "driver_options"_atom)
        return loaded->kills_ports ? heap.list({"kill_ports"_atom}) : Term::nil();
    if (is_permanent) return "permanent"_atom;
    if (item == "port_count"_atom) return heap.make_unsigned(loaded->port_count());
    if (item == "processes"_atom) return tally(heap, loaded->users);
    std::vector<Pid> watchers;
    for (const LoadedDriver::Monitor &monitor : loaded->monitors) {
        if ((monitor.event == DriverEvent::loaded) == (item == "awaiting_load"_atom))
            watchers.push_back(monitor.watcher);
    }
    return tally(heap, watchers);
}

std::string text_of_open_error(std::int64_t code) {
    const Lock lock(mutex);
    if (code > kFirstOpenError) return "Unspecified error";
    const Word index = kFirstOpenError - code;
    return index < open_errors.size() ? open_errors[index] : "Unknown dlload error";
}

}  // namespace clause
