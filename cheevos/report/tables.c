/* The tab-separated tables. They are most of the work of a run over many traces, so they avoid printf. */
#include "cheevos/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 20 };

const char *rtr_table_header(rtr_table table, bool with_hits)
{
    if (table == RTR_TABLE_LEADERBOARDS)
        return "scenario\tid\tframe\tevent\tvalue\n";
    if (table == RTR_TABLE_PRESENCE)
        return "scenario\tframe\ttext\n";
    return with_hits ? "scenario\tid\ttriggered_frame\tstates\tmeasured\thits\n"
                     : "scenario\tid\ttriggered_frame\tstates\tmeasured\n";
}

static void put_number(rtr_buffer *text, uint64_t value, char after)
{
    char digits[2 * LONGEST_NUMBER + 1];
    char *end = digits + LONGEST_NUMBER;
    char *first = end;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    *end++ = after;
    uint8_t *room = rtr_buffer_room(text, LONGEST_NUMBER + 1);
    if (room) {
        /* A copy of fixed size needs no call. */
        memcpy(room, first, LONGEST_NUMBER + 1);
        text->size += (size_t)(end - first);
    }
}

/* The tables have no quoting, so a tab or line end inside a field becomes a space. */
static void put_field(rtr_buffer *text, const char *field, char after)
{
    for (;;) {
        size_t length = strcspn(field, "\t\r\n");
        rtr_buffer_put(text, field, length);
        rtr_buffer_put_byte(text, (uint8_t)(field[length] ? ' ' : after));
        if (!field[length])
            return;
        field += length + 1;
    }
}

static void put_result(rtr_buffer *text, int64_t value, char after)
{
    if (rtr_is_unknown(value))
        put_field(text, "?", after);
    else
        put_number(text, (uint64_t)value, after);
}

/* As frame:value,frame:value. */
static void put_series(rtr_buffer *text, const rtr_series *series, bool of_states, char after)
{
    for (size_t i = 0, next = 0; i < series->count; i = next) {
        int64_t value = series->values[i];
        next = rtr_next_change(series, i);
        char separator = (char)(next < series->count ? ',' : after);
        put_number(text, series->times[i], ':');
        if (of_states && !rtr_is_unknown(value))
            put_field(text, rtr_state_name((rtr_state)value), separator);
        else
            put_result(text, value, separator);
    }
}

static void put_hits(const rtr_report *report, size_t index, const rtr_logic *trigger, rtr_buffer *text)
{
    int64_t *hits = calloc(trigger->conditions.count + 1, sizeof *hits);
    if (!hits) {
        text->failed = true;
        return;
    }
    rtr_evaluator_hits(report->evaluator, index, hits);
    size_t next = 0;
    for (uint32_t group = 0; group < trigger->group_count; group++) {
        size_t first = next;
        for (; next < trigger->conditions.count && trigger->conditions.items[next].group == group; next++)
            put_result(text, hits[next], ',');
        text->size -= next > first && !text->failed;
        rtr_buffer_put_byte(text, group + 1 < trigger->group_count ? '/' : '\n');
    }
    free(hits);
}

static void put_achievement(const rtr_report *report, size_t index, rtr_buffer *text)
{
    const rtr_timeline *timeline = &rtr_evaluator_results(report->evaluator)->achievements[index];
    const rtr_logic *trigger = &timeline->achievement->trigger;
    char row_end = report->with_hits ? '\t' : '\n';
    put_field(text, report->name, '\t');
    put_number(text, timeline->achievement->asset.id, '\t');
    if (timeline->triggered)
        put_number(text, timeline->triggered_frame, '\t');
    else
        put_field(text, timeline->trigger_is_unknown ? "?" : "-", '\t');
    put_series(text, &timeline->stored, true, '\t');
    if (trigger->measures)
        put_series(text, &timeline->measured, false, row_end);
    else
        put_field(text, "-", row_end);
    if (report->with_hits)
        put_hits(report, index, trigger, text);
}

void rtr_report_put_table(const rtr_report *report, rtr_table table, rtr_buffer *text)
{
    const rtr_results *results = rtr_evaluator_results(report->evaluator);
    for (size_t i = 0; table == RTR_TABLE_ACHIEVEMENTS && i < results->achievement_count; i++)
        put_achievement(report, i, text);
    for (size_t i = 0; table == RTR_TABLE_LEADERBOARDS && i < results->events.count; i++) {
        const rtr_board_event *event = &results->events.items[i];
        put_field(text, report->name, '\t');
        put_number(text, event->board->asset.id, '\t');
        put_number(text, event->frame, '\t');
        put_field(text, event->kind == RTR_BOARD_UNKNOWN ? "?" : rtr_board_event_name(event->kind), '\t');
        rtr_buffer_printf(text, event->value_is_unknown ? "?\n" : "%d\n", event->value);
    }
    for (size_t i = 0; table == RTR_TABLE_PRESENCE && i < results->presence.count;
         i = rtr_next_change(&results->presence, i)) {
        put_field(text, report->name, '\t');
        put_number(text, results->presence.times[i], '\t');
        put_field(text, rtr_results_presence(results, i), '\n');
    }
}
