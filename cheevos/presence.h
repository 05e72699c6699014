/* A rich presence script: lookups, and display lines of text and macros. */
#ifndef RTR_CHEEVOS_PRESENCE_H
#define RTR_CHEEVOS_PRESENCE_H

#include "cheevos/format.h"
#include "cheevos/logic.h"

typedef struct rtr_lookup_entry {
    uint32_t first;
    uint32_t last;
    const char *label;
} rtr_lookup_entry;

/* A Lookup: section, or with `format` a Format: section. */
typedef struct rtr_lookup {
    const char *name;
    const rtr_value_format *format;
    RTR_ARRAY(rtr_lookup_entry) entries; /* by value */
    const char *fallback;
} rtr_lookup;

typedef enum rtr_part_kind {
    RTR_PART_TEXT,
    RTR_PART_LOOKUP,
    RTR_PART_NUMBER,
    RTR_PART_ASCII,
    RTR_PART_UNICODE,
} rtr_part_kind;

typedef struct rtr_display_part {
    rtr_part_kind kind;
    char *text;
    const rtr_lookup *lookup;
    const rtr_value_format *format;
    rtr_logic value; /* unless it is text */
} rtr_display_part;

typedef struct rtr_display {
    rtr_logic condition; /* always true on the last */
    RTR_ARRAY(rtr_display_part) parts;
} rtr_display;

typedef struct rtr_presence {
    char *script; /* cut into the names and labels */
    RTR_ARRAY(rtr_lookup) lookups;
    RTR_ARRAY(rtr_display) displays; /* the first whose condition holds is shown */
} rtr_presence;

/* An error begins "NAME:LINE:COLUMN". The name is borrowed, for the origins of its logic. */
bool rtr_presence_parse(const char *name, const char *script, rtr_presence *presence, rtr_error *error);
void rtr_presence_free(rtr_presence *presence);
/* A 0 ends the string that a row of character macros spells. Gives the row's last part, or any other part itself. */
size_t rtr_display_end_of_string(const rtr_display *display, size_t part);
/* Appends the text, given a value for each part. */
void rtr_display_put(const rtr_display *display, const rtr_number *values, rtr_buffer *text);

#endif
