/* Trials of a goal that one frame settles. A plan is played a leg at a time, and each leg is judged by itself, so the
 * trial ends as soon as the verdict is known. A leg that has been played before, from the same state and with the same
 * inputs, is passed over. So a plan starts just before its change, and skips ahead wherever it rejoins an earlier one.
 */
#include "replay/symbols.h"
#include "tools/checks/assertions/check.h"
#include "tools/checks/shrink/trial.h"
#include "trace/base/hash.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LEG_FRAMES = 256, MOST_KEYFRAMES = 2048, KEYFRAME_BUDGET = 256 << 20, MOST_OUTCOMES = 1 << 15 };

/* What came of one leg. */
typedef struct leg_outcome {
    uint64_t key;        /* a hash of the state at its start, its inputs, and which of its frames were judged */
    uint64_t next_state; /* the key of the keyframe after it, or 0 if it was its trial's last */
    bool is_settled;
    trial_answer answer;
} leg_outcome;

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
    leg_outcome outcomes[MOST_OUTCOMES];
};

/* The start of a leg. */
typedef struct waypoint {
    size_t leg;
    uint64_t state; /* its keyframe's key */
} waypoint;

typedef struct quick_run {
    trial_bench *bench;
    trial_answer *answer;
    rtr_slice frames;
    uint64_t first;
    uint64_t *leg_hashes;
    size_t leg_count;
    waypoint at;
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

static uint64_t hash_leg(const quick_run *run, size_t index)
{
    size_t from = leg_start(index);
    size_t end = leg_end(run, index);
    const uint64_t judged[] = {RTR_MIN(run->frames.from, run->first + end), RTR_MIN(run->frames.to, run->first + end),
                               from};
    uint64_t seed = rtr_hash(judged, sizeof judged);
    return rtr_hash_more(seed, run->bench->plan.items + from, (end - from) * sizeof(rtr_plan_frame));
}

static uint64_t outcome_key(const quick_run *run, waypoint from)
{
    const uint64_t parts[] = {from.state, run->leg_hashes[from.leg]};
    return rtr_hash(parts, sizeof parts);
}

static const rtr_buffer *find_keyframe(const trial_memory *memory, uint64_t key)
{
    size_t place = key % memory->keyframe_count;
    return memory->keyframes[place].key == key ? &memory->keyframes[place].state : NULL;
}

/* Follows known legs to the verdict, or else to the last keyframe on the way, which it gives if there is one. */
static const rtr_buffer *skip_known_legs(quick_run *run)
{
    const trial_memory *memory = run->bench->memory;
    const rtr_buffer *latest = NULL;
    for (waypoint next = run->at; !memory->has_no_states;) {
        uint64_t key = outcome_key(run, next);
        const leg_outcome *known = &memory->outcomes[key % MOST_OUTCOMES];
        if (known->key != key)
            break;
        if (known->is_settled || next.leg + 1 == run->leg_count) {
            size_t frames_run = run->answer->frames_run;
            *run->answer = known->answer;
            run->answer->frames_run = frames_run;
            run->is_settled = true;
            break;
        }
        if (!known->next_state)
            break;
        next = (waypoint){next.leg + 1, known->next_state};
        const rtr_buffer *state = find_keyframe(memory, next.state);
        if (state) {
            latest = state;
            run->at = next;
        }
    }
    return latest;
}

/* Brings the machine to the leg that is to be played next. */
static bool prepare_stage(quick_run *run, const rtr_buffer *keyframe, rtr_error *error)
{
    rtr_stage *stage = &run->bench->stage;
    if (keyframe)
        return rtr_stage_resume(stage, keyframe, leg_start(run->at.leg), error);
    if (run->at.leg)
        return true;
    if (!rtr_stage_begin(stage, NULL, error))
        return false;
    run->bench->memory->has_no_states |= !rtr_stage_can_resume(stage);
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

/* Gives the keyframe's key. A core that makes no savestates gets 0, and only loses the short cuts. */
static uint64_t remember_state(quick_run *run)
{
    trial_memory *memory = run->bench->memory;
    rtr_buffer state = {0};
    if (memory->has_no_states || !rtr_session_save_state(run->bench->stage.session, &state, &(rtr_error){0})) {
        memory->has_no_states = true;
        rtr_buffer_free(&state);
        return 0;
    }
    uint64_t key = rtr_hash_more(run->at.leg, state.data, state.size);
    if (!memory->keyframe_count)
        memory->keyframe_count = RTR_MIN(KEYFRAME_BUDGET / (state.size + 1) + 1, (size_t)MOST_KEYFRAMES);
    size_t place = key % memory->keyframe_count;
    rtr_buffer_free(&memory->keyframes[place].state);
    memory->keyframes[place].state = state;
    memory->keyframes[place].key = key;
    return key;
}

static bool play(quick_run *run, rtr_error *error)
{
    while (!run->is_settled && run->at.leg < run->leg_count) {
        const rtr_buffer *keyframe = skip_known_legs(run);
        if (run->is_settled)
            break;
        if (!prepare_stage(run, keyframe, error) || !play_leg(run, run->at.leg, error))
            return false;
        leg_outcome outcome = {.key = outcome_key(run, run->at), .is_settled = run->is_settled, .answer = *run->answer};
        run->at.leg++;
        if (!run->is_settled && run->at.leg < run->leg_count)
            run->at.state = outcome.next_state = remember_state(run);
        run->bench->memory->outcomes[outcome.key % MOST_OUTCOMES] = outcome;
    }
    return true;
}

bool trial_run_quick(trial_bench *bench, rtr_slice frames, trial_answer *answer, rtr_error *error)
{
    quick_run run = {.bench = bench,
                     .answer = answer,
                     .frames = frames,
                     .first = rtr_trace_first_run_frame(bench->stage.trace),
                     .leg_count = 1 + (bench->plan.count + LEG_FRAMES - 2) / LEG_FRAMES};
    if (!bench->memory)
        bench->memory = calloc(1, sizeof *bench->memory);
    run.leg_hashes = calloc(run.leg_count, sizeof *run.leg_hashes);
    if (!bench->memory || !run.leg_hashes) {
        free(run.leg_hashes);
        return rtr_fail_memory(error);
    }
    for (size_t i = 0; i < run.leg_count; i++)
        run.leg_hashes[i] = hash_leg(&run, i);
    bool ok = play(&run, error);
    free(run.leg_hashes);
    return ok;
}
