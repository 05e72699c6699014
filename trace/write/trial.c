#include "trace/write/trial.h"

enum {
    /* Bytes of rows in a sample. */
    SHORT_SAMPLE = 256 << 10,
    NARROW_SAMPLE = 32 << 10,
    FEWEST_LINES = 8,
    LINES_A_MASK_BYTE = 8,
};

typedef struct sample {
    rtr_group_log_reader reader;
    uint32_t first_frame;
    rtr_range part;
    uint8_t start[RTR_MAX_GROUP];
} sample;

/* Keeps the lines around the middle one of those that changed. */
static void narrow(const rtr_trial *trial, sample *chosen)
{
    uint32_t sizes[RTR_MAX_LINES] = {0};
    uint8_t scratch[RTR_MAX_GROUP];
    size_t total = 0;
    for (rtr_group_log_reader reader = chosen->reader; reader.next != reader.end; total += RTR_LINE)
        sizes[rtr_group_log_apply(&reader, scratch).line] += RTR_LINE;
    uint32_t lines = (trial->size + RTR_LINE - 1) / RTR_LINE;
    uint32_t first = 0;
    for (size_t passed = 0; first + FEWEST_LINES < lines && 2 * (passed + sizes[first]) + NARROW_SAMPLE < total;)
        passed += sizes[first++];
    uint32_t end = first;
    for (size_t taken = 0; end < lines && (taken < NARROW_SAMPLE || end - first < FEWEST_LINES);)
        taken += sizes[end++];
    chosen->part = (rtr_range){first * RTR_LINE, RTR_MIN(end * RTR_LINE, trial->size) - first * RTR_LINE};
}

/* Keeps the frames in the middle. */
static void shorten(const rtr_trial *trial, sample *chosen)
{
    enum { LINES = SHORT_SAMPLE / RTR_LINE };
    if (trial->log->later_lines <= LINES)
        return;
    for (uint32_t passed = 0; passed < (trial->log->later_lines - LINES) / 2; passed++)
        chosen->first_frame = rtr_group_log_apply(&chosen->reader, chosen->start).frame;
    uint8_t scratch[RTR_MAX_GROUP];
    rtr_group_log_reader end = chosen->reader;
    for (uint32_t taken = 0; taken < LINES; taken++)
        rtr_group_log_apply(&end, scratch);
    chosen->reader.end = end.next;
}

static void put_rows(sample chosen, rtr_buffer *lines)
{
    rtr_group_log_pass(&chosen.reader, chosen.first_frame, chosen.start);
    rtr_buffer_put(lines, chosen.start + chosen.part.address,
                   (size_t)(chosen.part.size + RTR_LINE - 1) / RTR_LINE * RTR_LINE);
    while (chosen.reader.next != chosen.reader.end) {
        uint32_t offset = rtr_group_log_apply(&chosen.reader, chosen.start).line * (uint32_t)RTR_LINE;
        if (offset - chosen.part.address < chosen.part.size)
            rtr_buffer_put(lines, chosen.start + offset, RTR_LINE);
    }
}

rtr_trial_result rtr_trial_run(const rtr_trial *trial)
{
    sample chosen = {rtr_group_log_read(trial->log), trial->log->first_frame, .part.size = trial->size};
    memcpy(chosen.start, trial->start, (size_t)(trial->size + RTR_LINE - 1) / RTR_LINE * RTR_LINE);
    if (trial->is_hasty)
        narrow(trial, &chosen);
    else
        shorten(trial, &chosen);
    rtr_trial_result result = {0};
    rtr_buffer bytes = {0};
    put_rows(chosen, &bytes);
    if (!bytes.failed)
        result.as_rows =
            rtr_pooler_estimate(trial->pooler, bytes.data, bytes.size) + bytes.size / RTR_LINE / LINES_A_MASK_BYTE;
    bytes.size = 0;
    rtr_group_log_encode_lists(chosen.reader, chosen.first_frame, chosen.part, chosen.start, &bytes);
    result.as_lists = rtr_sealer_estimate(trial->sealer, &bytes, NULL);
    rtr_buffer_free(&bytes);
    return result;
}
