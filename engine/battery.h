/* Battery saves as other emulators write them: padded, cut short, or with a header or a clock of their own. */
#ifndef RTR_ENGINE_BATTERY_H
#define RTR_ENGINE_BATTERY_H

#include "engine/machine.h"
#include "trace/base/reader.h"

enum { RTR_GB_CLOCK_REGISTERS = 5, RTR_GB_CLOCK_SIZE = 48, RTR_GBA_CLOCK_SIZE = 16 };

/* Copies a save without its clock into a cartridge's memory, or a PS1's card. Fails for one that cannot be this
 * cartridge's. The console may be NULL. */
bool rtr_battery_fit(rtr_reader save, const rtr_console_map *console, uint8_t *memory, size_t size, rtr_error *error);

/* Takes the clock off the end of a Game Boy's or Game Boy Advance's save. It is empty when there is none. */
rtr_reader rtr_battery_take_clock(rtr_reader *save, const rtr_console_map *console);
/* When such a clock was saved, in seconds since 1970; 0 if it does not say. */
int64_t rtr_battery_clock_date(rtr_reader clock);

/* The Game Boy's clock counts seconds, minutes, hours and 512 days. */
int64_t rtr_gb_clock_seconds(rtr_reader clock);
void rtr_gb_clock_put(rtr_buffer *save, const uint8_t registers[RTR_GB_CLOCK_REGISTERS], int64_t date);
/* For a clock that read 0 at `origin`, which is all that Gambatte keeps of it. */
void rtr_gb_clock_put_since(rtr_buffer *save, int64_t origin, int64_t date);
/* The Game Boy Advance's is a calendar. */
void rtr_gba_clock_put(rtr_buffer *save, int64_t date);

#endif
