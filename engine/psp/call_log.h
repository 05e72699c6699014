/* The system calls in a trace, and those that failed: see columns.h. Nothing is emitted while no writer is attached. */
#ifndef RTR_ENGINE_PSP_CALL_LOG_H
#define RTR_ENGINE_PSP_CALL_LOG_H

#include "engine/psp/psp.h"

/* One of these two ends each call. The import is "LIBRARY:NID". */
void psp_log_call(psp_machine *psp, const psp_function *function, const uint32_t *arguments, uint32_t result);
void psp_log_unknown_call(psp_machine *psp, const char *import);
/* A call that waited has its result. `is_news` is false when that was settled before the wait. */
void psp_log_return(psp_machine *psp, uint32_t nid, uint32_t thread, uint32_t result, bool is_news);

/* For the call in progress: a path that it was given, which is shown if it fails. The device may be NULL. */
void psp_log_path(psp_machine *psp, const char *device, const char *path);
/* And an error that the program gets in another way than as the call's result. */
void psp_log_error(psp_machine *psp, uint32_t error);

void psp_call_log_frame(psp_machine *psp);

#endif
