/* Assertions that the run is the same as a golden trace. */
#include "replay/symbols.h"
#include "tools/checks/assertions/check.h"
#include "trace/base/file.h"
#include "trace/compare/diff.h"
#include "trace/formats/open.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_COLUMNS = 5 };

static void put_divergence(checker *check, const rtr_column_divergence *column)
{
    const rtr_divergence *where = &column->where;
    rtr_column_kind kind = rtr_trace_column_kind(check->trace, where->column);
    rtr_buffer_printf(&check->failure, "  %s", rtr_trace_column_name(check->trace, where->column));
    if (where->range.size)
        rtr_buffer_printf(&check->failure, " 0x%04x", where->range.address);
    char name[RTR_NAME_TEXT];
    if (where->range.size && *rtr_trace_name_at(check->trace, where->range.address, 1, name))
        rtr_buffer_printf(&check->failure, " (%s)", name);
    rtr_buffer_printf(&check->failure, " at frame %" PRIu64 ": expected ", where->first_frame);
    if (column->by_check)
        rtr_buffer_printf(&check->failure, "another check value\n");
    else if (kind == RTR_COLUMN_EVENT)
        rtr_buffer_printf(&check->failure, "%s, but found %s\n", column->b_text, column->a_text);
    else
        rtr_buffer_printf(&check->failure, "%" PRId64 ", but found %" PRId64 "\n", where->b, where->a);
}

static void put_cores(checker *check, const rtr_trace *golden)
{
    const char *expected = rtr_trace_property(golden, RTR_KEY_CORE_NAME);
    const char *found = rtr_trace_property(check->trace, RTR_KEY_CORE_NAME);
    if (expected && found && strcmp(expected, found) != 0)
        rtr_buffer_printf(&check->failure, "  the golden trace is of the core %s, but this run is of %s\n", expected,
                          found);
}

static void put_difference(checker *check, const rtr_trace *golden, const rtr_diff *diff)
{
    rtr_buffer *failure = &check->failure;
    rtr_buffer_printf(failure, "expected the same run, but they part at ");
    put_frames(check, (rtr_slice){diff->first_frame, diff->first_frame}, failure);
    rtr_buffer_printf(failure, "\n");
    put_cores(check, golden);
    if (diff->starts_differ || diff->ends_differ)
        rtr_buffer_printf(failure,
                          "  expected frames %" PRIu64 " to %" PRIu64 ", but found %" PRIu64 " to %" PRIu64 "\n",
                          rtr_trace_first_frame(golden), rtr_trace_last_frame(golden), check->run.from, check->run.to);
    for (size_t i = 0; i < RTR_MIN(diff->columns.count, SHOWN_COLUMNS); i++)
        put_divergence(check, &diff->columns.items[i]);
    if (diff->shots.count)
        rtr_buffer_printf(failure, "  the screenshots at frame %" PRIu64 " differ\n", diff->shots.items[0]);
}

static bool compare_run(checker *check, rtr_diff_desc desc)
{
    rtr_trace *golden;
    rtr_diff diff = {0};
    desc.has_span = check->test->setup.slice_from;
    desc.from = check->run.from;
    desc.to = check->run.to;
    if (!rtr_named_open(check->suite->store, check->claim->text, check->warnings, &golden, &check->error))
        return false;
    const char *content = check->test->setup.content;
    bool ok = rtr_trace_use_symbols(golden, NULL, content, check->warnings, &check->error) &&
              rtr_diff_run(check->trace, golden, &desc, &diff, &check->error);
    if (ok && diff.differs)
        put_difference(check, golden, &diff);
    ok = ok && rtr_diff_require_verdict(&diff, &check->error);
    rtr_diff_free(&diff);
    rtr_trace_close(golden);
    return ok;
}

/* A test may expect the very recording that it takes its inputs from, which nothing could make again. */
static bool gives_inputs(const checker *check, const char *path)
{
    const char *inputs = check->test->setup.inputs;
    if (!inputs)
        return false;
    rtr_file_status source = rtr_file_status_of(inputs);
    rtr_file_status golden = rtr_file_status_of(path);
    return source.kind != RTR_FILE_MISSING && source.device == golden.device && source.number == golden.number;
}

bool check_golden(checker *check)
{
    const char *path = check->claim->text;
    rtr_choice choice = {0};
    bool ok = rtr_choice_parse(&choice, check->claim->compared, &check->error) && compare_run(check, choice.desc);
    rtr_choice_free(&choice);
    if (rtr_path_has_extension(path, "rtr") && !gives_inputs(check, path) && check_takes_update(check, ok))
        ok = rtr_trace_save(check->trace, path, RTR_REPLACE_EDITED, &check->error);
    return ok;
}
