/* Trials of a goal that one frame settles. A plan is played a leg at a time, and each leg is judged by itself, so the
 * trial ends as soon as the verdict is known. The state after each leg is kept, for two short cuts: a later plan that
 * begins alike starts from there, and one that comes to the same state with the same frames left ends alike. */
#include "replay/symbols.h"
#include "tools/checks/assertions/check.h"
#include "tools/checks/shrink/trial.h"
#include "trace/base/hash.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LEG_FRAMES = 256, MOST_KEYFRAMES = 2048, KEYFRAME_BUDGET = 256 << 20, MOST_ENDINGS = 8192 };

/* Both tables are by key, and a newer entry takes the place of an older. */
struct trial_memory {
    rtr_value value; /* the goal's, so that symbols are read only once */
    bool has_value;
    bool has_no_states;
    size_t keyframe_count; /* that fit the budget, once a state's size is known */
    struct {
        uint64_t key;
        rtr_buffer state;
    } keyframes[MOST_KEYFRAMES];
    struct {
        uint64_t key;
        trial_answer answer;
    } endings[MOST_ENDINGS];
};

typedef struct leg {
    uint64_t past;   /* a hash of all that leads to its start, and of how much of that was judged */
    uint64_t future; /* of all from its start on */
    uint64_t ending; /* the key of its start's state with that future, once it has been reached; else 0 */
} leg;

typedef struct quick_run {
    trial_bench *bench;
    trial_answer *answer;
    rtr_slice frames;
    uint64_t first;
    leg *legs;
    size_t leg_count;
    bool is_settled;
} quick_run;

void trial_memory_free(trial_memory *memory)
{
    for (size_t i = 0; memory && i < MOST_KEYFRAMES; i++)
        rtr_buffer_free(&memory->keyframes[i].state);
    free(memory);
}

/* The first leg is one frame, since a core may take far longer to open than to load a state. */
static size_t leg_start(size_t index)
{
    return index ? 1 + (index - 1) * LEG_FRAMES : 0;
}

static size_t leg_end(const quick_run *run, size_t index)
{
    return RTR_MIN(leg_start(index + 1), run->bench->plan.count);
}

static uint64_t hash_leg(const quick_run *run, uint64_t seed, size_t index)
{
    size_t from = leg_start(index);
    size_t end = leg_end(run, index);
    const uint64_t judged[] = {RTR_MIN(run->frames.from, run->first + end), RTR_MIN(run->frames.to, run->first + end),
                               from};
    seed = rtr_hash_more(seed, judged, sizeof judged);
    return rtr_hash_more(seed, run->bench->plan.items + from, (end - from) * sizeof(rtr_plan_frame));
}

static void hash_legs(quick_run *run)
{
    for (size_t i = 1; i < run->leg_count; i++)
        run->legs[i].past = hash_leg(run, run->legs[i - 1].past, i - 1);
    uint64_t future = 0;
    for (size_t i = run->leg_count; i--;)
        run->legs[i].future = future = hash_leg(run, future, i);
}

/* Gives the leg to start with. */
static bool start(quick_run *run, size_t *index, rtr_error *error)
{
    trial_memory *memory = run->bench->memory;
    for (*index = memory->keyframe_count ? run->leg_count - 1 : 0; *index; --*index) {
        uint64_t key = run->legs[*index].past;
        size_t place = key % memory->keyframe_count;
        if (memory->keyframes[place].key == key)
            return rtr_stage_resume(&run->bench->stage, &memory->keyframes[place].state, leg_start(*index), error);
    }
    if (!rtr_stage_begin(&run->bench->stage, NULL, error))
        return false;
    memory->has_no_states |= !rtr_stage_can_resume(&run->bench->stage);
    return true;
}

static bool parse_value(quick_run *run, rtr_trace *trace, rtr_error *error)
{
    trial_memory *memory = run->bench->memory;
    const test_suite *suite = &run->bench->suite;
    const test_case *test = &run->bench->tests.file.tests.items[run->answer->goal.test];
    if (memory->has_value)
        return true;
    const char *symbols = suite->symbols ? suite->symbols : test->setup.symbols;
    memory->has_value = rtr_trace_use_symbols(trace, symbols, suite->trace_content, (rtr_warnings){0}, error) &&
                        claim_parse_value(&test->claims.items[run->answer->goal.claim], trace, &memory->value, error);
    return memory->has_value;
}

/* The goal's assertion alone, on those of its frames that the leg has. */
static void judge_leg(quick_run *run, rtr_trace *trace)
{
    trial_answer *answer = run->answer;
    char ends[2][sizeof "18446744073709551615"];
    snprintf(ends[0], sizeof ends[0], "%" PRIu64, RTR_MAX(run->frames.from, rtr_trace_first_frame(trace)));
    snprintf(ends[1], sizeof ends[1], "%" PRIu64, RTR_MIN(run->frames.to, rtr_trace_last_frame(trace)));
    test_case test = run->bench->tests.file.tests.items[answer->goal.test];
    claim own = test.claims.items[answer->goal.claim];
    own.from = ends[0];
    own.to = ends[1];
    own.value = &run->bench->memory->value;
    test.claims.items = &own;
    test.claims.count = 1;
    test.setup.slice_from = NULL;
    test.setup.symbols = NULL;
    test_suite suite = run->bench->suite;
    suite.symbols = NULL;
    suite.open_trace = trace;
    test_result result = {.test = &test};
    test_run(&suite, &result);
    for (const test_failure *each = result.failures.items; each != RTR_ARRAY_END(result.failures); each++) {
        if (!each->witness.has_frame)
            continue;
        answer->fails = true;
        answer->witness = each->witness;
        answer->witness.is_at_first = each->witness.frame == run->frames.from;
        answer->needed = (size_t)(each->witness.frame - run->first + 1);
        if (answer->needed < answer->length)
            answer->stop = 0;
    }
    test_result_free(&result);
}

static bool play_leg(quick_run *run, size_t index, rtr_error *error)
{
    rtr_stage *stage = &run->bench->stage;
    size_t end = leg_end(run, index);
    bool is_judged = !run->answer->goal.is_fault && run->first + end > run->frames.from;
    rtr_writer *writer = NULL;
    if (is_judged && !rtr_writer_create_memory(rtr_trace_name(stage->trace), RTR_EFFORT_QUICK, &writer, error))
        return false;
    if ((writer && !rtr_stage_attach(stage, writer, error)) || !rtr_stage_play(stage, &run->bench->plan, end, error) ||
        (writer && !rtr_stage_attach(stage, NULL, error))) {
        rtr_stage_close(stage);
        rtr_writer_abandon(writer);
        return false;
    }
    run->answer->frames_run += rtr_stage_frames_done(stage) - leg_start(index);
    trial_note_ending(run->bench, run->answer);
    rtr_trace *trace = NULL;
    if (writer && !rtr_writer_finish_memory(writer, &trace, error))
        return false;
    bool ok = !trace || parse_value(run, trace, error);
    if (ok && trace)
        judge_leg(run, trace);
    rtr_trace_close(trace);
    run->is_settled = run->answer->fails || run->answer->stop || run->first + end > run->frames.to;
    return ok;
}

/* At the start of a leg. A core that makes no savestates only loses the short cuts. */
static void remember_state(quick_run *run, leg *next)
{
    trial_memory *memory = run->bench->memory;
    rtr_buffer state = {0};
    if (memory->has_no_states || !rtr_session_save_state(run->bench->stage.session, &state, &(rtr_error){0})) {
        memory->has_no_states = true;
        rtr_buffer_free(&state);
        return;
    }
    next->ending = rtr_hash_more(next->future, state.data, state.size);
    if (!memory->keyframe_count)
        memory->keyframe_count = RTR_MIN(KEYFRAME_BUDGET / (state.size + 1) + 1, (size_t)MOST_KEYFRAMES);
    size_t place = next->past % memory->keyframe_count;
    rtr_buffer_free(&memory->keyframes[place].state);
    memory->keyframes[place].state = state;
    memory->keyframes[place].key = next->past;
}

static void recall_ending(quick_run *run, uint64_t key)
{
    const trial_memory *memory = run->bench->memory;
    if (!key || memory->endings[key % MOST_ENDINGS].key != key)
        return;
    size_t frames_run = run->answer->frames_run;
    *run->answer = memory->endings[key % MOST_ENDINGS].answer;
    run->answer->frames_run = frames_run;
    run->is_settled = true;
}

static bool play(quick_run *run, rtr_error *error)
{
    size_t index;
    if (!start(run, &index, error))
        return false;
    while (!run->is_settled) {
        if (!play_leg(run, index, error))
            return false;
        if (run->is_settled || ++index == run->leg_count)
            break;
        remember_state(run, &run->legs[index]);
        recall_ending(run, run->legs[index].ending);
    }
    trial_memory *memory = run->bench->memory;
    for (const leg *each = run->legs; each != run->legs + run->leg_count; each++) {
        if (!each->ending)
            continue;
        memory->endings[each->ending % MOST_ENDINGS].key = each->ending;
        memory->endings[each->ending % MOST_ENDINGS].answer = *run->answer;
    }
    return true;
}

bool trial_run_quick(trial_bench *bench, rtr_slice frames, trial_answer *answer, rtr_error *error)
{
    quick_run run = {.bench = bench,
                     .answer = answer,
                     .frames = frames,
                     .first = rtr_plan_first_frame(bench->stage.trace),
                     .leg_count = 1 + (bench->plan.count + LEG_FRAMES - 2) / LEG_FRAMES};
    if (!bench->memory)
        bench->memory = calloc(1, sizeof *bench->memory);
    run.legs = calloc(run.leg_count, sizeof *run.legs);
    if (!bench->memory || !run.legs) {
        free(run.legs);
        return rtr_fail_memory(error);
    }
    hash_legs(&run);
    bool ok = play(&run, error);
    free(run.legs);
    return ok;
}
