#include "native/abi/native_code.hpp"

#include <cstdio>

#include "core/port/last_flush.hpp"
#include "native/driver/native_driver.hpp"
#include "native/nif/library.hpp"

namespace clause {

void allow_native_code() {
    set_nif_loader(NativeLibrary::load);
    set_driver_loader(NativeDriver::load);
}

void finish_native_code() {
    if (!is_halting_in_order()) return;
    NativeLibrary::halt_all();
    // The runtime has no use for the C library's streams, but C code may have printed to them.
    std::fflush(stdout);
}

}  // namespace clause
