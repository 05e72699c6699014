/* The commands of a pad script that reach into memory: `poke`, `freeze`, `thaw` and `wait until`. Errors have no place
 * yet. */
#ifndef RTR_ENGINE_PAD_MEMORY_H
#define RTR_ENGINE_PAD_MEMORY_H

#include "engine/pad/syntax.h"
#include "engine/poke.h"
#include "trace/query/names.h"

typedef struct rtr_memory_command {
    rtr_pad_verb verb;
    rtr_poke poke;    /* for a wait, what it looks at and the number to compare with */
    unsigned orders;  /* the rtr_order bits that end a wait */
    bool has_address; /* a thaw need not */
    bool has_size;
} rtr_memory_command;

/* Whether it needs symbols to be read. Otherwise they may be NULL. */
bool rtr_memory_command_has_name(const rtr_pad_command *written);
bool rtr_memory_command_read(const rtr_pad_command *written, const rtr_symbols *symbols, rtr_memory_command *command,
                             rtr_error *error);
/* One `poke`, `freeze` or `thaw`, as a person types it. */
bool rtr_memory_command_parse(const char *line, rtr_memory_command *command, rtr_error *error);
/* Fails if this machine does not have that memory. */
bool rtr_memory_command_check(const rtr_memory_command *command, rtr_machine *machine, rtr_error *error);
/* Changes the pokes of the frame to come. A wait changes nothing. */
bool rtr_memory_command_obey(const rtr_memory_command *command, rtr_pokes *pokes, rtr_error *error);

#endif
