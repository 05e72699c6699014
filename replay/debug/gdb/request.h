/* What a packet from GDB asks for. */
#ifndef RTR_REPLAY_DEBUG_GDB_REQUEST_H
#define RTR_REPLAY_DEBUG_GDB_REQUEST_H

#include "replay/debug/timeline/timeline.h"

enum { RTR_GDB_COMMAND_TEXT = 512, RTR_GDB_ANY_THREAD = 0 };

typedef enum rtr_gdb_verb {
    RTR_GDB_UNKNOWN,
    RTR_GDB_MALFORMED,
    RTR_GDB_CONSTANT, /* its answer is always `answer` */
    RTR_GDB_WRITE,
    RTR_GDB_STOP_ACKNOWLEDGING,
    RTR_GDB_WHY_STOPPED,
    RTR_GDB_DESCRIBE_TARGET, /* `size` bytes from the offset `address` */
    RTR_GDB_LOAD_OFFSET,
    RTR_GDB_READ_REGISTERS,
    RTR_GDB_READ_MEMORY,
    RTR_GDB_ADD_TRAP,
    RTR_GDB_REMOVE_TRAP,
    RTR_GDB_LIST_THREADS,
    RTR_GDB_CURRENT_THREAD,
    RTR_GDB_DESCRIBE_THREAD,
    RTR_GDB_IS_THREAD_ALIVE,
    RTR_GDB_LOOK_AT_THREAD,
    RTR_GDB_MOVE_THREAD,
    RTR_GDB_MOVE,
    RTR_GDB_MONITOR,
    RTR_GDB_DETACH,
    RTR_GDB_KILL,
} rtr_gdb_verb;

typedef struct rtr_gdb_request {
    rtr_gdb_verb verb;
    const char *answer;
    uint32_t address;
    uint32_t size;
    uint32_t thread; /* as GDB numbers it */
    rtr_trap_kind trap;
    rtr_motion_kind motion;
    char command[RTR_GDB_COMMAND_TEXT];
} rtr_gdb_request;

void rtr_gdb_parse(const char *text, rtr_gdb_request *request);

#endif
