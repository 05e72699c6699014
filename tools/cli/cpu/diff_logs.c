#include "tools/cli/cpu/show.h"
#include "tools/cli/traces/diff.h"
#include "trace/read/inspect.h"

#include <string.h>

static int64_t line_of(const rtr_cpulog_row *row)
{
    return row->values[RTR_CPULOG_LINE];
}

/* Some differences are only between the habits of two emulators, and an option allows for each. */
static void print_advice(const rtr_field_divergence *where)
{
    rtr_remedy remedy = rtr_field_remedy(where);
    if (!remedy.option)
        return;
    const char *quote = strchr(remedy.argument, '*') ? "'" : "";
    const char *effect = "leaves it out";
    if (where->field == RTR_CPULOG_P)
        effect = "leaves them out";
    else if (where->field == RTR_CPULOG_CYCLE)
        effect = "allows for that";
    else if (where->field == RTR_CPULOG_PC)
        effect = "finds where one begins in the other";
    printf("; %s%s--%s %s%s%s %s", remedy.why, *remedy.why ? ", and " : "", remedy.option, quote, remedy.argument,
           quote, effect);
}

static void print_field(const rtr_field_divergence *where)
{
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "  %-16s ", where->column);
    rtr_put_log_lines(&text, where->lines);
    rtr_buffer_printf(&text, ": ");
    rtr_put_field_values(&text, where);
    cli_print_words(&text);
    print_advice(where);
    putchar('\n');
}

void cli_print_log_diff(const rtr_diff *diff)
{
    const rtr_cpulog_comparison *log = &diff->log;
    rtr_buffer verdict = {0};
    rtr_put_verdict(&verdict, diff);
    cli_print_words(&verdict);
    for (size_t i = 0; i < log->before.count; i++)
        cli_print_listed("    ", &(rtr_listed){.row = log->before.items[i]});
    for (int side = 0; side < 2; side++)
        if (log->parting[side].fields)
            cli_print_listed(side ? "  B " : "  A ", &(rtr_listed){.row = log->parting[side]});
    if (log->differing_count)
        puts("fields");
    for (size_t i = 0; i < log->differing_count; i++)
        print_field(&log->differing[i]);
}

static json_t *row_or_null(const rtr_cpulog_row *row)
{
    return row->fields ? rtr_row_json(row) : json_null();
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
        json_array_append_new(before, rtr_row_json(&log->before.items[i]));
    const rtr_cpulog_row *first = &log->parting[!rtr_cpulog_has(log->parting[0].fields, RTR_CPULOG_LINE)];
    json_object_set_new(report, "first_line", diff->differs ? json_integer(line_of(first)) : json_null());
    json_object_set_new(report, "log",
                        json_pack("{sI sI so so so so}", "equal_instructions", (json_int_t)log->agreed, "cycle_offset",
                                  (json_int_t)log->cycle_offset, "fields", fields, "a", row_or_null(&log->parting[0]),
                                  "b", row_or_null(&log->parting[1]), "before", before));
}
