// A driver that waits for descriptors: what it is given goes through its queue and a pipe, and then back.
// It is busy while much is queued.
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "driver_helpers.h"

enum { kMostQueued = 100000, kMostPieces = 16 };

typedef struct {
    ErlDrvPort port;
    int pipe[2];
} Loop;

static void watch(Loop *loop, int end, int modes, int is_on) {
    driver_select(loop->port, (ErlDrvEvent)(long)loop->pipe[end], modes, is_on);
}

static ErlDrvData open_pipe(Loop *loop) {
    if (pipe(loop->pipe) != 0) abort();
    fcntl(loop->pipe[0], F_SETFL, O_NONBLOCK);
    fcntl(loop->pipe[1], F_SETFL, O_NONBLOCK);
    watch(loop, 0, ERL_DRV_READ | ERL_DRV_USE, 1);
    return (ErlDrvData)loop;
}

static ErlDrvData start(ErlDrvPort port, char *) {
    Loop *loop = driver_alloc(sizeof *loop);
    loop->port = port;
    return open_pipe(loop);
}

/// Opens another port for the caller.
static ErlDrvSSizeT control(ErlDrvData data, unsigned, char *, ErlDrvSizeT, char **, ErlDrvSizeT) {
    ErlDrvPort port = ((Loop *)data)->port;
    Loop *child = driver_alloc(sizeof *child);
    child->port = driver_create_port(port, driver_caller(port), "child", (ErlDrvData)child);
    open_pipe(child);
    tell(driver_mk_port(port), driver_caller(port), "child", ERL_DRV_PORT, driver_mk_port(child->port));
    return 0;
}

static void stop(ErlDrvData data) {
    watch((Loop *)data, 0, ERL_DRV_USE, 0);
    watch((Loop *)data, 1, ERL_DRV_USE, 0);
    driver_free(data);
}

static void stop_select(ErlDrvEvent event, void *) {
    close((int)(long)event);
    erl_drv_putenv("SELECT_DRIVER", "closed");
}

/// Leaves out the first byte.
static void outputv(ErlDrvData data, ErlIOVec *vector) {
    Loop *loop = (Loop *)data;
    driver_enqv(loop->port, vector, 1);
    set_busy_port(loop->port, driver_sizeq(loop->port) > kMostQueued);
    watch(loop, 1, ERL_DRV_WRITE | ERL_DRV_USE, 1);
}

static void ready_output(ErlDrvData data, ErlDrvEvent event) {
    Loop *loop = (Loop *)data;
    int count = 0;
    const SysIOVec *pieces = driver_peekq(loop->port, &count);
    const ssize_t written =
        writev((int)(long)event, (const struct iovec *)pieces, count < kMostPieces ? count : kMostPieces);
    if (written < 0 || driver_deq(loop->port, written) != 0) return;
    set_busy_port(loop->port, 0);
    watch(loop, 1, ERL_DRV_WRITE, 0);
}

static void ready_input(ErlDrvData data, ErlDrvEvent event) {
    ErlDrvBinary *binary = driver_alloc_binary(10000);
    const ssize_t size = read((int)(long)event, binary->orig_bytes, binary->orig_size);
    if (size > 0) driver_output_binary(((Loop *)data)->port, nullptr, 0, binary, 0, size);
    driver_free_binary(binary);
}

static ErlDrvEntry entry = {
    .driver_name = "select_driver",
    .start = start,
    .stop = stop,
    .outputv = outputv,
    .control = control,
    .ready_input = ready_input,
    .ready_output = ready_output,
    .stop_select = stop_select,
    .driver_flags = ERL_DRV_FLAG_USE_PORT_LOCKING,
    VERSION_FIELDS,
};

DRIVER_INIT(select_driver) { return &entry; }
