#include "tests/trace/model.h"
#include "trace/compare/diff.h"
#include "trace/model/memory_check.h"
#include "trace/model/names.h"
#include "trace/write/copy.h"
#include "trace/write/emit.h"

#include <stdlib.h>

enum { FRAMES = 9000, SEEDS = 6, NEVER = -1 };

/* The first and last index at which two models differ in one thing. */
typedef struct parting {
    long first;
    long last;
} parting;

static model copy_of(const model *run)
{
    model copy = *run;
    copy.frames = malloc(run->count * sizeof *run->frames);
    memcpy(copy.frames, run->frames, run->count * sizeof *run->frames);
    return copy;
}

static void disturb(model *run, uint64_t seed)
{
    for (int i = 0; i < 12; i++) {
        size_t first = random_below(&seed, run->count);
        size_t length = random_below(&seed, 2) ? 1 + random_below(&seed, 5) : random_below(&seed, 2 * run->count);
        size_t offset = random_below(&seed, 2) ? 990 + random_below(&seed, 50) : random_below(&seed, MODEL_BYTES);
        for (size_t index = first; index < RTR_MIN(first + length, run->count); index++) {
            if (i < 9)
                run->frames[index].memory[offset] ^= 0x10;
            else
                run->frames[index].signals[offset % MODEL_SIGNALS] ^= 1;
        }
    }
    model_frame *frame = &run->frames[random_below(&seed, run->count)];
    frame->event_count++;
}

/* Things 0 to MODEL_BYTES - 1 are bytes, then come the signals, and last the events. */
static parting part(const model *a, const model *b, size_t thing)
{
    parting found = {NEVER, NEVER};
    for (size_t i = 0; i < a->count; i++) {
        const model_frame *left = &a->frames[i];
        const model_frame *right = &b->frames[i];
        bool differs = thing < MODEL_BYTES ? left->memory[thing] != right->memory[thing]
                       : thing < MODEL_BYTES + MODEL_SIGNALS
                           ? left->signals[thing - MODEL_BYTES] != right->signals[thing - MODEL_BYTES]
                           : left->event_count != right->event_count;
        if (differs)
            found = (parting){found.first == NEVER ? (long)i : found.first, (long)i};
    }
    return found;
}

static const rtr_divergence *find_range(const rtr_diff *diff, uint32_t address)
{
    for (size_t i = 0; i < diff->ranges.count; i++)
        if (address - diff->ranges.items[i].range.address < diff->ranges.items[i].range.size)
            return &diff->ranges.items[i];
    return NULL;
}

static const rtr_divergence *find_column(const rtr_diff *diff, rtr_column column)
{
    for (size_t i = 0; i < diff->columns.count; i++)
        if (diff->columns.items[i].where.column == column)
            return &diff->columns.items[i].where;
    return NULL;
}

static void assert_matches_model(const model *a, const model *b, const rtr_diff *diff)
{
    long earliest = FRAMES;
    for (size_t thing = 0; thing <= MODEL_BYTES + MODEL_SIGNALS; thing++) {
        parting expected = part(a, b, thing);
        const rtr_divergence *found = thing < MODEL_BYTES ? find_range(diff, model_address(thing))
                                                          : find_column(diff, (rtr_column)(thing - MODEL_BYTES + 1));
        if (!found && expected.first == NEVER)
            continue;
        cr_assert(found && expected.first != NEVER, "thing %zu", thing);
        cr_assert_eq(found->first_frame, a->first + (uint64_t)expected.first, "thing %zu", thing);
        if (found->range.size <= 1)
            cr_assert_eq(found->last_frame, a->first + (uint64_t)expected.last, "thing %zu", thing);
        if (thing < MODEL_BYTES && found->range.address == model_address(thing)) {
            cr_assert_eq(found->a, a->frames[expected.first].memory[thing]);
            cr_assert_eq(found->b, b->frames[expected.first].memory[thing]);
        }
        earliest = RTR_MIN(earliest, expected.first);
    }
    cr_assert(diff->differs);
    cr_assert_eq(diff->first_frame, a->first + (uint64_t)earliest);
}

static rtr_diff diff_models(const model *a, const model *b, rtr_diff_desc desc)
{
    rtr_trace *traces[2] = {model_trace(a), model_trace(b)};
    rtr_diff diff;
    desc.range_limit = MODEL_BYTES;
    assert_ok(rtr_diff_run(traces[0], traces[1], &desc, &diff, &test_error));
    rtr_trace_close(traces[0]);
    rtr_trace_close(traces[1]);
    return diff;
}

Test(diff, agrees_with_the_model_at_any_shift)
{
    static const int64_t shifts[SEEDS] = {0, 0, 3, -700, 4096, 0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        model a = model_make(seed + 40, FRAMES);
        a.first += shifts[seed] < 0 ? (uint64_t)-shifts[seed] : 0;
        model b = copy_of(&a);
        b.first += (uint64_t)shifts[seed];
        rtr_diff diff = diff_models(&a, &b, (rtr_diff_desc){.shift = shifts[seed]});
        cr_assert_not(diff.differs, "seed %d", (int)seed);
        rtr_diff_free(&diff);
        disturb(&b, seed);
        diff = diff_models(&a, &b, (rtr_diff_desc){.shift = shifts[seed]});
        assert_matches_model(&a, &b, &diff);
        rtr_diff_free(&diff);
        free(a.frames);
        free(b.frames);
    }
}

Test(diff, ignores_and_selects_columns_ranges_and_frames)
{
    model a = model_make(3, 300);
    model b = copy_of(&a);
    b.frames[10].memory[5] ^= 1;
    b.frames[20].signals[2] ^= 1;
    b.frames[30].memory[6] ^= 1;
    char ram[] = "ram";
    char signals[] = "s?";
    char *words[] = {ram, signals, (char *)test_format("%u", model_address(5)),
                     (char *)test_format("%u", model_address(6))};
    const struct {
        rtr_diff_desc desc;
        long first;
    } cases[] = {
        {{0}, 10},
        {{.ignored.words = {&words[0], .count = 1}}, 20},
        {{.ignored.words = {&words[1], .count = 2}}, 30},
        {{.only.words = {&words[1], .count = 1}}, 20},
        {{.only.words = {&words[3], .count = 1}}, 30},
        {{.has_span = true, .from = 11, .to = 25}, 20},
        {{.has_span = true, .from = 31, .to = 299}, NEVER},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        rtr_diff diff = diff_models(&a, &b, cases[i].desc);
        cr_assert_eq(diff.differs ? (long)diff.first_frame : NEVER, cases[i].first, "case %zu", i);
        rtr_diff_free(&diff);
    }
    free(a.frames);
    free(b.frames);
}

Test(diff, a_shorter_trace_parts_where_it_ends)
{
    model a = model_make(6, 5000);
    model b = a;
    b.count = 4500;
    rtr_diff diff = diff_models(&a, &b, (rtr_diff_desc){0});
    cr_assert(diff.differs && diff.ends_differ && !diff.columns.count);
    cr_assert_eq(diff.first_frame, 4500);
    rtr_diff_free(&diff);
    free(a.frames);
}

static rtr_trace *counter_trace(const char *column, uint32_t address, size_t size, uint64_t bad_frame)
{
    uint8_t memory[3000] = {0};
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory(column, RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_add_memory(writer, column, address, memory, size);
    for (uint64_t frame = 0; frame < 100; frame++) {
        memory[1500 - address] = (uint8_t)(frame + (frame == bad_frame));
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

Test(diff, memory_is_compared_by_address_whatever_the_layout)
{
    rtr_trace *whole = counter_trace("ram", 0, 3000, UINT64_MAX);
    rtr_trace *part = counter_trace("watched", 1490, 20, 77);
    rtr_diff diff;
    assert_ok(rtr_diff_run(whole, part, &(rtr_diff_desc){.range_limit = 9}, &diff, &test_error));
    cr_assert(diff.differs && diff.first_frame == 77 && diff.range_count == 1);
    cr_assert_eq(diff.ranges.items[0].range.address, 1500);
    cr_assert_eq(diff.gaps.count, 2);
    cr_assert(diff.gaps.items[0].cause == RTR_GAP_ONLY_IN_A && diff.gaps.items[0].last == 1489);
    cr_assert(diff.gaps.items[1].first == 1510 && diff.gaps.items[1].last == 2999);
    rtr_diff_free(&diff);
    rtr_trace_close(whole);
    rtr_trace_close(part);
}

static rtr_trace *blip_trace(const uint8_t blip[3])
{
    uint8_t memory[3] = {0};
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("blip", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    for (uint64_t frame = 0; frame < 200; frame++) {
        memcpy(memory, frame == 77 ? blip : (const uint8_t[3]){0}, sizeof memory);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

Test(diff, a_frame_whose_check_value_is_equal_by_chance_is_found)
{
    uint8_t blip[3] = {0};
    uint8_t bytes[3] = {0};
    rtr_memory_check check = {.bytes = bytes};
    for (uint32_t guess = 1; !check.sum || (uint16_t)rtr_memory_check_hash(&check); guess++) {
        for (uint32_t i = 0; i < sizeof blip; i++) {
            blip[i] = (uint8_t)(guess >> 8 * i);
            rtr_memory_check_put(&check, i, blip[i]);
        }
    }
    rtr_trace *quiet = blip_trace((const uint8_t[3]){0});
    rtr_trace *odd = blip_trace(blip);
    rtr_writer *writer;
    rtr_trace *stripped;
    assert_ok(rtr_writer_create_memory("stripped", RTR_EFFORT_QUICK, &writer, &test_error));
    assert_ok(rtr_trace_copy(quiet, &(rtr_copy_desc){0, 199, .modes = (const rtr_copy_mode[]){RTR_COPY_CHECK}}, writer,
                             &test_error));
    assert_ok(rtr_writer_finish_memory(writer, &stripped, &test_error));
    static const uint64_t ends[] = {76, 77, 199};
    for (size_t i = 0; i < RTR_COUNT(ends); i++) {
        rtr_diff diff;
        assert_ok(rtr_diff_run(odd, stripped, &(rtr_diff_desc){.has_span = true, .to = ends[i]}, &diff, &test_error));
        cr_assert(!diff.differs || diff.first_frame == 77, "up to frame %d", (int)ends[i]);
        cr_assert_eq(diff.differs, ends[i] >= 77);
        cr_assert_eq(diff.gaps.count, 0);
        rtr_diff_free(&diff);
    }
    rtr_trace_close(quiet);
    rtr_trace_close(odd);
    rtr_trace_close(stripped);
}

/* One frame of a signal and a byte that savestates do not carry. */
static rtr_trace *unrestored_trace(const char *start, uint8_t value)
{
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory(start, RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_writer_set_property(writer, RTR_KEY_START, start);
    rtr_column audio = rtr_writer_add_signal(writer, "audio");
    rtr_writer_flag(writer, audio, RTR_COLUMN_UNRESTORED);
    rtr_writer_flag(writer, rtr_writer_add_memory(writer, "save", 0, &value, 1), RTR_COLUMN_UNRESTORED);
    rtr_writer_set(writer, audio, value);
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

Test(diff, what_a_savestate_does_not_carry_is_no_difference_and_no_match)
{
    static const struct {
        const char *start;
        uint8_t value;
        bool differs;
        size_t gaps;
    } cases[] = {
        {RTR_START_POWER_ON, 2, true, 0}, {RTR_START_KEYFRAME, 2, false, 2}, {RTR_START_KEYFRAME, 1, false, 0}};
    rtr_trace *a = unrestored_trace(RTR_START_POWER_ON, 1);
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        rtr_trace *b = unrestored_trace(cases[i].start, cases[i].value);
        rtr_diff diff;
        assert_ok(rtr_diff_run(a, b, &(rtr_diff_desc){0}, &diff, &test_error));
        cr_assert(diff.differs == cases[i].differs && diff.gaps.count == cases[i].gaps, "case %zu", i);
        rtr_diff_free(&diff);
        rtr_trace_close(b);
    }
    rtr_trace_close(a);
}
