/* Results in the JUnit XML that CI services read: a suite for each file. */
#include "tools/checks/assertions/suite.h"
#include "trace/base/file.h"
#include "trace/base/json.h"

#include <string.h>

/* XML has no way to write most control characters. */
static void put_escaped(FILE *out, const char *text, size_t length)
{
    json_t *valid = rtr_json_text(text, length);
    for (const char *next = json_string_value(valid); next && *next; next++) {
        if (strchr("&<>\"", *next))
            fprintf(out, "&#%d;", *next);
        else
            fputc((uint8_t)*next < ' ' && *next != '\n' && *next != '\t' ? '?' : *next, out);
    }
    json_decref(valid);
}

/* Many services show a failure's attribute alone, so it has the cause on the second line too. */
static void put_attribute(FILE *out, const char *name, const char *value)
{
    size_t first = strcspn(value, "\n");
    fprintf(out, " %s=\"", name);
    put_escaped(out, value, first);
    if (value[first]) {
        fputs(": ", out);
        put_escaped(out, value + first + 1, strcspn(value + first + 1, "\n"));
    }
    fputc('"', out);
}

static void put_totals(FILE *out, const test_result *tests, size_t count)
{
    size_t verdicts[TEST_VERDICT_COUNT] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        verdicts[tests[i].verdict]++;
        seconds += tests[i].seconds;
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count, verdicts[TEST_FAILED],
            verdicts[TEST_UNKNOWN] + verdicts[TEST_ERROR], seconds);
}

static void put_case(FILE *out, const test_result *done)
{
    const char *path = done->path;
    const char *element = done->verdict == TEST_FAILED ? "failure" : "error";
    fputs("    <testcase", out);
    put_attribute(out, "name", done->name);
    put_attribute(out, "classname", path);
    put_attribute(out, "file", path);
    fprintf(out, " line=\"%zu\" time=\"%.3f\">", done->line, done->seconds);
    for (size_t i = 0; i < done->failures.count; i++) {
        const char *message = done->failures.items[i].message;
        if (!i) {
            fprintf(out, "\n      <%s", element);
            put_attribute(out, "message", message);
            fputc('>', out);
        }
        if (done->failures.items[i].line) {
            put_escaped(out, path, strlen(path));
            fprintf(out, ":%zu: ", done->failures.items[i].line);
        }
        put_escaped(out, message, strlen(message));
        fputc('\n', out);
    }
    if (done->failures.count)
        fprintf(out, "</%s>\n    ", element);
    fputs("</testcase>\n", out);
}

bool test_results_write_junit(const test_results *results, const char *path, rtr_replace replace, rtr_error *error)
{
    const test_result *tests = results->tests.items;
    size_t count = results->tests.count;
    rtr_output output;
    if (!rtr_output_open(path, replace, &output, error))
        return false;
    FILE *out = output.stream;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"retrace\"", out);
    put_totals(out, tests, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tests[end].path == tests[first].path)
            end++;
        fputs("  <testsuite", out);
        put_attribute(out, "name", tests[first].path);
        put_totals(out, tests + first, end - first);
        for (size_t i = first; i < end; i++)
            put_case(out, &tests[i]);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
    return rtr_output_commit(&output, error);
}
