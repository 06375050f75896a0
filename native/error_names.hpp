// What Erlang calls the system's errors. HostError has only those that every host can give for a file.
#pragma once

namespace clause {

/// As in "econnrefused", for a value of errno; "unknown" if it has no name.
const char *name_of_error(int number);

}  // namespace clause
