#include "tools/checks/autotest/autotest.h"

#include "trace/base/file.h"
#include "trace/base/patterns.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

#define SUITE_FOLDER "/tests/"

static void free_case(autotest_case *test)
{
    free(test->stem);
    free(test->root);
    free(test->verdict.expected);
    free(test->verdict.actual);
    free(test->verdict.panels.rgb);
    free(test->verdict.problem);
    rtr_words_free(&test->verdict.warnings);
}

void autotest_cases_free(autotest_cases *cases)
{
    for (size_t i = 0; i < cases->count; i++)
        free_case(&cases->items[i]);
    free(cases->items);
}

static int stem_length(const char *path)
{
    return (int)(strrchr(path, '.') - path);
}

static bool has_sibling(const char *path, const char *extension)
{
    char *sibling = rtr_format("%.*s.%s", stem_length(path), path, extension);
    bool exists = sibling && (rtr_file_exists(sibling) || rtr_file_is_link(sibling));
    free(sibling);
    return exists;
}

/* The path is the program's, or its expected output's. */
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

/* pspautotests itself has results without a program, so those cannot be errors. */
static bool add_folder(autotest_cases *cases, const char *folder, rtr_warnings warnings, rtr_error *error)
{
    rtr_words paths = {0};
    bool ok = rtr_folder_walk(folder, "*.expected", &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *expected = paths.items[i];
        if (has_sibling(expected, "prx"))
            ok = add_program(cases, expected, strlen(folder) + strlen(rtr_path_joint(folder)), error);
        else
            rtr_warn(warnings, "not run: there is no %.*s.prx", stem_length(expected), expected);
    }
    rtr_words_free(&paths);
    return ok;
}

static bool add_file(autotest_cases *cases, const char *path, rtr_error *error)
{
    if (!rtr_path_has_extension(path, "prx"))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: expected a .prx file or a folder", path);
    if (!has_sibling(path, "expected"))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: there is no %.*s.expected to compare its output with", path,
                        stem_length(path), path);
    char *given_folder = rtr_path_folder(path);
    char *folder = given_folder ? rtr_path_real(given_folder) : NULL;
    char *program = folder ? rtr_format("%s/%s", folder, rtr_path_name(path)) : NULL;
    bool ok = program ? add_program(cases, program, strlen(folder) + 1, error) : rtr_fail_errno(error, "%s", path);
    free(given_folder);
    free(folder);
    free(program);
    return ok;
}

static bool add_path(autotest_cases *cases, const char *path, rtr_warnings warnings, rtr_error *error)
{
    char *real = rtr_path_real(path);
    if (!real)
        return rtr_fail_errno(error, "%s", path);
    size_t before = cases->count;
    bool ok = rtr_file_is_folder(real) ? add_folder(cases, real, warnings, error) : add_file(cases, path, error);
    free(real);
    return ok && (cases->count > before ||
                  rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no .prx file there has a .expected file beside it", path));
}

static bool has_name(const autotest_cases *cases, const char *name)
{
    for (size_t i = 0; i < cases->count; i++)
        if (strcmp(cases->items[i].name, name) == 0)
            return true;
    return false;
}

static bool read_list(const autotest_cases *cases, const char *path, rtr_words *names, rtr_error *error)
{
    rtr_lines lines;
    if (!rtr_lines_open(path, &lines, error))
        return false;
    bool ok = true;
    while (ok && rtr_lines_next(&lines)) {
        const char *name = rtr_text_trim(lines.text);
        if (has_name(cases, name))
            ok = rtr_words_add(names, strdup(name), error);
        else if (*name && *name != '#')
            rtr_lines_fail(&lines, error, "there is no test '%s' under the paths given", name);
    }
    if (!rtr_lines_close(&lines, error) || !ok)
        return false;
    return names->count || rtr_fail(error, RTR_ERROR_INVALID, "%s: it names no test", path);
}

static bool keep_chosen(autotest_cases *cases, const rtr_words *names, const char *filter, rtr_error *error)
{
    char *pattern = rtr_format("*%s*", filter);
    if (!pattern)
        return rtr_fail_memory(error);
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        autotest_case *test = &cases->items[i];
        if ((!names->count || rtr_words_have(names, test->name)) && rtr_matches(pattern, test->name, 0))
            cases->items[kept++] = *test;
        else
            free_case(test);
    }
    cases->count = kept;
    free(pattern);
    return kept || rtr_fail(error, RTR_ERROR_NOT_FOUND, "no test's name contains '%s'", filter);
}

bool autotest_find(const autotest_suite *suite, autotest_cases *cases, rtr_error *error)
{
    /* A list names what has to be there. */
    rtr_warnings warnings = suite->list ? (rtr_warnings){0} : suite->warnings;
    for (size_t i = 0; i < suite->path_count; i++)
        if (!add_path(cases, suite->paths[i], warnings, error))
            return false;
    rtr_words names = {0};
    bool ok = !suite->list || read_list(cases, suite->list, &names, error);
    ok = ok && keep_chosen(cases, &names, suite->filter ? suite->filter : "", error);
    rtr_words_free(&names);
    return ok;
}
