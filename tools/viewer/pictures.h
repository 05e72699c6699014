/* The server's side of its projectors; see projector.h. */
#ifndef RTR_TOOLS_VIEWER_PICTURES_H
#define RTR_TOOLS_VIEWER_PICTURES_H

#include "tools/cli/cli.h"

typedef struct view_projectors view_projectors;

/* Projectors start when they are first needed, with the call's options for machines. */
bool view_projectors_open(const cli_call *call, view_projectors **projectors, rtr_error *error);
/* Ends those that have not been used since then. */
void view_projectors_tidy(view_projectors *projectors, double since);
void view_projectors_close(view_projectors *projectors);

#endif
