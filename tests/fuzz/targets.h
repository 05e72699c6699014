/* Each target feeds bytes to our parsers, and uses what they accept. It may refuse them, but not crash, leak or hang.
 */
#ifndef RTR_TESTS_FUZZ_TARGETS_H
#define RTR_TESTS_FUZZ_TARGETS_H

#include "trace/base/buffer.h"

#include <retrace/trace.h>

/* True when the input was accepted. */
typedef bool fuzz_target(const uint8_t *bytes, size_t size);

fuzz_target fuzz_traces, fuzz_recordings, fuzz_logs, fuzz_answers, fuzz_queries;
fuzz_target fuzz_sets, fuzz_notes, fuzz_assertions, fuzz_scripts, fuzz_movies;
fuzz_target fuzz_starts;
fuzz_target fuzz_symbols;
fuzz_target fuzz_packets;
fuzz_target fuzz_patterns;
fuzz_target fuzz_ps1_printf;
fuzz_target fuzz_archives;
fuzz_target fuzz_tracks, fuzz_settings;
fuzz_target fuzz_savestates, fuzz_executables, fuzz_discs, fuzz_headers;
fuzz_target fuzz_packed_relocations, fuzz_mp3;
fuzz_target fuzz_cartridges, fuzz_nes_states;

extern rtr_error fuzz_error;

/* The folder for the inputs that parsers want as files; it ends with a slash. */
void fuzz_use_folder(const char *path);
/* The path lasts until the next call. */
const char *fuzz_file(const char *name, const void *bytes, size_t size);
/* Reads all of a trace, as the commands do, and closes it. */
bool fuzz_use_trace(rtr_trace *trace);

/* A trace without its checksums and compression, which mutations would never get past. fuzz_traces takes this form
 * too. */
bool fuzz_unseal(rtr_trace *trace, rtr_buffer *out);
/* fuzz_savestates takes a PSP's state without its memory, which is this long with what comes before it. */
size_t fuzz_psp_memory_end(void);
/* An input for fuzz_cartridges, and one for fuzz_nes_states, which takes a mapper's number and then a state. */
void fuzz_nes_cartridge(uint8_t mapper, rtr_buffer *file);
bool fuzz_nes_state(uint8_t mapper, rtr_buffer *input);

#endif
