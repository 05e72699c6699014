/* The lines that say where a test's run and set come from. */
#include "tools/checks/assertions/parser.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

/* Which tests a setting makes a difference to. */
typedef enum setting_use {
    FOR_ALL,
    FOR_SET_CLAIMS,
    FOR_TRACE,
    FOR_RECORDING,
    FOR_SCRIPT,
    FOR_INPUTS,
    FOR_MACHINE
} setting_use;

typedef struct setting {
    const char *name;
    const char *operands;
    size_t operand_count; /* 0 for one or more */
    setting_use use;
    bool (*parse)(parser *in, setup *own, const char *value);
} setting;

/* What is not a file or folder beside the test may be a name: of a core, of a trace in the store, or a set's logic.
 * It is never a file in the current folder. */
static const char *path_or_name(parser *in, const char *written)
{
    const char *path = parser_path(in, written);
    if (!path || rtr_file_exists(path) || rtr_file_exists(written))
        return path;
    bool is_path = rtr_path_has_folder(written) || rtr_path_has_extension(written, "rtr");
    return is_path ? path : written;
}

bool test_load_set(const char *const *paths, size_t count, rtr_warnings warnings, rtr_set **set, rtr_error *error)
{
    bool ok = rtr_set_open(paths[0], set, error) && rtr_set_add_presence_beside(*set, error) &&
              rtr_set_add_notes_beside(*set, warnings, error);
    for (size_t i = 1; ok && i < count; i++)
        ok = rtr_set_add_file(*set, paths[i], error);
    return ok;
}

static const rtr_set *find_set(parser *in, const char *key, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < in->sets->count; i++)
        if (strcmp(in->sets->items[i].key, key) == 0)
            return in->sets->items[i].set;
    known_set added = {0};
    if (test_load_set(paths, count, in->warnings, &added.set, in->error)) {
        added.key = strdup(key);
        if (added.key && RTR_ARRAY_PUSH(*in->sets, added))
            return added.set;
        rtr_fail_memory(in->error);
    }
    free(added.key);
    rtr_set_free(added.set);
    return NULL;
}

static bool parse_set(parser *in, setup *own, const char *first)
{
    (void)first;
    const char *paths[MOST_WORDS] = {0};
    size_t count = in->count - 1;
    rtr_buffer key = {0};
    for (size_t i = 0; i < count && !key.failed; i++) {
        const char *written = in->words[i + 1].text;
        bool is_file = rtr_path_has_extension(written, "txt") || rtr_path_has_extension(written, "json");
        paths[i] = parser_path(in, written);
        char *real = paths[i] ? rtr_path_real(paths[i]) : NULL;
        key.failed = !paths[i];
        if (!real && !is_file && !rtr_file_exists(written))
            paths[i] = written;
        rtr_buffer_printf(&key, "%s\n", real ? real : written);
        free(real);
    }
    own->set_path = paths[0];
    own->set = rtr_buffer_check(&key, in->error) ? find_set(in, (const char *)key.data, paths, count) : NULL;
    rtr_buffer_free(&key);
    return own->set;
}

static bool parse_trace(parser *in, setup *own, const char *value)
{
    own->trace = path_or_name(in, value);
    return own->trace;
}

static bool parse_content(parser *in, setup *own, const char *value)
{
    own->content = parser_path(in, value);
    return own->content;
}

/* A test's own script or number of frames asks for a fresh recording, in place of the file's trace. */
static void set_trace_aside(const parser *in, setup *own)
{
    if (in->test && own->trace == in->defaults.trace)
        own->trace = NULL;
}

static bool parse_script(parser *in, setup *own, const char *value)
{
    set_trace_aside(in, own);
    if (in->test && own->inputs == in->defaults.inputs)
        own->inputs = NULL;
    own->script = parser_path(in, value);
    return own->script;
}

static bool parse_inputs(parser *in, setup *own, const char *value)
{
    set_trace_aside(in, own);
    own->inputs = path_or_name(in, value);
    return own->inputs;
}

static bool parse_save(parser *in, setup *own, const char *value)
{
    own->save = parser_path(in, value);
    return own->save;
}

static bool parse_state(parser *in, setup *own, const char *value)
{
    own->state = parser_path(in, value);
    return own->state;
}

static bool parse_symbols(parser *in, setup *own, const char *value)
{
    own->symbols = parser_path(in, value);
    return own->symbols;
}

static bool parse_frames(parser *in, setup *own, const char *value)
{
    set_trace_aside(in, own);
    return (rtr_text_to_u64(value, &own->frames) && own->frames) ||
           rtr_fail(in->error, RTR_ERROR_INVALID, "expected a number of frames, not '%s'", value);
}

static bool parse_core(parser *in, setup *own, const char *value)
{
    own->core = path_or_name(in, value);
    if (own->core && (rtr_file_is_folder(own->core) || rtr_file_is_folder(value)))
        own->core = value;
    return own->core;
}

static bool parse_option(parser *in, setup *own, const char *value)
{
    char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "expected `option KEY=VALUE`");
    if (own->option_count == MOST_OPTIONS)
        return rtr_fail(in->error, RTR_ERROR_LIMIT, "a test may have at most %d options", MOST_OPTIONS);
    *equals = 0;
    own->options[own->option_count++] = (rtr_option){value, equals + 1};
    return true;
}

static bool parse_system_dir(parser *in, setup *own, const char *value)
{
    own->system_dir = parser_path(in, value);
    return own->system_dir;
}

static bool parse_slice(parser *in, setup *own, const char *from)
{
    own->slice_from = from;
    own->slice_to = in->words[3].text;
    return strcmp(in->words[2].text, "to") == 0 ||
           rtr_fail(in->error, RTR_ERROR_INVALID, "expected `slice WHEN to WHEN`");
}

static bool parse_assume(parser *in, setup *own, const char *value)
{
    own->assume_zero = true;
    return strcmp(value, "zero") == 0 || rtr_fail(in->error, RTR_ERROR_INVALID, "expected `assume zero`");
}

static const setting settings[] = {
    {"save", "FILE", 1, FOR_SCRIPT, parse_save},           {"state", "FILE", 1, FOR_SCRIPT, parse_state},
    {"set", "FILE", 0, FOR_SET_CLAIMS, parse_set},         {"trace", "TRACE", 1, FOR_TRACE, parse_trace},
    {"content", "FILE", 1, FOR_MACHINE, parse_content},    {"script", "FILE", 1, FOR_SCRIPT, parse_script},
    {"frames", "N", 1, FOR_RECORDING, parse_frames},       {"core", "NAME", 1, FOR_MACHINE, parse_core},
    {"option", "KEY=VALUE", 1, FOR_MACHINE, parse_option}, {"system-dir", "DIR", 1, FOR_MACHINE, parse_system_dir},
    {"slice", "WHEN to WHEN", 3, FOR_ALL, parse_slice},    {"assume", "zero", 1, FOR_ALL, parse_assume},
    {"inputs", "TRACE", 1, FOR_INPUTS, parse_inputs},      {"symbols", "FILE", 1, FOR_ALL, parse_symbols},
};

const setting *setting_named(const char *name)
{
    for (size_t i = 0; i < RTR_COUNT(settings); i++)
        if (strcmp(name, settings[i].name) == 0)
            return &settings[i];
    return NULL;
}

static const setting_line *find_alike(const setting_lines *lines, const setting_line *wanted)
{
    for (const setting_line *each = lines->items; each != RTR_ARRAY_END(*lines); each++)
        if (each->setting == wanted->setting && strcmp(each->key, wanted->key) == 0)
            return each;
    return NULL;
}

bool setting_parse(parser *in, const setting *named)
{
    if (in->count == 1 || (named->operand_count && in->count - 1 != named->operand_count))
        return rtr_fail(in->error, RTR_ERROR_INVALID, "expected `%s %s`; a word with spaces goes in double quotes",
                        named->name, named->operands);
    const char *value = in->words[1].text;
    if (!*value)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "expected `%s %s`, but it is empty", named->name,
                        named->operands);
    if (!named->parse(in, in->test ? &in->test->setup : &in->defaults, value))
        return false;
    setting_lines *lines = in->test ? &in->test_lines : &in->default_lines;
    setting_line added = {.setting = named, .key = named->parse == parse_option ? value : "", .line = in->line};
    const setting_line *earlier = find_alike(lines, &added);
    if (earlier)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "this replaces the `%s` of line %zu, which would not be used",
                        named->name, earlier->line);
    return RTR_ARRAY_PUSH(*lines, added) || rtr_fail_memory(in->error);
}

static bool has_set_claim(const test_case *test)
{
    for (size_t i = 0; i < test->claims.count; i++)
        if (claim_needs_set(&test->claims.items[i]))
            return true;
    return false;
}

/* NULL when the test does use it. */
static const char *why_unused(const test_case *test, setting_use use)
{
    if (use == FOR_SET_CLAIMS && !has_set_claim(test))
        return "asserts nothing about achievements, leaderboards or presence";
    if (use == FOR_TRACE && !test->setup.trace)
        return "records afresh";
    if ((use == FOR_RECORDING || use == FOR_SCRIPT || use == FOR_INPUTS) && test->setup.trace)
        return "has a `trace`";
    if (use == FOR_SCRIPT && test->setup.inputs)
        return "takes its start and its presses from `inputs`";
    if (use == FOR_INPUTS && !test->setup.inputs)
        return "has a `script`";
    if (use == FOR_MACHINE && test->setup.trace && !test_claims(test, CLAIM_SCREENSHOT))
        return "has a `trace` and no screenshot";
    return NULL;
}

bool settings_end_test(parser *in)
{
    for (const setting_line *own = in->test_lines.items; own != RTR_ARRAY_END(in->test_lines); own++) {
        const char *reason = why_unused(in->test, own->setting->use);
        if (!reason)
            continue;
        in->line = own->line;
        return rtr_fail(in->error, RTR_ERROR_INVALID, "this test %s, so its `%s` would not be used", reason,
                        own->setting->name);
    }
    for (setting_line *shared = in->default_lines.items; shared != RTR_ARRAY_END(in->default_lines); shared++) {
        /* A file's set also supplies the list of achievements that no test saw trigger. */
        setting_use use = shared->setting->use == FOR_SET_CLAIMS ? FOR_ALL : shared->setting->use;
        shared->is_used |= !find_alike(&in->test_lines, shared) && !why_unused(in->test, use);
    }
    in->test_lines.count = 0;
    return true;
}

bool settings_end_file(parser *in)
{
    for (const setting_line *shared = in->default_lines.items; shared != RTR_ARRAY_END(in->default_lines); shared++) {
        if (shared->is_used)
            continue;
        in->line = shared->line;
        return rtr_fail(in->error, RTR_ERROR_INVALID,
                        "this `%s` would not be used: every test has its own, or no use for one",
                        shared->setting->name);
    }
    return true;
}
