#include "trace/write/memory_packer.h"

#include "trace/codec/pool.h"
#include "trace/write/scan.h"
#include "trace/write/trial.h"

#include <stdlib.h>

enum {
    /* In a large memory a whole line weighs this much, since it takes little more room than that many lone changes. */
    WHOLE_LINE_WEIGHT = 8,
    /* A group that changed on no more frames than this, or no more than so many times over, was loaded. Any other is
     * being worked in. */
    FEW_FRAMES = 8,
    FEW_REWRITES = 4,
    /* Where spans are this brief, trials would slow the recording, and one verdict holds for several. */
    BRIEF_SPAN = 512,
    TRIAL_PERIOD = 16,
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

static bool pack_lists(rtr_memory_packer *packer, uint32_t group, int level, rtr_error *error)
{
    const rtr_group_log *log = &packer->groups[group].log;
    rtr_range whole = {0, rtr_column_group_bytes(packer->info, group)};
    /* A list for each of many bytes would cost more than beginning the chunk once they have changed. */
    uint32_t first_frame = log->first_bytes > whole.size / 4 ? log->first_frame : 0;
    packer->contents.size = 0;
    rtr_group_log_encode_lists(rtr_group_log_read(log), first_frame, whole, bytes_of(packer, group), &packer->contents);
    rtr_chunk chunk = packer->span;
    chunk.group = group;
    chunk.first += first_frame;
    return rtr_sealer_add(packer->sealer, &chunk, &packer->contents, NULL, level, error);
}

static size_t size_as_rows(const rtr_memory_packer *packer, const rtr_group_log *log)
{
    return packer->info->group_size + (size_t)log->later_lines * RTR_LINE;
}

static bool rows_win_trial(const rtr_memory_packer *packer, uint32_t group, bool is_hasty)
{
    enum { MARGIN = 8 };
    rtr_trial trial = {.sealer = packer->sealer,
                       .pooler = packer->pooler,
                       .log = &packer->groups[group].log,
                       .start = bytes_of(packer, group),
                       .size = rtr_column_group_bytes(packer->info, group),
                       .is_hasty = is_hasty};
    rtr_trial_result sizes = rtr_trial_run(&trial);
    /* An address is quicker to follow in lists. Only in a large memory do rows gain more than a sample shows, from
     * what they have in common with others. */
    size_t margin = packer->info->size > RTR_LARGE_MEMORY ? 0 : sizes.as_lists / MARGIN;
    return sizes.as_rows + margin < sizes.as_lists;
}

/* From the counts alone, AS_BUSY_ROWS means that it is worth a trial. Variables stay in lists. */
static form guess_form(const rtr_memory_packer *packer, const rtr_group_log *log)
{
    enum { LEAST_LOAD = 256, STRAY_LINES = 16, DENSE_LINE = 8, FAIR_LINE = 4, LEAST_BUSY = 4096 };
    bool is_settled = log->frames <= FEW_FRAMES || log->later_lines <= FEW_REWRITES * RTR_MAX_LINES;
    bool came_at_once = log->first_bytes >= LEAST_LOAD && log->later_lines <= STRAY_LINES;
    bool came_in_parts = log->later_bytes >= LEAST_LOAD && log->later_bytes >= DENSE_LINE * log->later_lines;
    if (packer->info->group_size == RTR_MAX_GROUP && is_settled && (came_at_once || came_in_parts))
        return AS_LOADED_ROWS;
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
    bool is_brief = packer->span.last - packer->span.first < BRIEF_SPAN;
    if (!state->spans_since_trial || !is_brief)
        state->rows_won = rows_win_trial(packer, group, is_brief);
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
