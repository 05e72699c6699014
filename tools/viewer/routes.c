#include "tools/viewer/routes.h"

#include <string.h>

static const struct {
    const char *method;
    const char *url;
    view_route *answer;
} routes[] = {
    // clang-format off
    {"GET", "/api/traces", view_get_traces},
    {"GET", "/api/trace", view_get_trace},
    {"GET", "/api/damage", view_get_damage},
    {"GET", "/api/trial", view_get_trial},
    {"POST", "/api/set", view_post_set},
    {"GET", "/api/frames", view_get_frames},
    {"GET", "/api/plot", view_get_plot},
    {"GET", "/api/change", view_get_change},
    {"GET", "/api/picture", view_get_picture},
    {"POST", "/api/marker", view_post_marker},
    {"GET", "/api/diff", view_get_diff},
    {"GET", "/api/parting", view_get_parting},
    {"GET", "/api/events", view_get_events},
    {"GET", "/api/memory", view_get_memory},
    {"GET", "/api/names", view_get_names},
    {"GET", "/api/place", view_get_place},
    {"GET", "/api/search", view_get_search},
    {"GET", "/api/why", view_get_why},
    {"GET", "/api/listing", view_get_listing},
    {"GET", "/api/assertion", view_get_assertion},
    {"GET", "/api/cut", view_get_cut},
    {"GET", "/api/gif", view_get_gif},
    // clang-format on
};

view_route *view_find_route(const char *method, const char *url)
{
    for (size_t i = 0; i < RTR_COUNT(routes); i++)
        if (strcmp(url, routes[i].url) == 0 && strcmp(method, routes[i].method) == 0)
            return routes[i].answer;
    return NULL;
}
