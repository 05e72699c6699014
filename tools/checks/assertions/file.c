#include "trace/base/file.h"
#include "tools/checks/assertions/parser.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

char *parser_keep(parser *in, char *text)
{
    return rtr_words_add(&in->file->strings, text, in->error) ? text : NULL;
}

const char *parser_path(parser *in, const char *written)
{
    bool as_written = rtr_path_is_absolute(written) || strcmp(in->folder, ".") == 0;
    const char *path = as_written ? written : parser_keep(in, rtr_format("%s/%s", in->folder, written));
    /* It may be a worker that reads it. */
    if (path)
        rtr_input_note(path, NULL);
    return path;
}

/* In place. Gives what follows the closing quote, or NULL. */
static char *unquote(char *text, rtr_error *error)
{
    static const char letters[] = "nrt\"\\";
    static const char meanings[] = "\n\r\t\"\\";
    char *out = text;
    for (text++; *text && *text != '"'; text++) {
        if (*text != '\\' || !text[1]) {
            *out++ = *text;
            continue;
        }
        const char *letter = strchr(letters, *++text);
        if (!letter) {
            rtr_fail(error, RTR_ERROR_INVALID, "expected n, r, t, \" or another backslash after a backslash");
            return NULL;
        }
        *out++ = meanings[letter - letters];
    }
    if (!*text || !strchr(BLANKS, text[1])) {
        rtr_fail(error, RTR_ERROR_INVALID,
                 *text ? "expected a space after the closing quote" : "a quote is never closed");
        return NULL;
    }
    *out = 0;
    return text + 1;
}

/* Other quotes would become part of the text, which would then never be found. */
static bool has_foreign_quote(const char *text)
{
    static const char *const quotes[] = {"'", "`", u8"\u2018", u8"\u201c", u8"\u201e", u8"\u00ab"};
    for (size_t i = 0; i < RTR_COUNT(quotes); i++)
        if (strncmp(text, quotes[i], strlen(quotes[i])) == 0)
            return true;
    return false;
}

static bool split(parser *in, char *text)
{
    for (in->count = 0; *(text += strspn(text, BLANKS)) && *text != '#';) {
        if (in->count == MOST_WORDS)
            return rtr_fail(in->error, RTR_ERROR_INVALID, "too many words; text with spaces goes in double quotes");
        if (has_foreign_quote(text))
            return rtr_fail(in->error, RTR_ERROR_INVALID, "text goes in plain double quotes (\"), unlike %s", text);
        in->words[in->count++] = (word){text, *text == '"'};
        text = *text == '"' ? unquote(text, in->error) : text + strcspn(text, BLANKS);
        if (!text)
            return false;
        if (*text)
            *text++ = 0;
        word last = in->words[in->count - 1];
        if (!last.quoted && strstr(last.text, u8"\u00a0"))
            return rtr_fail(in->error, RTR_ERROR_INVALID,
                            "'%s' has a no-break space, as text from a web page may; type a plain one", last.text);
    }
    return true;
}

static bool read_claim(parser *in, const char *source)
{
    claim parsed = {.line = in->line, .source = parser_keep(in, strdup(source))};
    if (!parsed.source || !claim_parse(in->words, in->count, &parsed, in->error))
        return false;
    if (!in->test)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "an assertion belongs under a `test NAME` line");
    if (claim_names_file(&parsed) && !(parsed.text = parser_path(in, parsed.text)))
        return false;
    return RTR_ARRAY_PUSH(in->test->claims, parsed) || rtr_fail_memory(in->error);
}

bool test_claims(const test_case *test, claim_kind kind)
{
    for (size_t i = 0; i < test->claims.count; i++)
        if (test->claims.items[i].kind == kind)
            return true;
    return false;
}

static bool is_input(const test_case *test, const char *path)
{
    const setup *own = &test->setup;
    const char *trace = test->file->has_other_trace ? NULL : own->trace;
    const char *inputs[] = {test->file->path, own->set_path, trace, own->content, own->script, own->core};
    rtr_file_status wanted = rtr_file_status_of(path);
    for (size_t i = 0; i < RTR_COUNT(inputs) && wanted.kind != RTR_FILE_MISSING; i++) {
        rtr_file_status input = inputs[i] ? rtr_file_status_of(inputs[i]) : (rtr_file_status){0};
        if (input.device == wanted.device && input.number == wanted.number)
            return true;
    }
    return false;
}

static bool end_test(parser *in)
{
    const test_case *test = in->test;
    if (!test)
        return true;
    in->line = test->line;
    if (!test->claims.count)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "this test asserts nothing");
    if (!test->setup.trace && !test->setup.content && !in->file->has_other_trace)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "this test needs a `trace`, or `content` to record");
    for (const claim *each = test->claims.items; each != RTR_ARRAY_END(test->claims); each++) {
        in->line = each->line;
        if (claim_needs_set(each) && !test->setup.set)
            return rtr_fail(in->error, RTR_ERROR_INVALID, "this assertion needs a `set`");
        if (claim_names_file(each) && is_input(test, each->text))
            return rtr_fail(in->error, RTR_ERROR_INVALID, "%s is one of this test's own inputs, not a result to expect",
                            each->text);
    }
    return settings_end_test(in);
}

static bool begin_test(parser *in, const char *name)
{
    test_file *file = in->file;
    size_t line = in->line;
    if (!end_test(in))
        return false;
    in->line = line;
    in->test = NULL;
    in->passes_over = file->only_line && file->only_line != line;
    if (in->passes_over)
        return true;
    if (!*name)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "expected a name after `test`");
    test_case added = {.file = file, .name = parser_keep(in, strdup(name)), .line = line, .setup = in->defaults};
    if (!added.name || !RTR_ARRAY_PUSH(file->tests, added))
        return rtr_fail_memory(in->error);
    in->test = &file->tests.items[file->tests.count - 1];
    return true;
}

static bool read_line(parser *in, char *source)
{
    size_t keyword = strlen("test");
    if (strncmp(source, "test", keyword) == 0 && strchr(BLANKS, source[keyword]))
        return begin_test(in, rtr_text_trim(source + keyword));
    if (in->passes_over)
        return true;
    char *text = parser_keep(in, strdup(source));
    if (!text || !split(in, text))
        return false;
    if (!in->count)
        return true;
    const struct setting *setting = setting_named(in->words[0].text);
    return setting ? setting_parse(in, setting) : read_claim(in, source);
}

static bool read_lines(parser *in)
{
    const test_file *file = in->file;
    rtr_lines lines;
    if (!rtr_lines_open_bytes(file->path, file->text.data, file->text.size, &lines, in->error))
        return false;
    bool ok = true;
    while (ok && rtr_lines_next(&lines)) {
        in->line = lines.number;
        ok = read_line(in, rtr_text_trim(lines.text));
    }
    if (!rtr_lines_close(&lines, in->error))
        return false;
    if (ok && !file->tests.count)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "%s: it has no `test NAME` line", file->path);
    ok = ok && end_test(in) && (file->only_line || settings_end_file(in));
    return ok || rtr_fail_in(in->error, "%s:%zu", file->path, in->line);
}

bool test_file_parse(test_file *file, known_sets *sets, rtr_warnings warnings, rtr_error *error)
{
    parser in = {.file = file, .sets = sets, .warnings = warnings, .error = error};
    in.folder = parser_keep(&in, rtr_path_folder(file->path));
    bool ok = in.folder && read_lines(&in);
    free(in.default_lines.items);
    free(in.test_lines.items);
    return ok;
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
