/* What follows a run frame by frame: the scan for changes, the playhead and the verifier. */
#include "tests/trace/model.h"
#include "trace/compare/verifier.h"
#include "trace/read/playhead.h"
#include "trace/write/scan.h"

#include <stdlib.h>

static const rtr_choice everything;

Test(scan, the_chosen_path_writes_what_the_portable_one_does)
{
    enum { SIZE = 5000 };
    static uint8_t memory[SIZE];
    static uint8_t shadows[2][SIZE];
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        size_t begin = random_below(&seed, 8) * RTR_LINE;
        size_t end = begin + random_below(&seed, SIZE - begin + 1);
        for (size_t count = random_below(&seed, round % 10 ? 9 : SIZE); count > 0; count--)
            memory[random_below(&seed, SIZE)] = (uint8_t)random_next(&seed);
        rtr_buffer rows[2] = {{0}};
        rtr_scan_portable((rtr_scanned){memory, shadows[0], round % 20 == 0}, begin, end, &rows[0]);
        rtr_scan_choose()((rtr_scanned){memory, shadows[1], round % 20 == 0}, begin, end, &rows[1]);
        cr_assert(rows[0].size == rows[1].size && (!rows[0].size || !memcmp(rows[0].data, rows[1].data, rows[0].size)));
        cr_assert(!memcmp(shadows[0], shadows[1], SIZE) && !memcmp(shadows[0] + begin, memory + begin, end - begin));
        rtr_buffer_free(&rows[0]);
        rtr_buffer_free(&rows[1]);
    }
}

Test(playhead, shows_every_frame_of_the_model)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        model run = model_make(seed + 7, 10000);
        rtr_trace *trace = model_trace(&run);
        rtr_playhead *playhead;
        size_t start = (size_t)seed * 1500;
        assert_ok(rtr_playhead_open(trace, 0, run.first + start, &playhead, &test_error));
        for (size_t index = start + 1; index < run.count; index++) {
            const uint32_t *offsets;
            size_t count;
            size_t expected = 0;
            for (size_t i = 0; i < MODEL_BYTES; i++)
                expected += run.frames[index].memory[i] != run.frames[index - 1].memory[i];
            if (!rtr_playhead_advance(playhead, run.first + index, &offsets, &count, &test_error) ||
                count != expected || memcmp(rtr_playhead_bytes(playhead), run.frames[index].memory, MODEL_BYTES) != 0)
                cr_assert_fail("seed %d, index %zu %s", (int)seed, index, test_error.message);
        }
        uint64_t next;
        assert_ok(rtr_playhead_next_frame(playhead, &next, &test_error));
        cr_assert_eq(next, UINT64_MAX);
        rtr_playhead_close(playhead);
        rtr_trace_close(trace);
        free(run.frames);
    }
}

typedef struct toy {
    rtr_writer *writer;
    uint8_t memory[64];
    rtr_column signal;
    rtr_column log;
} toy;

enum slip { NO_SLIP, EXTRA_WRITE, MISSED_WRITE, OTHER_SIGNAL, OTHER_TEXT, MISSED_EVENT, EXTRA_EVENT, SLIP_COUNT };
enum { SLIP_FRAME = 5000, TOY_FRAMES = 5100 };

static void open_toy(toy *machine)
{
    *machine = (toy){0};
    assert_ok(rtr_writer_create_memory("toy", RTR_EFFORT_QUICK, &machine->writer, &test_error));
    rtr_writer_add_memory(machine->writer, "ram", 0x40, machine->memory, sizeof machine->memory);
    machine->signal = rtr_writer_add_signal(machine->writer, "pad");
    machine->log = rtr_writer_add_events(machine->writer, "log");
}

static bool run_toy(toy *machine, uint64_t frame, enum slip slip)
{
    machine->memory[1] = (uint8_t)(machine->memory[1] + (slip != MISSED_WRITE));
    machine->memory[9] = slip == EXTRA_WRITE;
    rtr_writer_set(machine->writer, machine->signal, (int64_t)frame / 100 + (slip == OTHER_SIGNAL));
    for (int count = (frame % 1000 == 0) + (slip == EXTRA_EVENT) - (slip == MISSED_EVENT); count > 0; count--)
        rtr_writer_emit(machine->writer, machine->log, slip == OTHER_TEXT ? "tock" : "tick", 4);
    return rtr_writer_end_frame(machine->writer, &test_error);
}

Test(verifier, finds_each_kind_of_slip_on_its_frame)
{
    static const rtr_mismatch expected[SLIP_COUNT] = {
        [EXTRA_WRITE] = {.address = 0x49, .actual = 1},
        [MISSED_WRITE] = {.address = 0x41, .expected = 5001 % 256, .actual = 5000 % 256},
        [OTHER_SIGNAL] = {.column = 1, .expected = 50, .actual = 51},
        [OTHER_TEXT] = {.column = 2, .expected = 1, .actual = 1},
        [MISSED_EVENT] = {.column = 2, .expected = 1, .actual = 0},
        [EXTRA_EVENT] = {.column = 2, .expected = 1, .actual = 2},
    };
    toy machine;
    rtr_trace *trace;
    open_toy(&machine);
    for (uint64_t frame = 0; frame < TOY_FRAMES; frame++)
        run_toy(&machine, frame, NO_SLIP);
    assert_ok(rtr_writer_finish_memory(machine.writer, &trace, &test_error));
    for (enum slip slip = NO_SLIP; slip < SLIP_COUNT; slip++) {
        rtr_verifier *verifier;
        rtr_desync desync = {0};
        open_toy(&machine);
        assert_ok(rtr_verifier_open(trace, machine.writer, &everything, (rtr_warnings){0}, &verifier, &test_error));
        for (uint64_t frame = 0; frame < TOY_FRAMES && !desync.count; frame++)
            if (!run_toy(&machine, frame, frame == SLIP_FRAME ? slip : NO_SLIP) ||
                !rtr_verifier_check(verifier, &desync, &test_error))
                cr_assert_fail("%s", test_error.message);
        cr_assert_eq(desync.count, slip != NO_SLIP, "slip %d", slip);
        cr_assert_eq(desync.frame, slip ? SLIP_FRAME : TOY_FRAMES - 1, "slip %d", slip);
        const rtr_mismatch *found = &desync.details[0];
        cr_assert(found->column == expected[slip].column && found->address == expected[slip].address &&
                      found->expected == expected[slip].expected && found->actual == expected[slip].actual,
                  "slip %d", slip);
        rtr_verifier_close(verifier);
        rtr_writer_abandon(machine.writer);
    }
    rtr_trace_close(trace);
}
