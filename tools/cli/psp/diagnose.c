/* retrace diagnose: why a PSP program stopped, hangs or shows nothing. */
#include "replay/debug/fault.h"
#include "tools/checks/diagnosis.h"
#include "tools/cli/cpu/spot.h"
#include "tools/cli/machines.h"

#include <ctype.h>
#include <string.h>

enum { KEY_TOP = CLI_OWN_KEY, DEFAULT_TOP = 10 };

extern const cli_command cli_diagnose_command;

/* The one part of the report that takes a replay, and so the content. */
typedef struct fault {
    bool has_happened;
    bool is_known;
    rtr_error why_not;
    rtr_source_map map;
    rtr_spot spot;
} fault;

static long long number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The guest chose this text, so its control characters do not reach the terminal. */
static void print_text(const json_t *object, const char *key, int width)
{
    for (const char *text = json_string_value(json_object_get(object, key)); text && *text; text++, width--)
        putchar(iscntrl((unsigned char)*text) ? ' ' : *text);
    printf("%*s", RTR_MAX(width, 0), "");
}

static void print_event(const char *label, const json_t *event, const char *key)
{
    printf("%-14s frame %lld: ", label, number(event, "frame"));
    print_text(event, key, 0);
    putchar('\n');
}

static void print_import(const json_t *entry)
{
    if (!json_is_string(json_object_get(entry, "import")))
        return;
    fputs(" (", stdout);
    print_text(entry, "import", 0);
    putchar(')');
}

static void print_failure(const json_t *failure)
{
    printf("frame %lld: ", number(failure, "frame"));
    print_text(failure, "name", 0);
    print_import(failure);
    if (json_is_string(json_object_get(failure, "path"))) {
        putchar(' ');
        print_text(failure, "path", 0);
    }
    printf(": %s (%s)", json_string_value(json_object_get(failure, "meaning")),
           json_string_value(json_object_get(failure, "error")));
    if (number(failure, "count") > 1)
        printf(", the last of %lld times", number(failure, "count"));
    putchar('\n');
}

static void print_failures(const json_t *findings, bool has_faulted)
{
    const json_t *failures = json_object_get(findings, "failed_calls");
    printf("\n%s%s\n", has_faulted ? "The calls that failed last before the fault" : "The calls that failed last",
           json_array_size(failures) ? "" : ": none");
    for (size_t i = 0; i < json_array_size(failures); i++) {
        fputs("  ", stdout);
        print_failure(json_array_get(failures, i));
    }
}

static void print_summary(const json_t *findings)
{
    const json_t *stop = json_object_get(findings, "stop"), *screen = json_object_get(findings, "screen");
    printf("%-14s ", "Program");
    print_text(findings, "content", 0);
    if (json_is_string(json_object_get(findings, "title"))) {
        printf(": ");
        print_text(findings, "title", 0);
    }
    printf("\n%-14s %lld (%lld to %lld)\n", "Frames", number(findings, "frames"), number(findings, "first_frame"),
           number(findings, "last_frame"));
    printf("%-14s %lld\n", "Instructions", number(findings, "instructions"));
    if (json_is_null(stop))
        printf("%-14s no; no fault\n", "Stopped");
    else
        print_event("Stopped", stop, "reason");
    const json_t *failures = json_object_get(findings, "failed_calls");
    if (!json_is_null(stop) && json_array_size(failures)) {
        printf("%-14s ", "Last failure");
        print_failure(json_array_get(failures, json_array_size(failures) - 1));
    }
    printf("%-14s %lld display lists, %lld primitives\n", "Drawing", number(findings, "display_lists"),
           number(findings, "primitives"));
    bool blank = json_is_true(json_object_get(screen, "blank"));
    bool off = strcmp(json_string_value(json_object_get(screen, "shows")), "off") == 0;
    printf("%-14s %s since frame %lld%s\n", "Picture",
           off     ? "blank (no frame buffer is set)"
           : blank ? "blank (all of one colour)"
                   : "not blank",
           number(screen, "since_frame"),
           json_is_true(json_object_get(screen, "ever_showed_picture")) ? "" : "; nothing was ever shown");
    if (!json_is_null(json_object_get(findings, "last_dialog")))
        print_event("Last dialog", json_object_get(findings, "last_dialog"), "text");
}

static void print_source(const json_t *entry)
{
    const json_t *source = json_object_get(entry, "source");
    if (json_is_string(json_object_get(source, "function"))) {
        fputs("  in ", stdout);
        print_text(source, "function", 0);
    }
    if (json_is_string(json_object_get(source, "file"))) {
        fputs(" at ", stdout);
        print_text(source, "file", 0);
        printf(":%lld", number(source, "line"));
    }
}

static void print_threads(const json_t *findings)
{
    static const struct {
        const char *key, *title;
        int width;
    } columns[] = {{"uid", "uid", 12}, {"name", "name", 24},   {"priority", "priority", 9},
                   {"pc", "pc", 12},   {"state", "state", 10}, {"waits_for", "waits for", 0}};
    printf("\nThreads at frame %lld\n", number(findings, "threads_frame"));
    for (size_t i = 0; i < RTR_COUNT(columns); i++)
        printf("%s%-*s", i ? " " : "  ", columns[i].width, columns[i].title);
    const json_t *threads = json_object_get(findings, "threads");
    for (size_t row = 0; row < json_array_size(threads); row++) {
        for (size_t i = 0; i < RTR_COUNT(columns); i++) {
            fputs(i ? " " : "\n  ", stdout);
            print_text(json_array_get(threads, row), columns[i].key, columns[i].width);
        }
        print_source(json_array_get(threads, row));
    }
    putchar('\n');
}

static void print_ranking(const char *title, const json_t *list, long long total, const char *key)
{
    printf("\n%s%s\n", title, json_array_size(list) ? "" : ": none");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        printf("  %10lld %5.1f%%  from frame %-7lld ", number(entry, "count"),
               100 * (double)number(entry, "count") / (double)total, number(entry, "first_frame"));
        print_text(entry, key, 0);
        print_import(entry);
        print_source(entry);
        putchar('\n');
    }
}

static void find_fault(const cli_call *call, rtr_trace *trace, const json_t *findings, fault *found)
{
    const json_t *stop = json_object_get(findings, "stop");
    rtr_replay_desc desc = cli_replay_desc(call);
    *found = (fault){.has_happened = json_is_true(json_object_get(stop, "fault"))};
    if (!found->has_happened)
        return;
    found->map = rtr_trace_source_map(trace);
    found->is_known =
        rtr_fault_find(trace, &desc, found->map, (uint64_t)number(stop, "frame"), &found->spot, &found->why_not);
}

static json_t *fault_json(const fault *found)
{
    if (!found->has_happened)
        return json_null();
    if (!found->is_known)
        return json_pack("{so}", "unknown", rtr_json_string(found->why_not.message));
    json_t *object = json_object();
    rtr_json_add_spot(object, found->map, &found->spot);
    return object;
}

static void print_fault(const fault *found)
{
    if (found->is_known) {
        puts("\nThe fault");
        cli_print_spot("  ", found->map, &found->spot);
    } else if (found->has_happened) {
        printf("\nThe fault's registers and call stack are unknown: %s\n", found->why_not.message);
    }
}

static void print_findings(const json_t *findings, const fault *found)
{
    print_summary(findings);
    print_failures(findings, found->has_happened);
    print_ranking("Missing files", json_object_get(findings, "missing_files"), number(findings, "missing_file_count"),
                  "path");
    print_fault(found);
    print_threads(findings);
    print_ranking("Unimplemented calls", json_object_get(findings, "unimplemented"),
                  number(findings, "unimplemented_count"), "name");
    print_ranking("Most frequent calls", json_object_get(findings, "calls"), number(findings, "call_count"), "name");
    print_ranking("Hot PCs, by samples", json_object_get(findings, "hot_pcs"), number(findings, "pc_samples"), "pc");
}

static int run(int argc, char **argv)
{
    size_t top = DEFAULT_TOP;
    cli_call call = cli_parse(&cli_diagnose_command, argc, argv, &top);
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    uint64_t frame;
    json_t *findings;
    bool ok = cli_frame(&call, trace, &frame) && diagnosis_make(trace, frame, top, &findings, &call.error);
    fault found;
    if (ok)
        find_fault(&call, trace, findings, &found);
    if (ok && call.json) {
        json_object_set_new(findings, "fault", fault_json(&found));
        cli_print_json(findings);
    } else if (ok) {
        print_findings(findings, &found);
        json_decref(findings);
    }
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

static void parse(int key, char *argument, const cli_parser *parser)
{
    (void)key;
    *(size_t *)parser->input = cli_number(parser, "--top", argument, 1, CLI_ANY_NUMBER);
}

static const cli_option options[] = {
    {"top", KEY_TOP, "N", "List this many calls and PCs (default 10)"},
    {0},
};

const cli_command cli_diagnose_command = {
    .name = "diagnose",
    .summary = "Explain a PSP run: faults, failed calls, threads, hot code and drawing",
    .operands = "TRACE",
    .help =
        "It reads the trace up to --at or the last frame. Only a fault's registers and call stack need the content.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_AT | CLI_MACHINE | CLI_CONTENT,
    .options = options,
    .parse = parse,
    .run = run,
};
