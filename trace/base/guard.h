/* What a new file may take the place of. Every output goes through rtr_output_open, which asks here. */
#ifndef RTR_TRACE_BASE_GUARD_H
#define RTR_TRACE_BASE_GUARD_H

#include "trace/base/error.h"

/* The first two are a user's "replace it", as false and true. */
typedef enum rtr_replace {
    RTR_REPLACE_NOTHING,
    RTR_REPLACE_ANY, /* but for an input */
    /* For a result that every run writes again: an empty file or one of its own kind, but for an input. */
    RTR_REPLACE_TRACE,
    RTR_REPLACE_PICTURE,
    RTR_REPLACE_JUNIT,
    RTR_REPLACE_LCOV,
    RTR_REPLACE_EDITED, /* the file that was read in order to be changed */
} rtr_replace;

/* Fails with RTR_ERROR_EXISTS where RTR_REPLACE_ANY would not. Call it early, to refuse before a long job. */
bool rtr_output_check(const char *path, rtr_replace replace, rtr_error *error);
/* The error for a file or trace that is in the way. */
bool rtr_fail_exists(rtr_error *error, const char *name);

/* From now on every file that this process reads is an input, by whatever path or link. It is for a program that does
 * one job: a library's host may well read a file and later replace it. */
void rtr_inputs_protect(void);
/* rtr_file_open does this itself. `member` is a name within the file, or NULL for all of it. */
void rtr_input_note(const char *path, const char *member);
bool rtr_is_input(const char *path, const char *member);
bool rtr_fail_input(rtr_error *error, const char *name);

#endif
