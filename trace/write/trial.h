/* Finding whether a group's changes are smaller as rows or as lists, by encoding a sample of them both ways. */
#ifndef RTR_TRACE_WRITE_TRIAL_H
#define RTR_TRACE_WRITE_TRIAL_H

#include "trace/write/group_log.h"
#include "trace/write/pooler.h"

typedef struct rtr_trial {
    const rtr_sealer *sealer;
    rtr_pooler *pooler;
    const rtr_group_log *log;
    const uint8_t *start; /* the group before the log, padded to whole lines */
    uint32_t size;
    bool is_hasty; /* the sample is a few lines on all the frames, and not every line on some of them */
} rtr_trial;

typedef struct rtr_trial_result {
    size_t as_rows;
    size_t as_lists;
} rtr_trial_result;

rtr_trial_result rtr_trial_run(const rtr_trial *trial);

#endif
