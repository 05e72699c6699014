/* Files and folders that must not outlive the program. Once rtr_program_start has been called, they are removed even
 * if it is interrupted, crashes or is killed. */
#ifndef RTR_TRACE_BASE_OS_TEMPORARY_H
#define RTR_TRACE_BASE_OS_TEMPORARY_H

#include "trace/base/error.h"

/* Makes a private folder retrace-PURPOSE-XXXX in the system's temporary folder, and gives its path, or NULL. */
char *rtr_temporary_folder(const char *purpose, rtr_error *error);
/* An unused path in the same folder as another, for the caller to create and perhaps rename over it. Or NULL. */
char *rtr_temporary_beside(const char *path, rtr_error *error);
/* Removes whatever is at a path from above, with all that it holds, and frees the path. It may be NULL. */
void rtr_temporary_remove(char *path);

#endif
