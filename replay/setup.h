/* The machine that a trace asks for, and how the one at hand differs from it. */
#ifndef RTR_REPLAY_SETUP_H
#define RTR_REPLAY_SETUP_H

#include "replay/archives/unpack.h"
#include "replay/replay.h"
#include "trace/base/file.h"

/* It owns all that the description points to, so that the machine can be opened again. */
typedef struct rtr_setup {
    rtr_machine_desc machine;
    char content_hash[RTR_SHA256_TEXT];
    /* The content or a disc is not the recorded one, so the trace's savestates are of another program. */
    bool other_program;
    bool other_firmware;
    bool other_core;

    RTR_ARRAY(rtr_option) options;
    rtr_buffer battery;
    rtr_unpacked content;
    rtr_words strings;
    bool out_of_memory;
} rtr_setup;

/* Fills in a zeroed setup, which needs freeing even after a failure. */
bool rtr_setup_make(rtr_trace *trace, const rtr_replay_desc *desc, rtr_setup *setup, rtr_error *error);
/* Replaces the buffer's contents with the battery that the run was switched on with; nothing for a blank one. */
bool rtr_setup_read_battery(rtr_trace *trace, rtr_buffer *battery, rtr_error *error);
/* NULL where it is a path, which a trace may not supply. */
const char *rtr_setup_recorded_core(const rtr_trace *trace);
/* Warns of another core build, disc or firmware, going by the properties that the opened machine has set. */
void rtr_setup_compare(rtr_setup *setup, const rtr_trace *trace, const rtr_header *live);
void rtr_setup_free(rtr_setup *setup);

#endif
