// A driver that works on other threads. Each command is a job that puts its bytes at the front of the port's
// queue. A port opens only once a first job is done.
#include <unistd.h>

#include "driver_helpers.h"

typedef struct {
    ErlDrvPort port;
    ErlDrvPDL lock;
} Worker;

typedef struct {
    Worker worker;
    ErlDrvTermData id;
    ErlDrvTermData owner;
    ErlDrvTid starter;
    ErlDrvSizeT size;
    char bytes[];
} Job;

static void work(void *data) {
    Job *job = data;
    if (job->size == 0 || erl_drv_equal_tids(job->starter, erl_drv_thread_self())) return;
    if (job->bytes[0] == '*') {
        // It waits for the port to end, which the lock outlasts.
        ErlDrvTermData nothing[] = {ERL_DRV_NIL};
        while (erl_drv_send_term(job->id, job->owner, nothing, 1) > 0) usleep(1000);
        driver_pdl_lock(job->worker.lock);
        if ((ErlDrvSSizeT)driver_sizeq(job->worker.port) > 0) abort();
        driver_pdl_unlock(job->worker.lock);
        return;
    }
    driver_pdl_lock(job->worker.lock);
    driver_pushq(job->worker.port, job->bytes, job->size);
    driver_pdl_unlock(job->worker.lock);
    tell(job->id, job->owner, "working", ERL_DRV_INT, job->bytes[0]);
}

static void discard(void *job) {
    erl_drv_putenv("ASYNC_DRIVER", "discarded");
    driver_free(job);
}

static void output(ErlDrvData data, char *bytes, ErlDrvSizeT size) {
    ErlDrvPort port = ((Worker *)data)->port;
    Job *job = driver_alloc(sizeof *job + size);
    *job = (Job){*(Worker *)data, driver_mk_port(port), driver_connected(port), erl_drv_thread_self(), size};
    memcpy(job->bytes, bytes, size);
    unsigned key = driver_async_port_key(port);
    driver_async(port, &key, work, job, discard);
}

static ErlDrvData start(ErlDrvPort port, char *command) {
    Worker *worker = driver_alloc(sizeof *worker);
    *worker = (Worker){port, driver_pdl_create(port)};
    output((ErlDrvData)worker, command, 0);
    return (ErlDrvData)worker;
}

static void stop(ErlDrvData data) { driver_free(data); }

static void ready_async(ErlDrvData data, ErlDrvThreadData done) {
    Job *job = (Job *)done;
    if (job->size == 0) {
        erl_drv_init_ack(job->worker.port, data);
    } else {
        tell_owner(job->worker.port, "done", job->bytes[0]);
    }
    driver_free(job);
}

/// Empties the queue into the reply, which has room for it.
static ErlDrvSSizeT control(ErlDrvData data, unsigned, char *, ErlDrvSizeT, char **reply, ErlDrvSizeT room) {
    Worker *worker = (Worker *)data;
    ErlIOVec vector;
    driver_pdl_lock(worker->lock);
    const ErlDrvSizeT queued = driver_peekqv(worker->port, &vector);
    driver_vec_to_buf(&vector, *reply, room);
    driver_deq(worker->port, queued);
    driver_pdl_unlock(worker->lock);
    return (ErlDrvSSizeT)queued;
}

static ErlDrvEntry entry = {
    .driver_name = "async_driver",
    .start = start,
    .stop = stop,
    .output = output,
    .control = control,
    .ready_async = ready_async,
    .driver_flags = ERL_DRV_FLAG_USE_PORT_LOCKING | ERL_DRV_FLAG_USE_INIT_ACK,
    VERSION_FIELDS,
};

DRIVER_INIT(async_driver) { return &entry; }
