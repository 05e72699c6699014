/* A core's options: those it declares, with the value that each is answered with. */
#ifndef RTR_ENGINE_LIBRETRO_OPTIONS_H
#define RTR_ENGINE_LIBRETRO_OPTIONS_H

#include "engine/machine.h"

#include <libretro.h>

typedef struct rtr_core_option {
    char *key;
    char *choices; /* joined by '|'; NULL until the core declares the option */
    char *value;
    const char *preferred; /* in place of the core's default, if it is among the choices */
    bool recorded;         /* the value came from a trace */
} rtr_core_option;

typedef struct rtr_core_options {
    RTR_ARRAY(rtr_core_option) list;
    bool failed; /* memory ran out */
} rtr_core_options;

/* The values asked for come first, because a core may read an option as soon as it has declared it. */
void rtr_core_options_ask(rtr_core_options *options, const rtr_machine_desc *desc);
/* Changes an option's default, should the core declare it. The value is borrowed. */
void rtr_core_options_prefer(rtr_core_options *options, rtr_option preferred);
/* The list ends with a NULL key. Each value reads "Description; default|other|other". */
void rtr_core_options_declare(rtr_core_options *options, const struct retro_variable *variables);
const char *rtr_core_options_get(const rtr_core_options *options, const char *key);
/* Refuses an unknown key or value, unless it came from a trace: another build may have dropped it. */
bool rtr_core_options_check(const rtr_core_options *options, const char *core, rtr_warnings warnings, rtr_error *error);
void rtr_core_options_record(const rtr_core_options *options, rtr_writer *writer);
void rtr_core_options_free(rtr_core_options *options);

#endif
