/* Options that would leave a gap out, or allow for an emulator's habit. `diff` spells them as flags, and the viewer
 * as buttons. */
#ifndef RTR_REPLAY_COMPARISON_REMEDIES_H
#define RTR_REPLAY_COMPARISON_REMEDIES_H

#include "replay/comparison/findings.h"

enum { RTR_MOST_HINTS = 4, RTR_REMEDY_REASON = 128 };

typedef struct rtr_remedy {
    const char *option;          /* such as "ignore"; NULL when nothing would help */
    char argument[RTR_GAP_TEXT]; /* may be empty */
    char why[RTR_REMEDY_REASON]; /* the same */
} rtr_remedy;

rtr_remedy rtr_gap_remedy(const rtr_diff *diff, const rtr_diff_gap *gap);
rtr_remedy rtr_field_remedy(const rtr_field_divergence *where);
/* What may help between two emulators. Gives how many. */
size_t rtr_list_hints(const rtr_diff_findings *found, rtr_remedy hints[RTR_MOST_HINTS]);

#endif
