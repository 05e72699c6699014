/* The traces under the given paths. A request can only name one of these, never a path of its own.
 *
 * Whoever uses an entry holds the library's lock. Entries last as long as the library, even when their files go.
 */
#ifndef RTR_TOOLS_VIEWER_LIBRARY_H
#define RTR_TOOLS_VIEWER_LIBRARY_H

#include "engine/machine.h"
#include "tools/viewer/stamp.h"
#include "trace/base/file.h"
#include "trace/base/json.h"
#include "trace/base/os/threads.h"
#include "trace/read/inspect.h"

#define VIEW_STORE_PREFIX "store:"

typedef struct view_root {
    char *path; /* as given */
    char *real;
} view_root;

/* How far a trace has been read through, and what was found. */
typedef struct view_damage {
    uint64_t edition;
    size_t checked; /* chunks */
    bool is_complete;
    size_t count;
    rtr_error first;
} view_damage;

typedef struct view_entry {
    json_t *label; /* the name, as the page knows it */
    bool listed;

    rtr_trace *trace; /* NULL while it is closed */
    double opened;
    double opening_seconds;
    double used;
    uint64_t stamp;    /* of its files, when it was opened */
    uint64_t contents; /* changes with any frame, but not with markers */
    uint64_t version;  /* the same, except that it holds while a recording grows */
    uint64_t edition;  /* it changes with the contents, and with a file whose chunks may have been damaged or mended */
    bool growing;
    uint64_t history; /* of a recording: tells it from another that has taken its name */
    uint64_t last_frame;
    struct view_cheevos *cheevos;
    view_damage damage;
    uint64_t mendings;

    json_t *summary;
    uint64_t summary_stamp;

    char name[]; /* its path, or VIEW_STORE_PREFIX and its name in the store */
} view_entry;

typedef struct view_library {
    const char *store; /* its folder */
    rtr_warnings warnings;
    const char *symbols; /* these two may be NULL */
    const char *content;
    bool assumes_zero;
    RTR_ARRAY(view_root) roots;
    rtr_words set_files;
    rtr_words named; /* the traces that were given one by one */
    bool lists_store;
    bool has_folders;

    rtr_mutex lock;
    RTR_ARRAY(view_entry *) entries;
    json_t *places;         /* of each entry, by its label */
    size_t summary_turn;    /* counts the entries that have been looked at again */
    rtr_words chosen_sets;  /* on the page; each is for the traces under its folder */
    uint64_t set_choices;   /* how often that has been done */
    rtr_buffer module_text; /* what the last set in JavaScript printed */
    uint64_t module_stamp;
} view_library;

/* Sorts the command's operands into folders, traces and set files. It needs closing even after a failure. */
bool view_library_init(view_library *library, char **operands, int count, rtr_error *error);
void view_library_close(view_library *library);
/* Looks for traces again. It takes the lock itself, and not while it walks folders. */
bool view_library_scan(view_library *library, rtr_error *error);
/* Whether the path, with links followed, lies within a given path. */
bool view_library_contains(const view_library *library, const char *path);
view_entry *view_library_find(const view_library *library, const char *name);
/* Closes the traces that have not been used since then. */
void view_library_tidy(view_library *library, double since);

/* Opens the entry's trace, afresh if its files have changed. The one opened before it stays open too. */
bool view_entry_open(view_library *library, view_entry *entry, rtr_error *error);
/* Opens a trace of it for the caller alone, who need not hold the lock. */
bool view_entry_read(const view_library *library, const view_entry *entry, rtr_warnings warnings, rtr_trace **trace,
                     rtr_error *error);
/* Closes the trace but keeps what was worked out from it, for an edit or a fresh look. */
void view_entry_let_go(view_entry *entry);
void view_entry_close(view_entry *entry);
/* It changes whenever the entry's files do. */
uint64_t view_entry_stamp(const view_library *library, const view_entry *entry);

/* The name in the store, or NULL for a path. */
const char *view_stored_name(const char *name);
bool view_open_trace(const char *store, const char *name, rtr_warnings warnings, rtr_trace **trace, rtr_error *error);

#endif
