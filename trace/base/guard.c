#include "trace/base/guard.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/os/threads.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_SIZE = 512 };

typedef struct input {
    uint64_t device;
    uint64_t number;
    uint64_t member; /* a hash of its name */
} input;

static rtr_mutex mutex;
static _Atomic bool protecting;
static void *inputs; /* a tree, for tsearch */

void rtr_inputs_protect(void)
{
    protecting = true;
}

static int compare_inputs(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(input));
}

static bool identify(const char *path, const char *member, input *file)
{
    if (!protecting || !path)
        return false;
    rtr_file_status status = rtr_file_status_of(path);
    *file = (input){status.device, status.number, member ? rtr_hash(member, strlen(member)) : 0};
    return status.kind == RTR_FILE_REGULAR;
}

void rtr_input_note(const char *path, const char *member)
{
    input file;
    input *copy = identify(path, member, &file) ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return;
    *copy = file;
    rtr_mutex_lock(&mutex);
    input **kept = tsearch(copy, &inputs, compare_inputs);
    if (!kept || *kept != copy)
        free(copy);
    rtr_mutex_unlock(&mutex);
}

bool rtr_is_input(const char *path, const char *member)
{
    input file;
    if (!identify(path, member, &file))
        return false;
    rtr_mutex_lock(&mutex);
    bool found = tfind(&file, &inputs, compare_inputs) != NULL;
    rtr_mutex_unlock(&mutex);
    return found;
}

bool rtr_fail_input(rtr_error *error, const char *name)
{
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is also an input, and is never replaced; choose another output",
                    name);
}

bool rtr_fail_exists(rtr_error *error, const char *name)
{
    return rtr_fail(error, RTR_ERROR_EXISTS, "%s: already exists", name);
}

/* Bytes 12 to 15 are not 0 in a recording that was interrupted, which no rerun can make again. */
static bool is_finished_trace(const char *head)
{
    return memcmp(head, "\x89RTR", 4) == 0 && memcmp(head + 12, "\0\0\0\0", 4) == 0;
}

static bool is_picture(const char *head)
{
    return memcmp(head, "\x89PNG", 4) == 0;
}

static bool is_junit(const char *head)
{
    return head[0] == '<' && strstr(head, "<testsuite");
}

static bool is_lcov(const char *head)
{
    return strncmp(head, "TN:", strlen("TN:")) == 0;
}

static const struct {
    const char *name;
    bool (*begins)(const char *head);
} kinds[] = {
    [RTR_REPLACE_TRACE] = {"a finished trace", is_finished_trace},
    [RTR_REPLACE_PICTURE] = {"a PNG picture", is_picture},
    [RTR_REPLACE_JUNIT] = {"a JUnit report", is_junit},
    [RTR_REPLACE_LCOV] = {"an lcov file", is_lcov},
};

bool rtr_output_check(const char *path, rtr_replace replace, rtr_error *error)
{
    rtr_file_kind kind = rtr_file_status_of(path).kind;
    if (kind == RTR_FILE_FOLDER)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is a folder", path);
    /* A device or pipe, such as /dev/stdout, is written to and stays. */
    if (kind != RTR_FILE_REGULAR || replace == RTR_REPLACE_EDITED)
        return true;
    if (rtr_is_input(path, NULL))
        return rtr_fail_input(error, path);
    if (replace == RTR_REPLACE_ANY)
        return true;
    if (replace == RTR_REPLACE_NOTHING)
        return rtr_fail_exists(error, path);
    char head[HEAD_SIZE + 1] = {0};
    size_t size = HEAD_SIZE;
    if (!rtr_file_read_head(path, head, &size, error))
        return false;
    return !size || kinds[replace].begins(head) ||
           rtr_fail(error, RTR_ERROR_EXISTS, "%s: already exists, and is not %s", path, kinds[replace].name);
}
