/* An author's folder for one game, in cruncheevos-playtest's layout: setting it up, and keeping its watchlist current.
 */
#ifndef RTR_TOOLS_AUTHOR_AUTHOR_H
#define RTR_TOOLS_AUTHOR_AUTHOR_H

#include "cheevos/lint/lint.h"
#include "tools/author/watchlist.h"
#include "trace/base/file.h"
#include "trace/base/json.h"

#define AUTHOR_RECORDER "record-scenario.lua"

/* Cuts slashes from the end, in place. */
const char *author_trim_folder(char *folder);
/* Whether a JavaScript file seems to make an achievement set. It is read, and not run. */
bool author_looks_like_set(const char *module);

typedef struct author_scaffold {
    const char *folder;
    rtr_warnings warnings;
    /* Arrays, to which it adds the names within the folder. */
    json_t *created;
    json_t *kept;
} author_scaffold;

/* It changes no file that is there. */
bool author_init(author_scaffold *game, rtr_error *error);

typedef struct author_job {
    const char *folder;
    char *notes_path;    /* found in the folder when NULL */
    rtr_words set_paths; /* likewise when empty */
    uint32_t longest;    /* as for author_watchlist_make */
    bool only_checks;
    rtr_warnings warnings;

    /* The results. */
    char *lua_path;
    rtr_set *set;
    bool set_is_whole;
    rtr_words modules_not_run; /* they look like a set, but nothing named them */
    author_watchlist list;
    bool was_current;
    size_t relabelled;
    json_t *uncovered;        /* address, bytes, note_bytes and readers, by address */
    json_t *through_pointers; /* readers */
    rtr_findings findings;    /* when it only checks */
} author_job;

/* Fails with RTR_ERROR_EXISTS and no `notes_path` when several files could be the notes. Free the job either way. */
bool author_sync(author_job *job, rtr_error *error);
void author_job_free(author_job *job);

/* Its steps. */
bool author_find_notes(author_job *job, rtr_error *error);
/* The files of the set that the notes belong to, each overriding those before it. */
bool author_find_set_files(author_job *job, rtr_error *error);
bool author_check_coverage(author_job *job, rtr_error *error);
/* In each meta.json under the folder. A file that cannot be read or written gets a warning. */
void author_refresh_labels(author_job *job, const char *scenarios);

#endif
