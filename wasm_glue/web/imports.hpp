// What the module imports from js/runtime. Sizes, offsets and times cross as doubles, since an int64
// would cost JavaScript a BigInt.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host/file_system.hpp"

namespace clause::js {

/// A count, or a HostError negated.
using Answer = double;
/// An Answer that counts the bytes which JavaScript now holds for take_bytes. In a list, each item is
/// followed by a NUL.
using Offer = double;

#define CLAUSE_IMPORT(result, name) [[clang::import_module("clause"), clang::import_name(#name)]] result name

CLAUSE_IMPORT(void, take_bytes)(void *destination);

CLAUSE_IMPORT(Offer, arguments)();
CLAUSE_IMPORT(Offer, library)();
CLAUSE_IMPORT(std::uint32_t, install_code)(const std::uint8_t *wasm, size_t size, std::uint32_t count);
CLAUSE_IMPORT(void, uninstall_code)(std::uint32_t first, std::uint32_t count);
CLAUSE_IMPORT(void, halted)(int status);

CLAUSE_IMPORT(double, monotonic_milliseconds)();
CLAUSE_IMPORT(double, system_milliseconds)();
CLAUSE_IMPORT(double, cpu_milliseconds)();
/// Stores the seconds east of UTC, and whether that is daylight saving time.
CLAUSE_IMPORT(void, local_zone_at)(double posix_seconds, std::int32_t (&zone)[2]);

/// Offers the name, and stores the three parts of the version, the processors and the process id.
CLAUSE_IMPORT(Offer, describe_system)(std::int32_t (&numbers)[5]);
CLAUSE_IMPORT(Offer, environment)();
CLAUSE_IMPORT(void, watch_input)(Descriptor stream);
CLAUSE_IMPORT(void, watch_room)(Descriptor stream);
CLAUSE_IMPORT(Answer, write_at_once)(Descriptor stream, const std::uint8_t *bytes, size_t size);
CLAUSE_IMPORT(bool, is_terminal)(Descriptor stream);
CLAUSE_IMPORT(Answer, terminal_size)(Descriptor stream, std::int32_t (&columns_and_rows)[2]);
CLAUSE_IMPORT(Answer, set_terminal_mode)(int mode);
CLAUSE_IMPORT(void, set_signal_action)(int signal, int action);

CLAUSE_IMPORT(Answer, open)(const char *path, unsigned flags);
CLAUSE_IMPORT(Answer, close)(Descriptor file);
CLAUSE_IMPORT(Answer, read)(Descriptor file, std::uint8_t *buffer, size_t size, double offset);
CLAUSE_IMPORT(Answer, write)(Descriptor file, const std::uint8_t *bytes, size_t size, double offset);
CLAUSE_IMPORT(Answer, seek)(Descriptor file, double offset, int whence);
CLAUSE_IMPORT(Answer, truncate)(Descriptor file, double size);
/// Never shortens the file.
CLAUSE_IMPORT(Answer, extend)(Descriptor file, double size);
CLAUSE_IMPORT(Answer, sync)(Descriptor file, bool data_only);
CLAUSE_IMPORT(Answer, status_of_open)(Descriptor file, FileStatus &status);

CLAUSE_IMPORT(Answer, status)(const char *path, bool follow_links, FileStatus &status);
CLAUSE_IMPORT(Offer, list_directory)(const char *path);
CLAUSE_IMPORT(Offer, read_link)(const char *path);
CLAUSE_IMPORT(Answer, make_directory)(const char *path);
CLAUSE_IMPORT(Answer, remove_directory)(const char *path);
CLAUSE_IMPORT(Answer, remove_file)(const char *path);
CLAUSE_IMPORT(Answer, rename)(const char *from, const char *to);
CLAUSE_IMPORT(Answer, make_hard_link)(const char *existing, const char *path);
CLAUSE_IMPORT(Answer, make_symbolic_link)(const char *target, const char *path);
CLAUSE_IMPORT(Answer, set_permissions)(const char *path, std::uint32_t mode);
CLAUSE_IMPORT(Answer, set_owner)(const char *path, std::int32_t user, std::int32_t group);
CLAUSE_IMPORT(Answer, set_times)(const char *path, double access_time, double modification_time);
CLAUSE_IMPORT(Offer, current_directory)();
CLAUSE_IMPORT(Answer, change_directory)(const char *path);

#undef CLAUSE_IMPORT

}  // namespace clause::js
