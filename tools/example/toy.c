/* A toy emulator that emits a trace. It runs a right build and a wrong one, and finds where they part.
 *
 *     cc toy.c $(pkg-config --cflags --libs retrace) -o toy && ./toy && retrace diff right.rtr wrong.rtr
 */
#include <inttypes.h>
#include <retrace/writer.h>
#include <stdio.h>

enum { FRAMES = 600, BUTTON_RIGHT = 0x20, POSITION = 0, LAPS = 1 };

static void run_frame(uint8_t *ram, int buttons, bool has_bug)
{
    if (buttons & BUTTON_RIGHT && ++ram[POSITION] == 0 && !has_bug)
        ram[LAPS]++;
}

static bool record(const char *path, bool has_bug, rtr_error *error)
{
    uint8_t ram[256] = {0};
    rtr_writer *writer;
    if (!rtr_writer_create(path, RTR_WRITER_REPLACE, &writer, error))
        return false;
    rtr_column pad = rtr_writer_add_signal(writer, "pad.0");
    rtr_writer_add_memory(writer, "ram", 0x0000, ram, sizeof ram);
    bool ok = true;
    for (int frame = 0; ok && frame < FRAMES; frame++) {
        int buttons = frame < 60 ? 0 : BUTTON_RIGHT;
        run_frame(ram, buttons, has_bug);
        rtr_writer_set(writer, pad, buttons);
        ok = rtr_writer_end_frame(writer, error);
    }
    return rtr_writer_finish(writer, error) && ok;
}

int main(void)
{
    rtr_error error;
    rtr_trace *right = NULL;
    rtr_trace *wrong = NULL;
    bool differs = false;
    uint64_t frame = 0;
    bool ok = record("right.rtr", false, &error) && record("wrong.rtr", true, &error) &&
              rtr_trace_open("right.rtr", &right, &error) && rtr_trace_open("wrong.rtr", &wrong, &error) &&
              rtr_trace_diff(right, wrong, &differs, &frame, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    else if (differs)
        printf("the builds part at frame %" PRIu64 "\n", frame);
    rtr_trace_close(right);
    rtr_trace_close(wrong);
    return !ok;
}
