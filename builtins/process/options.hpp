// Options that several builtins share. Each reader is false or empty if it is given anything else.
#pragma once

#include <optional>

#include "core/process/monitors.hpp"

namespace clause {

/// Whether `options` is a proper list of which `accept` takes every element.
template <class Accept>
bool read_options(Term options, Accept accept) {
    for (; options.is_cons(); options = options.tail()) {
        if (!accept(options.head())) return false;
    }
    return options.is_nil();
}

/// The Value of {`name`, Value}; none for any other term.
inline Term value_of_option(Term option, Atom name) {
    return Tuple::has_arity(option, 2) && Tuple(option)[0] == name ? Tuple(option)[1] : Term::none();
}

/// Sets `flag` if `option` is the atom `name`.
inline bool read_flag(Term option, Atom name, bool &flag) {
    if (option == name) flag = true;
    return option == name;
}

inline bool read_boolean(Term value, bool &flag) {
    if (value.is_boolean()) flag = value.is_true();
    return value.is_boolean();
}

inline bool is_count(Term term) { return term.is_small() && term.small_value() >= 0; }

inline Result bad_option(Context &context) { return context.badarg_because("badopt"_atom); }

/// For a list whose only option is `priority`: whether it is there.
std::optional<bool> read_priority_option(Term options);
std::optional<MonitorOptions> read_monitor_options(Term options);

std::optional<Priority> read_priority(Term name);
Atom name_of_priority(Priority priority);

/// The settings of a Tuning by their Erlang names, but for `save_calls`.
bool read_setting(Tuning &tuning, Term name, Term value);
/// None if there is no such setting.
Term setting_of(Heap &heap, const Tuning &tuning, Term name);
/// [{Name, Value}] for the settings of the collector, ahead of `tail`.
Term collector_settings(Heap &heap, const Tuning &tuning, Term tail);

}  // namespace clause
