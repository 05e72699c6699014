#include "tests/cheevos/film.h"

#include "cheevos/entries.h"
#include "tests/support/support.h"
#include "trace/model/chunk.h"
#include "trace/model/names.h"

#include <inttypes.h>

static void change_memory(uint64_t *seed, bool timer_runs, uint64_t calm, uint8_t *memory)
{
    memory[FILM_COUNTERS - 1] += timer_runs;
    for (size_t i = 0; i < FILM_COUNTERS + 2; i++)
        if (!random_below(seed, calm))
            memory[i] = (uint8_t)random_below(seed, random_below(seed, 8) ? 3 : 256);
    if (!random_below(seed, calm)) {
        uint32_t bits = rtr_number_of_float((float)random_below(seed, 12) / 4).bits;
        for (size_t i = 0; i < sizeof bits; i++)
            memory[FILM_FLOAT + i] = (uint8_t)(bits >> 8 * i);
    }
}

rtr_column film_add_restarts(rtr_writer *writer)
{
    rtr_column first = rtr_writer_add_signal(writer, RTR_NAME_RESET);
    rtr_writer_add_events(writer, RTR_NAME_LOAD);
    rtr_writer_add_events(writer, RTR_NAME_LOAD_SAVED);
    return first;
}

void film_write_restart(rtr_writer *writer, rtr_column first, const rtr_restart *restart)
{
    char saved[sizeof "18446744073709551615"];
    snprintf(saved, sizeof saved, "%" PRIu64, restart->saved_frame);
    rtr_writer_set(writer, first, restart->resets);
    if (restart->loads)
        rtr_writer_emit(writer, first + 1, "", 0);
    if (restart->knows_state)
        rtr_writer_emit(writer, first + 2, saved, strlen(saved));
}

static rtr_restart choose_restart(uint64_t *seed, uint64_t first_frame, size_t index)
{
    rtr_restart restart = {.resets = !random_below(seed, 150), .loads = !random_below(seed, 80)};
    restart.knows_state = restart.loads && random_below(seed, 4);
    restart.saved_frame = first_frame + random_below(seed, index);
    return restart;
}

void film_shoot(uint64_t *seed, film *made)
{
    uint8_t memory[FILM_BYTES] = {0};
    rtr_writer *writer;
    assert_ok(rtr_writer_create_memory("film", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    rtr_column restarts = film_add_restarts(writer);
    made->first_frame = RTR_SPAN_FRAMES - 1 - random_below(seed, FILM_FRAMES / 2);
    rtr_writer_skip_to(writer, made->first_frame);
    bool has_restarts = !random_below(seed, 3);
    bool timer_runs = false;
    uint64_t calm = 1;
    for (size_t frame = 0; frame < FILM_FRAMES; frame++) {
        change_memory(seed, timer_runs, calm, memory);
        /* Busy stretches alternate with still ones, in which only hit counts move. */
        if (!frame || !random_below(seed, 40)) {
            calm = (uint64_t)4 << 2 * random_below(seed, 5);
            timer_runs = !random_below(seed, 3);
        }
        made->restarts[frame] =
            has_restarts && frame ? choose_restart(seed, made->first_frame, frame) : (rtr_restart){0};
        film_write_restart(writer, restarts, &made->restarts[frame]);
        memcpy(made->memory[frame], memory, sizeof memory);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &made->trace, &test_error));
}

uint32_t film_read(const uint8_t *memory, uint32_t address, unsigned size)
{
    uint32_t value = 0;
    for (uint64_t at = address; at < (uint64_t)address + size && at < FILM_BYTES; at++)
        value |= (uint32_t)memory[at] << 8 * (at - address);
    return value;
}

rtr_set *set_of_logic(asset_kind kind, const char *logic)
{
    rtr_set *set;
    if (kind != ASSET_PRESENCE) {
        cr_assert(rtr_set_open(logic, &set, &test_error), "%s\n%s", logic, test_error.message);
        return set;
    }
    assert_ok(rtr_set_from_trigger("", &set, &test_error));
    assert_ok(rtr_set_add_presence(set, "script", logic, &test_error));
    cr_assert_not(set->problems.count, "%s\n%s", logic, set->problems.items[0]);
    return set;
}

static void tell_state(uint64_t frame, rtr_state reported, rtr_state stored, uint32_t measured, rtr_buffer *story)
{
    rtr_buffer_printf(story, "%" PRIu64 " %s %s %u\n", frame, rtr_state_name(reported), rtr_state_name(stored),
                      measured);
}

static void tell_hits(const int64_t *hits, size_t count, rtr_buffer *story)
{
    for (size_t i = 0; i < count; i++)
        rtr_buffer_printf(story, "%" PRId64 ",", hits[i]);
}

static void tell_event(uint64_t frame, rtr_board_event_kind event, int32_t value, rtr_buffer *story)
{
    rtr_buffer_printf(story, "%" PRIu64 " %s %d\n", frame, rtr_board_event_name(event), value);
}

static void tell_presence(uint64_t frame, const char *text, rtr_buffer *story)
{
    rtr_buffer_printf(story, "%" PRIu64 " %s\n", frame, text);
}

/* A new player, as it is when the frame is about to run. It plays the frames that lead there, through any loads. */
static void *open_before(const film *played, const player *by, asset_kind kind, const char *logic, size_t index)
{
    size_t route[FILM_FRAMES];
    size_t length = 0;
    for (size_t at = index; at && (!played->restarts[at].loads || played->restarts[at].knows_state);) {
        const rtr_restart *restart = &played->restarts[at];
        at = restart->loads ? (size_t)(restart->saved_frame - played->first_frame) : at - 1;
        route[length++] = at;
    }
    void *playing = by->open(kind, logic);
    still ignored;
    while (length--) {
        if (played->restarts[route[length]].resets)
            by->reset(playing);
        by->step(playing, played->memory[route[length]], &ignored);
    }
    return playing;
}

void film_play(const film *played, const player *by, asset_kind kind, const char *logic, rtr_buffer *story)
{
    still now = {0};
    char shown[LONGEST_PRESENCE] = "";
    void *playing = by->open(kind, logic);
    story->size = 0;
    rtr_buffer_printf(story, "%s", "");
    for (size_t i = 0; i < FILM_FRAMES && now.reported != RTR_STATE_TRIGGERED; i++) {
        uint64_t frame = played->first_frame + i;
        if (played->restarts[i].loads) {
            by->close(playing);
            playing = open_before(played, by, kind, logic, i);
        }
        if (played->restarts[i].resets)
            by->reset(playing);
        rtr_state reported = now.reported;
        rtr_state stored = now.stored;
        uint32_t measured = now.measured;
        now.has_event = false;
        by->step(playing, played->memory[i], &now);
        if (now.reported != reported || now.stored != stored || now.measured != measured)
            tell_state(frame, now.reported, now.stored, now.measured, story);
        if (now.has_event)
            tell_event(frame, now.event, now.value, story);
        if (strcmp(shown, now.presence) != 0)
            tell_presence(frame, memcpy(shown, now.presence, sizeof shown), story);
    }
    tell_hits(now.hits, now.condition_count, story);
    by->close(playing);
}

static int64_t value_at(const rtr_series *series, uint64_t frame, bool *changes)
{
    size_t index = rtr_series_find(series, frame);
    *changes |= series->times[index] == frame;
    return series->values[index];
}

static void tell_achievement(const rtr_evaluator *evaluator, size_t index, rtr_buffer *story)
{
    const rtr_results *results = rtr_evaluator_results(evaluator);
    const rtr_timeline *timeline = &results->achievements[index];
    uint64_t last = timeline->triggered ? timeline->triggered_frame : results->frames.to;
    for (uint64_t frame = results->frames.from; frame <= last; frame++) {
        bool changes = false;
        rtr_state reported = (rtr_state)value_at(&timeline->reported, frame, &changes);
        rtr_state stored = (rtr_state)value_at(&timeline->stored, frame, &changes);
        uint32_t measured = (uint32_t)value_at(&timeline->measured, frame, &changes);
        if (changes)
            tell_state(frame, reported, stored, measured, story);
    }
    int64_t hits[MOST_CONDITIONS];
    rtr_evaluator_hits(evaluator, index, hits);
    tell_hits(hits, timeline->achievement->trigger.conditions.count, story);
}

void film_tell(const rtr_evaluator *evaluator, const rtr_set *set, asset_kind kind, size_t index, rtr_buffer *story)
{
    const rtr_results *results = rtr_evaluator_results(evaluator);
    story->size = 0;
    rtr_buffer_printf(story, "%s", "");
    if (kind == ASSET_ACHIEVEMENT)
        tell_achievement(evaluator, index, story);
    for (size_t i = 0; kind == ASSET_LEADERBOARD && i < results->events.count; i++) {
        const rtr_board_event *event = &results->events.items[i];
        if (event->board == &set->leaderboards.items[index])
            tell_event(event->frame, event->kind, event->value, story);
    }
    for (size_t i = 0; kind == ASSET_PRESENCE && i < results->presence.count; i++)
        tell_presence(results->presence.times[i], rtr_results_presence(results, i), story);
}
