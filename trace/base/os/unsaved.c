#include "trace/base/os/clock.h"
#include "trace/base/os/crash.h"
#include "trace/base/os/system.h"

#include <stdatomic.h>

/* The crashed thread may hold a lock that the others need. */
static const double PATIENCE_SECONDS = 10;

static atomic_int unsaved;

void rtr_unsaved_add(void)
{
    unsaved++;
}

void rtr_unsaved_remove(void)
{
    unsaved--;
}

void rtr_unsaved_wait(void)
{
    for (double deadline = rtr_now() + PATIENCE_SECONDS; unsaved && rtr_now() < deadline;)
        rtr_sleep(0.005);
}
