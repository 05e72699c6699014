/* Assertions about what the program printed. */
#include "tools/checks/assertions/check.h"
#include "tools/checks/lines.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/text.h"

#include <string.h>

enum { SHOWN_BYTES = 200 };

static void drop_returns(rtr_buffer *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] != '\r' || i + 1 == text->size || text->data[i + 1] != '\n')
            text->data[kept++] = text->data[i];
    text->size = kept;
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
    check->witness.way = found.first;
    check->witness.found = rtr_hash(found.actual.start, found.actual.size);
    rtr_buffer_printf(&check->failure, "at line %zu of the output of ", found.first);
    put_frames(check, check->frames, &check->failure);
    rtr_buffer_printf(&check->failure, ", expected ");
    put_line(found.expected, &check->failure);
    rtr_buffer_printf(&check->failure, ", but found ");
    put_line(found.actual, &check->failure);
    rtr_buffer_printf(&check->failure, "\n");
}

static void put_search_failure(checker *check, const rtr_buffer *found, const uint8_t *place)
{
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

static bool search_output(checker *check, const rtr_buffer *found)
{
    rtr_buffer wanted = {0};
    rtr_buffer_printf(&wanted, "%s", check->claim->text);
    if (!rtr_buffer_check(&wanted, &check->error))
        return false;
    drop_returns(&wanted);
    const uint8_t *place = memmem(found->data, found->size, wanted.data, wanted.size);
    if ((place != NULL) != (check->claim->scope == SCOPE_EVER))
        put_search_failure(check, found, place);
    rtr_buffer_free(&wanted);
    return true;
}

static bool compare_with_file(checker *check, const rtr_buffer *found)
{
    const char *path = check->claim->text;
    rtr_buffer wanted = {0};
    /* A guest may print any bytes, and then its file has them too. */
    bool is_text = !memchr(found->data, 0, found->size) && rtr_text_is_utf8((const char *)found->data, found->size);
    bool ok = is_text ? rtr_text_read(path, LARGEST_FILE, &wanted, &check->error)
                      : rtr_file_read(path, LARGEST_FILE, &wanted, &check->error);
    if (ok)
        compare_output(check, found, (guest_text){(const char *)wanted.data, wanted.size});
    if (check_takes_update(check, ok))
        ok = rtr_file_write(path, RTR_REPLACE_EDITED, found->data, found->size, &check->error);
    rtr_buffer_free(&wanted);
    return ok;
}

bool check_output(checker *check)
{
    const claim *own = check->claim;
    rtr_buffer found = {0};
    bool ok = lines_read(check->trace, check->frames.from, check->frames.to, &found, &check->error);
    drop_returns(&found);
    if (ok && own->kind == CLAIM_OUTPUT_FILE)
        ok = compare_with_file(check, &found);
    else if (ok && own->detail)
        ok = search_output(check, &found);
    else if (ok)
        compare_output(check, &found, (guest_text){own->text, strlen(own->text)});
    rtr_buffer_free(&found);
    return ok;
}
