/* A wrapper is a copy of one library, with a .json file beside it that names the real core and the folder for traces.
 * It has the real core's file name, by which RetroArch looks up whether a core has states and what firmware it needs.
 */
#ifndef RTR_TOOLS_RETROARCH_SETUP_H
#define RTR_TOOLS_RETROARCH_SETUP_H

#include "trace/base/error.h"

/* The paths are absolute. */
typedef struct wrapper_setup {
    char *wrapper;
    char *core;
    char *traces;
    char *leave_out; /* ranges, or NULL */
} wrapper_setup;

typedef struct wrapper_order {
    const char *core;   /* a name or a path */
    const char *folder; /* NULL for our own */
    const char *traces; /* the same */
    const char *leave_out;
} wrapper_order;

/* Both fill in a zeroed setup, which needs freeing even after a failure. */
bool wrapper_setup_write(const wrapper_order *order, wrapper_setup *setup, rtr_error *error);
bool wrapper_setup_read(const char *wrapper, wrapper_setup *setup, rtr_error *error);
void wrapper_setup_free(wrapper_setup *setup);

#endif
