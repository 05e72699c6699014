/* Random logic over traces that lack some bytes. Whatever is given as known must hold for every way to fill them. */
#include "cheevos/entries.h"
#include "cheevos/inspection.h"
#include "cheevos/run.h"
#include "tests/cheevos/generate.h"
#include "tests/support/support.h"

#include <inttypes.h>

/* A generated pointer is one byte, so this is all that logic can reach. */
enum { REACH = 288, ROUNDS = 400, FILLS = 5 };

typedef struct trial {
    generator from;
    rtr_buffer text;
    film played;
    bool is_hidden[FILM_BYTES]; /* as is all beyond */
    const char *logic;
} trial;

static bool is_hidden(const trial *now, size_t address)
{
    return address >= FILM_BYTES || now->is_hidden[address];
}

/* Fill 0 is the film itself. The others change hidden bytes, from seldom to on every frame. */
static void fill_hidden(trial *now, unsigned fill, size_t frame, uint8_t *memory)
{
    static const unsigned calm[FILLS] = {1, 1000, 60, 8, 1};
    uint64_t *seed = &now->from.seed;
    for (size_t address = 0; address < REACH; address++) {
        if (!fill || !is_hidden(now, address))
            memory[address] = address < FILM_BYTES ? now->played.memory[frame][address] : 0;
        else if (!frame || (address < 2 * (size_t)FILM_BYTES && !random_below(seed, calm[fill])))
            memory[address] = (uint8_t)random_below(seed, random_below(seed, 4) ? 3 : 256);
    }
}

/* With `is_partial`, of the bytes that are not hidden. */
static rtr_trace *record(trial *now, bool is_partial, unsigned fill)
{
    uint8_t memory[REACH] = {0};
    uint8_t kept[REACH] = {0};
    rtr_range ranges[REACH];
    size_t count = 0;
    for (uint32_t address = 0; address < REACH; address++)
        if (!is_partial || !is_hidden(now, address))
            ranges[count++] = (rtr_range){address, 1};
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("film", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_add_ranges(writer, "ram", ranges, count, kept);
    rtr_column restarts = film_add_restarts(writer);
    rtr_writer_skip_to(writer, now->played.first_frame);
    for (size_t frame = 0; frame < FILM_FRAMES; frame++) {
        fill_hidden(now, fill, frame, memory);
        for (size_t i = 0; i < count; i++)
            kept[i] = memory[ranges[i].address];
        film_write_restart(writer, restarts, &now->played.restarts[frame]);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

static void shoot(trial *now)
{
    film_shoot(&now->from.seed, &now->played);
    rtr_trace_close(now->played.trace);
    memset(now->is_hidden, 0, sizeof now->is_hidden);
    for (uint64_t count = 1 + random_below(&now->from.seed, 2); count--;)
        now->is_hidden[random_below(&now->from.seed, FILM_BYTES)] = true;
}

static void generate(trial *now, asset_kind kind)
{
    now->text.size = 0;
    now->from.text = &now->text;
    generate_logic(&now->from, kind);
    now->logic = (const char *)now->text.data;
}

static rtr_evaluator *evaluate(const rtr_set *set, rtr_trace *trace, bool assume_zero)
{
    rtr_evaluator *evaluator;
    rtr_evaluator_desc desc = {true, true, true, .assume_zero = assume_zero};
    assert_ok(rtr_evaluator_open(set, &desc, &evaluator, &test_error));
    assert_ok(rtr_evaluator_run(evaluator, trace, NULL, &test_error));
    return evaluator;
}

/* Criterion's own assertions are too slow for each frame. */
static void require(const trial *now, bool holds, const char *what, uint64_t frame)
{
    if (!holds)
        cr_assert_fail("wrong %s at frame %" PRIu64 " of\n%s", what, frame, now->logic);
}

static bool allows(const trial *now, int64_t claimed, int64_t actual)
{
    return rtr_is_unknown(claimed) ? is_hidden(now, rtr_unknown_address(claimed)) : claimed == actual;
}

static bool allows_state(const trial *now, const rtr_series *claimed, const rtr_series *actual, uint64_t frame)
{
    int64_t state = rtr_result_at(actual, frame);
    int64_t claim = rtr_result_at(claimed, frame);
    return allows(now, claim, state) && rtr_may_be_state(claim, (rtr_state)state);
}

static void check_timeline(const trial *now, const rtr_timeline *claimed, const rtr_timeline *actual, rtr_slice frames)
{
    for (uint64_t frame = frames.from; frame <= frames.to; frame++) {
        require(now, allows_state(now, &claimed->reported, &actual->reported, frame), "reported state", frame);
        require(now, allows_state(now, &claimed->stored, &actual->stored, frame), "stored state", frame);
        require(now, allows(now, rtr_result_at(&claimed->measured, frame), rtr_result_at(&actual->measured, frame)),
                "measured value", frame);
    }
    if (claimed->trigger_is_unknown) {
        require(now, is_hidden(now, claimed->unknown_address), "address", claimed->triggered_frame);
        require(now, !actual->triggered || actual->triggered_frame >= claimed->triggered_frame, "earliest", frames.to);
    } else {
        require(now, claimed->triggered == actual->triggered, "verdict", frames.to);
        require(now, !claimed->triggered || claimed->triggered_frame == actual->triggered_frame, "trigger", frames.to);
    }
    uint32_t address;
    rtr_slice later = {frames.from + FILM_FRAMES / 16, frames.to};
    for (rtr_state state = RTR_STATE_INACTIVE; state <= RTR_STATE_TRIGGERED; state++) {
        rtr_answer answer = rtr_timeline_is_ever(claimed, state, later, &address);
        require(now, answer == RTR_ANSWER_UNKNOWN || answer == rtr_timeline_is_ever(actual, state, later, &address),
                "answer", later.from);
    }
}

static void check_statuses(const trial *now, const rtr_condition_status *claimed, const rtr_condition_status *actual,
                           size_t count, uint64_t frame)
{
    for (; count--; claimed++, actual++) {
        require(now, claimed->unknown.left || claimed->left.bits == actual->left.bits, "left side", frame);
        require(now, claimed->unknown.right || claimed->right.bits == actual->right.bits, "right side", frame);
        require(now, claimed->unknown.truth || claimed->is_true == actual->is_true, "truth", frame);
        require(now, claimed->unknown.hits || claimed->hits == actual->hits, "hit count", frame);
        require(now, claimed->verdict == RTR_VERDICT_UNKNOWN || claimed->verdict == actual->verdict,
                "condition's verdict", frame);
        require(now, claimed->followed->is_unknown || claimed->followed->address == actual->followed->address,
                "pointer", frame);
    }
}

static void check_moment(const trial *now, const rtr_moment *claimed, const rtr_moment *actual)
{
    require(now, allows(now, claimed->board_state, actual->board_state), "leaderboard state", claimed->frame);
    for (size_t i = 0; i < claimed->section_count; i++) {
        const rtr_section *claim = &claimed->sections[i];
        const rtr_section *truth = &actual->sections[i];
        bool agrees = claim->result.has_run == truth->result.has_run &&
                      (!claim->result.has_run || claim->result.number.bits == truth->result.number.bits);
        require(now, claim->result.is_unknown || agrees, "result", claimed->frame);
        check_statuses(now, claim->statuses, truth->statuses, claim->logic->conditions.count, claimed->frame);
    }
}

/* Of the set's leaderboard, or else of its presence. */
static void check_sections(trial *now, const rtr_set *set, rtr_trace *partial, rtr_trace *whole)
{
    rtr_inspection *runs[2];
    assert_ok(rtr_inspection_open(set, set->leaderboards.items, partial, &(rtr_run_desc){0}, &runs[0], &test_error));
    assert_ok(rtr_inspection_open(set, set->leaderboards.items, whole, &(rtr_run_desc){0}, &runs[1], &test_error));
    for (size_t look = 0; look < 3; look++) {
        uint64_t frame = now->played.first_frame + random_below(&now->from.seed, FILM_FRAMES);
        const rtr_moment *claimed;
        const rtr_moment *actual;
        assert_ok(rtr_inspection_at(runs[0], frame, &claimed, &test_error));
        assert_ok(rtr_inspection_at(runs[1], frame, &actual, &test_error));
        check_moment(now, claimed, actual);
    }
    rtr_inspection_close(runs[0]);
    rtr_inspection_close(runs[1]);
}

static void check_conditions(trial *now, const rtr_set *set, rtr_trace *partial, rtr_trace *whole)
{
    rtr_run *runs[2];
    assert_ok(rtr_run_open_with(set, RTR_LONE_ID, partial, &(rtr_run_desc){.allows_unknown = true}, runs, &test_error));
    assert_ok(rtr_run_open(set, RTR_LONE_ID, whole, NULL, &runs[1], &test_error));
    for (size_t look = 0; look < 4; look++) {
        uint64_t frame = now->played.first_frame + random_below(&now->from.seed, FILM_FRAMES);
        const rtr_condition_status *claimed;
        const rtr_condition_status *actual;
        assert_ok(rtr_run_inspect(runs[0], frame, &claimed, &test_error));
        assert_ok(rtr_run_inspect(runs[1], frame, &actual, &test_error));
        check_statuses(now, claimed, actual, rtr_run_condition_count(runs[0]), frame);
    }
    rtr_run_close(runs[0]);
    rtr_run_close(runs[1]);
}

static void check_final_hits(const trial *now, const rtr_evaluator *estimated, const rtr_evaluator *exact)
{
    int64_t claimed[MOST_CONDITIONS];
    int64_t actual[MOST_CONDITIONS];
    const rtr_results *results = rtr_evaluator_results(exact);
    rtr_evaluator_hits(estimated, 0, claimed);
    rtr_evaluator_hits(exact, 0, actual);
    for (size_t i = 0; i < results->achievements->achievement->trigger.conditions.count; i++)
        require(now, allows(now, claimed[i], actual[i]), "final hit count", results->frames.to);
}

static bool allows_event(const rtr_board_event *claimed, const rtr_board_event *actual)
{
    if (claimed->kind == RTR_BOARD_UNKNOWN)
        return actual->frame >= claimed->frame && actual->frame <= claimed->last_frame &&
               (claimed->possible & RTR_OPTION(actual->kind));
    return claimed->frame == actual->frame && claimed->kind == actual->kind &&
           (claimed->value_is_unknown || claimed->value == actual->value);
}

static void check_events(const trial *now, const rtr_results *claimed, const rtr_results *actual)
{
    for (const rtr_board_event *claim = claimed->events.items; claim != RTR_ARRAY_END(claimed->events); claim++) {
        bool happens = claim->kind == RTR_BOARD_UNKNOWN;
        for (size_t i = 0; i < actual->events.count; i++)
            happens |= allows_event(claim, &actual->events.items[i]);
        require(now, happens, "event", claim->frame);
        require(now, !claim->value_is_unknown || is_hidden(now, claim->unknown_address), "address", claim->frame);
    }
    for (const rtr_board_event *event = actual->events.items; event != RTR_ARRAY_END(actual->events); event++) {
        bool is_allowed = false;
        for (size_t i = 0; i < claimed->events.count; i++)
            is_allowed |= allows_event(&claimed->events.items[i], event);
        require(now, is_allowed, "silence", event->frame);
    }
}

static void check_presence(const trial *now, const rtr_results *claimed, const rtr_results *actual)
{
    for (uint64_t frame = claimed->frames.from; frame <= claimed->frames.to; frame++) {
        int64_t claim = rtr_result_at(&claimed->presence, frame);
        const char *text = rtr_presence_text(actual, rtr_result_at(&actual->presence, frame));
        bool holds =
            rtr_is_unknown(claim) ? allows(now, claim, 0) : strcmp(rtr_presence_text(claimed, claim), text) == 0;
        require(now, holds, "presence", frame);
    }
}

static bool tells_something(const rtr_results *results, asset_kind kind)
{
    if (kind == ASSET_ACHIEVEMENT)
        return !results->achievements->trigger_is_unknown;
    if (kind == ASSET_PRESENCE)
        return !rtr_is_unknown(rtr_result_at(&results->presence, results->frames.to));
    for (size_t i = 0; i < results->events.count; i++)
        if (results->events.items[i].kind == RTR_BOARD_UNKNOWN)
            return false;
    return true;
}

static void check_soundness(asset_kind kind, uint64_t seed)
{
    enum { LOGICS_A_FILM = 10 };
    static trial now;
    now = (trial){.from = {.seed = seed, .has_oddities = true}};
    size_t told[2] = {0};
    rtr_misses misses = {0};
    for (size_t round = 0; round < ROUNDS / LOGICS_A_FILM; round++) {
        shoot(&now);
        rtr_trace *partial = record(&now, true, 0);
        rtr_trace *wholes[FILLS];
        for (unsigned fill = 0; fill < FILLS; fill++)
            wholes[fill] = record(&now, false, fill);
        for (size_t each = 0; each < LOGICS_A_FILM; each++) {
            generate(&now, kind);
            rtr_set *set = set_of_logic(kind, now.logic);
            rtr_evaluator *estimated = evaluate(set, partial, false);
            const rtr_results *claimed = rtr_evaluator_results(estimated);
            assert_ok(rtr_evaluator_list_misses(estimated, &misses, &test_error));
            told[tells_something(claimed, kind)] += misses.count != 0;
            for (unsigned fill = 0; fill < FILLS; fill++) {
                rtr_evaluator *exact = evaluate(set, wholes[fill], false);
                const rtr_results *actual = rtr_evaluator_results(exact);
                if (kind == ASSET_ACHIEVEMENT) {
                    check_timeline(&now, claimed->achievements, actual->achievements, claimed->frames);
                    check_final_hits(&now, estimated, exact);
                    check_conditions(&now, set, partial, wholes[fill]);
                } else if (kind == ASSET_LEADERBOARD) {
                    check_events(&now, claimed, actual);
                } else {
                    check_presence(&now, claimed, actual);
                }
                if (kind != ASSET_ACHIEVEMENT)
                    check_sections(&now, set, partial, wholes[fill]);
                rtr_evaluator_close(exact);
            }
            rtr_evaluator_close(estimated);
            rtr_set_free(set);
        }
        rtr_trace_close(partial);
        for (unsigned fill = 0; fill < FILLS; fill++)
            rtr_trace_close(wholes[fill]);
    }
    /* Calling everything unknown would be sound too. */
    cr_assert(told[false] >= ROUNDS / 20 && told[true] >= ROUNDS / 10, "%zu unknown, %zu known", told[0], told[1]);
    free(misses.items);
    rtr_buffer_free(&now.text);
}

Test(soundness, of_achievements)
{
    check_soundness(ASSET_ACHIEVEMENT, 11);
}

Test(soundness, of_leaderboards)
{
    check_soundness(ASSET_LEADERBOARD, 12);
}

Test(soundness, of_presence)
{
    check_soundness(ASSET_PRESENCE, 13);
}

/* A read of an unrecorded byte that decides nothing. */
static rtr_set *add_idle_read(const char *logic, asset_kind kind)
{
    static const char *const after[] = {"", "STA:", "Display:\n"};
    const char *rest = strstr(logic, after[kind]) + strlen(after[kind]);
    const char *added = *rest == 'S' ? "0xH400<256" : "0xH400<256_";
    if (kind == ASSET_PRESENCE)
        added = "?0xH400>255?Never\n";
    return set_of_logic(kind, test_format("%.*s%s%s", (int)(rest - logic), logic, added, rest));
}

Test(soundness, a_byte_that_decides_nothing_leaves_every_result_as_it_is)
{
    static trial now = {.from = {.seed = 14, .has_oddities = true}};
    rtr_buffer stories[2] = {0};
    for (size_t round = 0; round < ROUNDS / 10; round++) {
        shoot(&now);
        rtr_trace *trace = record(&now, false, 0);
        for (size_t each = 0; each < 30; each++) {
            asset_kind kind = (asset_kind)(each % 3);
            generate(&now, kind);
            rtr_set *set = add_idle_read(now.logic, kind);
            for (size_t assume_zero = 0; assume_zero < 2; assume_zero++) {
                rtr_evaluator *evaluator = evaluate(set, trace, assume_zero);
                film_tell(evaluator, set, kind, 0, &stories[assume_zero]);
                rtr_evaluator_close(evaluator);
            }
            cr_assert(strcmp((char *)stories[0].data, (char *)stories[1].data) == 0, "%s\ngives\n%s\nand not\n%s",
                      now.logic, stories[0].data, stories[1].data);
            rtr_set_free(set);
        }
        rtr_trace_close(trace);
    }
    rtr_buffer_free(&stories[0]);
    rtr_buffer_free(&stories[1]);
    rtr_buffer_free(&now.text);
}
