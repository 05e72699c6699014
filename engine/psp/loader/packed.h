/* The packed relocations of Sony's later modules. The layout is as prxtool, of the SDK's tools, reads it.
 *
 *     psp_packed_table table = psp_packed_open(bytes, size, segment_count);
 *     for (psp_packed_relocation relocation; psp_packed_next(&table, &relocation);)
 *         apply(&relocation);
 *     return !table.stream.failed;
 */
#ifndef RTR_ENGINE_PSP_LOADER_PACKED_H
#define RTR_ENGINE_PSP_LOADER_PACKED_H

#include "trace/base/reader.h"

typedef enum psp_packed_kind {
    PSP_PACKED_NONE,
    PSP_PACKED_HALF,
    PSP_PACKED_WORD,
    PSP_PACKED_TARGET,
    PSP_PACKED_HIGH_HALF,
    PSP_PACKED_LOW_HALF,
    PSP_PACKED_JUMP, /* these two set the opcode as well as the target */
    PSP_PACKED_CALL,
} psp_packed_kind;

typedef struct psp_packed_relocation {
    psp_packed_kind kind;
    uint32_t place_segment;
    uint32_t offset; /* of the word, in that segment */
    uint32_t value_segment;
    uint16_t low_half; /* that goes with a high one */
} psp_packed_relocation;

/* A command begins with three indexes: into a list of forms, the segments, and a list of kinds. */
typedef struct psp_packed_table {
    rtr_reader stream;
    rtr_reader forms;
    rtr_reader kinds;
    unsigned form_bits;
    unsigned segment_bits;
    unsigned kind_bits;
    uint32_t segment_count;
    psp_packed_relocation last;
} psp_packed_table;

/* The count is of the segments that come before the table's own. */
psp_packed_table psp_packed_open(const uint8_t *bytes, size_t size, uint32_t segment_count);
/* False at the end, and for damage, which fails the stream. Segments are below the count; the offset is unchecked. */
bool psp_packed_next(psp_packed_table *table, psp_packed_relocation *relocation);

#endif
