/* Random sets over random memory: the change-driven evaluator against the plain model and against librcheevos. */
#include "cheevos/entries.h"
#include "tests/cheevos/generate.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { ROUNDS = 120, ACHIEVEMENTS = 16, LEADERBOARDS = 6, ASSETS = ACHIEVEMENTS + LEADERBOARDS + 1 };

static asset_kind kind_of(size_t asset)
{
    return asset < ACHIEVEMENTS ? ASSET_ACHIEVEMENT : asset < ASSETS - 1 ? ASSET_LEADERBOARD : ASSET_PRESENCE;
}

/* One set, so that its assets share their equal parts. */
static rtr_set *generate_set(generator *from, rtr_buffer *texts)
{
    rtr_set *set;
    assert_ok(rtr_set_create("generated", &set, &test_error));
    for (size_t i = 0; i < ASSETS; i++) {
        texts[i].size = 0;
        from->text = &texts[i];
        generate_logic(from, kind_of(i));
        rtr_entry entry = {.id = (uint32_t)i + 1};
        rtr_source source = {(const char *)texts[i].data, {"generated", 1, 1}};
        assert_ok(kind_of(i) == ASSET_ACHIEVEMENT   ? rtr_set_add_achievement(set, &entry, source, &test_error)
                  : kind_of(i) == ASSET_LEADERBOARD ? rtr_set_add_leaderboard(set, &entry, &source, 1, &test_error)
                                                    : rtr_set_add_presence(set, "script", source.text, &test_error));
        cr_assert_not(set->problems.count, "%s\n%s", source.text, set->problems.items[0]);
    }
    return set;
}

static void compare_with(const player *other, generator from)
{
    static const char *const sights[] = {"triggered", "reset", "paused", "primed", "submitted", "canceled", "Line 1"};
    static film played;
    size_t seen[RTR_COUNT(sights)] = {0};
    rtr_buffer texts[ASSETS] = {0};
    rtr_buffer ours = {0};
    rtr_buffer theirs = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        rtr_evaluator *evaluator;
        rtr_set *set = generate_set(&from, texts);
        film_shoot(&from.seed, &played);
        assert_ok(rtr_evaluator_open(
            set,
            &(rtr_evaluator_desc){.achievements = true, .leaderboards = true, .presence = true, .assume_zero = true},
            &evaluator, &test_error));
        /* The second run shows that the first leaves nothing behind. */
        for (size_t run = 0; run <= round % 2; run++)
            assert_ok(rtr_evaluator_run(evaluator, played.trace, NULL, &test_error));
        for (size_t i = 0; i < ASSETS; i++) {
            film_tell(evaluator, set, kind_of(i), i < ACHIEVEMENTS ? i : i - ACHIEVEMENTS, &ours);
            film_play(&played, other, kind_of(i), (const char *)texts[i].data, &theirs);
            cr_assert(strcmp((char *)ours.data, (char *)theirs.data) == 0, "round %zu: %s\nours:\n%s\ntheirs:\n%s",
                      round, texts[i].data, ours.data, theirs.data);
            for (size_t sight = 0; sight < RTR_COUNT(sights); sight++)
                seen[sight] += strstr((char *)ours.data, sights[sight]) != NULL;
        }
        rtr_evaluator_close(evaluator);
        rtr_set_free(set);
        rtr_trace_close(played.trace);
    }
    for (size_t sight = 0; sight < RTR_COUNT(sights); sight++)
        cr_assert(seen[sight] >= ROUNDS / 4, "'%s' came up only %zu times", sights[sight], seen[sight]);
    for (size_t i = 0; i < ASSETS; i++)
        rtr_buffer_free(&texts[i]);
    rtr_buffer_free(&ours);
    rtr_buffer_free(&theirs);
}

Test(differential, the_whole_language_agrees_with_the_model)
{
    compare_with(&model_player, (generator){.seed = 1});
}

Test(differential, the_older_language_agrees_with_librcheevos)
{
    if (!peer_player.open)
        cr_skip_test("needs librcheevos-dev");
    compare_with(&peer_player, (generator){.seed = 2, .for_peer = true});
}

static void assert_hits_as_if_stopped(const rtr_set *set, rtr_run *run, rtr_trace *trace, rtr_slice slice)
{
    rtr_evaluator *evaluator;
    int64_t wanted[MOST_CONDITIONS];
    assert_ok(rtr_evaluator_open(set, &(rtr_evaluator_desc){.achievements = true}, &evaluator, &test_error));
    assert_ok(rtr_evaluator_run(evaluator, trace, &slice, &test_error));
    rtr_evaluator_hits(evaluator, 0, wanted);
    rtr_evaluator_close(evaluator);
    for (size_t i = 0; i < rtr_run_condition_count(run); i++) {
        bool is_true;
        uint32_t hits;
        assert_ok(rtr_run_condition_at(run, slice.to, i, &is_true, &hits, &test_error));
        cr_assert_eq(hits, wanted[i], "%s: condition %zu at frame %zu", set->achievements.items->trigger.text, i,
                     (size_t)slice.to);
    }
}

Test(differential, hits_at_any_frame_are_those_of_a_run_that_ends_there)
{
    static film played;
    rtr_buffer text = {0};
    generator from = {.seed = 3, .text = &text};
    for (size_t round = 0; round < ROUNDS; round++) {
        rtr_run *run;
        text.size = 0;
        generate_logic(&from, ASSET_ACHIEVEMENT);
        film_shoot(&from.seed, &played);
        rtr_trace_assume_zero(played.trace);
        rtr_set *set = set_of_logic(ASSET_ACHIEVEMENT, (const char *)text.data);
        assert_ok(rtr_run_open(set, RTR_LONE_ID, played.trace, NULL, &run, &test_error));
        for (size_t look = 0; look < 8; look++)
            assert_hits_as_if_stopped(
                set, run, played.trace,
                (rtr_slice){played.first_frame, played.first_frame + random_below(&from.seed, FILM_FRAMES)});
        rtr_run_close(run);
        rtr_set_free(set);
        rtr_trace_close(played.trace);
    }
    rtr_buffer_free(&text);
}
