/* What the PSP adds to a trace, beside memory, "stdout", "screenshot" and "stop". Numbers in text are hexadecimal. */
#ifndef RTR_ENGINE_PSP_COLUMNS_H
#define RTR_ENGINE_PSP_COLUMNS_H

#include "trace/model/names.h"

/* Signal: the instructions run since power-on. */
#define PSP_COLUMN_INSTRUCTIONS "psp.instructions"

/* An event a system call, "NAME(ARGUMENT, ...) = RESULT". A call that blocks ends in " waits" instead, and its result
 * follows later as "NAME returns RESULT to THREAD". Past PSP_CALLS_PER_FRAME, the calls of a frame are only counted,
 * as "NAME called COUNT more times", with a decimal count. */
#define PSP_COLUMN_CALLS "psp.calls"
/* An event for each call that fails, within the same limit: "NAME(ARGUMENT, ...) = ERROR", and " for PATH" if it was
 * given one. A wait that fails has no arguments, nor has a call that is not implemented, whose name is "LIBRARY:NID".
 * It only illustrates the calls, so it is not compared. */
#define PSP_COLUMN_FAILURES "psp.failures"
/* An event for each call, within the same limit, of something that is not implemented: "LIBRARY:NID", or words. */
#define PSP_COLUMN_UNIMPLEMENTED "psp.unimplemented"
/* An event a thread switch, within the same limit: "UID NAME", or "idle". */
#define PSP_COLUMN_SWITCHES "psp.switches"
/* Every thread at the end of a frame, a line each, with tabs between: uid, name, priority, pc, state (running, ready,
 * waiting, suspended or dormant) and what it waits for. Emitted when a state or a wait has changed, when the machine
 * stops, and every PSP_THREADS_INTERVAL frames. */
#define PSP_COLUMN_THREADS "psp.threads"
/* An event a frame: the pc at every PSP_SAMPLE_INTERVAL-th instruction, as little-endian 32-bit words. */
#define PSP_COLUMN_SAMPLES RTR_NAME_PSP_SAMPLES
/* An event for each answer that the host's files gave: the operation, the guest's path, and a hash of the answer. */
/* Text: standard error, and standard output once the program prints through the "emulator:" device instead. */
#define PSP_COLUMN_STDERR "stderr"

enum { PSP_CALLS_PER_FRAME = 2048, PSP_THREADS_INTERVAL = 64, PSP_SAMPLE_INTERVAL = 32749 };

#endif
