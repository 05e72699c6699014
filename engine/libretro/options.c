#include "engine/libretro/options.h"

#include <stdlib.h>
#include <string.h>

static rtr_core_option *find(const rtr_core_options *options, const char *key)
{
    for (size_t i = 0; i < options->list.count; i++)
        if (strcmp(options->list.items[i].key, key) == 0)
            return &options->list.items[i];
    return NULL;
}

static rtr_core_option *find_or_add(rtr_core_options *options, const char *key)
{
    if (!find(options, key)) {
        rtr_core_option added = {.key = strdup(key)};
        if (!added.key || !RTR_ARRAY_PUSH(options->list, added)) {
            free(added.key);
            options->failed = true;
        }
    }
    return find(options, key);
}

static void replace(rtr_core_options *options, char **field, char *text)
{
    free(*field);
    *field = text;
    options->failed |= !text;
}

void rtr_core_options_ask(rtr_core_options *options, const rtr_machine_desc *desc)
{
    for (size_t i = 0; i < desc->option_count; i++) {
        rtr_core_option *option = find_or_add(options, desc->options[i].key);
        if (!option)
            return;
        replace(options, &option->value, strdup(desc->options[i].value));
        option->recorded = i < desc->recorded_option_count;
    }
}

void rtr_core_options_prefer(rtr_core_options *options, rtr_option preferred)
{
    rtr_core_option *option = find_or_add(options, preferred.key);
    if (option)
        option->preferred = preferred.value;
}

static bool is_a_choice(const char *choices, const char *value)
{
    for (size_t length;; choices += length + 1) {
        length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return true;
        if (!choices[length])
            return false;
    }
}

void rtr_core_options_declare(rtr_core_options *options, const struct retro_variable *variables)
{
    for (; variables->key; variables++) {
        const char *choices = variables->value ? strstr(variables->value, "; ") : NULL;
        rtr_core_option *option = choices ? find_or_add(options, variables->key) : NULL;
        if (!option)
            continue;
        choices += strlen("; ");
        replace(options, &option->choices, strdup(choices));
        if (option->value)
            continue;
        if (option->preferred && is_a_choice(choices, option->preferred))
            replace(options, &option->value, strdup(option->preferred));
        else
            replace(options, &option->value, strndup(choices, strcspn(choices, "|")));
    }
}

static bool is_valid(const rtr_core_option *option)
{
    return option->choices && option->value && is_a_choice(option->choices, option->value);
}

const char *rtr_core_options_get(const rtr_core_options *options, const char *key)
{
    const rtr_core_option *option = find(options, key);
    return option && is_valid(option) ? option->value : NULL;
}

static bool refuse(const rtr_core_options *options, const rtr_core_option *option, const char *core, rtr_error *error)
{
    if (option->choices)
        return rtr_fail(error, RTR_ERROR_INVALID, "option %s of %s cannot be '%s'; it takes %s", option->key, core,
                        option->value, option->choices);
    rtr_buffer keys = {0};
    for (size_t i = 0; i < options->list.count; i++)
        if (options->list.items[i].choices)
            rtr_buffer_printf(&keys, "%s%s", keys.size ? ", " : "", options->list.items[i].key);
    rtr_fail(error, RTR_ERROR_INVALID, "unknown option '%s'; %s has %s", option->key, core,
             keys.size ? (char *)keys.data : "none");
    rtr_buffer_free(&keys);
    return false;
}

bool rtr_core_options_check(const rtr_core_options *options, const char *core, rtr_warnings warnings, rtr_error *error)
{
    if (options->failed)
        return rtr_fail_memory(error);
    const rtr_core_option *dropped = NULL;
    size_t dropped_count = 0;
    for (size_t i = options->list.count; i-- > 0;) {
        const rtr_core_option *option = &options->list.items[i];
        if (!option->value || is_valid(option))
            continue;
        if (!option->recorded)
            return refuse(options, option, core, error);
        dropped = option;
        dropped_count++;
    }
    if (dropped)
        rtr_warn(warnings, "%s does not take %zu of the recorded options, such as %s=%s", core, dropped_count,
                 dropped->key, dropped->value);
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const rtr_core_option *)a)->key, ((const rtr_core_option *)b)->key);
}

void rtr_core_options_record(const rtr_core_options *options, rtr_writer *writer)
{
    /* Sorted, so that the trace does not depend on which of them were asked for. */
    if (options->list.count)
        qsort(options->list.items, options->list.count, sizeof(rtr_core_option), compare_keys);
    for (size_t i = 0; i < options->list.count; i++)
        if (is_valid(&options->list.items[i]))
            rtr_machine_record_option(writer, options->list.items[i].key, options->list.items[i].value);
}

void rtr_core_options_free(rtr_core_options *options)
{
    for (size_t i = 0; i < options->list.count; i++) {
        free(options->list.items[i].key);
        free(options->list.items[i].choices);
        free(options->list.items[i].value);
    }
    free(options->list.items);
    *options = (rtr_core_options){0};
}
