// erl_ddll: its arguments and the words for its errors. The rest is in core/port/loaded_drivers.hpp.
#include <algorithm>

#include "builtins/options.hpp"
#include "builtins/port/families.hpp"
#include "builtins/port/settings.hpp"
#include "core/bits/iodata.hpp"
#include "core/port/loaded_drivers.hpp"
#include "core/process/process.hpp"
#include "core/term/identity.hpp"

namespace clause {
namespace {

/// From an atom or iodata.
bool read_name(Heap &heap, Term term, std::string &name) {
    if (term.is_atom()) {
        name = Atom(term).text();
    } else if (const std::optional<Bytes> bytes = flatten_iodata(heap, term)) {
        name = bytes->text();
    }
    return !name.empty();
}

bool read_when(Term option, Atom name, WhenPending &when) {
    const Term value = value_of_option(option, name);
    if (value != "pending"_atom && value != "pending_driver"_atom) return false;
    when = value == "pending"_atom ? WhenPending::always : WhenPending::on_driver;
    return true;
}

Result try_load(Process &process, Term path, Term name, Term options) {
    DriverRequest request;
    const auto read_driver_option = [&request](Term option) {
        return read_flag(option, "kill_ports"_atom, request.kills_ports);
    };
    const auto read_option = [&](Term option) {
        return read_when(option, "monitor"_atom, request.monitors) ||
               read_when(option, "reload"_atom, request.reloads) ||
               read_options(value_of_option(option, "driver_options"_atom), read_driver_option);
    };
    const std::optional<std::string> directory = to_system_text(process.heap, path);
    if (!directory || !read_name(process.heap, name, request.name) || !read_options(options, read_option))
        return badarg();
    request.directory = directory->empty() || directory->ends_with('/') ? *directory : *directory + '/';
    return try_load_driver(process, request);
}

Result try_unload(Process &process, Term name, Term options) {
    DriverRequest request;
    const auto read_option = [&request](Term option) {
        return read_when(option, "monitor"_atom, request.monitors) ||
               read_flag(option, "kill_ports"_atom, request.kills_ports);
    };
    if (!read_name(process.heap, name, request.name) || !read_options(options, read_option)) return badarg();
    return try_unload_driver(process, request);
}

Result monitor(Process &process, Atom tag, Tuple item) {
    std::string name;
    if (tag != "driver"_atom || item.arity() != 2 || !read_name(process.heap, item[0], name)) return badarg();
    const Term events[] = {"loaded"_atom, "unloaded"_atom, "unloaded_only"_atom};
    const Term *event = std::ranges::find(events, item[1]);
    if (event == std::end(events)) return badarg();
    return monitor_driver(process, name, item[0], DriverEvent(event - events));
}

Result demonitor(Process &process, Term reference) {
    if (!is_local_reference(reference)) return badarg();
    demonitor_driver(process.pid(), local_reference_number(reference));
    return Term::boolean(true);
}

Result info(Heap &heap, Term given, Atom item) {
    std::string name;
    return read_name(heap, given, name) ? describe_driver(heap, name, item) : badarg();
}

Result loaded_drivers(Heap &heap) {
    ListBuilder names(heap);
    for (const Counted<Driver> &driver : all_drivers()) names.add(TRY(heap.make_string(driver->name())));
    return heap.tuple("ok"_atom, names.finish());
}

Result format_error(Heap &heap, Term reason) {
    static constexpr std::pair<std::string_view, std::string_view> kTexts[] = {
        {"inconsistent", "Driver name and/or driver options are inconsistent with currently loaded driver"},
        {"linked_in_driver", "Driver is statically linked and cannot be loaded/unloaded"},
        {"permanent", "DDLL driver is permanent an cannot be unloaded/loaded"},
        {"not_loaded", "DDLL driver is not loaded"},
        {"not_loaded_by_this_process", "DDLL driver was not loaded by this process"},
        {"not_pending", "DDLL load not pending for this driver name"},
        {"already_loaded", "DDLL driver is already loaded successfully"},
        {"pending_process", "Driver is loaded by others when attempting option {reload, pending_driver}"},
        {"pending_reload", "Driver reloading is already pending"},
        {"no_driver_init", "No driver init in dynamic library"},
        {"driver_init_failed", "Driver init failed"},
        {"bad_driver_name", "Bad driver name"},
        {"driver_incorrect_version", "Driver compiled with incorrect version of erl_driver.h"},
    };
    if (const Term code = value_of_option(reason, "open_error"_atom); code.is_small())
        return heap.make_string(text_of_open_error(code.small_value()));
    for (const auto &[name, text] : kTexts) {
        if (reason.is_atom() && Atom(reason).text() == name) return heap.make_string(text);
    }
    return badarg();
}

}  // namespace

BuiltinTable driver_loading_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<try_load>("erl_ddll", "try_load"),
        bif<try_unload>("erl_ddll", "try_unload"),
        bif<monitor>("erl_ddll", "monitor"),
        bif<demonitor>("erl_ddll", "demonitor"),
        bif<info>("erl_ddll", "info"),
        bif<loaded_drivers>("erl_ddll", "loaded_drivers"),
        bif<format_error>("erl_ddll", "format_error_int"),
    };
    return kTable;
}

}  // namespace clause
