// Shorthand for the drivers of the tests.
#pragma once

#include <erl_driver.h>
#include <string.h>

#define VERSION_FIELDS                                                                           \
    .extended_marker = ERL_DRV_EXTENDED_MARKER, .major_version = ERL_DRV_EXTENDED_MAJOR_VERSION, \
    .minor_version = ERL_DRV_EXTENDED_MINOR_VERSION

/// Sends {event, Detail} from any thread.
static inline void tell(ErlDrvTermData port, ErlDrvTermData receiver, char *event, ErlDrvTermData type,
                        ErlDrvTermData detail) {
    ErlDrvTermData words[] = {ERL_DRV_ATOM, driver_mk_atom(event), type, detail, ERL_DRV_TUPLE, 2};
    erl_drv_send_term(port, receiver, words, sizeof words / sizeof *words);
}

static inline void tell_owner(ErlDrvPort port, char *event, ErlDrvSInt number) {
    tell(driver_mk_port(port), driver_connected(port), event, ERL_DRV_INT, number);
}
