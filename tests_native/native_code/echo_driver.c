// A driver that does its work on the scheduler. Its ports share one lock.
#include <errno.h>

#include "driver_helpers.h"

typedef struct {
    ErlDrvPort port;
    ErlDrvMonitor monitor;
} Echo;

static ErlDrvData start(ErlDrvPort port, char *command) {
    errno = EACCES;
    if (strstr(command, "errno") != nullptr) return ERL_DRV_ERROR_ERRNO;
    if (strstr(command, "general") != nullptr) return ERL_DRV_ERROR_GENERAL;
    if (strstr(command, "badarg") != nullptr) return ERL_DRV_ERROR_BADARG;
    Echo *echo = driver_alloc(sizeof *echo);
    echo->port = port;
    return (ErlDrvData)echo;
}

static void stop(ErlDrvData data) {
    tell_owner(((Echo *)data)->port, "stopped", (ErlDrvSInt)driver_sizeq(((Echo *)data)->port));
    driver_free(data);
}

static void output(ErlDrvData data, char *bytes, ErlDrvSizeT size) {
    driver_output(((Echo *)data)->port, bytes, size);
}

static ErlDrvBinary *binary_of(char *bytes, ErlDrvSizeT size) {
    ErlDrvBinary *binary = driver_realloc_binary(driver_alloc_binary(1), size);
    memcpy(binary->orig_bytes, bytes, size);
    return binary;
}

/// Gives how many of the faulty descriptions were refused.
static int send_terms(ErlDrvPort port, char *encoded, ErlDrvSizeT size) {
    ErlDrvBinary *binary = binary_of(encoded, size);
    double real = 1.5;
    ErlDrvSInt64 least = -0x7FFFFFFFFFFFFFFF - 1;
    ErlDrvUInt64 most = ~0UL;
    // clang-format off
    ErlDrvTermData words[] = {
        ERL_DRV_PORT, driver_mk_port(port), ERL_DRV_PID, driver_caller(port),
        ERL_DRV_INT, 0, ERL_DRV_UINT, most, ERL_DRV_INT64, TERM_DATA(&least), ERL_DRV_UINT64, TERM_DATA(&most),
        ERL_DRV_NIL, ERL_DRV_LIST, 5,
        ERL_DRV_STRING, TERM_DATA("cd"), 2, ERL_DRV_STRING_CONS, TERM_DATA("ab"), 2,
        ERL_DRV_ATOM, driver_mk_atom("key"), ERL_DRV_FLOAT, TERM_DATA(&real), ERL_DRV_MAP, 1,
        ERL_DRV_BINARY, TERM_DATA(binary), size - 1, 1, ERL_DRV_BUF2BINARY, TERM_DATA("xyz"), 3,
        ERL_DRV_EXT2TERM, TERM_DATA(encoded), size, ERL_DRV_TUPLE, 8};
    ErlDrvTermData faulty[][4] = {
        {ERL_DRV_NIL, ERL_DRV_NIL, ERL_DRV_NIL, ERL_DRV_NIL}, {ERL_DRV_INT, 1, ERL_DRV_TUPLE, 2},
        {ERL_DRV_INT, 1, ERL_DRV_LIST, 0}, {ERL_DRV_INT, 1, ERL_DRV_MAP, 1}, {ERL_DRV_NIL, ERL_DRV_INT, 1, ERL_DRV_INT},
        {ERL_DRV_BINARY, TERM_DATA(binary), size, 1}, {ERL_DRV_ATOM, driver_mk_port(port), ERL_DRV_TUPLE, 1}, {99}};
    // clang-format on
    int refused = 0;
    for (size_t index = 0; index < sizeof faulty / sizeof *faulty; ++index)
        refused += erl_drv_output_term(driver_mk_port(port), faulty[index], 4) < 0;
    erl_drv_output_term(driver_mk_port(port), words, sizeof words / sizeof *words);
    driver_free_binary(binary);
    return refused;
}

static int send_with_headers(ErlDrvPort port, char *bytes, ErlDrvSizeT size) {
    ErlDrvBinary *binary = binary_of(bytes, size);
    SysIOVec pieces[] = {
        {binary->orig_bytes, 2}, {binary->orig_bytes, 0}, {binary->orig_bytes + 2, size - 2}};
    ErlDrvBinary *binaries[] = {binary, binary, binary};
    ErlIOVec vector = {3, size, pieces, binaries};
    driver_output2(port, "h", 1, bytes, size);
    driver_output2(port, "h", 1, nullptr, 0);
    driver_output_binary(port, "h", 1, binary, 1, size - 1);
    driver_outputv(port, "h", 1, &vector, 1);
    driver_free_binary(binary);
    return get_port_flags(port);
}

static ErlDrvEntry entry;

static int act(Echo *echo, unsigned operation, char *bytes, ErlDrvSizeT size) {
    static ErlDrvEntry twin;
    ErlDrvPort port = echo->port;
    unsigned long left = 0;
    switch (operation) {
        case 't':
            return send_terms(port, bytes, size);
        case 'h':
            return send_with_headers(port, bytes, size);
        case 's':
            return driver_set_timer(port, bytes[0] * 1000UL + 1);
        case 'r':
            return driver_read_timer(port, &left) + driver_cancel_timer(port) + (left > 1000);
        case 'm':
            return driver_monitor_process(port, driver_caller(port), &echo->monitor);
        case 'd':
            return driver_demonitor_process(port, &echo->monitor) != 0;
        case 'q':
            return driver_enq(port, bytes, size);
        case 'B':
            return set_busy_port(port, bytes[0]), 0;
        case 'e':
            return driver_failure_eof(port);
        case 'a':
            return driver_failure_atom(port, "my_reason");
        case 'p':
            return driver_failure_posix(port, ENOENT);
        case 'f':
            return driver_failure(port, 42);
        case 'L':
            return driver_lock_driver(port);
        default:
            twin = entry;
            twin.driver_name = "twin_driver";
            return add_driver_entry(&twin), 0;
    }
}

/// The operations 0 and 1 echo as a list and as a binary, and 2 fails.
static ErlDrvSSizeT control(ErlDrvData data, unsigned operation, char *bytes, ErlDrvSizeT size, char **reply,
                            ErlDrvSizeT room) {
    set_port_control_flags(((Echo *)data)->port, operation == 1 ? PORT_CONTROL_FLAG_BINARY : 0);
    if (operation == 2) return -1;
    if (operation > 2) {
        **reply = (char)act((Echo *)data, operation, bytes, size);
        return 1;
    }
    if (size <= room) {
        memcpy(*reply, bytes, size);
    } else {
        *reply = operation == 1 ? (char *)binary_of(bytes, size) : memcpy(driver_alloc(size), bytes, size);
    }
    return (ErlDrvSSizeT)size;
}

static ErlDrvSSizeT call(ErlDrvData data, unsigned operation, char *bytes, ErlDrvSizeT size, char **reply,
                         ErlDrvSizeT room, unsigned *) {
    return control(data, operation, bytes, size, reply, room);
}

/// Each timeout takes a byte off the queue.
static void timeout(ErlDrvData data) {
    ErlDrvPort port = ((Echo *)data)->port;
    tell_owner(port, "timeout", (ErlDrvSInt)driver_sizeq(port));
    if (driver_sizeq(port) != 0 && driver_deq(port, 1) != 0) driver_set_timer(port, 0);
}

static void flush(ErlDrvData data) { driver_set_timer(((Echo *)data)->port, 0); }

static void process_exit(ErlDrvData data, ErlDrvMonitor *monitor) {
    Echo *echo = (Echo *)data;
    if (driver_compare_monitors(monitor, &echo->monitor) != 0) return;
    tell(driver_mk_port(echo->port), driver_connected(echo->port), "exited", ERL_DRV_PID,
         driver_get_monitored_process(echo->port, monitor));
}

static int init(void) { return erl_drv_putenv("ECHO_DRIVER", "loaded"); }
static void finish(void) { erl_drv_putenv("ECHO_DRIVER", "finished"); }

static ErlDrvEntry entry = {
    .driver_name = "echo_driver",
    .init = init,
    .finish = finish,
    .start = start,
    .stop = stop,
    .output = output,
    .control = control,
    .call = call,
    .timeout = timeout,
    .flush = flush,
    .process_exit = process_exit,
    VERSION_FIELDS,
};

DRIVER_INIT(echo_driver) { return &entry; }
