#include "engine/m6502/board.h"
#include "engine/m6502/listing.h"
#include "tests/m6502/rig.h"

#define IDLE_AT(address) 0x4c, (address) % 256, (address) / 256

Test(machine, follows_easy6502)
{
    /* LDA #$15, STA $0221, LDA $FF, STA $10, BRK */
    rtr_machine *machine = open_machine(BYTES(0xa9, 0x15, 0x8d, 0x21, 0x02, 0xa5, 0xff, 0x85, 0x10), "");
    run_frames(machine, 2, RTR_BUTTON_LEFT);
    rtr_picture picture = machine->type->picture(machine);
    cr_assert(picture.width == 32 && picture.height == 32);
    cr_assert_eq(((const uint32_t *)picture.pixels)[33], 0x00cc55);
    cr_assert_eq(peek(machine, 0x10), 'a');
    cr_assert_eq(peek(machine, 0xfff0), RTR_BUTTON_LEFT);
    cr_assert_eq(machine->status, RTR_MACHINE_EXITED);
    cr_assert_str_eq(machine->stop_reason, "BRK at $0609 on cycle 12");
    machine->type->close(machine);
}

static uint32_t four_random_bytes(const char *options)
{
    /* LDX #3, LDA $FE, STA $10,X, DEX, BPL, and idle */
    rtr_machine *machine =
        open_machine(BYTES(0xa2, 3, 0xa5, 0xfe, 0x95, 0x10, 0xca, 0x10, 0xf9, IDLE_AT(0x609)), options);
    run_frames(machine, 1, 0);
    uint32_t bytes;
    memcpy(&bytes, machine->regions[0].bytes + 0x10, sizeof bytes);
    machine->type->close(machine);
    return bytes;
}

Test(machine, the_random_byte_goes_by_the_seed)
{
    uint32_t bytes = four_random_bytes("seed=1");
    cr_assert_eq(bytes, four_random_bytes("seed=1"));
    cr_assert_neq(bytes, four_random_bytes("seed=2"));
    cr_assert_neq(bytes >> 16, bytes & 0xffff);
    cr_assert_eq(four_random_bytes("io=none"), 0);
}

Test(machine, says_why_it_stopped)
{
    static const struct {
        uint8_t program[4];
        const char *options;
        rtr_machine_status status;
        const char *reason;
    } cases[] = {
        {{0xea, 0xea}, "stop-pc=$601", RTR_MACHINE_EXITED, "reached $0601 on cycle 2"},
        {{0xea, 0x02}, "", RTR_MACHINE_FAULTED, "jammed at $0601 on cycle 2"},
        {{0xd0, 0xfe}, "io=none stop-pc=0", RTR_MACHINE_FAULTED, "stuck in a jump to itself at $0600"},
        {{0xd0, 0xfe}, "io=none", RTR_MACHINE_RUNNING, ""},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        rtr_machine *machine = open_machine(cases[i].program, sizeof cases[i].program, cases[i].options);
        run_frames(machine, 3, 0);
        cr_assert_eq(machine->status, cases[i].status);
        assert_contains(machine->stop_reason, cases[i].reason);
        machine->type->close(machine);
    }
}

Test(machine, refuses_bad_options)
{
    rtr_machine *machine;
    assert_fails(try_machine(BYTES(0, 0), "load=0xffff", &machine), "run past $FFFF");
    assert_fails(try_machine(BYTES(0), "entry=0x10000", &machine), "option entry=0x10000");
    assert_fails(try_machine(BYTES(0), "io=nes", &machine), "easy6502 or none");
    assert_fails(try_machine(BYTES(0), "cycles=0", &machine), "from 16");
    assert_fails(try_machine(BYTES(0), "speed=1", &machine), "unknown option 'speed'");
    assert_fails(try_machine((const uint8_t *)"", 0, "", &machine), "empty");
}

/* Counts NMIs in $10 and IRQs in $11, while its main loop adds random bytes across two pages. */
static rtr_machine *open_busy_machine(const char *options)
{
    /* clang-format off */
    return open_machine(BYTES(
        0xa9, 0x06, 0x8d, 0xfb, 0xff, 0x8d, 0xff, 0xff,                   /* the vectors */
        0xa9, 0x28, 0x8d, 0xfa, 0xff, 0xa9, 0x2b, 0x8d, 0xfe, 0xff,
        0xa9, 0xc0, 0x8d, 0xf5, 0xff,                                     /* both interrupts on */
        0xa6, 0xfe, 0x7d, 0x80, 0x02, 0x9d, 0x80, 0x02, 0x20, 0x25, 0x06, /* $0617: LDX, ADC, STA, JSR */
        0x4c, 0x17, 0x06, 0x45, 0xfe, 0x60,                               /* JMP; $0625: EOR, RTS */
        0xe6, 0x10, 0x40,                                                 /* $0628 */
        0xe6, 0x11, 0x4e, 0xf6, 0xff, 0x40), options);                    /* $062B: INC, LSR $FFF6, RTI */
    /* clang-format on */
}

Test(machine, interrupts_come_once_a_frame_and_frames_do_not_drift)
{
    rtr_machine *machine = open_busy_machine("cycles=1001");
    run_frames(machine, 100, 0);
    cr_assert(peek(machine, 0x10) == 99 && peek(machine, 0x11) == 99 && peek(machine, 0xfff4) == 99);
    cr_assert_lt(((rtr_m6502_board *)machine)->cpu.cycle - 100100, RTR_M6502_LONGEST_INSTRUCTION);
    machine->type->close(machine);
}

static rtr_buffer state_of(rtr_machine *machine)
{
    rtr_buffer state = {0};
    assert_ok(machine->type->save_state(machine, &state, &test_error));
    return state;
}

Test(machine, a_restored_run_goes_on_alike_traced_or_not)
{
    rtr_machine *first = open_busy_machine("cycles=23");
    rtr_machine *second = open_busy_machine("cycles=23");
    for (size_t round = 0; round < 40; round++) {
        rtr_buffer state = state_of(first);
        assert_ok(second->type->load_state(second, state.data, state.size, &test_error));
        run_frames(first, 3, 0);
        rtr_trace_close(record_frames(second, 3));
        rtr_buffer a = state_of(first);
        rtr_buffer b = state_of(second);
        cr_assert(a.size == b.size && memcmp(a.data, b.data, a.size) == 0, "round %zu", round);
        run_frames(second, round, 0);
        rtr_buffer_free(&state);
        rtr_buffer_free(&a);
        rtr_buffer_free(&b);
    }
    first->type->close(first);
    second->type->close(second);
}

Test(machine, refuses_other_savestates)
{
    rtr_machine *machine = open_busy_machine("");
    rtr_buffer state = state_of(machine);
    assert_fails(machine->type->load_state(machine, state.data, state.size - 1, &test_error), "cut short");
    assert_fails(machine->type->load_state(machine, "\x80", 1, &test_error), "not a savestate");
    ((uint8_t *)memmem(state.data, state.size, "\xa5state", 6))[6] = 9;
    assert_fails(machine->type->load_state(machine, state.data, state.size, &test_error), "'state'");
    ((uint8_t *)memmem(state.data, state.size, "6502", 4))[4] = 2;
    assert_fails(machine->type->load_state(machine, state.data, state.size, &test_error), "version 2");
    rtr_buffer_free(&state);
    machine->type->close(machine);
}

typedef struct reading {
    rtr_trace *trace;
    rtr_bus_history history;
    rtr_m6502_listing *listing;
} reading;

static void begin_reading(reading *read, rtr_trace *trace)
{
    read->trace = trace;
    assert_ok(rtr_bus_history_open(trace, &read->history, &test_error));
    assert_ok(rtr_m6502_listing_open(&read->history, &read->listing, &test_error));
}

static void end_reading(reading *read)
{
    rtr_m6502_listing_close(read->listing);
    rtr_bus_history_close(&read->history);
    rtr_trace_close(read->trace);
}

static void assert_registers(const reading *read, uint64_t tick, const rtr_m6502_registers *live)
{
    rtr_m6502_instruction found;
    assert_ok(rtr_m6502_listing_seek(read->listing, tick, 0, &test_error));
    cr_assert_eq(rtr_m6502_listing_next(read->listing, &found, &test_error), RTR_STEP_MOVED);
    const rtr_m6502_registers *r = &found.registers;
    cr_assert(found.tick == tick && found.has_registers && r->pc == live->pc && r->a == live->a && r->x == live->x &&
              r->y == live->y && r->s == live->s && r->p == live->p);
}

Test(listing, has_the_live_registers_on_both_sides_of_a_chunk_edge)
{
    enum { FRAMES = 36 };
    rtr_machine *recorded = open_busy_machine("");
    rtr_machine *live = open_busy_machine("");
    const rtr_m6502 *cpu = &((rtr_m6502_board *)live)->cpu;
    reading read;
    begin_reading(&read, record_frames(recorded, FRAMES + 1));
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        run_frames(live, 1, 0);
        cr_assert_eq(rtr_clock_frame_end(&read.history.clock, frame), cpu->cycle);
        cr_assert_eq(rtr_clock_frame_of(&read.history.clock, cpu->cycle - 1), frame);
        cr_assert_eq(rtr_clock_frame_of(&read.history.clock, cpu->cycle), frame + 1);
        if (frame < 2 || frame >= FRAMES - 3)
            assert_registers(&read, cpu->cycle, &cpu->registers);
    }
    cr_assert_gt(cpu->cycle, RTR_BUS_CHUNK_CYCLES);
    rtr_m6502_instruction across;
    assert_ok(rtr_m6502_listing_seek(read.listing, RTR_BUS_CHUNK_CYCLES, 1, &test_error));
    for (int i = 0; i < 3; i++)
        cr_assert(rtr_m6502_listing_next(read.listing, &across, &test_error) == RTR_STEP_MOVED && across.has_registers);
    end_reading(&read);
    recorded->type->close(recorded);
    live->type->close(live);
}

Test(listing, follows_random_code_of_every_opcode)
{
    static uint8_t image[RTR_M6502_MEMORY_SIZE];
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t state = seed;
        for (size_t i = 0; i < sizeof image; i++) {
            image[i] = (uint8_t)random_next(&state);
            if ((image[i] & 0x0f) == 2) /* no jams */
                image[i]++;
        }
        rtr_machine *machine = open_machine(image, sizeof image, "cycles=2000");
        reading read;
        begin_reading(&read, record_frames(machine, 3));
        rtr_m6502_instruction found;
        assert_ok(rtr_m6502_listing_seek(read.listing, 0, 0, &test_error));
        cr_assert_eq(rtr_m6502_listing_next(read.listing, &found, &test_error), RTR_STEP_MOVED);
        cr_assert_eq(found.interrupt, RTR_M6502_RESET);
        size_t lost = 0;
        while (rtr_m6502_listing_next(read.listing, &found, &test_error) == RTR_STEP_MOVED)
            lost += !found.has_registers && found.size;
        cr_assert_eq(lost, 0, "seed %d", (int)seed);
        end_reading(&read);
        machine->type->close(machine);
    }
}

Test(listing, cycles_go_on_rising_across_a_loaded_state)
{
    rtr_machine *machine = open_busy_machine("cycles=500");
    const rtr_m6502 *cpu = &((rtr_m6502_board *)machine)->cpu;
    run_frames(machine, 2, 0);
    rtr_buffer state = state_of(machine);
    rtr_m6502 saved = *cpu;
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("run", RTR_EFFORT_QUICK, &writer, &test_error));
    assert_ok(machine->type->attach(machine, writer, &test_error));
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(machine->type->load_state(machine, state.data, state.size, &test_error));
        run_frames(machine, 1, 0);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(machine->type->attach(machine, NULL, &test_error));
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    reading read;
    begin_reading(&read, trace);
    cr_assert_eq(read.history.clock.first_tick, saved.cycle);
    assert_registers(&read, cpu->cycle, &saved.registers);
    end_reading(&read);
    rtr_buffer_free(&state);
    machine->type->close(machine);
}

Test(machine, the_bus_reads_as_ordinary_columns)
{
    rtr_machine *machine = open_machine(BYTES(0xa9, 0x2a, 0x85, 0x10), "");
    rtr_trace *trace = record_frames(machine, 1);
    static const struct {
        const char *name;
        int64_t values[2];
    } columns[] = {
        {"bus.addr", {0x602, 0x10}}, {"bus.data", {0x85, 0x2a}}, {"bus.write", {0, 1}}, {"bus.fetch", {1, 0}}};
    for (size_t i = 0; i < 2 * RTR_COUNT(columns); i++) {
        rtr_column column;
        int64_t value;
        cr_assert(rtr_trace_find_column(trace, columns[i / 2].name, &column));
        assert_ok(rtr_trace_read_signal(trace, i % 2 ? 4 : 2, column, &value, &test_error));
        cr_assert_eq(value, columns[i / 2].values[i % 2]);
    }
    rtr_trace_close(trace);
    machine->type->close(machine);
}
