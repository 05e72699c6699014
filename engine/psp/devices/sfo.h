/* PARAM.SFO: the table of named values that describes a disc or a save. */
#ifndef RTR_ENGINE_PSP_DEVICES_SFO_H
#define RTR_ENGINE_PSP_DEVICES_SFO_H

#include "trace/base/buffer.h"
#include "trace/base/reader.h"

typedef enum psp_sfo_type { PSP_SFO_BYTES = 0x0004, PSP_SFO_TEXT = 0x0204, PSP_SFO_NUMBER = 0x0404 } psp_sfo_type;

typedef struct psp_sfo_entry {
    const char *key;
    psp_sfo_type type;
    const void *value;
    size_t capacity; /* bytes; text is cut to fit, with its NUL */
} psp_sfo_entry;

/* The value's bytes, or a failed reader when the key is missing or the file is damaged. */
rtr_reader psp_sfo_find(const rtr_buffer *sfo, const char *key);
/* Copies text, cut to the size and padded with NULs. Leaves the destination alone when the key is missing. */
void psp_sfo_text(const rtr_buffer *sfo, const char *key, char *text, size_t size);
/* The entries are in the order of their keys. */
void psp_sfo_write(const psp_sfo_entry *entries, size_t count, rtr_buffer *sfo);

#endif
