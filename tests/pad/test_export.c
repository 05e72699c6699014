/* Inputs into a trace, and back out as columns and as a script. */
#include "engine/pad/columns.h"
#include "engine/pad/script.h"
#include "tests/support/support.h"
#include "trace/model/names.h"
#include "trace/write/emit.h"

enum { FRAMES = 9000 };

static rtr_move frames[FRAMES];

/* A state is loaded on the frame given, unless that is 0. */
static void write_frames(size_t count, size_t load_frame)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("run.rtr"), RTR_WRITER_REPLACE, &writer, &test_error));
    rtr_pad_columns pads = rtr_pad_columns_add(writer, &(rtr_machine){.pad_count = RTR_PORT_COUNT});
    rtr_column pictures = rtr_writer_add_events(writer, RTR_NAME_SCREENSHOT);
    rtr_column loads = rtr_writer_add_events(writer, RTR_NAME_LOAD);
    rtr_writer_set_property(writer, RTR_KEY_CONTENT_NAME, "game\nhold X");
    for (size_t i = 0; i < count; i++) {
        rtr_pad_columns_set(&pads, writer, &frames[i].input);
        if (frames[i].shot) {
            rtr_writer_mark(writer, frames[i].shot);
            rtr_writer_emit(writer, pictures, "png", 3);
        }
        if (i && i == load_frame)
            rtr_writer_emit(writer, loads, "", 0);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
}

static void invent_frames(uint64_t seed)
{
    static const char *const labels[] = {"plain", "two words", "#", "\"q\\", "a\nb\t", "{n}", "\xc3\xa9#"};
    rtr_input input = {0};
    for (size_t i = 0; i < FRAMES; i++) {
        uint64_t choice = random_below(&seed, 24);
        rtr_pad *pad = &input.ports[choice % RTR_PORT_COUNT];
        if (choice < 2)
            input = (rtr_input){0};
        else if (choice < 4)
            pad->buttons = (uint16_t)random_next(&seed);
        else if (choice < 6)
            pad->axes[random_below(&seed, RTR_AXIS_COUNT)] = (int8_t)random_next(&seed);
        bool shot = i == 0 || i == FRAMES - 1 || random_below(&seed, 12) == 0;
        frames[i] =
            (rtr_move){.input = input, .shot = shot ? test_format("%s%zu", labels[i % RTR_COUNT(labels)], i) : NULL};
    }
}

static void assert_script_plays(const char *text, size_t first, size_t end)
{
    rtr_script *script;
    assert_ok(rtr_script_parse("exported", text, strlen(text), (rtr_warnings){0}, &script, &test_error));
    cr_assert_eq(rtr_script_length(script), end - first);
    for (size_t i = first; i < end; i++) {
        rtr_move played = rtr_script_next(script);
        bool same_shot =
            played.shot && frames[i].shot ? strcmp(played.shot, frames[i].shot) == 0 : played.shot == frames[i].shot;
        if (!same_shot || memcmp(&played.input, &frames[i].input, sizeof played.input) != 0)
            cr_assert_fail("frame %zu differs", i);
    }
    rtr_script_free(script);
}

Test(export_script, any_inputs_and_shots_come_back_the_same)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        invent_frames(seed);
        write_frames(FRAMES, 0);
        assert_script_plays(retrace_gives(0, "export", "run.rtr", "--format", "script").out, 0, FRAMES);
    }
}

Test(export_script, a_plain_route_comes_out_in_the_original_language)
{
    frames[5].input.ports[0].buttons = frames[6].input.ports[0].buttons = RTR_BUTTON_UP | RTR_BUTTON_CROSS;
    frames[10].shot = "menu";
    write_frames(30, 0);
    retrace_gives(0, "mark", "run.rtr", "note", "--at", "20");
    cr_assert_str_eq(retrace_gives(0, "export", "run.rtr", "--format", "script").out,
                     "# Recorded on \"game\\x0ahold X\"\nwait 5\nhold UP+CROSS 2\nwait 3\nshot menu\nwait 12\n"
                     "# marker note at frame 20\n");
}

Test(export_script, a_state_load_is_refused_but_what_follows_is_not)
{
    invent_frames(4);
    write_frames(200, 70);
    assert_contains(retrace_gives(2, "export", "run.rtr", "--format", "script").err, "loaded at frame 70");
    assert_script_plays(retrace_gives(0, "export", "run.rtr", "--format", "script", "--at", "70").out, 71, 200);
}

Test(pad_columns, inputs_read_back_in_any_order)
{
    uint64_t seed = 9;
    invent_frames(seed);
    write_frames(FRAMES, 0);
    rtr_trace *trace;
    rtr_pad_reader *reader;
    assert_ok(rtr_trace_open(scratch_path("run.rtr"), &trace, &test_error));
    assert_ok(rtr_pad_reader_open(trace, &reader, &test_error));
    for (uint64_t round = 0, frame = 0; round < 2000; round++) {
        rtr_input input;
        assert_ok(rtr_pad_reader_at(reader, frame, &input, &test_error));
        cr_assert_arr_eq(&input, &frames[frame].input, sizeof input);
        frame = round % 20 ? (frame + 1) % FRAMES : random_below(&seed, FRAMES);
    }
    rtr_pad_reader_close(reader);
    rtr_trace_close(trace);
}
