/* Emitting a trace from an emulator.
 *
 *     rtr_writer *writer;
 *     rtr_writer_create("run.rtr", 0, &writer, &error);
 *     rtr_column pad = rtr_writer_add_signal(writer, "pad.0");
 *     rtr_writer_add_memory(writer, "ram", 0x0000, ram, sizeof ram);
 *     while (run_one_frame(buttons)) {
 *         rtr_writer_set(writer, pad, buttons);
 *         rtr_writer_end_frame(writer, &error);
 *     }
 *     rtr_writer_finish(writer, &error);
 *
 * Compression and disk writes happen on other threads. If the process dies or the disk fills, all but the last second
 * still opens. Calls without an error argument keep their failure for the next call that has one.
 */
#ifndef RETRACE_WRITER_H
#define RETRACE_WRITER_H

#include <retrace/trace.h>

typedef struct rtr_writer rtr_writer;

enum { RTR_WRITER_REPLACE = 1 };

/* Nothing is written or replaced before the first frame ends. Until the writer finishes, the frames are kept beside
 * the file in PATH.part. */
RTR_API bool rtr_writer_create(const char *path, unsigned flags, rtr_writer **writer, rtr_error *error);

/* Columns are added before the first frame ends. A name that is already there gives the same column again. */
RTR_API rtr_column rtr_writer_add_signal(rtr_writer *writer, const char *name);
RTR_API rtr_column rtr_writer_add_events(rtr_writer *writer, const char *name);
/* The bytes stay the caller's, and are searched for changes at the end of every frame. Regions do not overlap. */
RTR_API rtr_column rtr_writer_add_memory(rtr_writer *writer, const char *name, uint32_t address, const void *bytes,
                                         size_t size);
/* Gives the trace a console's address map, before the first frame ends. The name is such as "nes", "gba" or "ps1". */
RTR_API void rtr_writer_set_console(rtr_writer *writer, const char *name);

/* Names, keys and values are UTF-8, and are copied. */
RTR_API void rtr_writer_set_property(rtr_writer *writer, const char *key, const char *value);
/* Names the frame in progress. A name used again moves its marker. */
RTR_API void rtr_writer_mark(rtr_writer *writer, const char *name);

/* The value that a signal has when the frame ends is the one recorded, and it holds until it is set again. */
RTR_API void rtr_writer_set(rtr_writer *writer, rtr_column signal, int64_t value);
RTR_API void rtr_writer_emit(rtr_writer *writer, rtr_column events, const void *bytes, size_t size);
RTR_API bool rtr_writer_end_frame(rtr_writer *writer, rtr_error *error);

/* Seals the frames that have ended, and frees the writer even when it fails. */
RTR_API bool rtr_writer_finish(rtr_writer *writer, rtr_error *error);

#endif
