#include "engine/m6502/board.h"

#include "engine/debug.h"
#include "engine/m6502/notes.h"
#include "trace/base/file.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NAME "6502"

enum {
    RANDOM = 0x00fe,
    KEY = 0x00ff,
    SCREEN = 0x0200,
    /* Beside the vectors, where programs written for easy6502 keep nothing. */
    PADS = 0xfff0,
    FRAME_COUNTER = 0xfff4,
    INTERRUPT_ENABLE = 0xfff5,
    IRQ_WAITING = 0xfff6,
};

enum { ENABLE_NMI = 0x80, ENABLE_IRQ = 0x40 };
enum { FRAME_RATE = 60000 };
enum { JMP_ABSOLUTE = 0x4c, BRANCH_BITS = 0x1f, BRANCH = 0x10 };

static bool accepts(const char *path, const uint8_t *head, size_t head_size)
{
    (void)head, (void)head_size;
    if (rtr_path_has_extension(path, NAME))
        return true;
    return rtr_path_has_extension(path, "bin") && rtr_file_status_of(path).size <= RTR_M6502_MEMORY_SIZE;
}

static void close_board(rtr_machine *machine)
{
    rtr_m6502_board *board = (rtr_m6502_board *)machine;
    rtr_bus_recorder_free(&board->recorder);
    free(board);
}

static void power_on(rtr_m6502_board *board)
{
    const rtr_m6502_setup *setup = &board->setup;
    rtr_m6502 *cpu = &board->cpu;
    *cpu = rtr_m6502_on(board->memory);
    if (board->setup.is_2a03)
        cpu->variant = RTR_M6502_2A03;
    cpu->stop_pc = setup->stop_pc;
    cpu->stops_at_brk = setup->has_io;
    cpu->random_address = setup->has_io ? RANDOM : RTR_M6502_NO_ADDRESS;
    cpu->random = setup->seed;
    cpu->reset = setup->entry == RTR_M6502_NO_ADDRESS;
    if (cpu->reset)
        cpu->registers.s = 0;
    else
        cpu->registers.pc = (uint16_t)setup->entry;
}

extern const rtr_machine_type rtr_m6502_type;

static bool open_board(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    rtr_m6502_board *board = calloc(1, sizeof *board);
    if (!board)
        return rtr_fail_memory(error);
    if (!rtr_m6502_set_up(desc, &board->setup, board->memory, error)) {
        free(board);
        return false;
    }
    board->wants_bus = desc->bus;
    board->region = (rtr_region){.name = "ram", .size = sizeof board->memory, .bytes = board->memory};
    board->machine =
        (rtr_machine){.type = &rtr_m6502_type, .regions = &board->region, .region_count = 1, .frame_rate = FRAME_RATE};
    board->machine.debugger = &rtr_m6502_debugger;
    power_on(board);
    *machine = &board->machine;
    return true;
}

/* A recording that starts from a restored state keeps that state's cycle numbers. */
static void join_bus(rtr_m6502_board *board)
{
    board->wants_note = true;
    if (!board->recorder.writer || board->recorder.started)
        return;
    board->recorder.tick = board->cpu.cycle;
    rtr_bus_recorder_set_clock(&board->recorder);
}

static bool attach(rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    rtr_m6502_board *board = (rtr_m6502_board *)machine;
    if (!rtr_bus_recorder_end(&board->recorder, error))
        return false;
    if (!writer)
        return true;
    rtr_writer_set_console(writer, NAME);
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, NAME);
    rtr_writer_set_property(writer, RTR_KEY_CORE_VERSION, RTR_VERSION);
    rtr_m6502_record_setup(&board->setup, writer);
    if (board->wants_bus)
        board->recorder = rtr_bus_recorder_begin(writer, board->cpu.cycle);
    join_bus(board);
    return true;
}

static void press_keys(rtr_m6502_board *board, uint16_t buttons)
{
    static const struct {
        uint16_t button;
        uint8_t key;
    } keys[] = {
        {RTR_BUTTON_SELECT, '\t'}, {RTR_BUTTON_START, '\r'}, {RTR_BUTTON_TRIANGLE, 'r'}, {RTR_BUTTON_SQUARE, 'q'},
        {RTR_BUTTON_CIRCLE, 'e'},  {RTR_BUTTON_CROSS, ' '},  {RTR_BUTTON_UP, 'w'},       {RTR_BUTTON_LEFT, 'a'},
        {RTR_BUTTON_DOWN, 's'},    {RTR_BUTTON_RIGHT, 'd'},
    };
    for (size_t i = 0; i < RTR_COUNT(keys); i++)
        if (buttons & ~board->last_buttons & keys[i].button)
            board->memory[KEY] = keys[i].key;
    board->last_buttons = buttons;
}

static bool irq_is_low(const rtr_m6502 *cpu)
{
    return cpu->irq_from < cpu->irq_until && cpu->irq_until == RTR_M6502_NEVER;
}

static void begin_frame(rtr_m6502_board *board, const rtr_input *input)
{
    uint8_t *memory = board->memory;
    rtr_m6502 *cpu = &board->cpu;
    press_keys(board, input->ports[0].buttons);
    for (size_t port = 0; port < RTR_PORT_COUNT; port++) {
        memory[PADS + 2 * port] = (uint8_t)input->ports[port].buttons;
        memory[PADS + 2 * port + 1] = (uint8_t)(input->ports[port].buttons >> 8);
    }
    /* The first frame starts from the loaded program, whose filler bytes must not switch interrupts on. */
    if (!board->frame_edge) {
        memory[FRAME_COUNTER] = memory[INTERRUPT_ENABLE] = memory[IRQ_WAITING] = 0;
        return;
    }
    memory[FRAME_COUNTER]++;
    if (memory[INTERRUPT_ENABLE] & ENABLE_NMI)
        cpu->nmi_at = RTR_MIN(cpu->nmi_at, board->frame_edge);
    if (memory[INTERRUPT_ENABLE] & ENABLE_IRQ && !irq_is_low(cpu)) {
        memory[IRQ_WAITING] = 1;
        cpu->irq_from = board->frame_edge;
        cpu->irq_until = RTR_M6502_NEVER;
    }
}

/* Each chunk gets the registers at its first instruction, and the rest are worked out from the bus. */
static bool is_note_due(const rtr_m6502_board *board)
{
    return board->cpu.state == RTR_M6502_RUNNING && (board->wants_note || !board->recorder.encoder.note_count);
}

/* For what a tap cannot do: cross into the next chunk, put a note only if a cycle follows it, or tell an observer. */
static bool run_instruction(rtr_m6502_board *board, rtr_error *error)
{
    rtr_m6502 *cpu = &board->cpu;
    rtr_m6502_registers before = cpu->registers;
    bool note_due = is_note_due(board);
    rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION];
    size_t count = board->machine.observer ? rtr_m6502_step_observed(board, cycles) : rtr_m6502_step(cpu, cycles);
    if (!board->recorder.writer)
        return true;
    if (count && note_due) {
        rtr_m6502_put_note(&board->recorder, &(rtr_m6502_note){.has_registers = true, .registers = before});
        board->wants_note = false;
    }
    return rtr_bus_record(&board->recorder, cycles, count, error);
}

static bool run_recorded(rtr_m6502_board *board, uint64_t until, rtr_error *error)
{
    rtr_m6502 *cpu = &board->cpu;
    rtr_bus_recorder *recorder = &board->recorder;
    uint64_t room = rtr_bus_recorder_left_in_chunk(recorder);
    if (room <= RTR_M6502_LONGEST_INSTRUCTION || is_note_due(board))
        return run_instruction(board, error);
    rtr_bus_tap tap;
    if (!rtr_bus_tap_open(&recorder->encoder, cpu->cycle, &tap))
        return rtr_fail_memory(error);
    cpu->tap = &tap;
    rtr_m6502_run(cpu, RTR_MIN(until, cpu->cycle + room - RTR_M6502_LONGEST_INSTRUCTION));
    cpu->tap = NULL;
    return rtr_bus_record_tapped(recorder, &tap, cpu->cycle, error);
}

static bool run_until(rtr_m6502_board *board, uint64_t until, rtr_error *error)
{
    if (board->machine.observer)
        return run_instruction(board, error);
    if (board->recorder.writer)
        return run_recorded(board, until, error);
    rtr_m6502_run(&board->cpu, until);
    return true;
}

/* With nothing to interrupt it, an instruction that leads to itself never ends. Test programs fail that way. */
static bool is_stuck(const rtr_m6502_board *board)
{
    rtr_m6502 trial = board->cpu;
    uint8_t opcode = board->memory[trial.registers.pc];
    if (board->setup.has_io || board->setup.stop_pc == RTR_M6502_NO_ADDRESS ||
        (opcode != JMP_ABSOLUTE && (opcode & BRANCH_BITS) != BRANCH))
        return false;
    rtr_m6502_run(&trial, trial.cycle + 1);
    return trial.state == RTR_M6502_RUNNING && trial.registers.pc == board->cpu.registers.pc &&
           trial.registers.pc != trial.stop_pc;
}

static void stop(rtr_m6502_board *board, rtr_machine_status status, const char *what, uint16_t address, uint64_t cycle)
{
    board->machine.status = status;
    snprintf(board->machine.stop_reason, sizeof board->machine.stop_reason, "%s $%04X on cycle %" PRIu64, what, address,
             cycle);
}

static void end_frame(rtr_m6502_board *board)
{
    const rtr_m6502 *cpu = &board->cpu;
    uint16_t pc = cpu->registers.pc;
    board->frame_edge = RTR_MIN(board->frame_edge + board->setup.frame_cycles, cpu->cycle);
    if (cpu->state == RTR_M6502_AT_STOP)
        stop(board, RTR_MACHINE_EXITED, "reached", pc, cpu->cycle);
    else if (cpu->state == RTR_M6502_AT_BRK)
        stop(board, RTR_MACHINE_EXITED, "BRK at", pc, cpu->cycle - 1);
    else if (cpu->state == RTR_M6502_JAMMED)
        stop(board, RTR_MACHINE_FAULTED, "jammed at", (uint16_t)(pc - 1), cpu->jammed_at - 2);
    else if (is_stuck(board))
        stop(board, RTR_MACHINE_FAULTED, "stuck in a jump to itself at", pc, cpu->cycle);
}

static bool run_frame(rtr_machine *machine, const rtr_input *input, rtr_error *error)
{
    rtr_m6502_board *board = (rtr_m6502_board *)machine;
    rtr_m6502 *cpu = &board->cpu;
    if (machine->observer)
        machine->observer->steps = 0;
    if (machine->status != RTR_MACHINE_RUNNING)
        return true;
    if (board->setup.has_io)
        begin_frame(board, input);
    uint64_t end = board->frame_edge + board->setup.frame_cycles;
    while (cpu->cycle < end && (cpu->state == RTR_M6502_RUNNING || cpu->state == RTR_M6502_JAMMED)) {
        /* While IRQ is low, any instruction may be the one that lets it go. */
        uint64_t until = irq_is_low(cpu) ? cpu->cycle + 1 : end;
        if (!run_until(board, until, error))
            return false;
        if (irq_is_low(cpu) && !board->memory[IRQ_WAITING])
            cpu->irq_until = cpu->cycle;
    }
    end_frame(board);
    if (board->recorder.writer)
        rtr_bus_recorder_set_clock(&board->recorder);
    return true;
}

static rtr_picture picture(rtr_machine *machine)
{
    static const uint32_t palette[16] = {0x000000, 0xffffff, 0x880000, 0xaaffee, 0xcc44cc, 0x00cc55,
                                         0x0000aa, 0xeeee77, 0xdd8855, 0x664400, 0xff7777, 0x333333,
                                         0x777777, 0xaaff66, 0x0088ff, 0xbbbbbb};
    rtr_m6502_board *board = (rtr_m6502_board *)machine;
    if (!board->setup.has_io)
        return (rtr_picture){0};
    for (size_t i = 0; i < RTR_COUNT(board->pixels); i++)
        board->pixels[i] = palette[board->memory[SCREEN + i] % RTR_COUNT(palette)];
    return (rtr_picture){board->pixels, RTR_M6502_SCREEN_SIDE, RTR_M6502_SCREEN_SIDE,
                         RTR_M6502_SCREEN_SIDE * sizeof board->pixels[0], RTR_PIXELS_XRGB8888};
}

static bool save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error)
{
    return rtr_m6502_save((rtr_m6502_board *)machine, state, error);
}

static bool load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error)
{
    rtr_m6502_board *board = (rtr_m6502_board *)machine;
    if (!rtr_m6502_load(board, state, size, error))
        return false;
    join_bus(board);
    return true;
}

static bool poke(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error)
{
    (void)error;
    ((rtr_m6502_board *)machine)->memory[address] = value;
    return true;
}

const rtr_machine_type rtr_m6502_type = {
    .name = NAME,
    .emits_bus = true,
    .exits = true,
    .accepts = accepts,
    .open = open_board,
    .close = close_board,
    .attach = attach,
    .run_frame = run_frame,
    .picture = picture,
    .save_state = save_state,
    .load_state = load_state,
    .poke = poke,
};
