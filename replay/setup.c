#include "replay/setup.h"

#include "engine/cores.h"
#include "replay/content.h"
#include "replay/hidden_path.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

/* Takes the text, which may be NULL. */
static const char *own(rtr_setup *setup, char *text)
{
    if (!text || RTR_ARRAY_PUSH(setup->strings, text))
        return text;
    free(text);
    setup->out_of_memory = true;
    return NULL;
}

static const char *own_copy(rtr_setup *setup, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    setup->out_of_memory |= text && !copy;
    return own(setup, copy);
}

const char *rtr_setup_recorded_core(const rtr_trace *trace)
{
    const char *core = rtr_trace_property(trace, RTR_KEY_CORE_NAME);
    return core && !rtr_core_is_path(core) ? core : NULL;
}

/* An archive may hold several games, of which the trace knows its own. */
static bool unpack(rtr_setup *setup, const rtr_trace *trace, const char *content, const char *core, rtr_error *error)
{
    char *recorded = rtr_is_archive(content) ? rtr_content_find_in(trace, content) : NULL;
    bool ok = rtr_content_unpack(recorded ? recorded : content, core ? core : rtr_setup_recorded_core(trace),
                                 &setup->content, error);
    free(recorded);
    setup->machine.content = setup->content.path;
    setup->machine.warnings = rtr_unpacked_explain_warnings(&setup->content, setup->machine.warnings);
    return ok;
}

static bool choose_content(rtr_setup *setup, const rtr_trace *trace, const rtr_replay_desc *desc, rtr_error *error)
{
    const char *recorded = rtr_trace_property(trace, RTR_KEY_CONTENT_HASH);
    const char *given = desc->machine.content;
    if (!given) {
        char *found;
        if (!rtr_content_find(trace, &found, error))
            return false;
        bool unpacked = unpack(setup, trace, found, desc->machine.core, error);
        free(found);
        snprintf(setup->content_hash, sizeof setup->content_hash, "%s", recorded);
        return unpacked;
    }
    uint64_t size;
    if (!unpack(setup, trace, given, desc->machine.core, error) ||
        !rtr_file_sha256(setup->content.path, setup->content_hash, &size, error))
        return false;
    setup->other_program = strcmp(recorded, setup->content_hash) != 0;
    if (!setup->other_program || desc->other_content)
        return true;
    const char *name = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    return rtr_fail(error, RTR_ERROR_OTHER_CONTENT,
                    "%s: not the content that %s was recorded with: its SHA-256 hash is %s, and that of %s was %s",
                    given, rtr_trace_name(trace), setup->content_hash, name ? name : "the original", recorded);
}

static bool add_recorded_option(rtr_setup *setup, const rtr_trace *trace, const rtr_machine_desc *given,
                                rtr_option option, rtr_error *error)
{
    if (rtr_hidden_path_is(option.value)) {
        if (rtr_machine_option(given, option.key))
            return true;
        option.value = own(setup, rtr_hidden_path_recover(option.value, setup->machine.content));
        if (!option.value)
            return rtr_fail(error, RTR_ERROR_INVALID,
                            "%s: its option '%s' was a path, which stripping left out; give that option again, or put "
                            "%s in folders of the same names as when it was recorded",
                            rtr_trace_name(trace), option.key, setup->machine.content);
    }
    return RTR_ARRAY_PUSH(setup->options, option) || rtr_fail_memory(error);
}

static bool gather_options(rtr_setup *setup, const rtr_trace *trace, const rtr_machine_desc *given, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(trace);
    size_t prefix = strlen(RTR_KEY_OPTION_PREFIX);
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        if (strncmp(property.key, RTR_KEY_OPTION_PREFIX, prefix) != 0)
            continue;
        rtr_option option = {own_copy(setup, property.key + prefix), own_copy(setup, property.value)};
        if (setup->out_of_memory)
            return rtr_fail_memory(error);
        if (!add_recorded_option(setup, trace, given, option, error))
            return false;
    }
    setup->machine.recorded_option_count = setup->options.count;
    for (size_t i = 0; i < given->option_count; i++) {
        rtr_option option = {own_copy(setup, given->options[i].key), own_copy(setup, given->options[i].value)};
        setup->out_of_memory |= !RTR_ARRAY_PUSH(setup->options, option);
    }
    setup->machine.options = setup->options.items;
    setup->machine.option_count = setup->options.count;
    return !setup->out_of_memory || rtr_fail_memory(error);
}

bool rtr_setup_read_battery(rtr_trace *trace, rtr_buffer *battery, rtr_error *error)
{
    uint64_t frame = rtr_trace_first_frame(trace);
    battery->size = 0;
    return !rtr_trace_property(trace, RTR_KEY_START_SAVE) ||
           rtr_trace_read_event(trace, RTR_NAME_SAVE, frame, &frame, battery, error);
}

bool rtr_setup_make(rtr_trace *trace, const rtr_replay_desc *desc, rtr_setup *setup, rtr_error *error)
{
    const rtr_machine_desc *given = &desc->machine;
    setup->machine = *given;
    if (!rtr_replay_check_trace(trace, error) || !choose_content(setup, trace, desc, error))
        return false;
    if (!rtr_setup_read_battery(trace, &setup->battery, error))
        return false;
    setup->machine.battery =
        (rtr_battery){.name = "the trace's save", .bytes = setup->battery.data, .size = setup->battery.size};
    const char *recorded_core = rtr_setup_recorded_core(trace);
    if (!given->core && !recorded_core)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: its core's name is a path, which a trace may not supply",
                        rtr_trace_name(trace));
    setup->machine.core = own_copy(setup, given->core ? given->core : recorded_core);
    if (given->system_dir)
        setup->machine.system_dir = own_copy(setup, given->system_dir);
    else
        setup->machine.system_dir = own(setup, rtr_content_system_dir(rtr_trace_property(trace, RTR_KEY_CONTENT_HASH)));
    if (setup->out_of_memory)
        return rtr_fail_memory(error);
    return gather_options(setup, trace, given, error);
}

static const char *or_blank(const char *text)
{
    return text ? text : "";
}

static void compare_cores(rtr_setup *setup, const rtr_trace *trace, const rtr_header *live)
{
    static const char *const keys[] = {RTR_KEY_CORE_NAME, RTR_KEY_CORE_VERSION, RTR_KEY_CORE_HASH};
    const char *was[RTR_COUNT(keys)];
    const char *is[RTR_COUNT(keys)];
    bool same = true;
    for (size_t i = 0; i < RTR_COUNT(keys); i++) {
        was[i] = or_blank(rtr_trace_property(trace, keys[i]));
        is[i] = or_blank(rtr_header_property(live, keys[i]));
        same &= strcmp(was[i], is[i]) == 0;
    }
    setup->other_core = !same;
    if (!same)
        rtr_warn(setup->machine.warnings,
                 "another core build: %s was recorded with %s %s %.12s, and this is %s %s %.12s", rtr_trace_name(trace),
                 was[0], was[1], was[2], is[0], is[1], is[2]);
}

void rtr_setup_compare(rtr_setup *setup, const rtr_trace *trace, const rtr_header *live)
{
    compare_cores(setup, trace, live);
    size_t prefix = strlen(RTR_KEY_MEDIA_PREFIX);
    for (size_t i = 0; i < live->properties.count; i++) {
        rtr_property property = live->properties.items[i];
        const char *was = rtr_trace_property(trace, property.key);
        if (strncmp(property.key, RTR_KEY_MEDIA_PREFIX, prefix) != 0 || !was || strcmp(was, property.value) == 0)
            continue;
        const char *medium = property.key + prefix;
        rtr_warn(setup->machine.warnings, "another %s: %s was recorded with hash %.16s, and this one has %.16s", medium,
                 rtr_trace_name(trace), was, property.value);
        if (strcmp(medium, "bios") == 0)
            setup->other_firmware = true;
        else
            setup->other_program = true;
    }
}

void rtr_setup_free(rtr_setup *setup)
{
    rtr_unpacked_free(&setup->content);
    rtr_words_free(&setup->strings);
    rtr_buffer_free(&setup->battery);
    free(setup->options.items);
}
