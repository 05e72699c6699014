/* Recording check values in place of some of a machine's memory. */
#ifndef RTR_REPLAY_LEAVE_OUT_H
#define RTR_REPLAY_LEAVE_OUT_H

#include "replay/session.h"

/* For a session that is yet to be attached to its writer. The list is "RANGE,RANGE...", whose names are those of the
 * content, or of the file `symbols` unless that is NULL. */
bool rtr_leave_out(rtr_session *session, const char *list, const char *content, const char *symbols,
                   rtr_warnings warnings, rtr_error *error);

#endif
