#include "tools/checks/assertions/file.h"

#include "trace/base/file.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { MOST_WORDS = 16 };

typedef struct reader {
    test_file *file;
    known_sets *sets;
    char *folder;
    setup defaults; /* from before the first test */
    size_t line;
    word words[MOST_WORDS];
    size_t count;
    bool passes_over; /* the test in hand */
    rtr_warnings warnings;
    rtr_error *error;
} reader;

/* Hands a string to the file. NULL, with the error set, when memory has run out. */
static char *keep(reader *in, char *text)
{
    return rtr_words_add(&in->file->strings, text, in->error) ? text : NULL;
}

static const char *path_from(reader *in, const char *written)
{
    bool as_written = rtr_path_is_absolute(written) || strcmp(in->folder, ".") == 0;
    return as_written ? written : keep(in, rtr_format("%s/%s", in->folder, written));
}

/* What is not a file or folder beside the test may be the name of a core, or of a trace in the store. */
static const char *path_or_name(reader *in, const char *written)
{
    const char *path = path_from(in, written);
    return !path || rtr_file_exists(path) || strchr(written, '/') || rtr_path_has_extension(written, "rtr") ? path
                                                                                                            : written;
}

static char *unquote(char *text)
{
    static const char escapes[] = "nrt";
    char *out = text;
    for (text++; *text != '"'; text++) {
        bool escaped = *text == '\\';
        text += escaped;
        if (!*text)
            return NULL;
        const char *escape = escaped ? strchr(escapes, *text) : NULL;
        *out++ = *(escape ? &"\n\r\t"[escape - escapes] : text);
    }
    *out = 0;
    return text + 1;
}

static bool split(reader *in, char *text)
{
    for (in->count = 0; *(text += strspn(text, BLANKS)) && *text != '#';) {
        if (in->count == MOST_WORDS)
            return rtr_fail(in->error, RTR_ERROR_INVALID, "too many words; text with spaces goes in double quotes");
        in->words[in->count++] = (word){text, *text == '"'};
        text = *text == '"' ? unquote(text) : text + strcspn(text, BLANKS);
        if (!text || !strchr(BLANKS, *text))
            return rtr_fail(in->error, RTR_ERROR_INVALID,
                            text ? "expected a space after the closing quote" : "a quote is never closed");
        if (*text)
            *text++ = 0;
    }
    return true;
}

static bool load_set(reader *in, const char *const *paths, size_t count, rtr_set **set)
{
    bool ok = rtr_set_open(paths[0], set, in->error) && rtr_set_add_presence_beside(*set, in->error) &&
              rtr_set_add_notes_beside(*set, in->warnings, in->error);
    for (size_t i = 1; ok && i < count; i++)
        ok = rtr_set_add_file(*set, paths[i], in->error);
    return ok;
}

static bool read_set(reader *in, setup *own)
{
    const char *paths[MOST_WORDS] = {0};
    rtr_buffer key = {0};
    for (size_t i = 1; i < in->count; i++) {
        const char *written = in->words[i].text;
        const char *path = path_from(in, written);
        char *whole = path ? rtr_path_real(path) : NULL;
        bool is_logic = !whole && !rtr_path_has_extension(written, "txt") && !rtr_path_has_extension(written, "json");
        paths[i - 1] = is_logic ? written : path;
        key.failed |= !path;
        rtr_buffer_printf(&key, "%s\n", whole ? whole : written);
        free(whole);
    }
    known_set added = {.key = (char *)key.data};
    bool ok = rtr_buffer_check(&key, in->error);
    for (size_t i = 0; ok && i < in->sets->count; i++) {
        if (strcmp(in->sets->items[i].key, added.key) == 0) {
            own->set = in->sets->items[i].set;
            free(added.key);
            return true;
        }
    }
    if (ok && load_set(in, paths, in->count - 1, &added.set) &&
        (RTR_ARRAY_PUSH(*in->sets, added) || rtr_fail_memory(in->error))) {
        own->set = added.set;
        return true;
    }
    free(added.key);
    rtr_set_free(added.set);
    return false;
}

static bool read_option(reader *in, setup *own, const char *value)
{
    char *equals = strchr(value, '=');
    if (!equals || own->option_count == MOST_OPTIONS)
        return rtr_fail(in->error, RTR_ERROR_INVALID, equals ? "too many options" : "expected `option KEY=VALUE`");
    *equals = 0;
    own->options[own->option_count++] = (rtr_option){value, equals + 1};
    return true;
}

static bool read_setting(reader *in, setup *own, const char *name, const char *value)
{
    if (strcmp(name, "trace") == 0)
        return (own->trace = path_or_name(in, value));
    if (strcmp(name, "core") == 0)
        return (own->core = path_or_name(in, value)) && (!rtr_file_is_folder(own->core) || (own->core = value));
    if (strcmp(name, "content") == 0)
        return (own->content = path_from(in, value));
    if (strcmp(name, "system-dir") == 0)
        return (own->system_dir = path_from(in, value));
    if (strcmp(name, "option") == 0)
        return read_option(in, own, value);
    /* These two ask for a fresh recording, in place of the file's trace. */
    if (own != &in->defaults)
        in->file->tests.items[in->file->tests.count - 1].records_afresh = true;
    if (own != &in->defaults && own->trace == in->defaults.trace)
        own->trace = NULL;
    if (strcmp(name, "script") == 0)
        return (own->script = path_from(in, value));
    return (rtr_text_to_u64(value, &own->frames) && own->frames) ||
           rtr_fail(in->error, RTR_ERROR_INVALID, "expected a number of frames, not '%s'", value);
}

static bool read_claim(reader *in, test_case *test, const char *source)
{
    claim parsed = {.line = in->line, .source = keep(in, strdup(source))};
    if (!parsed.source || !claim_parse(in->words, in->count, &parsed, in->error))
        return false;
    if (!test)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "an assertion belongs under a `test NAME` line");
    if (parsed.kind >= CLAIM_OUTPUT_FILE && !(parsed.text = path_from(in, parsed.text)))
        return false;
    return RTR_ARRAY_PUSH(test->claims, parsed) || rtr_fail_memory(in->error);
}

static bool read_line(reader *in, const char *source)
{
    static const char *const settings[] = {"trace", "content", "script", "frames", "core", "option", "system-dir"};
    test_file *file = in->file;
    test_case *test = file->tests.count ? &file->tests.items[file->tests.count - 1] : NULL;
    setup *own = test ? &test->setup : &in->defaults;
    bool begins_test = strncmp(source, "test", strlen("test")) == 0 && strchr(BLANKS, source[strlen("test")]);
    if (begins_test)
        in->passes_over = file->only_line && file->only_line != in->line;
    if (in->passes_over)
        return true;
    char *text = keep(in, strdup(source));
    if (!text)
        return false;
    if (begins_test) {
        test_case added = {file, rtr_text_trim(text + strlen("test")), in->line, in->defaults, {0}, false};
        if (!*added.name)
            return rtr_fail(in->error, RTR_ERROR_INVALID, "expected a name after `test`");
        return RTR_ARRAY_PUSH(file->tests, added) || rtr_fail_memory(in->error);
    }
    if (!split(in, text))
        return false;
    if (!in->count)
        return true;
    const char *first = in->words[0].text;
    for (size_t i = 0; i < RTR_COUNT(settings); i++)
        if (strcmp(first, settings[i]) == 0)
            return in->count == 2 ? read_setting(in, own, first, in->words[1].text)
                                  : rtr_fail(in->error, RTR_ERROR_INVALID,
                                             "`%s` takes one value; one with spaces goes in double quotes", first);
    if (strcmp(first, "set") == 0)
        return in->count > 1 ? read_set(in, own) : rtr_fail(in->error, RTR_ERROR_INVALID, "expected `set FILE`");
    if (strcmp(first, "slice") != 0)
        return read_claim(in, test, source);
    if (in->count != 4 || strcmp(in->words[2].text, "to") != 0)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "expected `slice WHEN to WHEN`");
    own->slice_from = in->words[1].text;
    own->slice_to = in->words[3].text;
    return true;
}

bool test_claims(const test_case *test, claim_kind kind)
{
    for (size_t i = 0; i < test->claims.count; i++)
        if (test->claims.items[i].kind == kind)
            return true;
    return false;
}

static bool check_test(const test_case *test, rtr_error *error)
{
    const char *path = test->file->path;
    if (!test->claims.count)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s:%zu: this test asserts nothing", path, test->line);
    if (test->setup.trace && test->records_afresh)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s:%zu: this test has a `trace`, so its `script` or `frames` would not be used", path,
                        test->line);
    if (!test->setup.trace && !test->setup.content && !test->file->has_other_trace)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s:%zu: this test needs a `trace`, or `content` to record", path,
                        test->line);
    for (size_t i = 0; i < test->claims.count; i++)
        if (test->claims.items[i].kind <= CLAIM_PRESENCE && !test->setup.set)
            return rtr_fail(error, RTR_ERROR_INVALID, "%s:%zu: this assertion needs a `set`", path,
                            test->claims.items[i].line);
    return true;
}

bool test_file_parse(test_file *file, known_sets *sets, rtr_warnings warnings, rtr_error *error)
{
    reader in = {.file = file, .sets = sets, .warnings = warnings, .error = error};
    rtr_lines lines;
    in.folder = keep(&in, rtr_path_folder(file->path));
    if (!in.folder || !rtr_lines_open_bytes(file->path, file->text.data, file->text.size, &lines, error))
        return false;
    bool ok = true;
    while (ok && rtr_lines_next(&lines)) {
        in.line = lines.number;
        ok = read_line(&in, rtr_text_trim(lines.text)) || rtr_fail_in(error, "%s:%zu", file->path, in.line);
    }
    ok = rtr_lines_close(&lines, error) && ok;
    for (size_t i = 0; ok && i < file->tests.count; i++)
        ok = check_test(&file->tests.items[i], error);
    return ok &&
           (file->tests.count || rtr_fail(error, RTR_ERROR_INVALID, "%s: it has no `test NAME` line", file->path));
}

void test_file_free(test_file *file)
{
    for (size_t i = 0; i < file->tests.count; i++)
        free(file->tests.items[i].claims.items);
    free(file->tests.items);
    rtr_words_free(&file->strings);
}

void known_sets_free(known_sets *sets)
{
    for (size_t i = 0; i < sets->count; i++) {
        free(sets->items[i].key);
        rtr_set_free(sets->items[i].set);
    }
    free(sets->items);
}
