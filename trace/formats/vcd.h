/* The bus as a Value Change Dump (IEEE 1364), for waveform viewers. */
#ifndef RTR_TRACE_FORMATS_VCD_H
#define RTR_TRACE_FORMATS_VCD_H

#include "trace/read/bus_history.h"

#include <stdio.h>

/* The cycles from `first` and before `end`, a microsecond each. The caller looks for write errors on the stream. */
bool rtr_bus_write_vcd(rtr_bus_history *history, uint64_t first, uint64_t end, FILE *out, rtr_error *error);

#endif
