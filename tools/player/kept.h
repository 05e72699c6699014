/* What `play` keeps for next time, in a folder of ours for each game: its battery and its savestate slots. */
#ifndef RTR_TOOLS_PLAYER_KEPT_H
#define RTR_TOOLS_PLAYER_KEPT_H

#include "replay/record.h"
#include "trace/base/file.h"

/* Start from the zero value. */
typedef struct kept_game {
    char content_hash[RTR_SHA256_TEXT];
    char *folder; /* NULL when the user has no home */
    char *battery_path;
    rtr_buffer on_disk;   /* the file that this run goes on from, and may therefore replace */
    rtr_buffer last_seen; /* the machine's battery, when it last needed no writing */
    bool has_written;
    bool has_failed;
} kept_game;

/* Finds the folder. A run that has no start of its own is given the battery there, unless it is to be fresh. */
bool kept_open(kept_game *kept, rtr_record_desc *desc, bool fresh, rtr_error *error);
void kept_close(kept_game *kept);

/* Before the first frame: a battery that stays as it is now needs no keeping, unless the user brought it. */
void kept_watch_battery(kept_game *kept, const rtr_recording *recording);
/* Writes the battery if it has changed. A failure is only warned of, since the trace can give the save back. */
void kept_update_battery(kept_game *kept, rtr_session *session, rtr_warnings warnings);

/* Slots count from 1, and each core has its own. Reading an empty one leaves the buffer empty. */
bool kept_write_slot(const kept_game *kept, const char *core, unsigned slot, const rtr_buffer *state, rtr_error *error);
bool kept_read_slot(const kept_game *kept, const char *core, unsigned slot, rtr_buffer *state, rtr_error *error);

#endif
