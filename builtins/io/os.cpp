// The os module's environment, process id and signals.
#include "builtins/io/native_text.hpp"
#include "builtins/io/tables.hpp"
#include "builtins/options.hpp"
#include "core/host/environment.hpp"
#include "core/host/os_signals.hpp"

namespace clause {
namespace {

std::optional<std::string> variable_name(Term characters) {
    std::optional<std::string> name = to_native_text(characters);
    if (name && name->contains('=')) return std::nullopt;
    return name;
}

Result get_variable(Heap &heap, Term characters) {
    const std::optional<std::string> name = variable_name(characters);
    if (!name) return badarg();
    const std::optional<std::string> value = get_environment(*name);
    return value ? from_native_text(heap, *value) : Term::boolean(false);
}

Result put_variable(Term name_characters, Term value_characters) {
    const std::optional<std::string> name = variable_name(name_characters);
    const std::optional<std::string> value = to_native_text(value_characters);
    if (!name || !value) return badarg();
    set_environment(*name, *value);
    return Term::boolean(true);
}

Result unset_variable(Term characters) {
    const std::optional<std::string> name = variable_name(characters);
    if (!name) return badarg();
    unset_environment(*name);
    return Term::boolean(true);
}

Result list_variables(Heap &heap) {
    ListBuilder list(heap);
    for (const auto &[name, value] : whole_environment()) {
        list.add(heap.tuple(TRY(from_native_text(heap, name)), TRY(from_native_text(heap, value))));
    }
    return list.finish();
}

Term process_id(Heap &heap) { return heap.make_string(std::to_string(system_description().process_id)); }

Result set_signal(Context &context, Term name, Term option) {
    SignalAction action = SignalAction::report;
    if (option == "default"_atom) {
        action = SignalAction::system_default;
    } else if (option == "ignore"_atom) {
        action = SignalAction::ignore;
    } else if (option != "handle"_atom) {
        return bad_option(context);
    }
    const std::optional<OsSignal> signal = name.is_atom() ? signal_named(Atom(name).text()) : std::nullopt;
    if (!signal) return badarg();
    host().set_signal_action(*signal, action);
    return "ok"_atom;
}

}  // namespace

BuiltinTable os_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<get_variable>("os", "getenv"),     bif<put_variable>("os", "putenv"),
        bif<unset_variable>("os", "unsetenv"), bif<list_variables>("os", "env"),
        bif<process_id>("os", "getpid"),       bif<set_signal>("os", "set_signal"),
    };
    return kTable;
}

}  // namespace clause
