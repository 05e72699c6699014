#include "replay/record.h"
#include "tools/checks/autotest/autotest.h"
#include "trace/base/file.h"
#include "trace/base/jobs.h"
#include "trace/base/os/clock.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite_run {
    const autotest_suite *suite;
    autotest_case *cases;
} suite_run;

/* Processor time, so that a busy host fails no test. */
static bool has_time_left(void *deadline, uint64_t done, uint64_t total)
{
    (void)done;
    (void)total;
    return rtr_thread_seconds() < *(const double *)deadline;
}

static void note_warning(void *warnings, const char *message)
{
    rtr_words_add(warnings, strdup(message), &(rtr_error){0});
}

static char *describe_end(const autotest_suite *suite, const rtr_ending *ending, uint64_t frames)
{
    if (ending->status == RTR_MACHINE_FAULTED)
        return rtr_format("fault: %s", ending->reason);
    if (frames >= suite->frames)
        return rtr_format("still running after %" PRIu64 " frames", frames);
    return rtr_format("still running after %" PRIu64 " s of processor time, at frame %" PRIu64, suite->seconds, frames);
}

static bool record(const autotest_suite *suite, autotest_case *test, rtr_trace **trace, rtr_error *error)
{
    autotest_verdict *verdict = &test->verdict;
    char *program = rtr_format("%s.prx", test->stem);
    if (!program)
        return rtr_fail_memory(error);
    double deadline = rtr_thread_seconds() + (double)suite->seconds;
    rtr_record_desc desc = {.machine = {.content = program,
                                        .core = "psp",
                                        .options = &(rtr_option){"host0", suite->host0 ? suite->host0 : test->root},
                                        .option_count = 1,
                                        .warnings = {note_warning, &verdict->warnings}},
                            .frames = suite->frames,
                            .progress = {has_time_left, &deadline}};
    rtr_ending ending;
    bool ok = rtr_record_trace(&desc, RTR_EFFORT_QUICK, trace, &ending, error);
    free(program);
    if (!ok)
        return false;
    verdict->frames = ending.last_frame + 1;
    if (ending.status == RTR_MACHINE_EXITED)
        return true;
    verdict->problem = describe_end(suite, &ending, verdict->frames);
    return verdict->problem || rtr_fail_memory(error);
}

static bool keep_files(const autotest_suite *suite, const char *name, rtr_trace *trace, const rtr_image *panels,
                       rtr_error *error)
{
    char *trace_path = rtr_format("%s/%s.rtr", suite->keep, name);
    char *picture_path = rtr_format("%s/%s.png", suite->keep, name);
    char *parent = trace_path ? rtr_path_folder(trace_path) : NULL;
    bool ok = ((picture_path && parent) || rtr_fail_memory(error)) && rtr_folder_make(parent, error) &&
              rtr_trace_save(trace, trace_path, suite->replace ? RTR_REPLACE_ANY : RTR_REPLACE_TRACE, error) &&
              (!panels->rgb ||
               rtr_image_save(panels, picture_path, suite->replace ? RTR_REPLACE_ANY : RTR_REPLACE_PICTURE, error));
    free(trace_path);
    free(picture_path);
    free(parent);
    return ok;
}

static void run_case(void *shared, size_t thread, size_t index)
{
    (void)thread;
    const suite_run *run = shared;
    autotest_case *test = &run->cases[index];
    autotest_verdict *verdict = &test->verdict;
    rtr_trace *trace = NULL;
    rtr_error error;
    bool ok = record(run->suite, test, &trace, &error) && autotest_judge(trace, test->stem, verdict, &error);
    if (trace && run->suite->keep)
        ok &= keep_files(run->suite, test->name, trace, &verdict->panels, &error);
    if (!ok && !verdict->problem)
        verdict->problem = strdup(error.message);
    verdict->passed = ok && !verdict->different_lines && !verdict->different_pixels && !verdict->problem;
    rtr_trace_close(trace);
}

static void tell(void *shared, size_t index)
{
    const suite_run *run = shared;
    if (run->suite->finished)
        run->suite->finished(&run->cases[index]);
}

bool autotest_run(const autotest_suite *suite, autotest_cases *cases, rtr_error *error)
{
    if (!autotest_find(suite, cases, error))
        return false;
    if (suite->host0 && !rtr_file_is_folder(suite->host0))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s is not a folder, so it cannot be host0", suite->host0);
    if (suite->keep && !rtr_folder_make(suite->keep, error))
        return false;
    return rtr_run_jobs_in_order(suite->jobs, cases->count, run_case, tell, &(suite_run){suite, cases->items}, error);
}
