/* One frame of a replay under observation, with the calls followed from a little earlier.
 *
 *     rtr_probe probe = {.step = on_step, .write = on_write, .user = &mine};
 *     rtr_probe_run(&probe, replay, trace, frame, error);
 *     if (rtr_replay_desync(replay)) ...
 */
#ifndef RTR_REPLAY_DEBUG_PROBE_H
#define RTR_REPLAY_DEBUG_PROBE_H

#include "replay/debug/calls.h"
#include "replay/replay.h"

enum { RTR_MOST_CODE_BYTES = 4 };

/* All that is worth showing of an instruction, as things were before it. It outlasts its machine. */
typedef struct rtr_spot {
    const rtr_debugger *debugger;
    rtr_cpu_step step;
    uint8_t code[RTR_MOST_CODE_BYTES];
    size_t code_size; /* 0 where there is no memory */
    uint32_t registers[RTR_MOST_REGISTERS];
    char thread_name[RTR_THREAD_NAME];
    rtr_backtrace backtrace;
} rtr_spot;

typedef struct rtr_probe rtr_probe;

struct rtr_probe {
    /* These are told of the one frame. If its keyframe proves bad it runs again, so `begin` starts afresh. */
    void (*begin)(rtr_probe *probe);
    void (*step)(rtr_probe *probe);
    void (*write)(rtr_probe *probe, const rtr_access *write);
    void *user;
    rtr_source_map source;
    void (*end)(rtr_probe *probe); /* after the frame; it may be NULL */

    /* For them to read. */
    rtr_machine *machine;
    rtr_cpu_step at; /* the last step that began */
    bool has_stepped;

    rtr_calls calls;
    bool is_in_frame;
};

/* Whether the machine that recorded a trace is of a kind that has a debugger. */
bool rtr_probe_suits(const rtr_trace *trace);
/* Leaves the replay after the frame. Its machine must have a debugger. A desync is for the caller to look for. */
bool rtr_probe_run(rtr_probe *probe, rtr_replay *replay, rtr_trace *trace, uint64_t frame, rtr_error *error);

/* In a callback: the bytes of the last step's instruction, and how many they are. The rest are 0. */
size_t rtr_probe_read_code(const rtr_probe *probe, uint8_t code[RTR_MOST_CODE_BYTES]);
void rtr_probe_take_spot(const rtr_probe *probe, rtr_spot *spot);
/* The same for the call in which a thread is waiting. Its registers are as the call will leave them. */
void rtr_probe_take_waiting_spot(rtr_probe *probe, const rtr_call *call, rtr_spot *spot);

#endif
