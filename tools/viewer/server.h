/* HTTP on the loopback address: who may ask, the page's files, and the routes. */
#ifndef RTR_TOOLS_VIEWER_SERVER_H
#define RTR_TOOLS_VIEWER_SERVER_H

#include "tools/viewer/library.h"

typedef struct view_server {
    view_library *library;
    struct view_replayers *replayers;
    struct view_jobs *jobs;
    uint16_t port; /* 0 becomes a free one */
    struct MHD_Daemon *daemon;
} view_server;

/* Serves from threads of its own until it is stopped. */
bool view_server_start(view_server *server, rtr_error *error);
void view_server_stop(view_server *server);

#endif
