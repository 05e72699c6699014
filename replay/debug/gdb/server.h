/* Serves a recording to GDB, over its remote protocol. Nothing can be written. */
#ifndef RTR_REPLAY_DEBUG_GDB_SERVER_H
#define RTR_REPLAY_DEBUG_GDB_SERVER_H

#include "replay/debug/timeline/timeline.h"

typedef struct rtr_gdb_server rtr_gdb_server;

/* Listens on loopback, and finds the last instruction of the frame. Port 0 becomes a free one. The replay has just been
 * opened, and both are borrowed. A desync is a failure, here and later. */
bool rtr_gdb_open(rtr_replay *replay, rtr_trace *trace, uint64_t frame, uint16_t *port, rtr_gdb_server **server,
                  rtr_error *error);
/* Waits for GDB, and returns when that has gone. */
bool rtr_gdb_serve(rtr_gdb_server *server, rtr_error *error);
/* It may be NULL. */
void rtr_gdb_close(rtr_gdb_server *server);

#endif
