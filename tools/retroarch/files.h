/* The files of one sitting. Both functions give a path for the caller to free, or NULL. */
#ifndef RTR_TOOLS_RETROARCH_FILES_H
#define RTR_TOOLS_RETROARCH_FILES_H

#include "trace/base/error.h"

#include <libretro.h>

/* A replay needs the game as a file. One that the frontend has unpacked or patched is kept in the traces' folder. */
char *wrapper_content_path(const struct retro_game_info *game, const char *traces, rtr_error *error);
/* A new name, from the game's and the time of day. */
char *wrapper_trace_path(const char *content, const char *traces, rtr_error *error);

#endif
