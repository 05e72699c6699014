#include "tools/checks/singlestep/cases.h"
#include "trace/base/file.h"
#include "trace/base/jobs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite_run {
    const step_suite *suite;
    step_results *results;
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

static void run_cases(const step_suite *suite, step_file *file, step_cases *cases)
{
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!suite->opcodes || suite->opcodes[step_opcode(&cases->items[i])])
            cases->items[count++] = cases->items[i];
    if (!step_run_cases(cases->items, count, &file->error))
        return;
    for (size_t i = 0; i < count; i++) {
        file->opcodes[step_opcode(&cases->items[i])] = true;
        if (step_passed(&cases->items[i]))
            file->passed++;
        else if (file->failed++ <= suite->most_kept && !RTR_ARRAY_PUSH(file->failures, cases->items[i]))
            rtr_fail_memory(&file->error);
    }
}

static void run_file(void *shared, size_t thread, size_t index)
{
    (void)thread;
    const suite_run *run = shared;
    step_file *file = &run->results->files[index];
    file->path = run->results->paths.items[index];
    step_cases cases = {0};
    if (step_read_cases(file->path, &cases, &file->error))
        run_cases(run->suite, file, &cases);
    free(cases.items);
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
    if (!rtr_run_jobs_in_order(suite->jobs, count, run_file, NULL, &(suite_run){suite, results}, error))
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
    return true;
}

void step_results_free(step_results *results)
{
    for (size_t i = 0; results->files && i < results->paths.count; i++)
        free(results->files[i].failures.items);
    free(results->files);
    rtr_words_free(&results->paths);
}
