/* A run of DuckStation's regression tester: a log with a guest's JCPADSHOT lines, and frame_N.png anywhere under
 * frames/.
 *
 * Each marker goes at its tick, with the first capture at or after that tick as its screenshot. */
#ifndef RTR_TRACE_FORMATS_DUCKSTATION_REGTEST_H
#define RTR_TRACE_FORMATS_DUCKSTATION_REGTEST_H

#include "trace/write/emit.h"

/* A signal: how many frames after its marker a screenshot was really taken. */
#define RTR_NAME_CAPTURE_DISTANCE "capture.distance"

enum { RTR_REGTEST_USUAL_DISTANCE = 12 };

typedef struct rtr_regtest_desc {
    const char *path; /* the run's folder, or its log */
    uint64_t max_distance;
    bool allow_missing; /* a marker with no capture near enough is then a warning, and has no screenshot */
    rtr_warnings warnings;
} rtr_regtest_desc;

bool rtr_regtest_accepts(const char *path);
/* Ends every frame, and leaves finishing to the caller. */
bool rtr_regtest_read(const rtr_regtest_desc *desc, rtr_writer *writer, rtr_error *error);

#endif
