/* The route that says who wrote a value, as `who-wrote` does, with the source text around each call. */
#include "replay/debug/report/writes.h"
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"
#include "trace/base/text.h"

#include <stdlib.h>

enum { MOST_WRITES = 32, LINES_AROUND = 4, LARGEST_SOURCE = 8 << 20 };

bool view_find_writers(view_task *task)
{
    view_request *request = &task->request;
    rtr_write_question question = {task->traces[0], .last_cycle = RTR_MAX_TIME, .count = 1, .replay = task->replays[0]};
    const char *value;
    if (!view_need_text(request, "value", &value) ||
        !view_need_frame_of(request, "frame", question.trace, &question.frame) ||
        !view_take_number(request, "count", 1, MOST_WRITES, &question.count) ||
        !rtr_write_question_aim(&question, value, &request->error))
        return false;
    if (rtr_writes_json(&question, &request->json, &request->error))
        return true;
    /* Without the game, the frame is still known. */
    json_object_set_new(request->json, "problem", view_text(request->error.message));
    return json_array_size(json_object_get(request->json, "writes")) > 0;
}

/* Symbols may name any file at all, so only those under the viewed paths are read. Takes the path. */
static json_t *read_excerpt(const view_library *library, char *path, size_t line)
{
    rtr_file_status status = path ? rtr_file_status_of(path) : (rtr_file_status){0};
    rtr_error ignored;
    rtr_lines lines;
    if (status.kind != RTR_FILE_REGULAR || status.size > LARGEST_SOURCE || !view_library_contains(library, path) ||
        !rtr_lines_open(path, &lines, &ignored)) {
        free(path);
        return NULL;
    }
    json_t *excerpt = json_array();
    while (rtr_lines_next(&lines) && lines.number <= line + LINES_AROUND)
        if (lines.number + LINES_AROUND >= line)
            json_array_append_new(excerpt, json_pack("[o, o]", view_integer(lines.number), view_text(lines.text)));
    rtr_lines_close(&lines, &ignored);
    free(path);
    return excerpt;
}

/* A relative path is from where the compiler ran, which is likely to be beside the trace, or here. */
static void add_excerpt(const view_library *library, const char *folder, json_t *level)
{
    const char *file = json_string_value(json_object_get(level, "file"));
    size_t line = (size_t)json_integer_value(json_object_get(level, "line"));
    if (!file)
        return;
    json_t *excerpt =
        rtr_path_is_absolute(file) ? NULL : read_excerpt(library, rtr_format("%s/%s", folder, file), line);
    if (!excerpt)
        excerpt = read_excerpt(library, rtr_format("%s", file), line);
    if (excerpt)
        json_object_set_new(level, "excerpt", excerpt);
}

bool view_get_why(view_request *request)
{
    if (!view_run_task(request, VIEW_TASK_WHY, NULL))
        return false;
    char *folder = rtr_path_folder(view_argument(request, "trace"));
    if (!folder)
        return rtr_fail_memory(&request->error);
    const json_t *writes = json_object_get(request->json, "writes");
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const json_t *stack = json_object_get(json_array_get(writes, i), "stack");
        for (size_t level = 0; level < json_array_size(stack); level++)
            add_excerpt(request->library, folder, json_array_get(stack, level));
    }
    free(folder);
    return true;
}
