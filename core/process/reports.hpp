// What the runtime tells the system logger.
#pragma once

#include "core/process/process.hpp"

namespace clause {

/// A pid, a registered name, or `undefined` for none. Gives the one before. If the pid exits,
/// `logger` takes over again.
Term set_system_logger(Term logger);
Term system_logger();

/// Logs an error on behalf of the process `pid`; `format` and `arguments` are as for io:format.
void log_error(Pid pid, Term group_leader, std::string_view format, std::initializer_list<Term> arguments);

}  // namespace clause
