#include "tools/checks/singlestep/harness.h"
#include "trace/base/file.h"
#include "trace/base/jobs.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite_run {
    const step_suite *suite;
    step_results *results;
    step_harness *harnesses;   /* one for each job */
    atomic_size_t first_error; /* the index of a file; later ones need not run */
} suite_run;

/* The suite names each file after its opcode, which spares reading those that the filter would empty. */
static bool is_filtered_out(const step_suite *suite, const char *name)
{
    char *end;
    unsigned long opcode = strtoul(name, &end, 16);
    return suite->opcodes && isxdigit((unsigned char)*name) && end == name + 2 && *end == '.' &&
           !suite->opcodes[opcode];
}

static bool add_path(const step_suite *suite, const char *path, rtr_words *paths, rtr_error *error)
{
    if (!rtr_file_is_folder(path))
        return rtr_words_add(paths, strdup(path), error);
    rtr_words found = {0};
    bool ok = rtr_folder_list(path, "*.json?(.zst)", &found, error);
    if (ok && !found.count)
        ok = rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: has no .json or .json.zst files", path);
    for (size_t i = 0; ok && i < found.count; i++)
        if (!is_filtered_out(suite, rtr_path_name(found.items[i])))
            ok = rtr_words_add(paths, strdup(found.items[i]), error);
    rtr_words_free(&found);
    return ok;
}

static bool ask_harness(suite_run *run, size_t thread, size_t index, step_cases *cases)
{
    step_file *file = &run->results->files[index];
    for (step_case *item = cases->items; item != RTR_ARRAY_END(*cases); item++) {
        if (run->first_error < index)
            return false;
        if (!step_ask_harness(&run->harnesses[thread], &run->suite->cpu, item, &file->error))
            return rtr_fail_in(&file->error, "%s: case %zu \"%s\"", file->path, item->number, item->name);
    }
    return true;
}

static void run_cases(suite_run *run, size_t thread, size_t index, step_cases *cases)
{
    const step_suite *suite = run->suite;
    step_file *file = &run->results->files[index];
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!suite->opcodes || suite->opcodes[step_opcode(&cases->items[i])])
            cases->items[count++] = cases->items[i];
    cases->count = count;
    bool ran = suite->cpu.harness ? ask_harness(run, thread, index, cases)
                                  : step_run_cases(&suite->cpu, cases->items, count, &file->error);
    for (size_t i = 0; ran && i < count; i++) {
        file->opcodes[step_opcode(&cases->items[i])] = true;
        if (step_passed(&suite->cpu, &cases->items[i]))
            file->passed++;
        else if (file->failed++ <= suite->most_kept && !RTR_ARRAY_PUSH(file->failures, cases->items[i]))
            rtr_fail_memory(&file->error);
    }
}

/* The WDC 65C02's suite has no cases for WAI and STP, which never end. */
static void note_empty(step_file *file)
{
    const char *name = rtr_path_name(file->path);
    file->is_empty = strncasecmp(name, "cb.", strlen("cb.")) == 0 || strncasecmp(name, "db.", strlen("db.")) == 0;
    if (!file->is_empty)
        rtr_fail(&file->error, RTR_ERROR_INVALID, "%s: it holds no cases", file->path);
}

static void run_file(void *shared, size_t thread, size_t index)
{
    suite_run *run = shared;
    step_file *file = &run->results->files[index];
    file->path = run->results->paths.items[index];
    if (run->first_error < index)
        return;
    step_cases cases = {0};
    bool was_read = step_read_cases(file->path, &cases, &file->error);
    if (was_read && !cases.count)
        note_empty(file);
    else if (was_read)
        run_cases(run, thread, index, &cases);
    free(cases.items);
    if (file->error.code && index < run->first_error)
        run->first_error = index;
}

static bool run_files(const step_suite *suite, step_results *results, rtr_error *error)
{
    size_t jobs = RTR_MAX(suite->jobs, 1U);
    suite_run run = {suite, results, calloc(jobs, sizeof *run.harnesses), SIZE_MAX};
    if (!run.harnesses)
        return rtr_fail_memory(error);
    bool ok = rtr_run_jobs_in_order(jobs, results->paths.count, run_file, NULL, &run, error);
    for (size_t i = 0; ok && run.first_error == SIZE_MAX && i < jobs; i++)
        ok = step_dismiss_harness(&run.harnesses[i], error);
    for (size_t i = 0; i < jobs; i++)
        step_harness_end(&run.harnesses[i]);
    free(run.harnesses);
    return ok;
}

static bool was_run(const step_results *results, size_t opcode)
{
    for (size_t i = 0; i < results->paths.count; i++)
        if (results->files[i].opcodes[opcode])
            return true;
    return false;
}

bool step_run_suite(const step_suite *suite, step_results *results, rtr_error *error)
{
    for (size_t i = 0; i < suite->path_count; i++)
        if (!add_path(suite, suite->paths[i], &results->paths, error))
            return false;
    size_t count = results->paths.count;
    results->files = calloc(count + 1, sizeof *results->files);
    if (!results->files)
        return rtr_fail_memory(error);
    if (!run_files(suite, results, error))
        return false;
    for (const step_file *file = results->files; file < results->files + count; file++) {
        if (file->error.code) {
            *error = file->error;
            return false;
        }
        results->passed += file->passed;
        results->failed += file->failed;
    }
    for (size_t opcode = 0; suite->opcodes && opcode < STEP_OPCODES; opcode++)
        if (suite->opcodes[opcode] && !was_run(results, opcode))
            return rtr_fail(error, RTR_ERROR_NOT_FOUND, "there are no cases with the opcode %02zx", opcode);
    if (!results->passed && !results->failed)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: it holds no cases", suite->paths[0]);
    return true;
}

void step_results_free(step_results *results)
{
    for (size_t i = 0; results->files && i < results->paths.count; i++)
        free(results->files[i].failures.items);
    free(results->files);
    rtr_words_free(&results->paths);
}
