#include "tools/cli/psp/cases.h"

#include "trace/base/file.h"
#include "trace/base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SUITE_FOLDER "/tests/"

static void free_case(autotest_case *test)
{
    free(test->stem);
    free(test->root);
    *test = (autotest_case){0};
}

void autotest_cases_free(autotest_cases *cases)
{
    for (size_t i = 0; i < cases->count; i++)
        free_case(&cases->items[i]);
    free(cases->items);
}

static int stem_length(const char *program)
{
    return (int)(strlen(program) - strlen(".prx"));
}

static bool has_expected_output(const char *program)
{
    char *expected = rtr_format("%.*s.expected", stem_length(program), program);
    bool exists = expected && rtr_file_exists(expected);
    free(expected);
    return exists;
}

static bool add_program(autotest_cases *cases, const char *program, size_t name_start, rtr_error *error)
{
    size_t root_length = (size_t)(rtr_path_name(program) - program);
    for (const char *found = program; (found = strstr(found, SUITE_FOLDER)); found++) {
        root_length = (size_t)(found - program) + 1;
        name_start = (size_t)(found - program) + strlen(SUITE_FOLDER);
    }
    autotest_case test = {.stem = strndup(program, (size_t)stem_length(program)),
                          .root = strndup(program, root_length)};
    if (test.stem && test.root) {
        test.name = test.stem + name_start;
        if (RTR_ARRAY_PUSH(*cases, test))
            return true;
    }
    free_case(&test);
    return rtr_fail_memory(error);
}

/* Links to folders are not followed, since they could lead in a circle. */
static bool add_folder(autotest_cases *cases, const char *folder, size_t name_start, rtr_error *error)
{
    rtr_words paths = {0};
    bool ok = rtr_folder_list(folder, "*", &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i];
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            ok = add_folder(cases, path, name_start, error);
        else if (rtr_path_has_extension(path, "prx") && has_expected_output(path))
            ok = add_program(cases, path, name_start, error);
    }
    rtr_words_free(&paths);
    return ok;
}

static bool add_file(autotest_cases *cases, const char *path, rtr_error *error)
{
    if (!rtr_path_has_extension(path, "prx"))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: expected a .prx file or a folder", path);
    if (!has_expected_output(path))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: there is no %.*s.expected to compare its output with", path,
                        stem_length(path), path);
    char *given_folder = rtr_path_folder(path);
    char *folder = given_folder ? realpath(given_folder, NULL) : NULL;
    char *program = folder ? rtr_format("%s/%s", folder, rtr_path_name(path)) : NULL;
    bool ok = program ? add_program(cases, program, strlen(folder) + 1, error) : rtr_fail_errno(error, "%s", path);
    free(given_folder);
    free(folder);
    free(program);
    return ok;
}

bool autotest_cases_add(autotest_cases *cases, const char *path, rtr_error *error)
{
    char *real = realpath(path, NULL);
    if (!real)
        return rtr_fail_errno(error, "%s", path);
    size_t before = cases->count;
    bool ok =
        rtr_file_is_folder(real) ? add_folder(cases, real, strlen(real) + 1, error) : add_file(cases, path, error);
    free(real);
    return ok && (cases->count > before ||
                  rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no .prx file there has a .expected file beside it", path));
}

static void keep_chosen(autotest_cases *cases, const bool *chosen)
{
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        if (chosen[i])
            cases->items[kept++] = cases->items[i];
        else
            free_case(&cases->items[i]);
    }
    cases->count = kept;
}

bool autotest_cases_filter(autotest_cases *cases, const char *pattern, rtr_error *error)
{
    char *anywhere = rtr_format("*%s*", pattern);
    bool *chosen = calloc(cases->count + 1, sizeof *chosen);
    bool ok = anywhere && chosen;
    for (size_t i = 0; ok && i < cases->count; i++)
        chosen[i] = fnmatch(anywhere, cases->items[i].name, 0) == 0;
    if (ok)
        keep_chosen(cases, chosen);
    free(anywhere);
    free(chosen);
    if (!ok)
        return rtr_fail_memory(error);
    return cases->count || rtr_fail(error, RTR_ERROR_NOT_FOUND, "no test's name contains '%s'", pattern);
}

static bool choose_named(const autotest_cases *cases, const char *name, bool *chosen)
{
    bool found = false;
    for (size_t i = 0; i < cases->count; i++)
        if (strcmp(cases->items[i].name, name) == 0)
            found = chosen[i] = true;
    return found;
}

bool autotest_cases_select(autotest_cases *cases, const char *list_path, rtr_error *error)
{
    rtr_lines lines;
    bool *chosen = calloc(cases->count + 1, sizeof *chosen);
    if (!chosen)
        return rtr_fail_memory(error);
    bool ok = rtr_lines_open(list_path, &lines, error);
    while (ok && rtr_lines_next(&lines)) {
        const char *name = rtr_text_trim(lines.text);
        if (*name && *name != '#' && !choose_named(cases, name, chosen))
            rtr_lines_fail(&lines, error, "there is no test '%s' under the paths given", name);
    }
    ok = ok && rtr_lines_close(&lines, error);
    if (ok)
        keep_chosen(cases, chosen);
    free(chosen);
    return ok && (cases->count || rtr_fail(error, RTR_ERROR_INVALID, "%s: it names no test", list_path));
}
