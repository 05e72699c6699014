/* Code notes: what an author has written about each address. */
#ifndef RTR_CHEEVOS_NOTES_H
#define RTR_CHEEVOS_NOTES_H

#include "cheevos/number.h"
#include "trace/base/buffer.h"

typedef struct rtr_note {
    uint32_t address;
    uint32_t bytes;       /* 1 unless the text gives a size */
    uint32_t value_bytes; /* of its first bit size, which a byte count may have beaten; 0 without one */
    rtr_size size;        /* how to read it; RTR_SIZE_8 for an array or a structure */
    bool is_guessed;      /* its bytes come from its prose, and not from a tag in brackets or parentheses */
    char *text;           /* whole, with LF line ends */
    char *label;          /* the first line, without a leading size tag such as [16-bit] */
} rtr_note;

/* By address, one for each. The zero value is empty. */
typedef RTR_ARRAY(rtr_note) rtr_notes;

/* Adds <id>-Notes.json, bare or as the server wraps it. An entry that makes no sense is skipped with a warning. */
bool rtr_notes_load(rtr_notes *notes, const char *path, rtr_warnings warnings, rtr_error *error);
/* Replaces the address's note. Empty text, or '', deletes it. */
bool rtr_notes_set(rtr_notes *notes, uint32_t address, const char *text, rtr_error *error);
void rtr_notes_free(rtr_notes *notes);

/* The note at the address, else the nearest one before it whose bytes cover it, else NULL. */
const rtr_note *rtr_notes_find(const rtr_notes *notes, uint32_t address);

#endif
