/* Whether two runs certainly went differently. Where either is unknown, they may have gone alike. */
#ifndef RTR_CHEEVOS_COVERAGE_OUTCOMES_H
#define RTR_CHEEVOS_COVERAGE_OUTCOMES_H

#include "cheevos/results.h"

/* In when they trigger, or wait to be false. */
bool rtr_triggers_differ(const rtr_timeline *a, const rtr_timeline *b);
bool rtr_measures_differ(const rtr_timeline *a, const rtr_timeline *b);
bool rtr_events_differ(const rtr_results *a, const rtr_leaderboard *a_board, const rtr_results *b,
                       const rtr_leaderboard *b_board);
bool rtr_presence_differs(const rtr_results *a, const rtr_results *b);

#endif
