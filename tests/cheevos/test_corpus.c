/* A real author's recordings and sets, against the results of rcheevos. */
#include "tests/support/support.h"

#include <glob.h>
#include <stdlib.h>

enum { LEADING_ARGUMENTS = 6, MOST_FIELDS = 5, VECTOR_FOLDERS = 20 };

static const char *game_path(const char *name)
{
    return shared_path_or_skip(test_format("achievements/monster-force/%s", name));
}

static void assert_same_lines(const char *actual, const char *expected_path)
{
    const char *expected = file_contents(expected_path, NULL);
    size_t same = 0;
    size_t line_start = 0;
    for (; actual[same] && actual[same] == expected[same]; same++)
        line_start = actual[same] == '\n' ? same + 1 : line_start;
    cr_assert_eq(actual[same], expected[same], "%s has\n%.200s\nand not\n%.200s", expected_path, expected + line_start,
                 actual + line_start);
}

static void assert_table(const char *set, const char *table, const char *expected)
{
    /* Not GLOB_DOOFFS: AddressSanitizer reads the slots that it leaves empty as strings. */
    glob_t scenarios;
    cr_assert_eq(glob(test_format("%s/*", game_path("scenarios")), 0, NULL, &scenarios), 0);
    const char *leading[LEADING_ARGUMENTS] = {build_path("retrace"), "cheevos", "--assume-zero", "--tsv", table,
                                              game_path(set)};
    const char **words = calloc(LEADING_ARGUMENTS + scenarios.gl_pathc + 1, sizeof *words);
    cr_assert_not_null(words);
    memcpy(words, leading, sizeof leading);
    memcpy(words + LEADING_ARGUMENTS, scenarios.gl_pathv, scenarios.gl_pathc * sizeof *words);
    run_result result = wait_program(start_program(words));
    free(words);
    globfree(&scenarios);
    assert_same_lines(expect_status(result, 0, __FILE__, __LINE__).out, game_path(expected));
}

/* Gives the rest of the table, or NULL after its last row. */
static char *take_row(char *table, char *fields[MOST_FIELDS])
{
    char *row = strsep(&table, "\n");
    for (size_t i = 0; i < MOST_FIELDS; i++)
        fields[i] = strsep(&row, "\t");
    return fields[1] ? table : NULL;
}

static char *rows_of(const char *path)
{
    return strchr(file_contents(path, NULL), '\n') + 1;
}

Test(corpus, achievements_of_the_local_set)
{
    assert_table("5260-User.txt", "achievements", "expected.tsv");
}

Test(corpus, achievements_of_the_published_set)
{
    assert_table("5260.json", "achievements", "expected.tsv");
}

Test(corpus, leaderboards)
{
    assert_table("5260-User.txt", "leaderboards", "leaderboards.tsv");
}

Test(corpus, presence)
{
    assert_table("5260-Rich.txt", "presence", "presence.tsv");
}

static const char *table_of_vectors(const char *folder)
{
    const char *set = test_format("%s/set.txt", folder);
    return retrace_gives(0, "cheevos", set, folder, "--tsv", "achievements", "--hits", "--assume-zero").out;
}

/* The table was made with rcheevos 12.1, and another lists the rows that 12.4 gives otherwise. */
static const char *lay_changes_over(const char *table_path)
{
    const char *changes = file_contents(shared_path_or_skip("achievements/12.4/changed.tsv"), NULL);
    rtr_buffer table = {0};
    for (const char *next = file_contents(table_path, NULL); *next; next = strchr(next, '\n') + 1) {
        const char *row = next;
        int key_length = (int)(strchr(strchr(row, '\t') + 1, '\t') - row);
        const char *changed = strstr(changes, test_format("\n%.*s\t", key_length, row));
        row = changed ? changed + 1 : row;
        rtr_buffer_printf(&table, "%.*s\n", (int)strcspn(row, "\n"), row);
    }
    const char *path = scratch_file("expected.tsv", table.data, table.size);
    rtr_buffer_free(&table);
    return path;
}

Test(corpus, random_triggers_with_their_hit_counts)
{
    for (int i = 1; i <= VECTOR_FOLDERS; i++) {
        const char *folder = shared_path_or_skip(test_format("achievements/vectors/%02d", i));
        assert_same_lines(table_of_vectors(folder), lay_changes_over(test_format("%s/expected.tsv", folder)));
    }
}

Test(corpus, random_triggers_in_the_corners_of_the_language)
{
    glob_t folders;
    cr_assert_eq(glob(test_format("%s/*", shared_path_or_skip("achievements/12.4/vectors")), 0, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++)
        assert_same_lines(table_of_vectors(folders.gl_pathv[i]), test_format("%s/expected.tsv", folders.gl_pathv[i]));
    globfree(&folders);
}

Test(corpus, other_real_sets_parse)
{
    scratch_text("recording.txt", "frame,0x10:u8\n1,0x10=0\n");
    retrace_gives(0, "cheevos", shared_path_or_skip("achievements/other-sets/13955-User.txt"), "recording.txt");
    retrace_gives(0, "cheevos", shared_path_or_skip("achievements/other-sets/2563-User.txt"), "recording.txt");
}

Test(corpus, the_authors_own_assertions_pass)
{
    static const char *const forms[][2] = {{"triggers_at", "triggers at \"%1$s\""},
                                           {"never", "never triggers"},
                                           {"state_at", "is %2$s at \"%1$s\""},
                                           {"measured_at", "measures %2$s at \"%1$s\""},
                                           {"was_ever", "is ever %2$s%1$.0s"}};
    rtr_buffer text = {0};
    size_t count = 0;
    rtr_buffer_printf(&text, "set \"%s\"\nassume zero\n", game_path("5260-User.txt"));
    char *fields[MOST_FIELDS];
    for (char *rest = rows_of(game_path("assertions.tsv")); (rest = take_row(rest, fields)); count++) {
        size_t form = 0;
        while (strcmp(forms[form][0], fields[2]) != 0)
            cr_assert_lt(++form, RTR_COUNT(forms));
        rtr_buffer_printf(&text, "test row %zu\ntrace \"%s/%s\"\nachievement %s %s\n", count, game_path("scenarios"),
                          fields[0], fields[1], test_format(forms[form][1], fields[3], fields[4]));
    }
    scratch_file("author.rtest", text.data, text.size);
    rtr_buffer_free(&text);
    assert_contains(retrace_gives(0, "test", "author.rtest").out, test_format("\n%zu passed, 0 failed\n", count));
}

Test(corpus, all_that_rcheevos_refuses_is_refused)
{
    scratch_text("recording.txt", "frame,0x10:u8\n1,0x10=0\n");
    char *fields[MOST_FIELDS];
    for (char *rest = rows_of(shared_path_or_skip("achievements/invalid.tsv")); (rest = take_row(rest, fields));) {
        const char *set = fields[1];
        for (char *escape; (escape = strstr(set, "\\n"));) {
            *escape = '\n';
            memmove(escape + 1, escape + 2, strlen(escape + 1));
        }
        if (strcmp(fields[0], "presence") == 0)
            set = scratch_text("1-Rich.txt", set);
        cr_assert_eq(run_retrace("cheevos", "--", set, "recording.txt").status, 2, "it accepted %s", fields[1]);
    }
}

/* Escape from Pong counts down at 0x04 as levels are cleared, and this script clears the first. */
Test(corpus, an_achievement_needs_no_watchlist)
{
    retrace_gives(0, "record", corpora_path_or_skip("efp/efp.nes"), "--core", "nestopia", "--script",
                  shared_path_or_skip("games/ten-minutes.pad"), "--frames", "1200", "-o", "efp.rtr");
    scratch_text("efp.rtest", "set 0xH04<d0xH04_d0xH04=15\ntest the first escape\ntrace efp.rtr\n"
                              "achievement 1 triggers at 1035\n");
    retrace_gives(0, "test", "efp.rtest");
}
