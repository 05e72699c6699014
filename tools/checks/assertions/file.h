/* An assertion file as it is written. docs/assertions.md defines the language. */
#ifndef RTR_TOOLS_CHECKS_ASSERTIONS_FILE_H
#define RTR_TOOLS_CHECKS_ASSERTIONS_FILE_H

#include "cheevos/evaluator.h"
#include "cheevos/pieces.h"
#include "engine/machine.h"
#include "trace/base/words.h"
#include "trace/compare/choice.h"
#include "trace/query/value.h"

#define ASSERTION_EXTENSION "rtest"

typedef enum claim_kind {
    CLAIM_TRIGGERS,
    CLAIM_STATE,
    CLAIM_STORED_STATE,
    CLAIM_MEASURES,
    CLAIM_TRUTH,
    CLAIM_HITS,
    CLAIM_NO_OTHER,
    CLAIM_LEADERBOARD,
    CLAIM_PRESENCE,
    CLAIM_VALUE,
    CLAIM_STOP,
    CLAIM_OUTPUT,
    CLAIM_OUTPUT_FILE,
    CLAIM_SCREENSHOT,
    CLAIM_GOLDEN,
    CLAIM_KIND_COUNT
} claim_kind;

/* On which of its frames a claim must hold. */
typedef enum claim_scope {
    SCOPE_ALWAYS, /* without `at` or `from`, that is the last frame */
    SCOPE_EVER,   /* these two take the whole run without `at` or `from` */
    SCOPE_NEVER,
    SCOPE_SPAN,  /* as those, but it is about its frames taken together */
    SCOPE_FRAME, /* as SCOPE_ALWAYS, but it takes no span */
    SCOPE_RUN,   /* it takes no frames at all */
} claim_scope;

/* One assertion. Its strings belong to the file. */
typedef struct claim {
    size_t line;
    const char *source;
    claim_kind kind;
    claim_scope scope;
    const char *from; /* both NULL when no frames are named */
    const char *to;
    const char *subject;
    const struct rtr_value *value; /* the subject, if the caller has parsed it already */
    const char *text;              /* or a path, or a value as written; NULL when the form has none */
    bool names_column;
    rtr_choice_lists compared; /* with a golden trace */
    uint32_t number;
    uint32_t second_number; /* a condition's number, or a measured target; 0 when the form has none */
    /* Whose it is, for a claim about a set. A condition is in a part of a leaderboard, or in a display or its macro. */
    rtr_entry_kind entry;
    rtr_board_part part;
    uint32_t display; /* these two count from 1 */
    uint32_t macro;
    int detail; /* an rtr_state, rtr_board_event_kind or rtr_machine_status, rtr_order bits, a truth, or "contains" */
} claim;

enum { MOST_OPTIONS = 32 };

/* Where a test's trace comes from. Paths are ready to open. */
typedef struct setup {
    const rtr_set *set;
    const char *set_path;
    const char *trace;
    const char *content;
    const char *script;
    const char *inputs; /* a trace, in place of a script */
    const char *save;
    const char *state;
    const char *symbols;
    const char *core;
    const char *system_dir;
    uint64_t frames;
    rtr_option options[MOST_OPTIONS];
    size_t option_count;
    const char *slice_from;
    const char *slice_to;
    bool assume_zero;
} setup;

typedef struct test_file test_file;

typedef struct test_case {
    const test_file *file;
    const char *name;
    size_t line;
    setup setup;
    RTR_ARRAY(claim) claims;
} test_case;

/* Sets are shared by all the files that name them. */
typedef struct known_set {
    char *key;
    rtr_set *set;
} known_set;

typedef RTR_ARRAY(known_set) known_sets;

struct test_file {
    const char *path; /* both are borrowed */
    rtr_buffer text;
    rtr_words strings;
    RTR_ARRAY(test_case) tests;

    /* Given before it is parsed. */
    bool has_other_trace; /* its tests need name none */
    size_t only_line;     /* unless 0, tests that begin on other lines are passed over */
};

/* Parses `file->text`, and loads the sets that it names. The file needs freeing even after a failure. */
bool test_file_parse(test_file *file, known_sets *sets, rtr_warnings warnings, rtr_error *error);
void test_file_free(test_file *file);
bool test_claims(const test_case *test, claim_kind kind);
/* As a `set` line does. Free the set after a failure too. */
bool test_load_set(const char *const *paths, size_t count, rtr_warnings warnings, rtr_set **set, rtr_error *error);
void known_sets_free(known_sets *sets);

static inline bool claim_needs_set(const claim *own)
{
    return own->kind <= CLAIM_PRESENCE;
}

static inline bool claim_names_file(const claim *own)
{
    return own->kind >= CLAIM_OUTPUT_FILE;
}

/* The subject of a `memory` or `column` claim. */
bool claim_parse_value(const claim *asserted, const rtr_trace *trace, rtr_value *value, rtr_error *error);

#endif
