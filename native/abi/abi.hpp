// OTP's two C interfaces, and what their implementations share.
#pragma once

#include <erl_driver.h>
#include <erl_nif.h>

#include <cstring>
#include <memory>

#include "core/port/io_vector.hpp"

/// Gives a function a second name. Many functions of one interface are those of the other.
#define CLAUSE_ALIAS(alias_name, name) extern "C" [[gnu::alias(#name)]] decltype(alias_name) alias_name

namespace clause {

inline ByteSpan byte_span(const void *data, std::size_t size) {
    return {static_cast<const std::uint8_t *>(data), size};
}

// A driver binary is its size followed by its bytes, which is how every Blob ends. So C code and processes
// share binaries without copying them.
static_assert(sizeof(Blob) == sizeof(SharedObject) &&
              offsetof(ErlDrvBinary, orig_bytes) == sizeof(std::size_t));

inline ErlDrvBinary *as_driver_binary(Blob *blob) {
    return blob == nullptr ? nullptr : reinterpret_cast<ErlDrvBinary *>(blob->data() - sizeof(std::size_t));
}
inline Blob *as_blob(ErlDrvBinary *binary) {
    return binary == nullptr ? nullptr : reinterpret_cast<Blob *>(binary->orig_bytes) - 1;
}

/// A blob of `capacity` bytes that starts with as many of `bytes` as fit. Null if there is no memory.
Blob *copy_to_blob(ByteSpan bytes, std::size_t capacity);

/// What an ErlNifMonitor or an ErlDrvMonitor holds.
struct MonitorName {
    Word number = 0;
    Word process = 0;
    Word unused[2] = {};

    static MonitorName of(const ErlDrvMonitor &monitor) { return std::bit_cast<MonitorName>(monitor); }
    ErlDrvMonitor to_c() const { return std::bit_cast<ErlDrvMonitor>(*this); }
};

/// What enif_thread_type says of a thread that is not a scheduler.
inline thread_local constinit int worker_thread_type = ERL_NIF_THR_UNDEFINED;

/// Charges the running process a share of a time slice. True if the slice is then used up.
bool consume_time_slice(int percent);

/// Has a scheduler call `chore` while it holds no lock and runs no C code. If a process is running on this
/// thread, that is before the process goes on.
void run_soon(void (*chore)(void *argument), void *argument);

}  // namespace clause
