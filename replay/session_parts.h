/* What the two parts of a session share: session.c opens one and gives it a writer, and session_frames.c ends that
 * writer's frames. */
#ifndef RTR_REPLAY_SESSION_PARTS_H
#define RTR_REPLAY_SESSION_PARTS_H

#include "engine/pad/columns.h"
#include "replay/game_hash/game_hash.h"
#include "replay/regions.h"
#include "replay/restore.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"

struct rtr_session {
    rtr_machine *machine;
    rtr_warnings warnings;
    char *content_name;
    char content_hash[RTR_SHA256_TEXT];
    char game_hash[RTR_GAME_HASH_TEXT]; /* empty for content that has none */
    uint64_t content_size;
    char core_name[RTR_MAX_NAME + 1];
    rtr_buffer battery;     /* as it was at power-on */
    rtr_buffer settings;    /* as they are now */
    rtr_buffer start_state; /* until it has been loaded */

    rtr_writer *writer;
    bool writer_is_blank;
    rtr_regions regions;
    rtr_pad_columns pads;
    rtr_column picture;
    rtr_column audio;
    rtr_column screenshot;
    rtr_column keyframe;
    rtr_column load;
    rtr_column load_saved;
    rtr_column stop;
    rtr_column poke;
    rtr_column settings_column;
    rtr_column saved;
    uint64_t keyframe_interval;
    bool cannot_save;
    bool opens_trace; /* the next frame, so it needs a keyframe and the settings */
    rtr_buffer scratch;
};

void rtr_session_set_hash(rtr_writer *writer, const char *key, const void *bytes, size_t size);
/* Whether its traces have the signal `saved`. */
bool rtr_session_records_saving(const rtr_machine *machine);

#endif
