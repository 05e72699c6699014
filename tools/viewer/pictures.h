/* The server's side of its replayers; see replayer.h. */
#ifndef RTR_TOOLS_VIEWER_PICTURES_H
#define RTR_TOOLS_VIEWER_PICTURES_H

#include "tools/viewer/library.h"
#include "trace/base/os/child.h"

enum { VIEW_SLOT_COUNT = 4 };

/* The place of one replayer, which starts when it is first needed. */
typedef struct view_slot {
    /* Under the library's lock. */
    const view_entry *promised_to;
    double promised_at;

    rtr_mutex lock;
    const view_entry *entry;
    uint64_t version;
    double used;
    rtr_child *child; /* NULL when there is none */
    bool cautious;    /* it has crashed, perhaps on a frame that nobody asked for */
    uint64_t crash_frame;
    rtr_error crash; /* its code is 0 until one is certain */
} view_slot;

typedef struct view_replayers {
    rtr_machine_desc machine; /* what the user chose; the rest comes from each trace */
    view_slot slots[VIEW_SLOT_COUNT];
} view_replayers;

/* Ends those that have not been used since then. */
void view_replayers_tidy(view_replayers *replayers, double since);

#endif
