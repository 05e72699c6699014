#include "trace/write/memory_packer.h"

#include "trace/codec/memory.h"
#include "trace/codec/pool.h"
#include "trace/write/group_log.h"
#include "trace/write/pooler.h"

#include <stdlib.h>

enum {
    /* In a large memory a whole line weighs this much, since it takes little more room than that many lone changes. */
    WHOLE_LINE_WEIGHT = 8,
    /* A group that changed on no more frames than this was loaded, and one that changed on more is being worked in. */
    FEW_FRAMES = 8,
    TRIAL_BYTES = 32 << 10,
    TRIAL_PERIOD = 8, /* spans */
    /* Rows get the slower level while they come at no more than this rate, or from an allowance for loading. */
    CALM_BYTES_A_FRAME = 32 << 10,
    LOADING_ALLOWANCE = 24 << 20,
};

typedef enum form { AS_LISTS, AS_LOADED_ROWS, AS_BUSY_ROWS } form;

typedef struct group_state {
    rtr_group_log log;
    form form;
    bool rows_won;
    uint8_t spans_since_trial;
} group_state;

/* A group whose rows are being laid into a sheet. */
typedef struct member {
    uint32_t group;
    rtr_group_log_reader reader;
    bool has_row;
} member;

struct rtr_memory_packer {
    const rtr_sealer *sealer;
    const rtr_column_info *info;
    rtr_chunk span;
    uint8_t *bytes; /* padded to whole groups */
    group_state *groups;
    rtr_pooler *pooler;
    size_t allowance;

    RTR_ARRAY(rtr_byte_change) changes;
    RTR_ARRAY(member) members;
    rtr_rows rows;
    rtr_buffer lines;
    rtr_buffer contents;
};

rtr_memory_packer *rtr_memory_packer_create(const rtr_sealer *sealer, rtr_column column)
{
    rtr_memory_packer *packer = malloc(sizeof *packer);
    if (!packer)
        return NULL;
    const rtr_column_info *info = &sealer->header->columns.items[column];
    size_t count = (size_t)rtr_column_group_count(info) + 1;
    *packer = (rtr_memory_packer){.sealer = sealer,
                                  .info = info,
                                  .span.column = column,
                                  .bytes = calloc(count, info->group_size),
                                  .groups = calloc(count, sizeof(group_state)),
                                  .allowance = LOADING_ALLOWANCE};
    if (packer->bytes && packer->groups)
        return packer;
    rtr_memory_packer_free(packer);
    return NULL;
}

void rtr_memory_packer_free(rtr_memory_packer *packer)
{
    if (!packer)
        return;
    for (uint32_t group = 0; packer->groups && group < rtr_column_group_count(packer->info); group++)
        rtr_buffer_free(&packer->groups[group].log.entries);
    free(packer->bytes);
    free(packer->groups);
    rtr_pooler_free(packer->pooler);
    free(packer->changes.items);
    free(packer->members.items);
    free(packer->rows.items);
    rtr_buffer_free(&packer->lines);
    rtr_buffer_free(&packer->contents);
    free(packer);
}

uint8_t *rtr_memory_packer_bytes(rtr_memory_packer *packer)
{
    return packer->bytes;
}

bool rtr_memory_packer_take(rtr_memory_packer *packer, uint32_t frame, rtr_reader scan, size_t *weight)
{
    uint32_t size = packer->info->size;
    uint32_t group_lines = packer->info->group_size / RTR_LINE;
    unsigned group_bits = (unsigned)__builtin_ctz(group_lines);
    uint32_t heaviest = size > RTR_LARGE_MEMORY ? WHOLE_LINE_WEIGHT : RTR_LINE;
    for (uint64_t next = 0; scan.left;) {
        uint64_t line = rtr_read_varint(&scan);
        uint32_t mask = (uint32_t)rtr_read_le(&scan, sizeof mask);
        uint32_t count = mask == UINT32_MAX ? RTR_LINE : (uint32_t)__builtin_popcount(mask);
        const uint8_t *values = rtr_read_bytes(&scan, count);
        if (scan.failed || !mask || line < next || line > size / RTR_LINE ||
            line * RTR_LINE + RTR_LINE - (unsigned)__builtin_clz(mask) > size)
            return false;
        rtr_line_change change = {(uint16_t)frame, (uint16_t)(line & (group_lines - 1)), mask};
        rtr_group_log_add(&packer->groups[line >> group_bits].log, change, values, count);
        *weight += RTR_MIN(count, heaviest);
        next = line + 1;
    }
    return true;
}

static uint8_t *bytes_of(const rtr_memory_packer *packer, uint32_t group)
{
    return packer->bytes + (size_t)group * packer->info->group_size;
}

/* Lists the changes after a frame to `size` bytes from `begin`, a whole number of lines unless they end the group.
 * The group's bytes are brought up to date. */
static void encode_lists(rtr_memory_packer *packer, const rtr_group_log *log, uint8_t *bytes, uint32_t first_frame,
                         rtr_range part)
{
    rtr_group_log_reader reader = rtr_group_log_read(log);
    while (rtr_group_log_frame(&reader) <= first_frame)
        rtr_group_log_apply(&reader, bytes);
    uint8_t start[RTR_MAX_GROUP];
    uint8_t listed[RTR_MAX_GROUP];
    memcpy(start, bytes + part.address, part.size);
    memcpy(listed, start, part.size);
    packer->contents.size = 0;
    if (!RTR_ARRAY_RESERVE(packer->changes, (size_t)log->first_bytes + log->later_bytes)) {
        packer->contents.failed = true;
        return;
    }
    size_t count = 0;
    while (reader.next != reader.end) {
        rtr_line_change change = rtr_group_log_apply(&reader, bytes);
        uint32_t base = change.line * (uint32_t)RTR_LINE - part.address;
        for (uint32_t mask = base < part.size ? change.mask : 0; mask; mask &= mask - 1) {
            uint32_t offset = base + (uint32_t)__builtin_ctz(mask);
            uint8_t value = bytes[part.address + offset];
            packer->changes.items[count] = rtr_byte_change_of(offset, change.frame - first_frame, value);
            count += value != listed[offset];
            listed[offset] = value;
        }
    }
    rtr_memory_encode(start, part.size, packer->changes.items, count, &packer->contents);
}

static bool pack_lists(rtr_memory_packer *packer, uint32_t group, int level, rtr_error *error)
{
    const rtr_group_log *log = &packer->groups[group].log;
    rtr_range whole = {0, rtr_column_group_bytes(packer->info, group)};
    /* A list for each of many bytes would cost more than beginning the chunk once they have changed. */
    uint32_t first_frame = log->first_bytes > whole.size / 4 ? log->first_frame : 0;
    encode_lists(packer, log, bytes_of(packer, group), first_frame, whole);
    rtr_chunk chunk = packer->span;
    chunk.group = group;
    chunk.first += first_frame;
    return rtr_sealer_add(packer->sealer, &chunk, &packer->contents, NULL, level, error);
}

static size_t size_as_rows(const rtr_memory_packer *packer, const rtr_group_log *log)
{
    return packer->info->group_size + (size_t)log->later_lines * RTR_LINE;
}

/* The lines around the middle one of those that changed, about as many as give TRIAL_BYTES of rows. */
static rtr_range choose_sample(const rtr_memory_packer *packer, uint32_t group)
{
    const rtr_group_log *log = &packer->groups[group].log;
    uint32_t sizes[RTR_MAX_LINES] = {0};
    uint8_t scratch[RTR_MAX_GROUP];
    size_t total = 0;
    for (rtr_group_log_reader reader = rtr_group_log_read(log); reader.next != reader.end; total += RTR_LINE)
        sizes[rtr_group_log_apply(&reader, scratch).line] += RTR_LINE;
    enum { FEWEST_LINES = 8 };
    uint32_t lines = packer->info->group_size / RTR_LINE;
    uint32_t first = 0;
    for (size_t passed = 0; first < lines - FEWEST_LINES && 2 * (passed + sizes[first]) + TRIAL_BYTES < total;)
        passed += sizes[first++];
    uint32_t end = first;
    for (size_t taken = 0; end < lines && (taken < TRIAL_BYTES || end - first < FEWEST_LINES);)
        taken += sizes[end++];
    uint32_t end_offset = RTR_MIN(end * RTR_LINE, rtr_column_group_bytes(packer->info, group));
    return (rtr_range){first * RTR_LINE, end_offset - first * RTR_LINE};
}

/* Encodes a sample both ways. Lists are quicker to follow an address in, so rows have to win clearly. */
static bool rows_win_trial(rtr_memory_packer *packer, uint32_t group)
{
    enum { MARGIN = 8, MASK_BITS_PER_BYTE = 8 };
    const rtr_group_log *log = &packer->groups[group].log;
    rtr_range part = choose_sample(packer, group);
    uint8_t bytes[RTR_MAX_GROUP];
    memcpy(bytes, bytes_of(packer, group), packer->info->group_size);
    encode_lists(packer, log, bytes, log->first_frame, part);
    size_t as_lists = rtr_sealer_estimate(packer->sealer, &packer->contents, NULL);

    memcpy(bytes, bytes_of(packer, group), packer->info->group_size);
    rtr_group_log_reader reader = rtr_group_log_read(log);
    while (rtr_group_log_frame(&reader) == log->first_frame)
        rtr_group_log_apply(&reader, bytes);
    packer->lines.size = 0;
    rtr_buffer_put(&packer->lines, bytes + part.address, (size_t)(part.size + RTR_LINE - 1) / RTR_LINE * RTR_LINE);
    while (reader.next != reader.end) {
        uint32_t offset = rtr_group_log_apply(&reader, bytes).line * (uint32_t)RTR_LINE;
        if (offset - part.address < part.size)
            rtr_buffer_put(&packer->lines, bytes + offset, RTR_LINE);
    }
    size_t masks = packer->lines.size / RTR_LINE / MASK_BITS_PER_BYTE;
    size_t as_rows = rtr_pooler_estimate(packer->pooler, packer->lines.data, packer->lines.size) + masks;
    return as_rows < as_lists - as_lists / MARGIN;
}

/* From the counts alone, AS_BUSY_ROWS means that it is worth a trial. Variables stay in lists. */
static form guess_form(const rtr_memory_packer *packer, const rtr_group_log *log)
{
    enum { LEAST_LOAD = 256, STRAY_LINES = 16, DENSE_LINE = 8, FAIR_LINE = 4, LEAST_BUSY = 4096 };
    if (packer->info->group_size == RTR_MAX_GROUP && log->frames <= FEW_FRAMES) {
        if (log->first_bytes >= LEAST_LOAD && log->later_lines <= STRAY_LINES)
            return AS_LOADED_ROWS;
        if (log->later_bytes >= LEAST_LOAD && log->later_bytes >= DENSE_LINE * log->later_lines)
            return AS_LOADED_ROWS;
    }
    return log->later_bytes >= LEAST_BUSY && log->later_bytes >= FAIR_LINE * log->later_lines ? AS_BUSY_ROWS : AS_LISTS;
}

static bool choose_form(rtr_memory_packer *packer, uint32_t group, rtr_error *error)
{
    group_state *state = &packer->groups[group];
    if (!rtr_buffer_check(&state->log.entries, error))
        return false;
    state->form = guess_form(packer, &state->log);
    if (state->form != AS_LISTS && !packer->pooler)
        packer->pooler = rtr_pooler_create(packer->sealer, RTR_POOLED_ROWS);
    if (state->form != AS_LISTS && !packer->pooler)
        return rtr_fail_memory(error);
    if (state->form != AS_BUSY_ROWS || packer->sealer->effort == RTR_EFFORT_QUICK)
        return true;
    /* A verdict is kept only where spans come so fast that trials would slow the recording. */
    bool is_brief = packer->span.last - packer->span.first < RTR_SPAN_FRAMES / TRIAL_PERIOD;
    if (!state->spans_since_trial || !is_brief)
        state->rows_won = rows_win_trial(packer, group);
    state->spans_since_trial = (uint8_t)((state->spans_since_trial + 1) % TRIAL_PERIOD);
    if (!state->rows_won)
        state->form = AS_LISTS;
    return true;
}

/* A group's first row has every line, so that its chunk decodes alone. */
static bool add_row(rtr_memory_packer *packer, member *one, uint32_t frame)
{
    uint8_t *bytes = bytes_of(packer, one->group);
    uint8_t *room = rtr_buffer_room(&packer->lines, RTR_MAX_GROUP);
    if (!room)
        return false;
    rtr_row row = {.group = one->group, .frame = frame};
    while (rtr_group_log_frame(&one->reader) == frame)
        rtr_row_add(&row, rtr_group_log_apply(&one->reader, bytes).line);
    uint32_t lines = (rtr_column_group_bytes(packer->info, one->group) + RTR_LINE - 1) / RTR_LINE;
    uint32_t size = 0;
    for (uint32_t line = 0; line < lines; line++) {
        if (!one->has_row)
            rtr_row_add(&row, line);
        memcpy(room + size, bytes + (size_t)line * RTR_LINE, RTR_LINE);
        size += rtr_row_has(&row, line) * RTR_LINE;
    }
    packer->lines.size += size;
    one->has_row = true;
    return RTR_ARRAY_PUSH(packer->rows, row);
}

static bool lay_rows(rtr_memory_packer *packer)
{
    packer->rows.count = packer->lines.size = 0;
    for (uint32_t frame = 0, next; frame != UINT32_MAX; frame = next) {
        next = UINT32_MAX;
        for (member *one = packer->members.items; one != RTR_ARRAY_END(packer->members); one++) {
            if (rtr_group_log_frame(&one->reader) == frame && !add_row(packer, one, frame))
                return false;
            next = RTR_MIN(next, rtr_group_log_frame(&one->reader));
        }
    }
    return true;
}

static bool pack_sheet(rtr_memory_packer *packer, int level, rtr_error *error)
{
    if (!lay_rows(packer))
        return rtr_fail_memory(error);
    rtr_chunk sheet = packer->span;
    sheet.group = RTR_GROUP_SHEETS;
    packer->contents.size = 0;
    rtr_sheet_encode(&packer->rows, &packer->contents);
    if (!rtr_pooler_add(packer->pooler, packer->lines.data, packer->lines.size, &sheet, level, &packer->contents,
                        error) ||
        !rtr_sealer_add(packer->sealer, &sheet, &packer->contents, NULL, level, error))
        return false;
    for (const member *one = packer->members.items; one != RTR_ARRAY_END(packer->members); one++) {
        rtr_chunk chunk = packer->span;
        chunk.group = one->group;
        chunk.first += packer->groups[one->group].log.first_frame;
        chunk.hash = sheet.hash;
        if (!RTR_ARRAY_PUSH(*packer->sealer->chunks, chunk))
            return rtr_fail_memory(error);
    }
    packer->members.count = 0;
    return true;
}

static int choose_level(rtr_memory_packer *packer, form wanted, size_t size, int lists_level)
{
    if (lists_level == RTR_LEVEL_LIGHT && size <= RTR_MAX_POOL)
        return RTR_LEVEL_LIGHT;
    if (size / CALM_BYTES_A_FRAME <= packer->span.last - packer->span.first)
        return RTR_LEVEL_BULK;
    if (wanted == AS_BUSY_ROWS || size > packer->allowance)
        return RTR_LEVEL_HEAVY;
    packer->allowance -= size;
    return RTR_LEVEL_BULK;
}

/* A sheet is about as large as a pool, so that reading one address unpacks little. */
static bool pack_rows(rtr_memory_packer *packer, form wanted, int lists_level, rtr_error *error)
{
    uint32_t count = rtr_column_group_count(packer->info);
    size_t total = 0;
    for (const group_state *state = packer->groups; state < packer->groups + count; state++)
        total += state->form == wanted ? size_as_rows(packer, &state->log) : 0;
    int level = choose_level(packer, wanted, total, lists_level);
    size_t gathered = 0;
    for (uint32_t group = 0; group < count; group++) {
        const group_state *state = &packer->groups[group];
        if (state->form != wanted)
            continue;
        size_t size = size_as_rows(packer, &state->log);
        if (gathered && gathered + size > RTR_MAX_POOL) {
            if (!pack_sheet(packer, level, error))
                return false;
            gathered = 0;
        }
        if (!RTR_ARRAY_PUSH(packer->members, (member){.group = group, .reader = rtr_group_log_read(&state->log)}))
            return rtr_fail_memory(error);
        gathered += size;
    }
    return !gathered || pack_sheet(packer, level, error);
}

bool rtr_memory_packer_pack(rtr_memory_packer *packer, uint64_t first, uint64_t last, int level, rtr_error *error)
{
    uint32_t count = rtr_column_group_count(packer->info);
    packer->span.first = first;
    packer->span.last = last;
    for (uint32_t group = 0; group < count; group++) {
        const group_state *state = &packer->groups[group];
        if (!choose_form(packer, group, error))
            return false;
        if (state->log.frames && state->form == AS_LISTS && !pack_lists(packer, group, level, error))
            return false;
    }
    if (!pack_rows(packer, AS_LOADED_ROWS, level, error) || !pack_rows(packer, AS_BUSY_ROWS, level, error))
        return false;
    for (uint32_t group = 0; group < count; group++) {
        rtr_buffer_free(&packer->groups[group].log.entries);
        packer->groups[group].log = (rtr_group_log){0};
    }
    return true;
}
