/* The tab-separated tables. They are most of the work of a run over many traces, so they avoid printf. */
#include "tools/cli/achievements/report.h"

#include <stdlib.h>

enum { LONGEST_NUMBER = 20 };

const char *cli_table_header(cli_table table, bool with_hits)
{
    if (table == CLI_TABLE_LEADERBOARDS)
        return "scenario\tid\tframe\tevent\tvalue\n";
    if (table == CLI_TABLE_PRESENCE)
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

static void put_hits(const cli_scenario *scenario, size_t index, const rtr_logic *trigger, rtr_buffer *text)
{
    uint32_t *hits = calloc(trigger->conditions.count + 1, sizeof *hits);
    if (!hits) {
        text->failed = true;
        return;
    }
    rtr_evaluator_hits(scenario->evaluator, index, hits);
    size_t next = 0;
    for (uint32_t group = 0; group < trigger->group_count; group++) {
        size_t first = next;
        for (; next < trigger->conditions.count && trigger->conditions.items[next].group == group; next++)
            put_number(text, hits[next], ',');
        text->size -= next > first && !text->failed;
        rtr_buffer_put_byte(text, group + 1 < trigger->group_count ? '/' : '\n');
    }
    free(hits);
}

static void put_achievement(const cli_scenario *scenario, size_t index, rtr_buffer *text)
{
    const rtr_timeline *timeline = &rtr_evaluator_results(scenario->evaluator)->achievements[index];
    const rtr_logic *trigger = &timeline->achievement->trigger;
    char row_end = scenario->with_hits ? '\t' : '\n';
    put_field(text, scenario->name, '\t');
    put_number(text, timeline->achievement->asset.id, '\t');
    if (timeline->triggered)
        put_number(text, timeline->triggered_frame, '\t');
    else
        put_field(text, "-", '\t');
    for (size_t i = 0; i < timeline->stored.count; i++) {
        put_number(text, timeline->stored.times[i], ':');
        put_field(text, rtr_state_name((rtr_state)timeline->stored.values[i]),
                  i + 1 < timeline->stored.count ? ',' : '\t');
    }
    if (!trigger->measures)
        put_field(text, "-", row_end);
    for (size_t i = 0; trigger->measures && i < timeline->measured.count; i++) {
        put_number(text, timeline->measured.times[i], ':');
        put_number(text, (uint64_t)timeline->measured.values[i],
                   (char)(i + 1 < timeline->measured.count ? ',' : row_end));
    }
    if (scenario->with_hits)
        put_hits(scenario, index, trigger, text);
}

void cli_put_table(const cli_scenario *scenario, cli_table table, rtr_buffer *text)
{
    const rtr_results *results = rtr_evaluator_results(scenario->evaluator);
    for (size_t i = 0; table == CLI_TABLE_ACHIEVEMENTS && i < results->achievement_count; i++)
        put_achievement(scenario, i, text);
    for (size_t i = 0; table == CLI_TABLE_LEADERBOARDS && i < results->events.count; i++) {
        const rtr_board_event *event = &results->events.items[i];
        put_field(text, scenario->name, '\t');
        put_number(text, event->board->asset.id, '\t');
        put_number(text, event->frame, '\t');
        rtr_buffer_printf(text, "%s\t%d\n", rtr_board_event_name(event->kind), event->value);
    }
    for (size_t i = 0; table == CLI_TABLE_PRESENCE && i < results->presence.count; i++) {
        put_field(text, scenario->name, '\t');
        put_number(text, results->presence.times[i], '\t');
        put_field(text, rtr_results_presence(results, i), '\n');
    }
}
