/* A battery save on the disk. Most are one file. The PSP's is a folder, which in memory is a MessagePack map from each
 * file's path to its bytes. */
#ifndef RTR_REPLAY_STARTS_SAVE_FILE_H
#define RTR_REPLAY_STARTS_SAVE_FILE_H

#include "engine/machine.h"
#include "trace/base/guard.h"

enum { RTR_MAX_SAVE_SIZE = 128 << 20 };

/* Fills an empty buffer, and describes it. It takes in RetroArch's .rtc file of the same stem. */
bool rtr_save_read(const char *path, rtr_buffer *bytes, rtr_battery *battery, rtr_error *error);
/* Writes NAME.srm as RetroArch has it, with a Game Boy's clock in NAME.rtc, in the form that this core wants. */
bool rtr_save_write_srm(const rtr_buffer *battery, const char *console, const char *core, const char *path,
                        rtr_replace replace, rtr_error *error);
/* Writes the files of such a map under a folder. */
bool rtr_save_write_folder(const rtr_buffer *battery, const char *folder, rtr_replace replace, rtr_error *error);

#endif
