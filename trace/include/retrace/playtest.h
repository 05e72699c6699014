/* The scenarios of cruncheevos-playtest, and other memory that comes as a table, as traces. They live in memory, and
 * close with rtr_trace_close. */
#ifndef RETRACE_PLAYTEST_H
#define RETRACE_PLAYTEST_H

#include <retrace/trace.h>

/* Is told what a recording holds, in the order of its text. Any function may be NULL. */
typedef struct rtr_recording_listener {
    void *user;
    void (*warning)(void *user, const char *message);
    void (*column)(void *user, uint32_t address, uint32_t bytes);
    void (*row)(void *user, uint64_t frame);
    void (*cell)(void *user, size_t column, uint32_t value);
} rtr_recording_listener;

/* A scenario's folder, its recording.txt or a .rtr file. The listener may be NULL, and is told of no rows. The columns
 * of a trace that was not imported from a recording are its ranges of memory. */
RTR_API bool rtr_scenario_open(const char *path, const rtr_recording_listener *listener, rtr_trace **trace,
                               rtr_error *error);
/* The text of the meta.json that came with a folder, or NULL. Release it with free(). */
RTR_API bool rtr_scenario_read_meta(rtr_trace *trace, char **json, rtr_error *error);
/* Reads the text of a recording.txt. */
RTR_API bool rtr_recording_parse(const char *text, size_t size, const rtr_recording_listener *listener,
                                 rtr_error *error);

typedef struct rtr_memory_table {
    const uint32_t *addresses; /* of single bytes, rising */
    size_t width;
    const uint64_t *frames; /* rising; a row holds until the next */
    size_t row_count;
    const uint8_t *bytes; /* for each row, one for each address */
} rtr_memory_table;

/* The name is for messages. */
RTR_API bool rtr_trace_from_table(const char *name, const rtr_memory_table *table, rtr_trace **trace, rtr_error *error);

#endif
