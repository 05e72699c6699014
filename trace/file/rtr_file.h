/* The .rtr file; docs/file-format.md describes it. */
#ifndef RTR_TRACE_FILE_RTR_FILE_H
#define RTR_TRACE_FILE_RTR_FILE_H

#include "trace/base/os/shared_file.h"
#include "trace/store/store.h"

enum { RTR_FORMAT_VERSION = 2 };

/* While a file is being recorded it is only a placeholder: see trace/store/part.h. */
#define RTR_PART_SUFFIX ".part"

bool rtr_file_write_placeholder(const char *path, bool replace, uint64_t token, rtr_error *error);
bool rtr_file_is_placeholder(const char *path, uint64_t *token);
/* Whether this is the folder FILE.part, which opens as the trace that it holds. */
bool rtr_names_part(const char *path);
/* Makes one file of an interrupted recording, in place. Any other file stays as it is. */
bool rtr_file_seal(const char *path, rtr_error *error);
/* The same for its recorder. A file that has taken the placeholder's place stays, and so does the part. */
bool rtr_file_seal_from(const char *path, rtr_store *part, uint64_t token, rtr_error *error);
/* Keeps others from changing or replacing a .rtr file. With no such file, `held` is NULL. */
bool rtr_file_hold_if_trace(const char *path, rtr_shared_file **held, rtr_error *error);
/* Whether these are the first bytes of a .rtr file. */
bool rtr_file_has_magic(const char *path);
/* Also opens a file of the wrong length, or with a flipped bit before its chunks. */
bool rtr_file_open_damaged(const char *path, rtr_warnings report, rtr_trace **trace, rtr_error *error);

#endif
