#include "tools/cli/cpu/diff.h"

#include "tools/cli/cpu/show.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

typedef struct log_report {
    rtr_cpulog logs[2];
    const rtr_diff *diff;
    /* The first pair that differs. Where a log has ended instead, its row has no fields. */
    rtr_cpulog_row parting[2];
    rtr_cpulog_row firsts[RTR_CPULOG_FIELD_COUNT][2];
    size_t order[RTR_CPULOG_FIELD_COUNT]; /* the fields that differ, earliest first */
    size_t count;
} log_report;

static int64_t line_of(const rtr_cpulog_row *row)
{
    return row->values[RTR_CPULOG_LINE];
}

static bool gather(log_report *report, rtr_error *error)
{
    const rtr_cpulog_comparison *result = &report->diff->log;
    for (int side = 0; report->diff->differs && side < 2; side++) {
        uint64_t index = result->starts[side] + result->agreed;
        if (index < report->logs[side].clock.end_tick &&
            !rtr_cpulog_row_at(&report->logs[side], index, &report->parting[side], error))
            return false;
    }
    for (size_t field = 0; field < RTR_CPULOG_FIELD_COUNT; field++) {
        if (!rtr_cpulog_has(result->differing, field))
            continue;
        if (!rtr_cpulog_pair_at(report->logs, result, result->first_places[field], report->firsts[field], error))
            return false;
        size_t at = report->count++;
        for (; at && result->first_places[report->order[at - 1]] > result->first_places[field]; at--)
            report->order[at] = report->order[at - 1];
        report->order[at] = field;
    }
    return true;
}

/* Into the JSON array, or printed when that is NULL. */
static bool list_context(log_report *report, uint64_t context, json_t *rows, rtr_error *error)
{
    rtr_cpulog *log = &report->logs[0];
    uint64_t end = report->diff->log.starts[0] + report->diff->log.agreed;
    for (uint64_t index = end - RTR_MIN(context, end - log->clock.first_tick); index < end; index++) {
        rtr_cpulog_row row;
        if (!rtr_cpulog_row_at(log, index, &row, error))
            return false;
        if (rows)
            json_array_append_new(rows, cli_row_json(&row));
        else
            cli_print_row("    ", &row);
    }
    return true;
}

static void print_lines(const rtr_cpulog_row rows[2])
{
    printf("line %" PRId64, line_of(&rows[0]));
    if (line_of(&rows[1]) != line_of(&rows[0]))
        printf(" (B's %" PRId64 ")", line_of(&rows[1]));
}

static void print_verdict(const log_report *report)
{
    const rtr_cpulog_comparison *result = &report->diff->log;
    if (result->differing) {
        fputs("first divergence at ", stdout);
        print_lines(report->parting);
        printf(", after %" PRIu64 " equal instructions\n", result->agreed);
    } else if (report->diff->differs) {
        int longer = report->parting[1].fields != 0;
        printf("%s ends after %" PRIu64 " equal instructions; %s goes on at line %" PRId64 "\n",
               rtr_trace_name(report->logs[!longer].trace), result->agreed, rtr_trace_name(report->logs[longer].trace),
               line_of(&report->parting[longer]));
    } else {
        printf("no difference in %" PRIu64 " instructions\n", result->agreed);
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
}

static void print_field(const log_report *report, size_t field)
{
    const rtr_cpulog_row *rows = report->firsts[field];
    int digits = field == RTR_CPULOG_PC ? 4 : 2;
    int64_t a = rows[0].values[field];
    int64_t b = rows[1].values[field];
    printf("  %-16s ", rtr_cpulog_column_name(field));
    print_lines(rows);
    if (field <= RTR_CPULOG_S)
        printf(": $%0*" PRIX64 " against $%0*" PRIX64, digits, a, digits, b);
    else
        printf(": %" PRId64 " against %" PRId64, a, b);
    print_advice(field, a, b, report->diff->log.first_places[field]);
    putchar('\n');
}

static void print_one_sided(const rtr_cpulog *log, const rtr_cpulog *other)
{
    unsigned fields = log->fields & ~other->fields;
    for (unsigned left = fields; left; left &= left - 1)
        printf("%s%s", left == fields ? "not compared: " : ", ", rtr_cpulog_column_name((size_t)__builtin_ctz(left)));
    if (fields)
        printf(", only in %s\n", rtr_trace_name(log->trace));
}

static bool print_report(log_report *report, uint64_t context, rtr_error *error)
{
    print_verdict(report);
    if (report->diff->differs && !list_context(report, context, NULL, error))
        return false;
    for (int side = 0; side < 2; side++)
        if (report->parting[side].fields)
            cli_print_row(side ? "  B " : "  A ", &report->parting[side]);
    if (report->count)
        puts("fields");
    for (size_t i = 0; i < report->count; i++)
        print_field(report, report->order[i]);
    if (report->diff->log.cycle_offset)
        printf("B's cycles were taken to be %" PRId64 " ahead\n", report->diff->log.cycle_offset);
    print_one_sided(&report->logs[0], &report->logs[1]);
    print_one_sided(&report->logs[1], &report->logs[0]);
    return true;
}

static json_t *row_or_null(const rtr_cpulog_row *row)
{
    return row->fields ? cli_row_json(row) : json_null();
}

static bool add_to_json(log_report *report, uint64_t context, json_t *root, rtr_error *error)
{
    const rtr_cpulog_comparison *result = &report->diff->log;
    const rtr_cpulog_row *parting = report->parting;
    json_t *fields = json_array();
    for (size_t i = 0; i < report->count; i++) {
        size_t field = report->order[i];
        const rtr_cpulog_row *rows = report->firsts[field];
        json_array_append_new(fields,
                              json_pack("{ss sI sI sI sI}", "column", rtr_cpulog_column_name(field), "line_a",
                                        (json_int_t)line_of(&rows[0]), "line_b", (json_int_t)line_of(&rows[1]), "a",
                                        (json_int_t)rows[0].values[field], "b", (json_int_t)rows[1].values[field]));
    }
    json_t *before = json_array();
    bool ok = !report->diff->differs || list_context(report, context, before, error);
    json_object_set_new(root, "first_line",
                        report->diff->differs ? json_integer(line_of(&parting[!parting[0].fields])) : json_null());
    json_object_set_new(root, "log",
                        json_pack("{sI sI so so so so}", "equal_instructions", (json_int_t)result->agreed,
                                  "cycle_offset", (json_int_t)result->cycle_offset, "fields", fields, "a",
                                  row_or_null(&parting[0]), "b", row_or_null(&parting[1]), "before", before));
    return ok;
}

bool cli_report_log_diff(rtr_trace *const traces[2], const rtr_diff *diff, uint64_t context, json_t *report,
                         rtr_error *error)
{
    log_report gathered = {.diff = diff};
    bool ok = rtr_cpulog_open(traces[0], &gathered.logs[0], error) &&
              rtr_cpulog_open(traces[1], &gathered.logs[1], error) && gather(&gathered, error) &&
              (report ? add_to_json(&gathered, context, report, error) : print_report(&gathered, context, error));
    rtr_cpulog_close(&gathered.logs[0]);
    rtr_cpulog_close(&gathered.logs[1]);
    return ok;
}
