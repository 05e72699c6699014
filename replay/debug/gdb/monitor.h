/* GDB's `monitor` commands. */
#ifndef RTR_REPLAY_DEBUG_GDB_MONITOR_H
#define RTR_REPLAY_DEBUG_GDB_MONITOR_H

#include "replay/debug/timeline/timeline.h"

/* Appends what the user is to read. True if the command asks for a motion. */
bool rtr_gdb_monitor(rtr_trace *trace, rtr_instant place, const char *command, rtr_buffer *text, rtr_motion *motion);
/* What to tell the user after that motion. */
void rtr_gdb_report_arrival(rtr_instant place, rtr_buffer *text);

#endif
