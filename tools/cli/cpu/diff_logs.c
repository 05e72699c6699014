#include "tools/cli/cpu/show.h"
#include "tools/cli/traces/diff.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

static int64_t line_of(const rtr_cpulog_row *row)
{
    return row->values[RTR_CPULOG_LINE];
}

/* A bus has no lines. */
static void print_lines(const uint64_t lines[2])
{
    printf("line %" PRIu64, lines[!lines[0]]);
    if (lines[0] && lines[1] && lines[0] != lines[1])
        printf(" (B's %" PRIu64 ")", lines[1]);
}

static void print_verdict(const rtr_diff *diff)
{
    const rtr_cpulog_comparison *log = &diff->log;
    if (log->differing_count) {
        fputs("first divergence at ", stdout);
        print_lines(log->differing[0].lines);
        printf(", after %" PRIu64 " equal instructions\n", log->agreed);
    } else if (diff->differs) {
        int longer = log->parting[1].fields != 0;
        printf("%s ends after %" PRIu64 " equal instructions; %s goes on at line %" PRId64 "\n",
               rtr_trace_name(diff->traces[!longer]), log->agreed, rtr_trace_name(diff->traces[longer]),
               line_of(&log->parting[longer]));
    } else {
        printf("%s %" PRIu64 " instructions\n", diff->gaps.count ? CLI_DIFF_UNSURE : "no difference in", log->agreed);
    }
}

/* Some differences are only between the habits of two emulators, and an option allows for each. */
static void print_advice(size_t field, int64_t a, int64_t b, uint64_t place)
{
    if (field == RTR_CPULOG_P && !((a ^ b) & ~(RTR_M6502_BREAK | RTR_M6502_ONE)))
        fputs("; bits 4 and 5 are not flags, and --p-mask cf leaves them out", stdout);
    else if (field == RTR_CPULOG_CYCLE && !place)
        printf("; --cycle-offset %" PRId64 " allows for that", (int64_t)((uint64_t)b - (uint64_t)a));
    else if ((field == RTR_CPULOG_SCANLINE || field == RTR_CPULOG_DOT) && !place)
        fputs("; --ignore 'ppu.*' leaves it out", stdout);
    else if ((field == RTR_CPULOG_FRAME || field == RTR_CPULOG_COUNT) && !place)
        printf("; --ignore %s leaves it out", rtr_cpulog_column_name(field));
    else if (field == RTR_CPULOG_PC && !place)
        fputs("; --shift auto finds where one begins in the other", stdout);
}

static void print_field(const rtr_field_divergence *where)
{
    size_t field = where->field;
    int digits = field == RTR_CPULOG_PC ? 4 : 2;
    int64_t a = where->values[0];
    int64_t b = where->values[1];
    printf("  %-16s ", where->column);
    print_lines(where->lines);
    char texts[2][RTR_CPULOG_VALUE_TEXT];
    rtr_cpulog_spell_extra(where->column, a, texts[0]);
    rtr_cpulog_spell_extra(where->column, b, texts[1]);
    if (field >= RTR_CPULOG_FIELD_COUNT)
        printf(": %s against %s", texts[0], texts[1]);
    else if (field <= RTR_CPULOG_S)
        printf(": $%0*" PRIX64 " against $%0*" PRIX64, digits, a, digits, b);
    else
        printf(": %" PRId64 " against %" PRId64, a, b);
    print_advice(field, a, b, where->place);
    putchar('\n');
}

void cli_print_log_diff(const rtr_diff *diff)
{
    const rtr_cpulog_comparison *log = &diff->log;
    print_verdict(diff);
    for (size_t i = 0; i < log->before.count; i++)
        cli_print_listed("    ", &(rtr_listed){.row = log->before.items[i]});
    for (int side = 0; side < 2; side++)
        if (log->parting[side].fields)
            cli_print_listed(side ? "  B " : "  A ", &(rtr_listed){.row = log->parting[side]});
    if (log->differing_count)
        puts("fields");
    for (size_t i = 0; i < log->differing_count; i++)
        print_field(&log->differing[i]);
    if (log->cycle_offset)
        printf("B's cycles were taken to be %" PRId64 " ahead\n", log->cycle_offset);
}

static json_t *row_or_null(const rtr_cpulog_row *row)
{
    return row->fields ? cli_row_json(row) : json_null();
}

static json_t *line_or_null(uint64_t line)
{
    return line ? json_integer((json_int_t)line) : json_null();
}

void cli_add_log_diff(const rtr_diff *diff, json_t *report)
{
    const rtr_cpulog_comparison *log = &diff->log;
    json_t *fields = json_array();
    for (size_t i = 0; i < log->differing_count; i++) {
        const rtr_field_divergence *where = &log->differing[i];
        json_array_append_new(fields, json_pack("{so so so sI sI}", "column", rtr_json_string(where->column), "line_a",
                                                line_or_null(where->lines[0]), "line_b", line_or_null(where->lines[1]),
                                                "a", (json_int_t)where->values[0], "b", (json_int_t)where->values[1]));
    }
    json_t *before = json_array();
    for (size_t i = 0; i < log->before.count; i++)
        json_array_append_new(before, cli_row_json(&log->before.items[i]));
    const rtr_cpulog_row *first = &log->parting[!rtr_cpulog_has(log->parting[0].fields, RTR_CPULOG_LINE)];
    json_object_set_new(report, "first_line", diff->differs ? json_integer(line_of(first)) : json_null());
    json_object_set_new(report, "log",
                        json_pack("{sI sI so so so so}", "equal_instructions", (json_int_t)log->agreed, "cycle_offset",
                                  (json_int_t)log->cycle_offset, "fields", fields, "a", row_or_null(&log->parting[0]),
                                  "b", row_or_null(&log->parting[1]), "before", before));
}
