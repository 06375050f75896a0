// Memory, clocks, the environment and facts about the system, for NIFs and drivers alike.
#include <algorithm>
#include <bit>

#include "core/boot/emulator_flags.hpp"
#include "core/host/environment.hpp"
#include "core/interpreter/machine.hpp"
#include "core/process/tasks.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/support/version.hpp"
#include "native/abi/abi.hpp"

namespace clause {
namespace {

/// Zero if `unit` is none: C may pass any number for an enumeration.
std::int64_t nanoseconds_in(const ErlDrvTimeUnit &unit) {
    constexpr std::int64_t kLengths[] = {kNanosecondsPerSecond, kNanosecondsPerMillisecond, 1000, 1};
    const auto index = std::bit_cast<unsigned>(unit);
    return index < std::size(kLengths) ? kLengths[index] : 0;
}

/// The units are lengths in nanoseconds. It rounds down.
ErlDrvTime convert_time(ErlDrvTime time, std::int64_t from, std::int64_t to) {
    if (from == 0 || to == 0) return ERL_DRV_TIME_ERROR;
    if (from >= to) return ErlDrvTime(Word(time) * (from / to));
    return time / (to / from) - int(time % (to / from) < 0);
}

}  // namespace

Blob *copy_to_blob(ByteSpan bytes, std::size_t capacity) {
    Blob *blob = capacity <= PTRDIFF_MAX ? Blob::create(capacity) : nullptr;
    if (blob != nullptr) std::copy_n(bytes.data(), std::min(bytes.size(), capacity), blob->data());
    return blob;
}

bool consume_time_slice(int percent) {
    if (machine.context == nullptr) return false;
    charge_reductions(std::clamp(percent, 1, 100) * kSliceReductions / 100);
    return machine.reductions_left() <= 0;
}

void run_soon(void (*chore)(void *argument), void *argument) {
    const Task task = [](Process * /*process*/, Term request) {
        const auto function = reinterpret_cast<decltype(chore)>(Tuple(request)[0].small_value());
        function(reinterpret_cast<void *>(Tuple(request)[1].small_value()));
    };
    const Word request[] = {Header(Kind::tuple, 2).word(), Term::small(std::intptr_t(chore)).word(),
                            Term::small(std::intptr_t(argument)).word()};
    // The first process lasts as long as the system.
    post_task(
        machine.context != nullptr ? static_cast<Process *>(machine.context)->pid() : Pid::from_number(0),
        task, Term::boxed_at(request));
}

extern "C" {

void *driver_alloc(ErlDrvSizeT size) { return std::malloc(size); }
void *driver_realloc(void *memory, ErlDrvSizeT size) { return std::realloc(memory, size); }
void driver_free(void *memory) { std::free(memory); }

ErlDrvTime erl_drv_convert_time_unit(ErlDrvTime time, ErlDrvTimeUnit from, ErlDrvTimeUnit to) {
    return convert_time(time, nanoseconds_in(from), nanoseconds_in(to));
}

ErlDrvTime erl_drv_monotonic_time(ErlDrvTimeUnit unit) {
    return convert_time(monotonic_time(), 1, nanoseconds_in(unit));
}

ErlDrvTime erl_drv_time_offset(ErlDrvTimeUnit unit) {
    return convert_time(time_offset(), 1, nanoseconds_in(unit));
}

int erl_drv_getenv(const char *name, char *buffer, size_t *size) {
    const std::optional<std::string> value = get_environment(name);
    if (!value) return -1;
    const bool fits = value->size() < *size;
    if (fits) std::memcpy(buffer, value->c_str(), value->size() + 1);
    *size = value->size() + (fits ? 0 : 1);
    return fits ? 0 : 1;
}

int erl_drv_putenv(const char *name, char *value) {
    set_environment(name, value);
    return 0;
}

/// Older libraries ask for fewer fields.
void driver_system_info(ErlDrvSysInfo *info, size_t size) {
    static std::string erts_version(kErtsVersion);
    static std::string otp_release = std::to_string(kOtpRelease);
    const ErlDrvSysInfo all{.driver_major_version = ERL_DRV_EXTENDED_MAJOR_VERSION,
                            .driver_minor_version = ERL_DRV_EXTENDED_MINOR_VERSION,
                            .erts_version = erts_version.data(),
                            .otp_release = otp_release.data(),
                            .thread_support = 1,
                            .smp_support = 1,
                            .async_threads = int(emulator_flags.async_threads),
                            .scheduler_threads = int(scheduler_count()),
                            .nif_major_version = ERL_NIF_MAJOR_VERSION,
                            .nif_minor_version = ERL_NIF_MINOR_VERSION,
                            .dirty_scheduler_support = 1};
    std::memcpy(info, &all, std::min(size, sizeof all));
}

int driver_compare_monitors(const ErlDrvMonitor *first, const ErlDrvMonitor *second) {
    const Word left = MonitorName::of(*first).number;
    const Word right = MonitorName::of(*second).number;
    return int(left > right) - int(left < right);
}

}  // extern "C"

CLAUSE_ALIAS(enif_alloc, driver_alloc);
CLAUSE_ALIAS(enif_realloc, driver_realloc);
CLAUSE_ALIAS(enif_free, driver_free);
CLAUSE_ALIAS(enif_convert_time_unit, erl_drv_convert_time_unit);
CLAUSE_ALIAS(enif_monotonic_time, erl_drv_monotonic_time);
CLAUSE_ALIAS(enif_time_offset, erl_drv_time_offset);
CLAUSE_ALIAS(enif_getenv, erl_drv_getenv);
CLAUSE_ALIAS(enif_system_info, driver_system_info);
CLAUSE_ALIAS(enif_compare_monitors, driver_compare_monitors);

}  // namespace clause
