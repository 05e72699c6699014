/* The columns and properties whose meaning writers and readers agree on. */
#ifndef RTR_TRACE_MODEL_NAMES_H
#define RTR_TRACE_MODEL_NAMES_H

#include <stdbool.h>

/* Signals: check values of what was shown and heard. */
#define RTR_NAME_PICTURE "picture"
#define RTR_NAME_AUDIO "audio"
/* A signal: 0 while the drive's lid is shut, and while it is open the disc that is put in, counted from 1. */
#define RTR_NAME_DISC "disc"

/* A signal: 1 on a frame just before which the console was reset. */
#define RTR_NAME_RESET "reset"
/* A signal: a state was saved just before this frame, on a core that is disturbed by that. */
#define RTR_NAME_SAVED "saved"

/* Events. */
#define RTR_NAME_STDOUT "stdout"         /* text; the events joined end to end are the program's output */
#define RTR_NAME_SCREENSHOT "screenshot" /* a PNG of the picture at its frame */
#define RTR_NAME_KEYFRAME "keyframe"     /* a savestate of the machine after its frame */
#define RTR_NAME_LOAD "load"             /* a state was loaded just before its frame ran; holds the state if known */
#define RTR_NAME_LEAD_IN "lead_in"       /* on the first frame, in place of a keyframe: see replay/lead_in.h */
#define RTR_NAME_SAVE "save"             /* on the first frame: the battery that the machine was switched on with */
#define RTR_NAME_POKE "poke"             /* text: see trace/query/poke.h */
#define RTR_NAME_LOAD_SAVED "load.saved" /* with a load of this run's own state: the frame it is from, in decimal */
#define RTR_NAME_SETTINGS "settings"     /* JSON: the options, cheats and devices from this frame on */
#define RTR_NAME_STOP "stop"             /* why the machine stopped: text that begins with "exit" or "fault" */
/* Begins the names of what the PSP notes about a program: its calls, threads and so on. */
#define RTR_NAME_PSP_PREFIX "psp."
/* The hashes of what a PSP read from the host's files. */
#define RTR_NAME_PSP_HOST "psp.host"
/* The PSP's program counter at fixed steps, as little-endian 32-bit words. */
#define RTR_NAME_PSP_SAMPLES "psp.samples"

/* Properties. */
#define RTR_KEY_CONTENT_NAME "content.name"
#define RTR_KEY_CONTENT_SIZE "content.size"
#define RTR_KEY_CONTENT_HASH "content.sha256"
#define RTR_KEY_GAME_HASH "content.ra_hash" /* by which RetroAchievements knows the game */
#define RTR_KEY_CORE_NAME "core.name"
#define RTR_KEY_CORE_VERSION "core.version"
#define RTR_KEY_CORE_HASH "core.sha256"
#define RTR_KEY_OPTION_PREFIX "option."
#define RTR_KEY_MEDIA_PREFIX "media."   /* a hash of what the machine reads besides the content, such as a BIOS */
#define RTR_KEY_FRAME_RATE "frame_rate" /* frames in 1,000 seconds */
#define RTR_KEY_MOVIE_EMULATOR "movie.emulator"
#define RTR_KEY_START "start"
#define RTR_KEY_START_SAVE "start.save"   /* a hash of the battery that the run began with */
#define RTR_KEY_START_STATE "start.state" /* a hash of the savestate that was loaded before frame 0 */
#define RTR_KEY_KIND "kind"               /* set when the trace is less than the run it came from */
#define RTR_KEY_LEFT_OUT "left_out"       /* the addresses that the recording has only check values of */
#define RTR_KEY_SHOTS "shots"           /* in a stripped trace: the frames that had a screenshot, with commas between */
#define RTR_KEY_UNFINISHED "unfinished" /* the last frame, where a crash or damage ended it and not its recorder */

/* Followed by the name of an RTR_COLUMN_UNRESTORED signal: the frame from which it matches, in a run from the keyframe
 * that the trace begins with. */
#define RTR_KEY_EXACT_PREFIX "exact."

#define RTR_START_POWER_ON "power-on"
#define RTR_START_KEYFRAME "keyframe" /* the first frame was restored, not run */

#define RTR_KIND_CUT "cut"
#define RTR_KIND_STRIPPED "stripped"

/* Whether a replay reads this column in order to run, and not to compare. */
bool rtr_name_is_of_input(const char *column_name);

#endif
