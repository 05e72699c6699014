#include "tools/author/author.h"
#include "tools/author/set_module.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

static bool load_notes(author_job *job, rtr_error *error)
{
    if (!rtr_file_is_folder(job->folder))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no such folder; `retrace init` makes one", job->folder);
    if (!job->notes_path && !author_find_notes(job, error))
        return false;
    if (!rtr_set_create(job->folder, &job->set, error))
        return false;
    return rtr_path_has_extension(job->notes_path, "txt")
               ? rtr_set_add_file(job->set, job->notes_path, error)
               : rtr_notes_load(&job->set->notes, job->notes_path, job->warnings, error);
}

/* A set that is half written must not hold up the watchlist. */
static bool load_set(author_job *job, rtr_error *error)
{
    bool must_load = job->only_checks || job->set_paths.count;
    if (!job->set_paths.count && !author_find_set_files(job, error))
        return false;
    job->set_is_whole = true;
    for (size_t i = 0; i < job->set_paths.count; i++) {
        const char *path = job->set_paths.items[i];
        if (strcmp(path, job->notes_path) == 0 || author_add_set_file(job->set, path, error))
            continue;
        if (must_load)
            return false;
        rtr_warn(job->warnings, "%s, so its addresses are not checked", error->message);
        job->set_is_whole = false;
    }
    for (size_t i = 0; i < job->set->problems.count; i++)
        rtr_warn(job->warnings, "%s", job->set->problems.items[i]);
    job->set_is_whole &= !job->set->problems.count;
    return true;
}

static bool make_watchlist(author_job *job, rtr_error *error)
{
    rtr_reads reads = {0};
    bool ok = rtr_set_list_reads(job->set, &reads, error) &&
              author_watchlist_make(&job->set->notes, &reads, job->longest, &job->list, error);
    free(reads.items);
    return ok;
}

static bool set_aside(const char *path, rtr_warnings warnings, rtr_error *error)
{
    char *spare = rtr_format("%s.old", path);
    for (unsigned number = 2; spare && rtr_file_exists(spare); number++) {
        free(spare);
        spare = rtr_format("%s.old%u", path, number);
    }
    bool ok = spare ? rtr_file_rename(path, spare) || rtr_fail_errno(error, "%s", spare) : rtr_fail_memory(error);
    if (ok)
        rtr_warn(warnings, "%s was not generated, so it is kept as %s", path, spare);
    free(spare);
    return ok;
}

/* Line ends and the opening comment do not count, so a checkout on Windows or playtest's own file is current. */
static bool compare_with_file(const char *path, const rtr_buffer *lua, bool *is_generated)
{
    rtr_lines lines;
    rtr_error unreadable;
    if (!rtr_lines_open(path, &lines, &unreadable))
        return false;
    *is_generated = rtr_lines_next(&lines) && strstr(lines.text, AUTHOR_WATCHLIST_OPENING) == lines.text;
    const char *rest = strchr((const char *)lua->data, '\n') + 1;
    bool same = *is_generated;
    while (same && rtr_lines_next(&lines)) {
        same = !lines.length || (strncmp(rest, lines.text, lines.length) == 0 && rest[lines.length] == '\n');
        rest += same && lines.length ? lines.length + 1 : 0;
    }
    return rtr_lines_close(&lines, &unreadable) && same && !*rest;
}

static bool save(author_job *job, rtr_error *error)
{
    rtr_buffer lua = {0};
    char *scenarios = rtr_format("%s/scenarios", job->folder);
    job->lua_path = rtr_format("%s/watchlist.lua", job->folder);
    bool ok = scenarios && job->lua_path;
    if (!ok)
        rtr_fail_memory(error);
    ok = ok && author_watchlist_to_lua(&job->list, rtr_path_name(job->notes_path), &lua, error);
    bool is_generated = false;
    job->was_current = ok && compare_with_file(job->lua_path, &lua, &is_generated);
    if (ok && !job->only_checks && !job->was_current)
        ok = (is_generated || !rtr_file_exists(job->lua_path) || set_aside(job->lua_path, job->warnings, error)) &&
             rtr_file_write(job->lua_path, RTR_REPLACE_EDITED, lua.data, lua.size, error);
    if (ok && !job->only_checks)
        author_refresh_labels(job, scenarios);
    rtr_buffer_free(&lua);
    free(scenarios);
    return ok;
}

bool author_sync(author_job *job, rtr_error *error)
{
    return load_notes(job, error) && load_set(job, error) && make_watchlist(job, error) && save(job, error) &&
           author_check_coverage(job, error);
}

void author_job_free(author_job *job)
{
    json_decref(job->uncovered);
    json_decref(job->through_pointers);
    free(job->list.items);
    rtr_set_free(job->set);
    free(job->lua_path);
    free(job->notes_path);
    rtr_words_free(&job->set_paths);
}
