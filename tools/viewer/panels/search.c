/* The route that finds addresses by how they behaved, as `search` does. */
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"
#include "trace/query/search_report.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_MATCHES = 100 };

static bool take_conditions(view_request *request, rtr_search_desc *desc)
{
    static const char *const keys[] = {
        [RTR_SEARCH_ROSE] = "rose",       [RTR_SEARCH_FELL] = "fell",   [RTR_SEARCH_STAYED] = "stayed",
        [RTR_SEARCH_CHANGED] = "changed", [RTR_SEARCH_STILL] = "still", [RTR_SEARCH_EQUALS] = "equals",
    };
    for (const rtr_option *given = request->arguments.items; given != RTR_ARRAY_END(request->arguments); given++) {
        for (size_t behaviour = 0; behaviour < RTR_COUNT(keys); behaviour++) {
            if (strcmp(given->key, keys[behaviour]) != 0)
                continue;
            if (desc->condition_count == RTR_MAX_SEARCH_CONDITIONS)
                return rtr_fail(&request->error, RTR_ERROR_INVALID, "a search has at most %d conditions",
                                RTR_MAX_SEARCH_CONDITIONS);
            desc->conditions[desc->condition_count++] = (rtr_search_condition){(rtr_behaviour)behaviour, given->value};
        }
    }
    return desc->condition_count || rtr_fail(&request->error, RTR_ERROR_INVALID, "a search needs a condition");
}

bool view_search(view_task *task)
{
    view_request *request = &task->request;
    rtr_search_desc desc = {.range = view_argument(request, "range"), .limit = LISTED_MATCHES};
    const char *size;
    if (!view_need_text(request, "size", &size) || !rtr_search_parse_size(&desc, size, &request->error) ||
        !take_conditions(request, &desc))
        return false;
    rtr_search_result result;
    bool ok = rtr_search(task->traces[0], &desc, &result, &request->error) &&
              rtr_search_json(task->traces[0], &desc, &result, false, &request->json, &request->error);
    free(result.addresses.items);
    return ok;
}

bool view_get_search(view_request *request)
{
    return view_run_task(request, VIEW_TASK_SEARCH, NULL);
}
