/* A test's way to a worker and back. The request is its file's text, so that the worker runs what was read here. */
#include "tools/checks/assertions/check.h"
#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

enum { ARGUMENT_PATH, ARGUMENT_LINE, ARGUMENT_STORE, ARGUMENT_TRACE, ARGUMENT_UPDATE, ARGUMENT_COUNT };
enum { LAST_WORDS = 600 };

static void put_result(const test_result *result, rtr_buffer *reply)
{
    rtr_buffer_put_varint(reply, result->verdict);
    rtr_buffer_put_varint(reply, result->triggered.count);
    for (size_t i = 0; i < result->triggered.count; i++)
        rtr_buffer_put_varint(reply, result->triggered.items[i]);
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++) {
        rtr_buffer_put_varint(reply, each->verdict);
        rtr_buffer_put_varint(reply, each->line);
        rtr_buffer_put(reply, each->message, strlen(each->message) + 1);
    }
}

static void read_result(rtr_reader reply, test_result *result)
{
    result->verdict = (test_verdict)rtr_read_varint(&reply);
    for (uint64_t left = rtr_read_varint(&reply); left; left--)
        if (!RTR_ARRAY_PUSH(result->triggered, (uint32_t)rtr_read_varint(&reply)))
            result->verdict = TEST_ERROR;
    while (reply.left) {
        test_verdict verdict = (test_verdict)rtr_read_varint(&reply);
        size_t line = rtr_read_varint(&reply);
        const char *message = (const char *)reply.next;
        rtr_read_bytes(&reply, strlen(message) + 1);
        test_result_fail(result, verdict, line, message);
    }
}

static bool work_on_test(rtr_work *work, rtr_error *error)
{
    char **arguments = work->arguments;
    if (work->argument_count != ARGUMENT_COUNT)
        return rtr_fail(error, RTR_ERROR_INVALID, "expected %d arguments", ARGUMENT_COUNT);
    test_suite suite = {.store = *arguments[ARGUMENT_STORE] ? arguments[ARGUMENT_STORE] : NULL,
                        .trace = *arguments[ARGUMENT_TRACE] ? arguments[ARGUMENT_TRACE] : NULL,
                        .update = *arguments[ARGUMENT_UPDATE]};
    test_file file = {.path = arguments[ARGUMENT_PATH],
                      .text = work->request,
                      .has_other_trace = suite.trace,
                      .only_line = strtoul(arguments[ARGUMENT_LINE], NULL, 10)};
    known_sets sets = {0};
    bool ok = test_file_parse(&file, &sets, (rtr_warnings){0}, error);
    test_result result = {.test = file.tests.items};
    if (ok)
        test_run(&suite, &result);
    put_result(&result, &work->reply);
    for (size_t i = 0; i < result.warnings.count; i++)
        rtr_warn(work->warnings, "%s", result.warnings.items[i]);
    test_result_free(&result);
    test_file_free(&file);
    known_sets_free(&sets);
    return ok;
}

const rtr_worker test_worker = {"test", work_on_test};

static void fail_as_child(const rtr_child_result *child, test_result *result)
{
    size_t shown = RTR_MIN(child->output.size, LAST_WORDS);
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "%s%s", child->outcome == RTR_CHILD_FAILED ? "" : "the test ", child->error.message);
    if (shown)
        rtr_buffer_printf(&text, ", after printing:\n%s", child->output.data + child->output.size - shown);
    test_result_fail(result, TEST_ERROR, result->test->line, text.failed ? child->error.message : (char *)text.data);
    rtr_buffer_free(&text);
}

void test_run_in_worker(const test_suite *suite, test_result *result)
{
    const test_file *file = result->test->file;
    char line[sizeof "18446744073709551615"];
    snprintf(line, sizeof line, "%zu", result->test->line);
    const char *arguments[ARGUMENT_COUNT + 1] = {[ARGUMENT_PATH] = file->path,
                                                 [ARGUMENT_LINE] = line,
                                                 [ARGUMENT_STORE] = suite->store ? suite->store : "",
                                                 [ARGUMENT_TRACE] = suite->trace ? suite->trace : "",
                                                 [ARGUMENT_UPDATE] = suite->update ? "update" : ""};
    rtr_child_desc desc = {
        .worker = &test_worker, .arguments = arguments, .request = file->text.data, .request_size = file->text.size};
    rtr_child_result child;
    if (rtr_child_run(&desc, &child))
        read_result(rtr_reader_of(child.reply.data, child.reply.size), result);
    else
        fail_as_child(&child, result);
    result->warnings = child.warnings;
    child.warnings = (rtr_words){0};
    rtr_child_result_free(&child);
}
