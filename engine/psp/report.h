/* What the machine tells the trace: see columns.h. Each of these emits nothing while no writer is attached. */
#ifndef RTR_ENGINE_PSP_REPORT_H
#define RTR_ENGINE_PSP_REPORT_H

#include "engine/psp/columns.h"
#include "engine/psp/kernel/threads.h"

/* NULL is going idle. */
void psp_report_switch(psp_machine *psp, const psp_thread *thread);
void psp_report_sample(psp_machine *psp, uint32_t pc);
void psp_report_output(psp_machine *psp, bool is_standard_output, const void *text, size_t size);
void psp_report_host(psp_machine *psp, const char *operation, const char *device, const char *path, uint64_t hash);
/* Tells the user once, whether or not a writer is attached. */
RTR_PRINTF(2) void psp_report_warning(psp_machine *psp, const char *format, ...);
void psp_report_screenshot(psp_machine *psp);
/* After every library has ended its frame. */
void psp_report_frame(psp_machine *psp);

#endif
