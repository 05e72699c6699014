/* What the parts of the parser share. */
#ifndef RTR_TOOLS_CHECKS_ASSERTIONS_PARSER_H
#define RTR_TOOLS_CHECKS_ASSERTIONS_PARSER_H

#include "tools/checks/assertions/file.h"

enum { MOST_WORDS = 16 };

typedef struct word {
    const char *text;
    bool quoted; /* so never a keyword */
} word;

/* A setting as it was written, so that one that does nothing can be pointed at. */
typedef struct setting_line {
    const struct setting *setting;
    const char *key; /* of an option, else empty */
    size_t line;
    bool is_used;
} setting_line;

typedef RTR_ARRAY(setting_line) setting_lines;

typedef struct parser {
    test_file *file;
    known_sets *sets;
    char *folder;
    setup defaults; /* from before the first test */
    setting_lines default_lines;
    test_case *test; /* the one in hand, or NULL */
    setting_lines test_lines;
    bool passes_over; /* the lines of a test that is not wanted */

    size_t line; /* in hand, or at fault */
    word words[MOST_WORDS];
    size_t count;
    rtr_warnings warnings;
    rtr_error *error;
} parser;

/* Hands a string to the file. Both give NULL, with the error set, when memory has run out. */
char *parser_keep(parser *in, char *text);
const char *parser_path(parser *in, const char *written);

/* NULL when no setting has the name. */
const struct setting *setting_named(const char *name);
bool setting_parse(parser *in, const struct setting *setting);
/* These fail for a setting that does nothing: of the test in hand, and once all have ended, of the file. */
bool settings_end_test(parser *in);
bool settings_end_file(parser *in);

/* Fills in all but the claim's line and source. Its `text` is left as written. */
bool claim_parse(const word *words, size_t count, claim *parsed, rtr_error *error);

#endif
