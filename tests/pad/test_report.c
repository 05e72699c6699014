#include "tests/pad/shot_support.h"
#include "trace/base/file.h"
#include "trace/model/names.h"
#include "trace/write/emit.h"

typedef struct shot {
    const char *label; /* NULL leaves the frame empty */
    uint8_t shade;     /* 0 makes a marker with no picture */
} shot;

/* One entry a frame. */
static void write_trace(const char *name, const shot *shots, size_t count)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path(name), 0, &writer, &test_error));
    rtr_column pictures = rtr_writer_add_events(writer, RTR_NAME_SCREENSHOT);
    for (size_t i = 0; i < count; i++) {
        if (shots[i].label)
            rtr_writer_mark(writer, shots[i].label);
        if (shots[i].shade) {
            rtr_buffer png = shade_png(shots[i].shade);
            rtr_writer_emit(writer, pictures, png.data, png.size);
            rtr_buffer_free(&png);
        }
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
}

#define make_trace(name, ...) write_trace(name, (shot[]){__VA_ARGS__}, sizeof((shot[]){__VA_ARGS__}) / sizeof(shot))

static const char *text_of(const char *label, const char *key)
{
    return json_string_value(json_object_get(manifest_entry("out", label), key));
}

Test(report, writes_each_shot_a_manifest_and_two_pages)
{
    make_trace("run.rtr", {"pause-main", 10}, {"note", 0}, {"map_2.b", 20});
    cr_assert_str_eq(retrace_gives(0, "report", "run.rtr", "-o", "out").out,
                     "pause-main: frame 0\nmap_2.b: frame 2\n2 shots\n");
    cr_assert_eq(shade_of("out/pause-main.png"), 10);
    cr_assert_eq(shade_of("out/map_2.b.png"), 20);
    cr_assert_not(rtr_file_exists(scratch_path("out/note.png")));
    cr_assert(json_equal(manifest_entry("out", "map_2.b"),
                         parse_json("{\"label\": \"map_2.b\", \"file\": \"map_2.b.png\", \"frame\": 2, "
                                    "\"capture_frame\": 2, \"distance\": 0, \"width\": 4, \"height\": 3}")));
    assert_contains(file_contents(scratch_path("out/index.html"), NULL), "<img src=\"pause-main.png\"");
    assert_contains(file_contents(scratch_path("out/index.md"), NULL),
                    "<img src=\"map_2.b.png\" alt=\"map_2.b\" height=\"192\">");
    assert_contains(file_contents(scratch_path("out/index.md"), NULL), "without a screenshot: note");
    cr_assert(json_equal(parse_json(retrace_gives(0, "report", "run.rtr", "--json").out),
                         parse_json(file_contents(scratch_path("out/manifest.json"), NULL))));
}

Test(report, compares_by_label_and_by_pixels)
{
    make_trace("old.rtr", {"kept", 1}, {"edited", 2}, {"gone", 3});
    make_trace("new.rtr", {NULL, 0}, {"kept", 1}, {"edited", 9}, {"fresh", 4});
    cr_assert_str_eq(retrace_gives(1, "report", "new.rtr", "--against", "old.rtr", "-o", "out").out,
                     "edited: frame 2, was frame 1, changed in 12 pixels\nfresh: frame 3, added\n"
                     "gone: frame 2, removed\n3 of 4 shots differ from old.rtr\n");
    cr_assert_str_eq(text_of("kept", "status"), "same");
    cr_assert_str_eq(text_of("edited", "diff_file"), "diff/edited.png");
    cr_assert(shade_of("out/edited.png") == 9 && shade_of("out/against/edited.png") == 2);
    cr_assert(shade_of("out/diff/edited.png") == 2 && shade_of("out/against/gone.png") == 3);
    assert_contains(file_contents(scratch_path("out/index.html"), NULL), "<img src=\"diff/edited.png\"");
    retrace_gives(0, "report", "new.rtr", "--against", "new.rtr");
}

Test(report, a_label_is_neither_a_path_nor_markup)
{
    const char *long_label = test_format("%0199d\xc3\xa9%050d", 0, 0);
    shot shots[] = {{"../up", 1},         {"/tmp/abs", 2},
                    {"a/b", 3},           {"a_b", 4},
                    {"A_B", 5},           {"..", 6},
                    {"-rf", 7},           {"<script>\"&", 8},
                    {long_label, 9},      {"![x](y)*{{z}}", 10},
                    {"\x1b[2J\n# h", 11}, {"caf\xc3\xa9", 12},
                    {"Aux", 13},          {"con.1", 14}};
    write_trace("<b>.rtr", shots, RTR_COUNT(shots));
    cr_assert_null(strchr(retrace_gives(0, "report", "<b>.rtr", "-o", "out").out, '\x1b'));
    for (size_t i = 0; i < RTR_COUNT(shots); i++) {
        const char *file = text_of(shots[i].label, "file");
        cr_assert(!strpbrk(file, "/<\"\n(") && !strchr(".-", file[0]), "%s", file);
        cr_assert_eq(shade_of(test_format("out/%s", file)), shots[i].shade);
    }
    cr_assert_str_eq(text_of("a_b", "file"), "a_b.png");
    cr_assert_str_eq(text_of("A_B", "file"), "A_B~2.png");
    cr_assert_str_eq(text_of("Aux", "file"), "Aux_.png");
    cr_assert_str_eq(text_of("con.1", "file"), "con_1.png");
    cr_assert_str_eq(text_of("caf\xc3\xa9", "file"), "caf\xc3\xa9.png");
    const char *const pages[] = {"out/index.html", "out/index.md"};
    const char *const markup[] = {"<script", "<b>", "](y)", "{{", "\n# h", "\x1b"};
    for (size_t i = 0; i < RTR_COUNT(pages); i++) {
        const char *page = file_contents(scratch_path(pages[i]), NULL);
        assert_contains(page, "&#60;script&#62;&#34;&#38;");
        assert_contains(page, "caf%C3%A9.png");
        for (size_t j = 0; j < RTR_COUNT(markup); j++)
            cr_assert_null(strstr(page, markup[j]), "%s has %s", pages[i], markup[j]);
    }
}

Test(report, replaces_nothing_without_force)
{
    make_trace("run.rtr", {"a", 1});
    scratch_text("out/index.md", "mine");
    assert_contains(retrace_gives(2, "report", "run.rtr", "-o", "out").err, "index.md");
    cr_assert_not(rtr_file_exists(scratch_path("out/a.png")));
    cr_assert_str_eq(file_contents(scratch_path("out/index.md"), NULL), "mine");
    retrace_gives(0, "report", "run.rtr", "-o", "out", "--force");
    cr_assert_eq(shade_of("out/a.png"), 1);
}

Test(report, a_trace_without_shots_is_an_error)
{
    make_trace("run.rtr", {"note", 0});
    assert_contains(retrace_gives(2, "report", "run.rtr", "--against", "run.rtr").err, "has no shots");
}
