/* Results in the JUnit XML that CI services read: a suite for each file. */
#include "tools/cli/achievements/assertions/jobs.h"
#include "tools/cli/achievements/report.h"

/* XML has no way to write most control characters. */
static void put_escaped(FILE *out, const char *text, size_t length)
{
    json_t *valid = cli_json_text(text, length);
    for (const char *next = json_string_value(valid); next && *next; next++) {
        if (strchr("&<>\"", *next))
            fprintf(out, "&#%d;", *next);
        else
            fputc((uint8_t)*next < ' ' && *next != '\n' && *next != '\t' ? '?' : *next, out);
    }
    json_decref(valid);
}

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    put_escaped(out, value, strcspn(value, "\n"));
    fputc('"', out);
}

static void put_totals(FILE *out, const job *jobs, size_t count)
{
    size_t verdicts[VERDICT_COUNT] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        verdicts[job_verdict(&jobs[i])]++;
        seconds += jobs[i].seconds;
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count, verdicts[VERDICT_FAILED],
            verdicts[VERDICT_ERROR], seconds);
}

static void put_case(FILE *out, const job *done)
{
    const char *path = done->test->file->path;
    const char *element = job_verdict(done) == VERDICT_ERROR ? "error" : "failure";
    const json_t *failures = json_object_get(done->result, "failures");
    fputs("    <testcase", out);
    put_attribute(out, "name", done->test->name);
    put_attribute(out, "classname", path);
    put_attribute(out, "file", path);
    fprintf(out, " line=\"%zu\" time=\"%.3f\">", done->test->line, done->seconds);
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        const char *message = json_string_value(json_object_get(failure, "message"));
        if (!i) {
            fprintf(out, "\n      <%s", element);
            put_attribute(out, "message", message);
            fputc('>', out);
        }
        put_escaped(out, path, strlen(path));
        fprintf(out, ":%" JSON_INTEGER_FORMAT ": ", json_integer_value(json_object_get(failure, "line")));
        put_escaped(out, message, strlen(message));
        fputc('\n', out);
    }
    if (json_array_size(failures))
        fprintf(out, "</%s>\n    ", element);
    fputs("</testcase>\n", out);
}

bool junit_write(const char *path, const job *jobs, size_t count, rtr_error *error)
{
    rtr_output output;
    if (!rtr_output_open(path, true, &output, error))
        return false;
    FILE *out = output.stream;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"retrace\"", out);
    put_totals(out, jobs, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && jobs[end].test->file == jobs[first].test->file)
            end++;
        fputs("  <testsuite", out);
        put_attribute(out, "name", jobs[first].test->file->path);
        put_totals(out, jobs + first, end - first);
        for (size_t i = first; i < end; i++)
            put_case(out, &jobs[i]);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
    return rtr_output_commit(&output, error);
}
