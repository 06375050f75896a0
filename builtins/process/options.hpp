// The options of processes, links and monitors. Each reader is false or empty if it is given anything else.
#pragma once

#include <optional>

#include "builtins/options.hpp"
#include "core/process/monitors.hpp"

namespace clause {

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
