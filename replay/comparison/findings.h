/* All that `diff` and the viewer find out about two traces without replaying them to an instruction. */
#ifndef RTR_REPLAY_COMPARISON_FINDINGS_H
#define RTR_REPLAY_COMPARISON_FINDINGS_H

#include "replay/debug/bus_log.h"
#include "replay/debug/instructions.h"
#include "replay/debug/parting.h"
#include "trace/compare/diff_hints.h"

typedef struct rtr_diff_findings {
    const rtr_diff_desc *asked; /* borrowed */
    rtr_trace *compared[2];     /* against a CPU log, a log of the bus stands in for the other trace */
    rtr_bus_log bus;
    rtr_diff diff;
    rtr_diff_hints hints;
} rtr_diff_findings;

/* Each end is a frame or a marker, or NULL to leave it open. */
bool rtr_diff_choose_span(rtr_trace *const traces[2], const char *from, const char *to, rtr_diff_desc *desc,
                          rtr_error *error);
/* Free the findings after a failure too. */
bool rtr_diff_findings_make(rtr_trace *const traces[2], const rtr_diff_desc *desc, rtr_diff_findings *found,
                            rtr_error *error);
void rtr_diff_findings_free(rtr_diff_findings *found);

/* "same", "different" or "cannot tell". */
const char *rtr_diff_verdict_name(const rtr_diff *diff);
/* For two builds that differ: the first frame on which memory does, or what goes in and comes out. Memory that differs
 * from the start on is passed over if anything else differs, since it does that whenever code has moved. */
uint64_t rtr_diff_findings_behaviour_frame(const rtr_diff_findings *found);
/* False when a replay has nothing to add: buses and logs have named the instruction already. */
bool rtr_diff_findings_aim_parting(const rtr_diff_findings *found, const rtr_machine_desc machines[2],
                                   rtr_parting_desc *desc);
/* Where two buses differ: that side's instruction, and for A those before it. */
bool rtr_diff_findings_list_bus(const rtr_diff_findings *found, int side, rtr_listing_visitor *visit, void *user,
                                rtr_error *error);

#endif
