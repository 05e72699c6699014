/* Assertions about the run itself: its values, output and pictures. */
#include "replay/snapshot.h"
#include "tools/checks/assertions/check.h"
#include "tools/checks/lines.h"
#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/compare/diff.h"
#include "trace/formats/open.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 200, SHOWN_COLUMNS = 5, LARGEST_FILE = 256 << 20 };

static bool is_value(const checker *check, int64_t raw)
{
    rtr_scalar number = rtr_scalar_of(check->size, (uint64_t)raw);
    long double found = number.is_float ? number.real : (number.is_negative ? -1.0L : 1.0L) * number.magnitude;
    long double wanted = check->size.kind == 'f' ? (float)check->claim->value : check->claim->value;
    /* NaN is unequal to everything, and has no order. */
    if (found != found)
        return check->claim->detail == RTR_OP_UNEQUAL;
    return rtr_integer_apply((rtr_operator)check->claim->detail, (uint32_t)(1 + RTR_COMPARE(found, wanted)), 1);
}

static void put_value(const checker *check, int64_t raw, rtr_buffer *text)
{
    char shown[RTR_SCALAR_TEXT];
    rtr_buffer_printf(text, "%s", rtr_scalar_text(rtr_scalar_of(check->size, (uint64_t)raw), shown));
}

bool check_value(checker *check)
{
    rtr_value value;
    rtr_trace *trace = check->trace;
    rtr_slice run = check->run;
    if (!rtr_value_parse(trace, check->claim->subject, &value, &check->error))
        return false;
    rtr_series series = {0};
    check->size = value.size;
    bool ok = rtr_value_load(trace, &value, run.from, run.to, &series, &check->error);
    if (ok)
        check_series(check, &series, (series_test){is_value, put_value});
    rtr_series_free(&series);
    return ok;
}

static void drop_returns(rtr_buffer *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] != '\r' || i + 1 == text->size || text->data[i + 1] != '\n')
            text->data[kept++] = text->data[i];
    text->size = kept;
}

static bool read_output(checker *check, rtr_buffer *text)
{
    rtr_column column;
    if (!rtr_trace_find_column(check->trace, RTR_NAME_STDOUT, &column))
        return rtr_fail(&check->error, RTR_ERROR_NOT_FOUND, "%s has no " RTR_NAME_STDOUT " column",
                        rtr_trace_name(check->trace));
    bool ok = rtr_trace_join_events(check->trace, column, check->frames.from, check->frames.to, text, &check->error);
    drop_returns(text);
    return ok;
}

static void put_line(guest_text line, rtr_buffer *out)
{
    if (line.start)
        put_quoted(line.start, RTR_MIN(line.size, SHOWN_BYTES), out);
    else
        rtr_buffer_printf(out, "the end of the output");
}

static void compare_output(checker *check, const rtr_buffer *output, guest_text wanted)
{
    line_differences found = lines_compare(wanted, (guest_text){(const char *)output->data, output->size});
    if (!found.count)
        return;
    rtr_buffer_printf(&check->failure, "at line %zu of the output of ", found.first);
    put_frames(check, check->frames, &check->failure);
    rtr_buffer_printf(&check->failure, ", expected ");
    put_line(found.expected, &check->failure);
    rtr_buffer_printf(&check->failure, ", but found ");
    put_line(found.actual, &check->failure);
    rtr_buffer_printf(&check->failure, "\n");
}

static void search_output(checker *check, const rtr_buffer *found)
{
    const uint8_t *place = memmem(found->data, found->size, check->claim->text, strlen(check->claim->text));
    if ((place != NULL) == (check->claim->scope == SCOPE_EVER))
        return;
    rtr_buffer_printf(&check->failure, "expected %s in the output of ", place ? "no such text" : "this text");
    put_frames(check, check->frames, &check->failure);
    if (place) {
        while (place > found->data && place[-1] != '\n')
            place--;
        guest_text rest = {(const char *)place, found->size - (size_t)(place - found->data)};
        rtr_buffer_printf(&check->failure, ", but it has the line ");
        put_line(lines_take(&rest), &check->failure);
    } else {
        size_t shown = RTR_MIN(found->size, SHOWN_BYTES);
        rtr_buffer_printf(&check->failure, shown < found->size ? ", which ends " : ", which is ");
        put_quoted((const char *)found->data + found->size - shown, shown, &check->failure);
    }
    rtr_buffer_printf(&check->failure, "\n");
}

static bool should_update(checker *check, bool compared)
{
    if (!check->suite->update || (compared && !check->failure.size))
        return false;
    check->failure.size = 0;
    rtr_warn(check->warnings, "writing %s", check->claim->text);
    return true;
}

bool check_output(checker *check)
{
    const claim *own = check->claim;
    rtr_buffer found = {0};
    rtr_buffer wanted = {0};
    bool ok = read_output(check, &found);
    if (ok && own->kind == CLAIM_OUTPUT_FILE) {
        ok = rtr_text_read(own->text, LARGEST_FILE, &wanted, &check->error);
        if (ok)
            compare_output(check, &found, (guest_text){(const char *)wanted.data, wanted.size});
        if (should_update(check, ok))
            ok = rtr_file_write(own->text, RTR_REPLACE_EDITED, found.data, found.size, &check->error);
    } else if (ok && own->detail) {
        search_output(check, &found);
    } else if (ok) {
        compare_output(check, &found, (guest_text){own->text, strlen(own->text)});
    }
    rtr_buffer_free(&found);
    rtr_buffer_free(&wanted);
    return ok;
}

/* The picture is a help, so a folder that cannot be written to does not turn a failure into an error. */
static void show_difference(checker *check, const rtr_image *wanted, const rtr_image *found)
{
    const char *golden = check->claim->text;
    size_t stem = strlen(golden) - (rtr_path_has_extension(golden, "png") ? strlen(".png") : 0);
    char *path = rtr_format("%.*s.diff.png", (int)stem, golden);
    rtr_image panels = {0};
    if (path && rtr_image_side_by_side(wanted, found, &panels, &check->error) &&
        rtr_image_save(&panels, path, true, &check->error))
        rtr_buffer_printf(&check->failure, "%s shows the two side by side\n", path);
    free(panels.rgb);
    free(path);
}

static bool compare_picture(checker *check, const rtr_image *found)
{
    rtr_buffer png = {0};
    rtr_image wanted = {0};
    const char *path = check->claim->text;
    bool ok =
        rtr_file_read(path, LARGEST_FILE, &png, &check->error) &&
        (rtr_image_from_png(png.data, png.size, &wanted, &check->error) || rtr_fail_in(&check->error, "%s", path));
    size_t differences = ok ? rtr_image_count_differences(&wanted, found) : 0;
    if (ok && (int64_t)differences > check->claim->number) {
        rtr_buffer_printf(&check->failure, "expected this picture (%ux%u) at ", wanted.width, wanted.height);
        put_frames(check, check->frames, &check->failure);
        rtr_buffer_printf(&check->failure, ", but the run's (%ux%u) differs in %zu pixel%s\n", found->width,
                          found->height, differences, differences == 1 ? "" : "s");
        if (!check->suite->update)
            show_difference(check, &wanted, found);
    }
    free(wanted.rgb);
    rtr_buffer_free(&png);
    return ok;
}

bool check_screenshot(checker *check)
{
    rtr_replay_desc desc = {.machine = check_machine_desc(check)};
    rtr_image found = {0};
    if (!rtr_snapshot_picture(check->trace, &desc, check->frames.to, &found, &check->error))
        return false;
    bool ok = compare_picture(check, &found);
    if (should_update(check, ok))
        ok = rtr_image_save(&found, check->claim->text, RTR_REPLACE_EDITED, &check->error);
    free(found.rgb);
    return ok;
}

static void put_divergence(checker *check, const rtr_column_divergence *column)
{
    const rtr_divergence *where = &column->where;
    rtr_column_kind kind = rtr_trace_column_kind(check->trace, where->column);
    rtr_buffer_printf(&check->failure, "  %s", rtr_trace_column_name(check->trace, where->column));
    if (where->range.size)
        rtr_buffer_printf(&check->failure, " 0x%04x", where->range.address);
    rtr_buffer_printf(&check->failure, " at frame %" PRIu64 ": expected ", where->first_frame);
    if (column->by_check)
        rtr_buffer_printf(&check->failure, "another check value\n");
    else if (kind == RTR_COLUMN_EVENT)
        rtr_buffer_printf(&check->failure, "%s, but found %s\n", column->b_text, column->a_text);
    else
        rtr_buffer_printf(&check->failure, "%" PRId64 ", but found %" PRId64 "\n", where->b, where->a);
}

static void put_difference(checker *check, const rtr_trace *golden, const rtr_diff *diff)
{
    rtr_buffer *failure = &check->failure;
    rtr_buffer_printf(failure, "expected the same run, but they part at ");
    put_frames(check, (rtr_slice){diff->first_frame, diff->first_frame}, failure);
    rtr_buffer_printf(failure, "\n");
    if (diff->starts_differ || diff->ends_differ)
        rtr_buffer_printf(failure,
                          "  expected frames %" PRIu64 " to %" PRIu64 ", but found %" PRIu64 " to %" PRIu64 "\n",
                          rtr_trace_first_frame(golden), rtr_trace_last_frame(golden), check->run.from, check->run.to);
    for (size_t i = 0; i < RTR_MIN(diff->columns.count, SHOWN_COLUMNS); i++)
        put_divergence(check, &diff->columns.items[i]);
    if (diff->shots.count)
        rtr_buffer_printf(failure, "  the screenshots at frame %" PRIu64 " differ\n", diff->shots.items[0]);
}

static bool compare_run(checker *check)
{
    rtr_trace *golden;
    rtr_diff diff;
    rtr_diff_desc desc = {.has_span = check->test->setup.slice_from, .from = check->run.from, .to = check->run.to};
    /* The golden trace says what is expected, so the run may have more. */
    desc.ignores_extra[0] = true;
    if (!rtr_named_open(check->suite->store, check->claim->text, check->warnings, &golden, &check->error))
        return false;
    bool ok = rtr_diff_run(check->trace, golden, &desc, &diff, &check->error);
    if (ok && diff.differs)
        put_difference(check, golden, &diff);
    ok = ok && rtr_diff_require_verdict(&diff, &check->error);
    rtr_diff_free(&diff);
    rtr_trace_close(golden);
    return ok;
}

bool check_golden(checker *check)
{
    const char *path = check->claim->text;
    bool ok = compare_run(check);
    if (rtr_path_has_extension(path, "rtr") && should_update(check, ok))
        ok = rtr_trace_save(check->trace, path, RTR_REPLACE_EDITED, &check->error);
    return ok;
}
