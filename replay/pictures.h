/* Two traces' pictures, compared whatever their palettes. A trace has only check values of its pictures, so both are
 * replayed, each in a process of its own. A program that uses this lists rtr_pictures_worker among its workers. */
#ifndef RTR_REPLAY_PICTURES_H
#define RTR_REPLAY_PICTURES_H

#include "replay/worker.h"
#include "trace/compare/diff.h"

extern const rtr_worker rtr_pictures_worker;

typedef struct rtr_pictures_desc {
    rtr_trace_place traces[2];
    rtr_machine_desc machines[2]; /* their content, core and system folder, where a trace's own will not do */
    rtr_progress progress;
} rtr_pictures_desc;

/* For rtr_diff_desc. The user's pointer is to an rtr_pictures_desc. */
rtr_picture_comparer rtr_compare_pictures;

#endif
