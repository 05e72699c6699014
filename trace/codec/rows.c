#include "trace/codec/rows.h"

enum { WORD_SIZE = sizeof(uint64_t), MASK_SIZE = RTR_LINE_WORDS * WORD_SIZE };

void rtr_sheet_encode(const rtr_rows *rows, rtr_buffer *out)
{
    rtr_buffer_put_varint(out, rows->count);
    rtr_row before = {0};
    for (size_t i = 0; i < rows->count; before = rows->items[i++]) {
        rtr_buffer_put_varint(out, rows->items[i].frame - before.frame);
        rtr_buffer_put_varint(out, rtr_zigzag((int64_t)rows->items[i].group - before.group));
    }
    for (size_t i = 0; i < rows->count; i++)
        for (size_t word = 0; word < RTR_LINE_WORDS; word++)
            rtr_buffer_put_le(out, rows->items[i].lines[word], WORD_SIZE);
}

static bool malformed(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "its list of rows is malformed");
}

bool rtr_sheet_decode(rtr_reader *reader, rtr_rows *rows, size_t *size, rtr_error *error)
{
    uint64_t count = rtr_read_varint(reader);
    rows->count = 0;
    if (count > reader->left / MASK_SIZE)
        return malformed(error);
    if (!RTR_ARRAY_RESERVE(*rows, (size_t)count))
        return rtr_fail_memory(error);
    rtr_row before = {0};
    for (size_t i = 0; i < count; before = rows->items[i++]) {
        uint64_t gap = rtr_read_varint(reader);
        uint64_t group = before.group + (uint64_t)rtr_unzigzag(rtr_read_varint(reader));
        if (gap >= RTR_SPAN_FRAMES - before.frame || group >= RTR_GROUP_SHEETS)
            return malformed(error);
        rows->items[i] = (rtr_row){.group = (uint32_t)group, .frame = before.frame + (uint32_t)gap};
    }
    *size = 0;
    for (size_t i = 0; i < count; i++) {
        rtr_row *row = &rows->items[i];
        for (size_t word = 0; word < RTR_LINE_WORDS; word++)
            row->lines[word] = rtr_read_le(reader, WORD_SIZE);
        row->position = (uint32_t)*size;
        *size += rtr_row_bytes(row);
        if (*size > RTR_MAX_SHEET || *size == row->position)
            return malformed(error);
    }
    rows->count = (size_t)count;
    return !reader->failed || malformed(error);
}
