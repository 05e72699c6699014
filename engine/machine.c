#include "engine/machine.h"

#include "trace/base/file.h"
#include "trace/model/names.h"

#include <string.h>

extern const rtr_machine_type rtr_m6502_type, rtr_psp_type, rtr_libretro_type;

/* The libretro host comes last, and takes whatever no machine of our own does. */
static const rtr_machine_type *const types[] = {&rtr_m6502_type, &rtr_psp_type, &rtr_libretro_type};

enum { HEAD_SIZE = 4096 };

static bool choose_type(const rtr_machine_desc *desc, const rtr_machine_type **chosen, rtr_error *error)
{
    uint8_t head[HEAD_SIZE];
    size_t size = sizeof head;
    if (!rtr_file_read_head(desc->content, head, &size, error))
        return false;
    const rtr_machine_type *const *type = types;
    while ((*type)->accepts &&
           !(desc->core ? strcmp(desc->core, (*type)->name) == 0 : (*type)->accepts(desc->content, head, size)))
        type++;
    *chosen = *type;
    return true;
}

bool rtr_machine_open(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    const rtr_machine_type *type = NULL;
    if (!choose_type(desc, &type, error))
        return false;
    if (desc->bus && !type->emits_bus)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: the %s machine has no bus to record", desc->content,
                        type->name);
    rtr_input_note(desc->content, NULL);
    return type->open(desc, machine, error);
}

const char *rtr_machine_option(const rtr_machine_desc *desc, const char *key)
{
    for (size_t i = desc->option_count; i-- > 0;)
        if (strcmp(desc->options[i].key, key) == 0)
            return desc->options[i].value;
    return NULL;
}

bool rtr_machine_check_options(const rtr_machine_desc *desc, const char *const *known, rtr_error *error)
{
    for (size_t i = 0; i < desc->option_count; i++) {
        const char *const *key = known;
        while (*key && strcmp(*key, desc->options[i].key) != 0)
            key++;
        if (*key)
            continue;
        rtr_buffer list = {0};
        for (key = known; *key; key++)
            rtr_buffer_printf(&list, "%s%s", key == known ? "" : ", ", *key);
        rtr_fail(error, RTR_ERROR_INVALID, "unknown option '%s'; this core has %s", desc->options[i].key,
                 list.size ? (char *)list.data : "none");
        rtr_buffer_free(&list);
        return false;
    }
    return true;
}

void rtr_machine_record_option(rtr_writer *writer, const char *key, const char *value)
{
    char property[RTR_MAX_NAME + 1];
    snprintf(property, sizeof property, RTR_KEY_OPTION_PREFIX "%s", key);
    rtr_writer_set_property(writer, property, value);
}
