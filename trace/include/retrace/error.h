/* How every retrace call fails: it returns false and fills in an rtr_error that the caller owns.
 *
 *     rtr_error error;
 *     if (!rtr_trace_open("run.rtr", &trace, &error))
 *         fprintf(stderr, "%s\n", error.message);
 */
#ifndef RETRACE_ERROR_H
#define RETRACE_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RTR_API extern "C" __attribute__((visibility("default")))
#else
#define RTR_API __attribute__((visibility("default")))
#endif

typedef enum rtr_error_code {
    RTR_ERROR_INVALID = 1, /* an argument or a line of input makes no sense */
    RTR_ERROR_NOT_FOUND,
    RTR_ERROR_EXISTS,
    RTR_ERROR_SYSTEM,  /* the operating system refused: no permission, no space, no memory */
    RTR_ERROR_FOREIGN, /* not a file of the expected kind */
    RTR_ERROR_VERSION, /* the right kind, from a newer release */
    RTR_ERROR_DAMAGED,
    RTR_ERROR_LIMIT,
    RTR_ERROR_UNSUPPORTED,
    RTR_ERROR_UNRECORDED,    /* the answer rests on memory that the trace does not have */
    RTR_ERROR_NO_CONTENT,    /* the game or program that a trace was recorded with cannot be found */
    RTR_ERROR_OTHER_CONTENT, /* the one given is not the one that was recorded */
    RTR_ERROR_OTHER_STATE,   /* a savestate belongs to another build of the content, though it may fit this one */
    RTR_ERROR_NO_CORE,       /* no core is installed, or known, for the content */
    RTR_ERROR_NO_FIRMWARE,   /* a console's BIOS cannot be found */
    RTR_ERROR_NO_BUS,        /* the answer needs bus cycles, and the trace was recorded without them */
} rtr_error_code;

typedef struct rtr_error {
    rtr_error_code code;
    char message[1020]; /* one sentence for a person: which file, where in it, and why */
} rtr_error;

#endif
