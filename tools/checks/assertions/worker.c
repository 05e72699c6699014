/* A test's way to a worker and back. The request ends with its file's text, so that the worker runs what was read here.
 */
#include "tools/checks/assertions/check.h"
#include "trace/base/reader.h"

#include <string.h>

enum { LAST_WORDS = 600, TEXT_COUNT = 7 };

static void put_text(rtr_buffer *message, const char *text)
{
    rtr_buffer_put(message, text, strlen(text) + 1);
}

static const char *read_text(rtr_reader *message)
{
    return (const char *)rtr_read_bytes(message, strlen((const char *)message->next) + 1);
}

/* The part of a suite that one test needs. An empty text stands for NULL. */
static void put_request(const test_suite *suite, const test_case *test, rtr_buffer *request)
{
    const char *texts[TEXT_COUNT] = {test->file->path,     suite->store,      suite->trace,
                                     suite->trace_content, suite->trace_core, suite->trace_system_dir,
                                     suite->symbols};
    for (size_t i = 0; i < TEXT_COUNT; i++)
        put_text(request, texts[i] ? texts[i] : "");
    rtr_buffer_put_varint(request, test->line);
    rtr_buffer_put_varint(request, suite->seconds);
    rtr_buffer_put_byte(request, suite->update);
    rtr_buffer_put_byte(request, suite->assume_zero);
    rtr_buffer_put_byte(request, suite->coverage);
    rtr_buffer_put(request, test->file->text.data, test->file->text.size);
}

static void read_request(rtr_reader request, test_suite *suite, test_file *file)
{
    const char **texts[TEXT_COUNT] = {&file->path,           &suite->store,      &suite->trace,
                                      &suite->trace_content, &suite->trace_core, &suite->trace_system_dir,
                                      &suite->symbols};
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        const char *text = read_text(&request);
        *texts[i] = *text ? text : NULL;
    }
    file->only_line = rtr_read_varint(&request);
    suite->seconds = (unsigned)rtr_read_varint(&request);
    suite->update = rtr_read_byte(&request);
    suite->assume_zero = rtr_read_byte(&request);
    suite->coverage = rtr_read_byte(&request);
    file->text = (rtr_buffer){.data = (uint8_t *)request.next, .size = request.left};
    file->has_other_trace = suite->trace;
}

static void put_result(const test_result *result, rtr_buffer *reply)
{
    rtr_buffer_put_varint(reply, result->verdict);
    rtr_buffer_put_varint(reply, result->triggered.count);
    for (size_t i = 0; i < result->triggered.count; i++)
        rtr_buffer_put_varint(reply, result->triggered.items[i]);
    rtr_buffer_put_varint(reply, result->coverage.size);
    rtr_buffer_put(reply, result->coverage.data, result->coverage.size);
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++) {
        rtr_buffer_put_varint(reply, each->verdict);
        rtr_buffer_put_varint(reply, each->line);
        put_text(reply, each->message);
    }
}

static void read_result(rtr_reader reply, test_result *result)
{
    result->verdict = (test_verdict)rtr_read_varint(&reply);
    for (uint64_t left = rtr_read_varint(&reply); left; left--)
        if (!RTR_ARRAY_PUSH(result->triggered, (uint32_t)rtr_read_varint(&reply)))
            result->verdict = TEST_ERROR;
    size_t marks = rtr_read_varint(&reply);
    rtr_buffer_put(&result->coverage, rtr_read_bytes(&reply, marks), marks);
    while (reply.left) {
        test_verdict verdict = (test_verdict)rtr_read_varint(&reply);
        size_t line = rtr_read_varint(&reply);
        test_result_fail(result, verdict, line, read_text(&reply));
    }
}

static bool work_on_test(rtr_work *work, rtr_error *error)
{
    test_suite suite = {0};
    test_file file = {0};
    read_request(rtr_reader_of(work->request.data, work->request.size), &suite, &file);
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
    result->timed_out = child->outcome == RTR_CHILD_TIMED_OUT;
    if (shown)
        rtr_buffer_printf(&text, ", after printing:\n%s", child->output.data + child->output.size - shown);
    test_result_fail(result, TEST_ERROR, result->test->line, text.failed ? child->error.message : (char *)text.data);
    rtr_buffer_free(&text);
}

void test_run_in_worker(const test_suite *suite, test_result *result)
{
    rtr_buffer request = {0};
    put_request(suite, result->test, &request);
    if (request.failed) {
        test_result_fail(result, TEST_ERROR, result->line, "out of memory");
        rtr_buffer_free(&request);
        return;
    }
    rtr_child_desc desc = {.worker = &test_worker,
                           .request = request.data,
                           .request_size = request.size,
                           .seconds = suite->seconds ? suite->seconds : TEST_DEFAULT_SECONDS,
                           .sleep_limit = suite->seconds ? 0 : TEST_SLEEP_SECONDS};
    rtr_child_result child;
    if (rtr_child_run(&desc, &child))
        read_result(rtr_reader_of(child.reply.data, child.reply.size), result);
    else
        fail_as_child(&child, result);
    result->warnings = child.warnings;
    child.warnings = (rtr_words){0};
    rtr_child_result_free(&child);
    rtr_buffer_free(&request);
}
