/* Recording a pad script or a movie on some content, from power-on or from a frame of another trace.
 *
 *     rtr_record_trace(&(rtr_record_desc){.machine.content = "game.nes", .script = "route.pad"}, RTR_EFFORT_QUICK,
 *                      &trace, &ending, error);
 *
 * A caller with a writer or a loop of its own takes the steps one by one: open, attach, run, close.
 */
#ifndef RTR_REPLAY_RECORD_H
#define RTR_REPLAY_RECORD_H

#include "replay/archives/unpack.h"
#include "replay/movies/movie.h"
#include "replay/replay.h"

typedef struct rtr_record_desc {
    rtr_machine_desc machine;
    const char *script; /* the path of a pad script, or NULL */
    const char *movie;  /* the path of a movie, in place of a script */
    int64_t movie_offset;
    const char *symbols;   /* for the names of the script and ranges; NULL to look beside the content */
    const char *leave_out; /* "RANGE,RANGE..." to record only check values of, or NULL */
    const char *save;      /* the path of a battery save to switch on with, or NULL */
    const char *state;     /* the path of a savestate to load before the first frame, or NULL */
    uint64_t frames;       /* with 0, until the inputs end, or without inputs until the program does */
    bool other_content;    /* allow content other than the movie's or the origin's */
    bool other_savestates; /* as in rtr_replay_desc, and for `state` */
    rtr_trace *origin;     /* branch from this trace; NULL starts at power-on */
    uint64_t origin_frame;
    rtr_progress progress;
} rtr_record_desc;

typedef struct rtr_recording {
    rtr_record_desc desc; /* its content is the bare file */
    rtr_unpacked content;
    rtr_movie movie;
    rtr_option *options; /* the machine's, where the inputs or the start add to them */
    char clock[sizeof "-9223372036854775807"];
    rtr_buffer battery;
    rtr_script *script; /* NULL without inputs */
    rtr_replay *replay; /* of the origin, and then the session's owner; the caller judges its desync */
    rtr_session *session;
} rtr_recording;

/* How a run ended. A fault is a result, and not a failure of the call. */
typedef struct rtr_ending {
    rtr_machine_status status; /* RTR_MACHINE_RUNNING when the machine could have gone on */
    bool early;                /* it ended before its frame limit, or without one before its inputs */
    uint64_t last_frame;
    char reason[sizeof((rtr_machine *)0)->stop_reason];
} rtr_ending;

/* Records into memory. The caller closes the trace. */
bool rtr_record_trace(const rtr_record_desc *desc, rtr_effort effort, rtr_trace **trace, rtr_ending *ending,
                      rtr_error *error);

/* Reads the inputs, and brings the machine to where the recording begins. Close it even after a failure. */
bool rtr_recording_open(const rtr_record_desc *desc, rtr_recording *recording, rtr_error *error);
/* Fails when nothing would ever end rtr_recording_run. */
bool rtr_recording_check_end(const rtr_recording *recording, rtr_error *error);
/* The writer is borrowed, and has no frames yet. */
bool rtr_recording_attach(rtr_recording *recording, rtr_writer *writer, rtr_error *error);
bool rtr_recording_run(rtr_recording *recording, rtr_error *error);
rtr_ending rtr_recording_ending(const rtr_recording *recording);
/* The caller then finishes the writer. */
bool rtr_recording_close(rtr_recording *recording, rtr_error *error);

#endif
