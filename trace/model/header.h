/* What a trace says about itself: its frames, columns, address map, properties and markers. */
#ifndef RTR_TRACE_MODEL_HEADER_H
#define RTR_TRACE_MODEL_HEADER_H

#include "trace/model/map.h"
#include "trace/model/ranges.h"

#include <retrace/trace.h>

enum {
    RTR_MAX_COLUMNS = 4096,
    RTR_MAX_PROPERTIES = 4096,
    RTR_MAX_MARKERS = 65536,
    RTR_MAX_NAME = 255,          /* bytes in the name of a column or marker */
    RTR_MAX_MEMORY = 256 << 20,  /* bytes in all memory columns together */
    RTR_MAX_PROPERTY = 16 << 20, /* bytes in one value */
    RTR_MAX_EVENT = 256 << 20,   /* bytes in one event */
};

/* Frames and ticks stay far below the point where sums of them wrap. */
#define RTR_MAX_TIME ((uint64_t)1 << 53)

enum rtr_column_flags {
    /* Kept to resume or illustrate a run, like keyframes and screenshots: replay and diff do not compare it. */
    RTR_COLUMN_ASIDE = 1,
    /* The machine's savestates do not carry it, so it is compared only between runs with the same start. */
    RTR_COLUMN_UNRESTORED = 2,
    /* Its events are lines of text, which are stored as columns of numbers: see trace/codec/log.h. */
    RTR_COLUMN_LOG = 4,
    /* Check values that keep fewer bits than usual, or none: see trace/write/running_hash.h. */
    RTR_COLUMN_NARROW = 8,
    RTR_COLUMN_HASHED_ONLY = 16,
};

typedef struct rtr_column_info {
    char *name;
    rtr_column_kind kind;
    unsigned flags;

    /* Signals with a clock of their own come in streams: neighbouring columns that share their chunks. */
    char *clock;       /* NULL when time is in frames */
    rtr_column stream; /* the stream's first column, which holds the chunks; any other column names itself */

    /* Memory: rising ranges whose bytes, laid end to end, are cut into groups. */
    rtr_ranges ranges;
    uint32_t size;
    uint32_t group_size;
} rtr_column_info;

typedef struct rtr_property {
    char *key;
    char *value;
} rtr_property;

typedef struct rtr_marker {
    char *name;
    uint64_t frame;
} rtr_marker;

typedef struct rtr_header {
    uint64_t first_frame;
    uint64_t frame_count;
    RTR_ARRAY(rtr_column_info) columns;
    RTR_ARRAY(rtr_property) properties; /* in the order they were first set */
    RTR_ARRAY(rtr_marker) markers;      /* by frame, then in the order they were made */
    rtr_map map;
    bool predates_map; /* it is of format version 1: a reader works `map` out, and it is never stored */
} rtr_header;

void rtr_header_free(rtr_header *header);
bool rtr_header_copy(const rtr_header *header, rtr_header *copy, rtr_error *error);
/* Sets each property and marker that `edits` has. */
bool rtr_header_merge(rtr_header *header, const rtr_header *edits, rtr_error *error);
void rtr_header_encode(const rtr_header *header, rtr_buffer *out);
bool rtr_header_decode(const void *bytes, size_t size, rtr_header *header, rtr_error *error);

/* Checks the column against the others and copies it, working out `stream`, `size` and a missing `group_size`. */
bool rtr_header_add_column(rtr_header *header, const rtr_column_info *column, rtr_error *error);
bool rtr_header_find_column(const rtr_header *header, const char *name, rtr_column *column);
size_t rtr_header_stream_width(const rtr_header *header, rtr_column stream);
/* The address of a memory column's Nth byte. */
uint32_t rtr_column_address(const rtr_column_info *column, uint32_t offset);

static inline uint32_t rtr_column_group_count(const rtr_column_info *memory)
{
    return (memory->size + memory->group_size - 1) / memory->group_size;
}

/* The last group may be short. */
static inline uint32_t rtr_column_group_bytes(const rtr_column_info *memory, uint32_t group)
{
    return RTR_MIN(memory->group_size, memory->size - group * memory->group_size);
}

/* `what` completes "a ...'s name". */
bool rtr_check_name(const char *what, const char *name, rtr_error *error);

bool rtr_header_set_property(rtr_header *header, const char *key, const char *value, rtr_error *error);
const char *rtr_header_property(const rtr_header *header, const char *key);

bool rtr_header_set_marker(rtr_header *header, const char *name, uint64_t frame, rtr_error *error);
const rtr_marker *rtr_header_find_marker(const rtr_header *header, const char *name);
bool rtr_header_remove_marker(rtr_header *header, const char *name);

#endif
