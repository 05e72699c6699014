#include "tests/m6502/rig.h"

#include <stdlib.h>

enum { MOST_OPTIONS = 8 };

bool try_machine(const uint8_t *program, size_t size, const char *options, rtr_machine **machine)
{
    rtr_option list[MOST_OPTIONS];
    rtr_machine_desc desc = {
        .content = scratch_file("program.bin", program, size), .core = "6502", .options = list, .bus = true};
    char *words = strdup(options);
    for (char *rest = words; rest && *rest; desc.option_count++) {
        list[desc.option_count].key = strsep(&rest, "=");
        list[desc.option_count].value = strsep(&rest, " ");
    }
    bool ok = rtr_machine_open(&desc, machine, &test_error);
    free(words);
    return ok;
}

rtr_machine *open_machine(const uint8_t *program, size_t size, const char *options)
{
    rtr_machine *machine;
    assert_ok(try_machine(program, size, options, &machine));
    return machine;
}

void run_frames(rtr_machine *machine, size_t count, uint16_t buttons)
{
    while (count--)
        assert_ok(machine->type->run_frame(machine, &(rtr_input){.ports[0].buttons = buttons}, &test_error));
}

uint8_t peek(const rtr_machine *machine, uint16_t address)
{
    return machine->regions[0].bytes[address];
}

rtr_trace *record_frames(rtr_machine *machine, size_t count)
{
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("run", RTR_EFFORT_QUICK, &writer, &test_error));
    assert_ok(machine->type->attach(machine, writer, &test_error));
    while (count--) {
        run_frames(machine, 1, 0);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(machine->type->attach(machine, NULL, &test_error));
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}
