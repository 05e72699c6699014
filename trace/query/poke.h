/* A poke is a value written into a machine's memory from outside. A trace holds each as an event of text, such as
 * "poke 0x0075:u16 999", and a frozen one on every frame for which it lasts, so that any frame replays by itself. */
#ifndef RTR_TRACE_QUERY_POKE_H
#define RTR_TRACE_QUERY_POKE_H

#include "trace/base/buffer.h"
#include "trace/query/scalar.h"
#include "trace/read/lookahead.h"

enum { RTR_POKE_TEXT = 88, RTR_MAX_POKES = 4096 /* in one frame */ };

/* It is written before its frame runs, and if frozen, again after it. */
typedef struct rtr_poke {
    uint32_t address; /* as it was written, so perhaps a mirror or a bus address */
    rtr_value_size size;
    rtr_scalar value;
    bool is_frozen;
} rtr_poke;

typedef RTR_ARRAY(rtr_poke) rtr_pokes;

/* ADDR[:SIZE]; and then a number that this size can hold. */
bool rtr_poke_parse_target(const char *text, rtr_poke *poke, rtr_error *error);
bool rtr_poke_parse_value(const char *text, rtr_poke *poke, rtr_error *error);
bool rtr_poke_has_same_target(const rtr_poke *poke, const rtr_poke *other);
/* Both its event and its line in a pad script. */
const char *rtr_poke_text(const rtr_poke *poke, char text[RTR_POKE_TEXT]);

bool rtr_pokes_add(rtr_pokes *pokes, const rtr_poke *poke, rtr_error *error);
/* Leaves those that go on into the next frame. */
void rtr_pokes_keep_frozen(rtr_pokes *pokes);
/* Replaces the list with the events of this frame, and passes them. */
bool rtr_pokes_read(rtr_lookahead *events, uint64_t frame, rtr_pokes *pokes, rtr_error *error);

/* A `poke`, `freeze` or `thaw` of a pad script, and the frame that it comes before. */
typedef struct rtr_poke_line {
    uint64_t frame;
    char text[RTR_POKE_TEXT];
} rtr_poke_line;

typedef RTR_ARRAY(rtr_poke_line) rtr_poke_lines;

/* Adds the lines that give the trace's pokes from this frame on. */
bool rtr_trace_list_pokes(rtr_trace *trace, uint64_t from, rtr_poke_lines *lines, rtr_error *error);

#endif
