/* What we write ourselves, so that every system has it, must do what glibc does. */
#include "tests/support/support.h"
#include "trace/base/file.h"
#include "trace/base/os/system.h"
#include "trace/base/patterns.h"
#include "trace/model/shot_line.h"

#include <fnmatch.h>
#include <libgen.h>
#include <regex.h>
#include <stdlib.h>

enum { ROUNDS = 20000, TEXT_ROOM = 256 };

#define SHUFFLE(text, random, most, ...) \
    shuffle(text, random, most, (const char *[]){__VA_ARGS__}, RTR_COUNT(((const char *[]){__VA_ARGS__})))

static void shuffle(char text[TEXT_ROOM], uint64_t *random, unsigned most, const char *const *pieces, size_t count)
{
    *text = 0;
    for (uint64_t left = random_below(random, most + 1); left; left--)
        text = stpcpy(text, pieces[random_below(random, count)]);
}

static void compare_matching(const char *pattern, unsigned flags, int options, uint64_t *random)
{
    char text[TEXT_ROOM];
    SHUFFLE(text, random, 4, "a", "b", "A", "1", ".", "]", "*");
    bool expected = fnmatch(pattern, text, options) == 0;
    if (rtr_matches(pattern, text, flags) != expected)
        cr_assert_fail("'%s' on '%s' with flags %u should give %d", pattern, text, flags, expected);
}

Test(portable, patterns_match_as_fnmatch_does)
{
    uint64_t random = 1;
    char pattern[TEXT_ROOM];
    for (unsigned round = 0; round < ROUNDS; round++) {
        SHUFFLE(pattern, &random, 4, "a", "B", ".", "*", "?", "[ab]", "[!a]", "[]a-b]", "[[:digit:]]", "\\*", "]");
        compare_matching(pattern, 0, 0, &random);
        compare_matching(pattern, RTR_MATCH_ANY_CASE, FNM_CASEFOLD, &random);
        compare_matching(pattern, RTR_MATCH_NO_ESCAPES, FNM_NOESCAPE, &random);
        SHUFFLE(pattern, &random, 3, "a", "?", "?(a|1)", "+([a1])", "*(b|a1)", "@(a?|.)", "!(a|b?)", "@(+(a)|b)");
        compare_matching(pattern, RTR_MATCH_GROUPS, FNM_EXTMATCH, &random);
    }
    cr_assert(rtr_matches("*.json?(.zst)", "a.b.json.zst", RTR_MATCH_GROUPS));
    cr_assert(rtr_matches("[a", "[a", 0));
    cr_assert(rtr_matches(".*", ".a", RTR_MATCH_NO_HIDDEN));
    cr_assert_not(rtr_matches("*a", ".a", RTR_MATCH_NO_HIDDEN));
    cr_assert_not(rtr_matches("?a", ".a", RTR_MATCH_NO_HIDDEN));
}

Test(portable, many_stars_take_no_longer_than_few, .timeout = 20)
{
    char text[TEXT_ROOM] = {0};
    memset(text, 'a', sizeof text - 1);
    cr_assert_not(rtr_matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", text, 0));
}

Test(portable, a_shot_line_is_read_as_its_regular_expression_reads_it)
{
    regex_t expression;
    cr_assert_eq(
        regcomp(&expression, "JCPADSHOT[ \t]+label=(.*[^ \t])[ \t]+frame=([0-9]+)([ \t]+tick=([0-9]+))?", REG_EXTENDED),
        0);
    uint64_t random = 1;
    unsigned found = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        char line[TEXT_ROOM];
        SHUFFLE(line, &random, 7, "JCPADSHOT label=", "JCPADSHOT", " frame=1", "\tframe=", " tick=2", " ", "a", "3");
        regmatch_t parts[5];
        bool expected = regexec(&expression, line, RTR_COUNT(parts), parts, 0) == 0;
        rtr_shot_line shot;
        cr_assert_eq(rtr_shot_line_parse(line, &shot), expected, "%s", line);
        if (!expected)
            continue;
        found++;
        cr_assert(shot.label == line + parts[1].rm_so && shot.label + strlen(shot.label) == line + parts[1].rm_eo);
        cr_assert(shot.frame == line + parts[2].rm_so && shot.rest == line + parts[0].rm_eo);
        cr_assert_eq(shot.tick ? shot.tick - line : -1, parts[4].rm_so);
    }
    cr_assert_gt(found, 100);
    regfree(&expression);
}

Test(portable, a_core_draws_the_numbers_of_rand)
{
    static const unsigned seeds[] = {0, 1, 12345, 0x7fffffff, 0x80000000, 0xffffffff};
    for (size_t i = 0; i < RTR_COUNT(seeds); i++) {
        srand(seeds[i]);
        rtr_core_random_seed(seeds[i]);
        for (unsigned draw = 0; draw < 100; draw++)
            cr_assert_eq(rtr_core_random(), rand(), "seed %u, draw %u", seeds[i], draw);
    }
}

Test(portable, a_path_has_the_folder_that_dirname_gives)
{
    static const char *const paths[] = {"", "a", "a/", "a/b", "a//b//", "/", "/a", "/a/", "/a/b", "..", "./a", "a\\b"};
    for (size_t i = 0; i < RTR_COUNT(paths); i++) {
        char *folder = rtr_path_folder(paths[i]);
        cr_assert_str_eq(folder, dirname((char *)test_format("%s", paths[i])));
        free(folder);
    }
    cr_assert(rtr_path_is_within("/a/b", "/a") && rtr_path_is_within("/a", "/a") && rtr_path_is_within("/a", "/"));
    cr_assert_not(rtr_path_is_within("/ab", "/a"));
}
