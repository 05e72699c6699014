/* The names that go with a 6502's instruction in a listing. */
#ifndef RTR_REPLAY_DEBUG_LISTED_NAMES_H
#define RTR_REPLAY_DEBUG_LISTED_NAMES_H

#include "replay/debug/instructions.h"
#include "trace/query/names.h"

/* Each may be empty. */
typedef struct rtr_listed_names {
    char label[RTR_NAME_TEXT];   /* where it is, such as "main+3" */
    char operand[RTR_NAME_TEXT]; /* the address that it names */
    rtr_source_line source;
} rtr_listed_names;

/* The symbols may be NULL. */
void rtr_name_listed(const rtr_symbols *symbols, const rtr_listed *listed, rtr_listed_names *names);

#endif
