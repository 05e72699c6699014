/* The language as plainly as it can be run: every condition, on every frame. It shares the parser and the arithmetic
 * of single numbers with the product, and none of its graph or its coasting. */
#include "tests/cheevos/film.h"
#include "tests/support/support.h"

#include <stdlib.h>

typedef struct history {
    uint32_t now;
    uint32_t delta;
    uint32_t prior;
} history;

typedef struct condition {
    const rtr_condition *written;
    history operands[2];
    history sum;
    rtr_number amount;
    bool compares_true;
    uint32_t hits;
} condition;

typedef struct logic {
    const rtr_logic *written;
    condition *conditions;
    size_t count;
    rtr_state state;
    rtr_number measured;
    bool had_hits;
} logic;

/* A number, and for a bare delta or prior what it is the past of. */
typedef struct term {
    rtr_number number;
    bool makes_float;
    bool is_subtracted; /* a SubSource that opens a sum */
    rtr_operand_kind past;
    rtr_number present;
} term;

static uint32_t remember(history *past, uint32_t value, rtr_operand_kind kind)
{
    past->delta = past->now;
    if (value != past->now)
        past->prior = past->now;
    past->now = value;
    return kind == RTR_OPERAND_DELTA ? past->delta : kind == RTR_OPERAND_PRIOR ? past->prior : value;
}

static term read_operand(const rtr_operand *operand, history *past, uint32_t base, term recalled, const uint8_t *memory)
{
    rtr_operand_kind kind = operand->kind;
    if (kind == RTR_OPERAND_RECALL)
        return (term){.number = recalled.number, .makes_float = recalled.makes_float};
    if (!rtr_operand_reads(operand))
        return (term){.number = {operand->value, kind == RTR_OPERAND_FLOAT}, .makes_float = kind == RTR_OPERAND_FLOAT};
    rtr_size size = operand->size;
    uint32_t raw = film_read(memory, base + operand->value, rtr_size_bytes(size));
    term result = {.present = rtr_size_decode(size, raw), .makes_float = rtr_size_is_float(size)};
    result.number = size < RTR_SIZE_8 ? (rtr_number){.bits = remember(past, result.present.bits, kind)}
                                      : rtr_size_decode(size, remember(past, raw, kind));
    if (kind == RTR_OPERAND_DELTA || kind == RTR_OPERAND_PRIOR)
        result.past = kind;
    if (kind == RTR_OPERAND_BCD && size >= RTR_SIZE_8 && !result.makes_float)
        result.number.bits = rtr_decode_bcd(result.number.bits);
    if (kind == RTR_OPERAND_INVERTED && !result.makes_float)
        result.number.bits ^= rtr_size_inversion(size);
    return result;
}

static term add(term sum, rtr_operator op, term next, bool is_float, history *past)
{
    if (sum.is_subtracted) {
        sum.is_subtracted = false;
        return add(next, RTR_OP_SUBTRACT, sum, is_float, past);
    }
    bool both_past = next.past && next.past == sum.past;
    rtr_number total =
        rtr_number_apply(op, both_past ? sum.present : sum.number, both_past ? next.present : next.number);
    term result = {.number = rtr_number_convert(total, is_float), .makes_float = is_float};
    if (both_past) {
        result.past = next.past;
        result.present = result.number;
        result.number.bits = remember(past, result.present.bits, next.past);
    }
    return result;
}

/* Numbers move on every frame, whether or not their group is paused. */
static void compute(logic *self, bool is_value, const uint8_t *memory)
{
    term recalled[2] = {0};
    term sum = {0};
    bool has_sum = false;
    uint32_t base = 0;
    for (condition *each = self->conditions; each < self->conditions + self->count; each++) {
        const rtr_condition *written = each->written;
        term *kept = &recalled[written->phase == RTR_PHASE_PAUSE];
        term left = read_operand(&written->left, &each->operands[0], base, *kept, memory);
        term right = read_operand(&written->right, &each->operands[1], base, *kept, memory);
        bool compares = rtr_operator_compares(written->op);
        if (written->op && !compares && (rtr_flag_computes(written->flag) || is_value)) {
            bool is_float = left.makes_float || right.makes_float;
            rtr_number result = rtr_number_apply(written->op, left.number, right.number);
            left = (term){.number = rtr_number_convert(result, is_float), .makes_float = is_float};
        }
        base = written->flag == RTR_FLAG_ADD_ADDRESS ? rtr_number_unsigned(left.number) : 0;
        if (written->flag == RTR_FLAG_ADD_SOURCE || written->flag == RTR_FLAG_SUB_SOURCE) {
            rtr_operator op = written->flag == RTR_FLAG_ADD_SOURCE ? RTR_OP_ADD : RTR_OP_SUBTRACT;
            bool is_float = sum.makes_float;
            if (has_sum && sum.is_subtracted && op == RTR_OP_SUBTRACT)
                sum = add(sum, RTR_OP_ADD, (term){.number.is_float = is_float}, is_float, &each->sum);
            if (has_sum && !sum.is_subtracted && !sum.number.is_float && left.number.is_float) {
                left.number = rtr_number_convert(left.number, false);
                left.present = rtr_number_convert(left.present, false);
            }
            left.is_subtracted = !has_sum && op == RTR_OP_SUBTRACT;
            sum = has_sum ? add(sum, op, left, is_float, &each->sum) : left;
            has_sum = true;
        } else if (written->flag != RTR_FLAG_ADD_ADDRESS) {
            if (has_sum)
                left = add(sum, RTR_OP_ADD, left, left.makes_float, &each->sum);
            if (written->flag == RTR_FLAG_REMEMBER)
                *kept = left;
            has_sum = false;
        }
        each->amount = left.number;
        each->compares_true = !compares || rtr_number_apply(written->op, left.number, right.number).bits;
    }
}

/* What one frame finds. The first three belong to the whole trigger, and the rest to one group. */
typedef struct verdict {
    bool reset;
    bool has_hits;
    bool lost_hits;

    bool paused;
    bool is_true;
    bool primed;
    bool may_measure;
    int64_t added; /* hits that no target has taken yet */
    const condition *measuring;
    rtr_number measured;
} verdict;

static void end_chain(condition *last, bool met, int64_t total_hits, verdict *found)
{
    rtr_flag flag = last->written->flag;
    if (flag == RTR_FLAG_PAUSE_IF) {
        found->paused = met;
        if (!met && !last->written->target)
            last->hits = 0;
        return;
    }
    found->reset |= flag == RTR_FLAG_RESET_IF && met;
    found->may_measure &= flag != RTR_FLAG_MEASURED_IF || met;
    bool passes = met != (flag == RTR_FLAG_RESET_IF);
    found->is_true &= passes;
    found->primed &= passes || flag == RTR_FLAG_TRIGGER;
    if (flag == RTR_FLAG_MEASURED) {
        found->measuring = last;
        found->measured = last->written->target ? (rtr_number){.bits = (uint32_t)RTR_MAX(total_hits, 0)} : last->amount;
    }
}

static void run_phase(logic *self, uint32_t group, rtr_phase phase, verdict *found)
{
    const condition *before = NULL;
    bool before_met = false;
    bool clearing = false;
    for (condition *each = self->conditions; each < self->conditions + self->count && !found->paused; each++) {
        rtr_flag flag = each->written->flag;
        uint32_t target = each->written->target;
        if (each->written->group != group || each->written->phase != phase || rtr_flag_computes(flag))
            continue;
        bool holds = each->compares_true;
        if (before && before->written->flag == RTR_FLAG_AND_NEXT)
            holds = holds && before_met;
        if (before && before->written->flag == RTR_FLAG_OR_NEXT)
            holds = holds || before_met;
        if (clearing) {
            found->lost_hits |= each->hits != 0;
            each->hits = 0;
            holds = false;
        }
        if (holds && (!target || each->hits < target))
            each->hits++;
        found->has_hits |= each->hits != 0;
        before = each;
        before_met = target ? each->hits == target : holds;
        if (flag == RTR_FLAG_RESET_NEXT_IF)
            clearing = before_met;
        else if (flag != RTR_FLAG_AND_NEXT && flag != RTR_FLAG_OR_NEXT)
            clearing = false;
        found->added += flag == RTR_FLAG_ADD_HITS ? each->hits : flag == RTR_FLAG_SUB_HITS ? -(int64_t)each->hits : 0;
        if (rtr_flag_ends_chain(flag)) {
            end_chain(each, target ? found->added + each->hits >= target : holds, found->added + each->hits, found);
            found->added = target ? 0 : found->added;
        }
    }
}

enum { EVERY_GROUP = -1, EVERY_PHASE = RTR_PHASE_COUNT };

static void clear_hits(logic *self, int64_t group, int phase)
{
    for (condition *each = self->conditions; each < self->conditions + self->count; each++)
        if ((group == EVERY_GROUP || each->written->group == group) &&
            (phase == EVERY_PHASE || (int)each->written->phase == phase))
            each->hits = 0;
}

static void run_group(logic *self, uint32_t group, verdict *found)
{
    *found = (verdict){found->reset,    found->has_hits, found->lost_hits,
                       .is_true = true, .primed = true,  .may_measure = true};
    for (rtr_phase phase = 0; phase < RTR_PHASE_COUNT; phase++) {
        if (found->reset && phase == RTR_PHASE_MEASURE && !found->paused)
            clear_hits(self, group, (int)phase);
        if (!found->reset || (phase != RTR_PHASE_TARGET && (phase != RTR_PHASE_OTHER || found->is_true)))
            run_phase(self, group, phase, found);
    }
    if (found->paused)
        found->is_true = found->primed = false;
    if (!found->may_measure || (found->reset && found->measuring && found->measuring->written->target))
        found->measured = (rtr_number){0};
}

static void keep_larger(verdict *all, const verdict *group)
{
    if (group->measuring &&
        (!all->measuring || rtr_number_apply(RTR_OP_GREATER, group->measured, all->measured).bits)) {
        all->measuring = group->measuring;
        all->measured = group->measured;
    }
}

static bool counts_the_measure(const logic *self, uint32_t group)
{
    for (const condition *each = self->conditions; each < self->conditions + self->count; each++)
        if (each->written->group == group && each->written->flag == RTR_FLAG_MEASURED && each->written->target &&
            each->hits == self->measured.bits)
            return true;
    return false;
}

static verdict run_trigger(logic *self, const uint8_t *memory, bool *pause_holds_measure)
{
    verdict group = {0};
    verdict alts = {.paused = true};
    compute(self, false, memory);
    run_group(self, 0, &group);
    verdict all = group;
    *pause_holds_measure = group.paused && counts_the_measure(self, 0);
    for (uint32_t i = 1; i < self->written->group_count; i++) {
        run_group(self, i, &group);
        alts = (verdict){.is_true = alts.is_true || group.is_true,
                         .primed = alts.primed || group.primed,
                         .paused = alts.paused && group.paused};
        *pause_holds_measure |= group.paused && counts_the_measure(self, i);
        keep_larger(&all, &group);
    }
    bool has_alts = self->written->group_count > 1;
    all.reset = group.reset;
    all.has_hits = group.has_hits;
    all.lost_hits = group.lost_hits;
    all.is_true &= !all.reset && (alts.is_true || !has_alts);
    all.primed &= !all.reset && (alts.primed || !has_alts);
    all.paused |= alts.paused && has_alts;
    if (all.reset)
        clear_hits(self, EVERY_GROUP, EVERY_PHASE);
    return all;
}

static rtr_state run_achievement(logic *self, const uint8_t *memory)
{
    bool was_waiting = self->state == RTR_STATE_WAITING;
    bool has_target = self->written->measured_target;
    bool pause_holds_measure;
    if (was_waiting && has_target)
        self->measured.bits = RTR_MEASURED_UNKNOWN;
    verdict all = run_trigger(self, memory, &pause_holds_measure);
    bool had_hits = self->had_hits;
    bool waits = was_waiting && all.is_true;
    self->had_hits = all.has_hits && !all.reset && !waits;
    if (all.measuring && !all.paused && !(waits && has_target))
        self->measured.bits = rtr_number_unsigned(all.measured);
    if (all.reset && ((all.measuring && all.measuring->written->target) || (all.paused && pause_holds_measure)))
        self->measured.bits = 0;
    if (waits) {
        clear_hits(self, EVERY_GROUP, EVERY_PHASE);
        return RTR_STATE_WAITING;
    }
    if (all.reset && had_hits) {
        self->state = self->state == RTR_STATE_PRIMED ? RTR_STATE_ACTIVE : self->state;
        return RTR_STATE_RESET;
    }
    self->state = all.is_true  ? RTR_STATE_TRIGGERED
                  : all.paused ? RTR_STATE_PAUSED
                  : all.primed ? RTR_STATE_PRIMED
                               : RTR_STATE_ACTIVE;
    return all.lost_hits && !all.is_true ? RTR_STATE_RESET : self->state;
}

static bool is_true(logic *self, const uint8_t *memory)
{
    bool unused;
    return run_trigger(self, memory, &unused).is_true;
}

/* After `compute`. */
static rtr_number run_value(logic *self)
{
    verdict all = {0};
    for (uint32_t i = 0; i < self->written->group_count; i++) {
        verdict group = {0};
        run_group(self, i, &group);
        keep_larger(&all, &group);
        if (group.reset)
            clear_hits(self, i, EVERY_PHASE);
    }
    if (all.measuring)
        self->measured = all.measured;
    return self->measured;
}

typedef struct model {
    asset_kind kind;
    rtr_set *set;
    RTR_ARRAY(logic) logics;
    bool may_start;
    bool is_running;
} model;

static void add_logic(model *self, const rtr_logic *written)
{
    size_t count = written->conditions.count;
    logic added = {written, calloc(count + 1, sizeof(condition)), count, .state = RTR_STATE_WAITING};
    cr_assert(count <= MOST_CONDITIONS && added.conditions && RTR_ARRAY_PUSH(self->logics, added));
    for (size_t i = 0; i < count; i++)
        added.conditions[i].written = &written->conditions.items[i];
}

static void *open_model(asset_kind kind, const char *text)
{
    model *self = calloc(1, sizeof *self);
    cr_assert(self);
    *self = (model){.kind = kind, .set = set_of_logic(kind, text)};
    if (kind == ASSET_ACHIEVEMENT)
        add_logic(self, &self->set->achievements.items->trigger);
    for (size_t i = 0; kind == ASSET_LEADERBOARD && i < RTR_BOARD_PART_COUNT; i++)
        add_logic(self, &self->set->leaderboards.items->parts[i]);
    for (size_t i = 0; i < self->set->presence.displays.count; i++) {
        const rtr_display *display = &self->set->presence.displays.items[i];
        add_logic(self, &display->condition);
        for (size_t part = 0; part < display->parts.count; part++)
            add_logic(self, &display->parts.items[part].value);
    }
    return self;
}

static void step_leaderboard(model *self, const uint8_t *memory, still *result)
{
    logic *parts = self->logics.items;
    bool start = is_true(&parts[RTR_BOARD_START], memory);
    bool cancel = is_true(&parts[RTR_BOARD_CANCEL], memory);
    bool submit = is_true(&parts[RTR_BOARD_SUBMIT], memory);
    bool starts = self->may_start && !self->is_running && start && !cancel;
    for (logic *value = &parts[RTR_BOARD_VALUE]; value <= &parts[RTR_BOARD_PROGRESS]; value++) {
        compute(value, true, memory);
        if (starts) {
            clear_hits(value, EVERY_GROUP, EVERY_PHASE);
            value->measured = (rtr_number){0};
        }
    }
    if (!starts && !self->is_running) {
        self->may_start |= !start;
        return;
    }
    bool shows_progress = parts[RTR_BOARD_PROGRESS].count && !submit;
    result->value =
        cancel ? 0
               : (int32_t)rtr_number_unsigned(run_value(&parts[shows_progress ? RTR_BOARD_PROGRESS : RTR_BOARD_VALUE]));
    result->has_event = starts || cancel || submit;
    result->event = cancel ? RTR_BOARD_CANCELED : submit ? RTR_BOARD_SUBMITTED : RTR_BOARD_STARTED;
    self->is_running = !cancel && !submit;
    self->may_start = false;
}

static void step_presence(model *self, const uint8_t *memory, still *result)
{
    rtr_buffer text = {0};
    logic *next = self->logics.items;
    for (size_t i = 0; i < self->set->presence.displays.count; i++) {
        const rtr_display *display = &self->set->presence.displays.items[i];
        rtr_number values[MOST_CONDITIONS];
        bool holds = is_true(next++, memory);
        for (size_t part = 0; part < display->parts.count; part++, next++) {
            compute(next, true, memory);
            values[part] = run_value(next);
        }
        if (holds && !text.size)
            rtr_display_put(display, values, &text);
    }
    snprintf(result->presence, sizeof result->presence, "%.*s", (int)text.size, (const char *)text.data);
    rtr_buffer_free(&text);
}

static void step_model(void *playing, const uint8_t *memory, still *result)
{
    model *self = playing;
    if (self->kind != ASSET_ACHIEVEMENT) {
        (self->kind == ASSET_LEADERBOARD ? step_leaderboard : step_presence)(self, memory, result);
        return;
    }
    logic *trigger = self->logics.items;
    result->reported = run_achievement(trigger, memory);
    result->stored = trigger->state;
    result->measured = trigger->measured.bits;
    result->condition_count = trigger->count;
    for (size_t i = 0; i < trigger->count; i++)
        result->hits[i] = trigger->conditions[i].hits;
}

static void reset_model(void *playing)
{
    model *self = playing;
    self->may_start = self->is_running = false;
    for (logic *each = self->logics.items; each != RTR_ARRAY_END(self->logics); each++) {
        clear_hits(each, EVERY_GROUP, EVERY_PHASE);
        each->state = RTR_STATE_WAITING;
        each->had_hits = false;
        each->measured = (rtr_number){0};
    }
}

static void close_model(void *playing)
{
    model *self = playing;
    for (size_t i = 0; i < self->logics.count; i++)
        free(self->logics.items[i].conditions);
    free(self->logics.items);
    rtr_set_free(self->set);
    free(self);
}

const player model_player = {open_model, step_model, reset_model, close_model};
