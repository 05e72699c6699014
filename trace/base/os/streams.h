/* The standard streams. */
#ifndef RTR_TRACE_BASE_OS_STREAMS_H
#define RTR_TRACE_BASE_OS_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

bool rtr_stream_is_terminal(FILE *stream);
/* Where a standard stream is closed, the next file to be opened takes its place, and whatever is then printed lands in
 * that file. Call this before opening one to write. Using such a stream still fails afterwards. */
void rtr_streams_reserve(void);
/* For a stream that could not be written. If that is because it is a pipe that nobody reads any more, a program of ours
 * ends without a word, as by SIGPIPE. */
void rtr_stream_end_if_unread(FILE *stream);

/* Throws away what is printed to standard output, by any means, between muting and unmuting. Not for several threads
 * at once. */
void rtr_stdout_mute(void);
void rtr_stdout_unmute(void);
/* Drops each piece of text for stderr that begins so, until it is called with NULL. Windows' C library
 * has no way to, and there all gets through. */
void rtr_stderr_filter(const char *unwanted);

#endif
