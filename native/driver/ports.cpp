// What a driver does to its ports: their settings, timers, monitors and ends.
#include "core/process/process.hpp"
#include "core/scheduler/clock.hpp"
#include "core/term/utf8.hpp"
#include "native/driver/native_driver.hpp"
#include "native/error_names.hpp"

namespace clause {
namespace {

Port &port_of(ErlDrvPort handle) { return NativePort::of(handle).port; }

int fail(ErlDrvPort handle, Term reason) {
    port_of(handle).exit(reason);
    return 0;
}

}  // namespace

extern "C" {

// NOLINTNEXTLINE(readability-identifier-naming): OTP's header names it.
extern const ErlDrvTermData driver_term_nil = Term::kNilWord;
ErlDrvTermData driver_mk_term_nil() { return driver_term_nil; }
ErlDrvTermData driver_mk_port(ErlDrvPort handle) { return port_of(handle).id().word(); }
ErlDrvTermData driver_connected(ErlDrvPort handle) { return port_of(handle).owner().word(); }
ErlDrvTermData driver_caller(ErlDrvPort handle) { return port_of(handle).caller().word(); }

/// A name that is too long is cut short.
ErlDrvTermData driver_mk_atom(char *name) {
    return atom_from_latin1(std::string_view(name).substr(0, Atom::kMaxCharacters))->word();
}

char *erl_errno_id(int error) { return const_cast<char *>(name_of_error(error)); }
int null_func() { return 0; }

ErlDrvPort driver_create_port(ErlDrvPort creator, ErlDrvTermData owner, char *name, ErlDrvData data) {
    const Term process = Term::from_word(owner);
    const bool has_owner = process.is_local_pid() && process_exists(Pid(process));
    NativePort *created = has_owner ? NativePort::of(creator).create_port(Pid(process), name) : nullptr;
    if (created == nullptr) return reinterpret_cast<ErlDrvPort>(-1);
    created->data = data;
    return created->handle();
}

void erl_drv_init_ack(ErlDrvPort handle, ErlDrvData result) {
    port_of(handle).acknowledge_start(NativePort::of(handle).take_start_result(result));
}

void erl_drv_set_os_pid(ErlDrvPort handle, ErlDrvSInt process) { port_of(handle).os_pid = process; }

int driver_lock_driver(ErlDrvPort handle) {
    NativePort::of(handle).driver.make_permanent();
    return 0;
}

int get_port_flags(ErlDrvPort handle) {
    const PortOptions &options = port_of(handle).options;
    return (options.is_binary ? PORT_FLAG_BINARY : 0) | (options.line_length != 0 ? PORT_FLAG_LINE : 0);
}

void set_port_control_flags(ErlDrvPort handle, int flags) {
    NativePort::of(handle).has_binary_control = (flags & PORT_CONTROL_FLAG_BINARY) != 0;
}

void set_busy_port(ErlDrvPort handle, int is_busy) { port_of(handle).set_busy(is_busy != 0); }

/// Commands go straight to the driver, so a port has no queue of them to limit.
void erl_drv_busy_msgq_limits(ErlDrvPort /*handle*/, ErlDrvSizeT *low, ErlDrvSizeT *high) {
    for (ErlDrvSizeT *limit : {low, high}) {
        if (limit != nullptr) *limit = ERL_DRV_BUSY_MSGQ_DISABLED;
    }
}

int erl_drv_consume_timeslice(ErlDrvPort /*handle*/, int percent) { return int(consume_time_slice(percent)); }

int driver_set_timer(ErlDrvPort handle, unsigned long milliseconds) {
    if (NativePort::of(handle).driver.entry.timeout == nullptr) return -1;
    port_of(handle).set_timer(milliseconds);
    return 0;
}

int driver_cancel_timer(ErlDrvPort handle) {
    port_of(handle).cancel_timer();
    return 0;
}

int driver_read_timer(ErlDrvPort handle, unsigned long *milliseconds) {
    *milliseconds = port_of(handle).timer_milliseconds_left();
    return 0;
}

int driver_get_now(ErlDrvNowData *now) {
    constexpr Word kMillion = 1'000'000;
    if (now == nullptr) return -1;
    const Word microseconds = unique_microseconds();
    *now = {microseconds / kMillion / kMillion, microseconds / kMillion % kMillion, microseconds % kMillion};
    return 0;
}

int driver_monitor_process(ErlDrvPort handle, ErlDrvTermData process, ErlDrvMonitor *monitor) {
    if (NativePort::of(handle).driver.entry.process_exit == nullptr) return -1;
    const Term pid = Term::from_word(process);
    const Word number = pid.is_local_pid() ? port_of(handle).monitor(Pid(pid)) : 0;
    if (number == 0) return 1;
    *monitor = MonitorName{number, process}.to_c();
    return 0;
}

int driver_demonitor_process(ErlDrvPort handle, const ErlDrvMonitor *monitor) {
    return port_of(handle).demonitor(MonitorName::of(*monitor).number) ? 0 : 1;
}

ErlDrvTermData driver_get_monitored_process(ErlDrvPort handle, const ErlDrvMonitor *monitor) {
    const Term process = port_of(handle).monitored_process(MonitorName::of(*monitor).number);
    return process.is_none() ? driver_term_nil : process.word();
}

int driver_failure_eof(ErlDrvPort handle) {
    port_of(handle).end_input();
    return 0;
}

int driver_failure_atom(ErlDrvPort handle, char *name) {
    return fail(handle, Term::from_word(driver_mk_atom(name)));
}
int driver_failure_posix(ErlDrvPort handle, int error) {
    return driver_failure_atom(handle, erl_errno_id(error));
}
int driver_failure(ErlDrvPort handle, int code) {
    return code == 0 ? driver_failure_eof(handle) : fail(handle, Term::small(code));
}
int driver_exit(ErlDrvPort handle, int error) {
    return error == 0 ? fail(handle, "normal"_atom) : driver_failure_posix(handle, error);
}

}  // extern "C"

}  // namespace clause
