/* The .rtr file; docs/file-format.md describes it. */
#ifndef RTR_TRACE_FILE_RTR_FILE_H
#define RTR_TRACE_FILE_RTR_FILE_H

#include "trace/base/error.h"

#include <retrace/trace.h>

enum { RTR_FORMAT_VERSION = 2 };

/* While a file is being recorded it is only a placeholder, and its frames are in a store of their own beside it. */
#define RTR_PART_SUFFIX ".part"
#define RTR_PART_ENTRY "trace"

bool rtr_file_write_placeholder(const char *path, rtr_error *error);
/* Whether these are the first bytes of a .rtr file. */
bool rtr_file_has_magic(const char *path);
/* Also opens a file of the wrong length, or with a flipped bit before its chunks. */
bool rtr_file_open_damaged(const char *path, rtr_warnings report, rtr_trace **trace, rtr_error *error);

#endif
