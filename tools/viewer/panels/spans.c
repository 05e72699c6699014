/* The routes that make a file of a span: a cut, or a GIF. The browser saves it, so the server writes nothing. */
#include "replay/repro.h"
#include "replay/video/video.h"
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"
#include "trace/base/os/temporary.h"

#include <stdlib.h>

enum { LARGEST_DOWNLOAD = 1 << 29 };

typedef struct span {
    uint64_t from;
    uint64_t to;
} span;

typedef bool span_writer(view_task *task, span frames, FILE *stream);

static void keep_warning(void *user, const char *message)
{
    json_array_append_new(user, view_text(message));
}

static bool write_cut(view_task *task, span frames, FILE *stream)
{
    rtr_error *error = &task->request.error;
    rtr_trace *cut = NULL;
    bool ok = rtr_repro_cut(task->traces[0], &task->replays[0], frames.from, frames.to, &cut, error) &&
              rtr_trace_write(cut, stream, error);
    rtr_trace_close(cut);
    return ok;
}

static bool write_gif(view_task *task, span frames, FILE *stream)
{
    rtr_video_desc desc = {.replay = task->replays[0],
                           .kind = RTR_VIDEO_GIF,
                           .from = frames.from,
                           .to = frames.to,
                           .overlay = view_argument(&task->request, "overlay")};
    return rtr_video_write(task->traces[0], &desc, stream, &task->request.error);
}

static bool write_through(view_task *task, span_writer *write, span frames, const char *path)
{
    rtr_error *error = &task->request.error;
    rtr_output output;
    if (!rtr_output_open(path, RTR_REPLACE_NOTHING, &output, error))
        return false;
    if (!write(task, frames, output.stream)) {
        rtr_output_abandon(&output);
        return false;
    }
    return rtr_output_commit(&output, error) && rtr_file_read(path, LARGEST_DOWNLOAD, &task->request.file, error);
}

static bool make_file(view_task *task, span_writer *write)
{
    view_request *request = &task->request;
    span frames;
    if (!view_need_frame_of(request, "from", task->traces[0], &frames.from) ||
        !view_need_number(request, "to", frames.from, rtr_trace_last_frame(task->traces[0]), &frames.to))
        return false;
    char *folder = rtr_temporary_folder("view", &request->error);
    if (!folder)
        return false;
    request->json = json_pack("{s:[]}", "warnings");
    task->replays[0].machine.warnings = (rtr_warnings){keep_warning, json_object_get(request->json, "warnings")};
    char *path = rtr_format("%s/span", folder);
    bool ok = path ? write_through(task, write, frames, path) : rtr_fail_memory(&request->error);
    free(path);
    rtr_temporary_remove(folder);
    return ok;
}

bool view_make_cut(view_task *task)
{
    return make_file(task, write_cut);
}

bool view_make_gif(view_task *task)
{
    return make_file(task, write_gif);
}

bool view_get_cut(view_request *request)
{
    return view_run_task(request, VIEW_TASK_CUT, NULL);
}

bool view_get_gif(view_request *request)
{
    return view_run_task(request, VIEW_TASK_GIF, NULL);
}
