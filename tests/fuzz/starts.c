/* Saves and states as users bring them. */
#include "engine/battery.h"
#include "replay/starts/state_file.h"
#include "replay/starts/state_makers.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>

static void fit(const rtr_buffer *bytes, const char *name, size_t size)
{
    const rtr_console_map *console = rtr_console_map_find(name);
    rtr_reader save = rtr_reader_of(bytes->data, bytes->size);
    rtr_reader clock = rtr_battery_take_clock(&save, console);
    rtr_battery_clock_date(clock);
    rtr_gb_clock_seconds(clock);
    uint8_t *memory = malloc(size);
    if (memory)
        rtr_battery_fit(save, console, memory, size, &fuzz_error);
    free(memory);
}

bool fuzz_starts(const uint8_t *bytes, size_t size)
{
    rtr_state_file file = {.path = "input"};
    rtr_buffer_put(&file.state, bytes, size);
    bool accepted = rtr_state_file_unwrap(&file, &fuzz_error);
    if (accepted) {
        rtr_state_compare_games(&file.state, &file.state);
        fit(&file.state, "gb", 256);
        fit(&file.state, "gb", 512);
        fit(&file.state, "gba", 128 << 10);
        fit(&file.state, "ps1", 128 << 10);
        rtr_state_name_content(&file.state, "hash");
    }
    rtr_buffer_free(&file.state);
    return accepted;
}
