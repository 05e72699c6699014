/* Why a trace has nothing recorded at an address, as far as its map tells. */
#ifndef RTR_TRACE_READ_ABSENCE_H
#define RTR_TRACE_READ_ABSENCE_H

#include "trace/model/map.h"

#include <retrace/trace.h>

/* Words to follow "was never recorded", with their own punctuation. Empty when the map has no reason. */
typedef struct rtr_absence {
    char text[4 * RTR_MAP_TEXT];
} rtr_absence;

rtr_absence rtr_trace_absence(const rtr_trace *trace, uint64_t address);

#endif
