// Ending a shortage of memory (core/memory/budget.hpp) by ending whoever has caused it.
#pragma once

#include <cstdint>
#include <string>

#include "core/process/process.hpp"

namespace clause {

/// A scheduler calls this between two time slices. It pauses the others.
void relieve_shortage();

/// Logs that `process` is being killed for want of memory, and cancels its timers if they are many.
void note_memory_kill(const Process &process);
/// A line that says so if there has been such a kill, for a system that ends before its log is written.
std::string recall_memory_kills();

/// The bytes that a process owns outside itself, and that go when it does.
using OwnedBytes = std::uint64_t (*)(Pid pid);
void set_owned_bytes(OwnedBytes measure);

}  // namespace clause
