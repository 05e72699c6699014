/* Coverage as text, JSON and lcov. */
#include "cheevos/coverage/coverage.h"
#include "trace/base/file.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {"condition", "alt", "reset_if", "pause_if"};

typedef struct totals {
    size_t made_true;
    size_t decided;
    size_t covered; /* both */
} totals;

static bool is_covered(const rtr_goal *goal)
{
    return goal->made_true && goal->decided;
}

static totals add_up(const rtr_coverage *coverage)
{
    totals sum = {0};
    for (const rtr_goal *goal = coverage->goals.items; goal != RTR_ARRAY_END(coverage->goals); goal++) {
        sum.made_true += goal->made_true != 0;
        sum.decided += goal->decided != 0;
        sum.covered += is_covered(goal);
    }
    return sum;
}

static void put_heading(const rtr_goal *goal, rtr_buffer *text)
{
    rtr_buffer_printf(text, "  ");
    rtr_piece_put_place(goal->piece, NULL, text);
    rtr_buffer_printf(text, ": ");
    rtr_piece_put_name(goal->piece, text);
    if (goal->piece->asset && *goal->piece->asset->title)
        rtr_buffer_printf(text, " (%s)", goal->piece->asset->title);
    rtr_buffer_printf(text, goal->tested ? "\n" : ": no test checks it\n");
}

static void put_gap(const rtr_goal *goal, rtr_buffer *text)
{
    const char *lack = goal->decided ? "never true" : "never true or deciding";
    rtr_buffer_printf(text, "    %-24s", goal->made_true ? "never deciding" : lack);
    if (goal->kind == RTR_GOAL_ALT) {
        rtr_buffer_printf(text, "alt %u\n", goal->condition->group);
        return;
    }
    if (goal->kind != RTR_GOAL_CONDITION)
        rtr_buffer_printf(text, "%s, ", rtr_flag_name(goal->condition->flag));
    rtr_condition_put(goal->piece->logic, goal->condition, text);
    rtr_buffer_printf(text, "\n");
}

void rtr_coverage_put(const rtr_coverage *coverage, rtr_buffer *text)
{
    const rtr_piece *headed = NULL;
    for (const rtr_goal *goal = coverage->goals.items; goal != RTR_ARRAY_END(coverage->goals); goal++) {
        if (is_covered(goal))
            continue;
        if (goal->piece != headed)
            put_heading(goal, text);
        headed = goal->piece;
        if (goal->tested)
            put_gap(goal, text);
    }
    totals sum = add_up(coverage);
    rtr_buffer_printf(text, "  Of %zu conditions and alts, %zu were true, %zu deciding, and %zu both.\n",
                      coverage->goals.count, sum.made_true, sum.decided, sum.covered);
}

static json_t *goal_json(const rtr_goal *goal)
{
    bool is_alt = goal->kind == RTR_GOAL_ALT;
    json_t *json = rtr_piece_json(goal->piece, is_alt ? NULL : goal->condition);
    json_object_update_new(json, json_pack("{ss sI sI sI sI}", "kind", kind_names[goal->kind], "group",
                                           (json_int_t)goal->condition->group, "tests", (json_int_t)goal->tested,
                                           "true", (json_int_t)goal->made_true, "deciding", (json_int_t)goal->decided));
    return json;
}

json_t *rtr_coverage_json(const rtr_coverage *coverage)
{
    json_t *gaps = json_array();
    for (const rtr_goal *goal = coverage->goals.items; goal != RTR_ARRAY_END(coverage->goals); goal++)
        if (!is_covered(goal))
            json_array_append_new(gaps, goal_json(goal));
    totals sum = add_up(coverage);
    return json_pack("{so sI sI sI sI so}", "set", rtr_json_string(coverage->set->name), "total",
                     (json_int_t)coverage->goals.count, "true", (json_int_t)sum.made_true, "deciding",
                     (json_int_t)sum.decided, "covered", (json_int_t)sum.covered, "uncovered", gaps);
}

/* Generated logic has no line of its own. */
static size_t line_of(const rtr_goal *goal)
{
    return RTR_MAX(goal->piece->logic->origin.line, 1);
}

static int compare_places(const void *a, const void *b)
{
    const rtr_goal *left = a;
    const rtr_goal *right = b;
    if (line_of(left) != line_of(right))
        return RTR_COMPARE(line_of(left), line_of(right));
    if (left->piece != right->piece)
        return RTR_COMPARE(left->piece, right->piece);
    if (left->condition != right->condition)
        return RTR_COMPARE(left->condition, right->condition);
    return RTR_COMPARE(left->kind != RTR_GOAL_ALT, right->kind != RTR_GOAL_ALT);
}

static void write_branch(FILE *out, const rtr_goal *goal, size_t number, uint32_t tests)
{
    fprintf(out, "BRDA:%zu,0,%zu,", line_of(goal), number);
    fprintf(out, goal->tested ? "%u\n" : "-\n", tests);
}

/* The goals are by line. Their numbers rest on the set alone, so that the files of shards add up. */
static void write_record(FILE *out, const char *file, const rtr_goal *goals, size_t count)
{
    size_t lines = 0;
    size_t lines_hit = 0;
    size_t branches_hit = 0;
    fprintf(out, "SF:%s\n", file);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t tests = 0;
        for (; end < count && line_of(&goals[end]) == line_of(&goals[first]); end++) {
            const rtr_goal *goal = &goals[end];
            write_branch(out, goal, 2 * (end - first), goal->made_true);
            write_branch(out, goal, 2 * (end - first) + 1, goal->decided);
            branches_hit += (goal->made_true != 0) + (goal->decided != 0);
            tests = RTR_MAX(tests, goal->tested);
        }
        fprintf(out, "DA:%zu,%u\n", line_of(&goals[first]), tests);
        lines++;
        lines_hit += tests != 0;
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\nLF:%zu\nLH:%zu\nend_of_record\n", 2 * count, branches_hit, lines, lines_hit);
}

static bool write_file(FILE *out, const rtr_coverage *coverage, const char *file, rtr_error *error)
{
    RTR_ARRAY(rtr_goal) goals = {0};
    bool ok = true;
    for (const rtr_goal *goal = coverage->goals.items; ok && goal != RTR_ARRAY_END(coverage->goals); goal++)
        if (goal->piece->logic->origin.file == file)
            ok = RTR_ARRAY_PUSH(goals, *goal) || rtr_fail_memory(error);
    if (ok && goals.count && strpbrk(file, "\r\n"))
        ok = rtr_fail(error, RTR_ERROR_INVALID, "%s: lcov's format cannot hold a name with a line break", file);
    if (ok && goals.count) {
        qsort(goals.items, goals.count, sizeof(rtr_goal), compare_places);
        write_record(out, file, goals.items, goals.count);
    }
    free(goals.items);
    return ok;
}

bool rtr_coverages_write_lcov(const rtr_coverages *coverages, const char *path, rtr_replace replace, rtr_error *error)
{
    rtr_output output;
    if (!rtr_output_open(path, replace, &output, error))
        return false;
    fputs("TN:\n", output.stream);
    for (const rtr_coverage *each = coverages->items; each != RTR_ARRAY_END(*coverages); each++) {
        for (size_t i = 0; i < each->set->files.count; i++) {
            /* Logic that stands in the assertion file, or that a module printed, has no file to show. */
            const char *file = each->set->files.items[i];
            if (rtr_file_exists(file) && !write_file(output.stream, each, file, error)) {
                rtr_output_abandon(&output);
                return false;
            }
        }
    }
    return rtr_output_commit(&output, error);
}
