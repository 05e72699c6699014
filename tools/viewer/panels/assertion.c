/* The route that gives what is on the page as a test. */
#include "tools/checks/assertions/moment.h"
#include "tools/viewer/achievements.h"
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"

#include <stdlib.h>
#include <string.h>

/* A test is shared with other machines, so a file under the current folder is named from there. */
static void shorten_paths(rtr_words *paths)
{
    char *here = rtr_path_real(".");
    for (size_t i = 0; here && i < paths->count; i++)
        if (rtr_path_is_within(paths->items[i], here))
            paths->items[i] += strlen(here) + strlen(rtr_path_joint(here));
    free(here);
}

bool view_make_assertion(view_task *task)
{
    view_request *request = &task->request;
    const char *stored = view_stored_name(task->names[0]);
    shorten_paths(&task->files);
    test_moment moment = {.trace = task->traces[0],
                          .trace_name = stored ? stored : task->names[0],
                          .set_files = task->files,
                          .symbols = task->symbols,
                          .achievement = view_argument(request, "achievement"),
                          .leaderboard = view_argument(request, "leaderboard")};
    bool ok = view_need_frame_of(request, "frame", moment.trace, &moment.frame);
    for (const rtr_option *given = request->arguments.items; ok && given != RTR_ARRAY_END(request->arguments); given++)
        ok = strcmp(given->key, "value") != 0 || rtr_words_add(&moment.values, strdup(given->value), &request->error);
    rtr_buffer text = {0};
    ok = ok && test_moment_write(&moment, &text, &request->error);
    request->json = json_pack("{s:o}", "text", view_take_text(&text));
    rtr_words_free(&moment.values);
    return ok;
}

bool view_get_assertion(view_request *request)
{
    view_entry *entry;
    if (!view_need_trace(request, "trace", &entry) || !view_cheevos_update(request->library, entry, &request->error))
        return false;
    return view_run_task(request, VIEW_TASK_ASSERTION, &entry->cheevos->files.used);
}
