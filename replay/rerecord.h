/* Recording a trace's inputs again on a build of the game, which need not be the one that it was made with. */
#ifndef RTR_REPLAY_RERECORD_H
#define RTR_REPLAY_RERECORD_H

#include "replay/record.h"

/* As rtr_record_trace, with the trace's start, presses, pokes, markers and shots, and nothing compared. Of the
 * description it takes the machine, the frames and the progress. Frames beyond the trace's have the pads at rest. */
bool rtr_rerecord_trace(rtr_trace *inputs, const rtr_record_desc *desc, rtr_effort effort, rtr_trace **trace,
                        rtr_ending *ending, rtr_error *error);

#endif
