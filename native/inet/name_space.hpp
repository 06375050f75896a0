// Linux's network namespaces.
#pragma once

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <string>

#include "native/inet/protocol.hpp"

namespace clause::inet {

/// Gives the Fault that `action` gives, with this thread in the namespace at `path`, or in its own if that is
/// empty.
Fault in_name_space(const std::string &path, auto action) {
    if (path.empty()) return action();
    const int own = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
    if (own < 0) return errno;
    const int other = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    Fault fault = other < 0 ? errno : fault_of(setns(other, CLONE_NEWNET));
    if (fault == 0) {
        fault = action();
        setns(own, CLONE_NEWNET);
    }
    if (other >= 0) close(other);
    close(own);
    return fault;
}

}  // namespace clause::inet
