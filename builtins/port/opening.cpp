// open_port. erlang's wrapper raises the atoms that it gives.
#include "builtins/port/families.hpp"
#include "builtins/port/settings.hpp"
#include "core/builtin/builtin.hpp"
#include "core/port/port_signals.hpp"
#include "core/port/program_port.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

template <class Start>
Result open_with(Process &process, Driver &driver, const std::string &name, const PortSettings &settings,
                 Start start) {
    const Counted<Port> port = Port::create(driver, name, process.pid(), settings.port);
    if (!port) return "system_limit"_atom;
    const auto open = [&] {
        const Entered entered(*port);
        return PortSignals::finish_opening(process, *port, start(*port));
    };
    // The link is a signal, and is to be in force at once.
    return after_own_signals(process, open());
}

Result open_program(Process &process, const std::string &name, PortSettings &settings) {
    return open_with(process, stream_driver(), name, settings,
                     [&](Port &port) { return start_program(port, settings.program, settings.stream); });
}

Result open_executable(Process &process, const std::string &path, PortSettings &settings) {
    settings.program.path = path;
    std::vector<std::string> &arguments = settings.program.arguments;
    arguments.insert(arguments.begin(), settings.first_argument.value_or(path));
    return open_program(process, path, settings);
}

Result open_command(Process &process, const std::string &command, PortSettings &settings, bool needs_driver) {
    if (command.empty() || settings.has_arguments) return "badarg"_atom;
    if (const Counted<Driver> driver = find_driver(command.substr(0, command.find(' ')))) {
        if (settings.stream.reports_exit) return "badarg"_atom;
        return open_with(process, *driver, command, settings,
                         [&](Port &port) { return driver->start(port, command); });
    }
    if (needs_driver) return "badarg"_atom;
    settings.program.path = kShell;
    settings.program.arguments = {"sh", "-c", "exec " + command};
    return open_program(process, command, settings);
}

Result open_descriptors(Process &process, Term input, Term output, const PortSettings &settings) {
    if (!input.is_small() || !output.is_small() || settings.has_arguments || settings.stream.reports_exit)
        return "badarg"_atom;
    const auto is_valid = [](Term number) { return Word(number.small_value()) <= INT32_MAX; };
    if (!is_valid(input) || !is_valid(output)) return "einval"_atom;
    const auto from = Descriptor(input.small_value());
    const auto to = Descriptor(output.small_value());
    return open_with(process, stream_driver(), std::to_string(from) + "/" + std::to_string(to), settings,
                     [&](Port &port) { return start_on_descriptors(port, from, to, settings.stream); });
}

Result open_port(Process &process, Term name, Term options) {
    PortSettings settings;
    if (const std::optional<Atom> error = read_port_settings(process.heap, options, settings)) return *error;
    if (Tuple::has_arity(name, 3) && Tuple(name)[0] == "fd"_atom)
        return open_descriptors(process, Tuple(name)[1], Tuple(name)[2], settings);
    if (!Tuple::has_arity(name, 2)) return "badarg"_atom;
    const Term kind = Tuple(name)[0];
    const std::optional<std::string> text = to_system_text(process.heap, Tuple(name)[1]);
    if (!text) return "badarg"_atom;
    if (kind == "spawn_executable"_atom) return open_executable(process, *text, settings);
    if (kind != "spawn"_atom && kind != "spawn_driver"_atom) return "badarg"_atom;
    return open_command(process, *text, settings, kind == "spawn_driver"_atom);
}

}  // namespace

BuiltinTable port_opening_builtins() {
    static constexpr BuiltinEntry kTable[] = {bif<open_port>("erts_internal", "open_port")};
    return kTable;
}

}  // namespace clause
