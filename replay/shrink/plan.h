/* A run's inputs, frame by frame, in a form that is easy to take things out of. */
#ifndef RTR_REPLAY_SHRINK_PLAN_H
#define RTR_REPLAY_SHRINK_PLAN_H

#include "engine/input.h"
#include "trace/base/buffer.h"

#include <retrace/trace.h>

enum { RTR_PLAN_MOST_FRAMES = 1 << 22 };

/* It has no padding, so frames compare and hash as bytes. What is too big to copy stays in the trace: `pokes` and
 * `events` say on which of its frames, counted from 1 at rtr_trace_first_run_frame, or are 0. */
typedef struct rtr_plan_frame {
    rtr_input input;
    uint32_t pokes;
    uint32_t events;  /* a state that is loaded or saved, settings, or markers that are kept */
    uint32_t is_kept; /* it may lose its presses, but never goes itself */
} rtr_plan_frame;

typedef RTR_ARRAY(rtr_plan_frame) rtr_plan;

/* A control is a button or an axis of one pad, the reset button, the disc's lid, or the pokes. */
enum { RTR_PAD_CONTROLS = 16 + RTR_AXIS_COUNT, RTR_CONTROL_COUNT = RTR_PAD_COUNT * RTR_PAD_CONTROLS + 3 };

/* Fills in an empty plan, whose items the caller frees. */
bool rtr_plan_read(rtr_trace *trace, rtr_plan *plan, rtr_error *error);
/* In a plan as it was read: keeps this frame of the trace, with its markers. */
void rtr_plan_keep(rtr_plan *plan, const rtr_trace *trace, uint64_t frame);
/* A trace with the frames and markers that the plan would give, and no columns. */
bool rtr_plan_outline(const rtr_plan *plan, const rtr_trace *trace, rtr_trace **outline, rtr_error *error);
/* The next marker of a kept frame from `*index` on, which it advances; or NULL. */
const char *rtr_plan_next_marker(const rtr_plan_frame *frame, const rtr_trace *trace, size_t *index);

bool rtr_plan_frame_holds(const rtr_plan_frame *frame, unsigned control);
void rtr_plan_frame_release(rtr_plan_frame *frame, unsigned control);
bool rtr_plan_frame_is_at_rest(const rtr_plan_frame *frame);
/* A press is one control held for frames in a row. */
size_t rtr_plan_count_presses(const rtr_plan *plan);

#endif
