/* Every route. docs/viewer.md gives their arguments and answers. */
#ifndef RTR_TOOLS_VIEWER_ROUTES_H
#define RTR_TOOLS_VIEWER_ROUTES_H

#include "tools/viewer/request.h"

/* It is called with the library's lock held, and returns with it held. */
typedef bool view_route(view_request *request);

view_route view_get_traces;
view_route view_get_trace;
view_route view_get_damage;
view_route view_get_trial;
view_route view_post_set;
view_route view_get_frames;
view_route view_get_plot;
view_route view_get_change;
view_route view_get_picture;
view_route view_post_marker;
view_route view_get_diff;
view_route view_get_parting;
view_route view_get_events;
view_route view_get_memory;
view_route view_get_names;
view_route view_get_place;
view_route view_get_search;
view_route view_get_why;
view_route view_get_listing;
view_route view_get_assertion;
view_route view_get_cut;
view_route view_get_gif;

/* NULL when there is none. */
view_route *view_find_route(const char *method, const char *url);

#endif
