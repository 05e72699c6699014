/* Running the rules, and showing what they find. */
#include "cheevos/lint/rules.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 256 };

static const struct {
    const char *name;
    rtr_severity severity;
} rules[RTR_RULE_COUNT] = {
    [RTR_RULE_NO_SUCH_ADDRESS] = {"no-such-address", RTR_SEVERITY_ERROR},
    [RTR_RULE_NOTHING_REMEMBERED] = {"nothing-remembered", RTR_SEVERITY_ERROR},
    [RTR_RULE_NEVER_TRUE] = {"never-true", RTR_SEVERITY_ERROR},
    [RTR_RULE_CONFLICT] = {"conflict", RTR_SEVERITY_ERROR},
    [RTR_RULE_ALWAYS_TRUE] = {"always-true", RTR_SEVERITY_WARNING},
    [RTR_RULE_OPEN_CHAIN] = {"open-chain", RTR_SEVERITY_WARNING},
    [RTR_RULE_NOTHING_MEASURED] = {"nothing-measured", RTR_SEVERITY_WARNING},
    [RTR_RULE_NO_HIT_TARGET] = {"no-hit-target", RTR_SEVERITY_WARNING},
    [RTR_RULE_POINTER] = {"pointer", RTR_SEVERITY_WARNING},
    [RTR_RULE_MIXED_SIZES] = {"mixed-sizes", RTR_SEVERITY_WARNING},
    [RTR_RULE_MASK] = {"mask", RTR_SEVERITY_WARNING},
    [RTR_RULE_NO_CHANGE] = {"no-change", RTR_SEVERITY_WARNING},
    [RTR_RULE_UNSAFE_ADDRESS] = {"unsafe-address", RTR_SEVERITY_WARNING},
    [RTR_RULE_REDUNDANT] = {"redundant", RTR_SEVERITY_WARNING},
    [RTR_RULE_NEEDLESS_RESET] = {"needless-reset", RTR_SEVERITY_WARNING},
    [RTR_RULE_MISREAD] = {"misread", RTR_SEVERITY_NOTE},
    [RTR_RULE_SINGLE_FRAME] = {"single-frame", RTR_SEVERITY_WARNING},
    [RTR_RULE_AFTER_RESET] = {"after-reset", RTR_SEVERITY_WARNING},
    [RTR_RULE_AFTER_LOAD] = {"after-load", RTR_SEVERITY_WARNING},
};

static const char *const severity_names[] = {"note", "warning", "error"};

const char *rtr_rule_name(rtr_rule rule)
{
    return rules[rule].name;
}

rtr_severity rtr_rule_severity(rtr_rule rule)
{
    return rules[rule].severity;
}

void rtr_lint_add(rtr_linter *linter, rtr_finding finding, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    finding.piece = linter->piece;
    finding.message = strdup(message);
    if (finding.message && RTR_ARRAY_PUSH(*linter->findings, finding))
        return;
    free(finding.message);
    free(finding.trace);
    linter->failed = true;
}

const rtr_console_map *rtr_set_console(const rtr_set *set)
{
    const rtr_console_map *console = NULL;
    for (size_t i = 0; set->console_id && (console = rtr_console_map_at(i)); i++)
        if (console->achievements_id == set->console_id)
            break;
    return console;
}

static int compare_findings(const void *a, const void *b)
{
    const rtr_finding *left = a;
    const rtr_finding *right = b;
    if (left->condition != right->condition)
        return RTR_COMPARE(left->condition, right->condition);
    if (left->rule != right->rule)
        return RTR_COMPARE(left->rule, right->rule);
    return strcmp(left->message, right->message);
}

static void lint_piece(rtr_linter *linter)
{
    const rtr_logic *logic = linter->piece.logic;
    const rtr_condition *end = RTR_ARRAY_END(logic->conditions);
    rtr_findings *findings = linter->findings;
    size_t before = findings->count;
    linter->has_hit_targets = false;
    for (const rtr_condition *each = logic->conditions.items; each != end; each++)
        linter->has_hit_targets |= each->target != 0;
    for (rtr_group group = {logic->conditions.items, logic->conditions.items}; group.first != end;
         group.first = group.end) {
        while (group.end != end && group.end->group == group.first->group)
            group.end++;
        rtr_lint_flags(linter, group);
        rtr_lint_operands(linter, group);
        rtr_lint_ranges(linter, group);
    }
    rtr_lint_pairs(linter);
    if (findings->count > before)
        qsort(findings->items + before, findings->count - before, sizeof(rtr_finding), compare_findings);
}

bool rtr_lint_set(const rtr_set *set, const rtr_console_map *console, rtr_findings *findings, rtr_error *error)
{
    rtr_pieces pieces = {0};
    rtr_linter linter = {.console = console, .findings = findings};
    bool ok = rtr_set_list_pieces(set, &pieces, error);
    for (size_t i = 0; ok && i < pieces.count; i++) {
        linter.piece = pieces.items[i];
        lint_piece(&linter);
        ok = !linter.failed || rtr_fail_memory(error);
    }
    free(pieces.items);
    return ok;
}

void rtr_findings_free(rtr_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->items[i].message);
        free(findings->items[i].trace);
    }
    free(findings->items);
    *findings = (rtr_findings){0};
}

void rtr_findings_put(const rtr_findings *findings, rtr_buffer *text)
{
    for (const rtr_finding *each = findings->items; each != RTR_ARRAY_END(*findings); each++) {
        rtr_piece_put_place(&each->piece, each->condition, text);
        rtr_buffer_printf(text, ": %s: ", severity_names[rtr_rule_severity(each->rule)]);
        rtr_piece_put_name(&each->piece, text);
        if (each->condition) {
            rtr_buffer_printf(text, ", ");
            rtr_condition_put(each->piece.logic, each->condition, text);
        }
        if (each->trace)
            rtr_buffer_printf(text, ", at frame %" PRIu64 " of %s", each->frame, each->trace);
        rtr_buffer_printf(text, ": %s [%s]\n", each->message, rtr_rule_name(each->rule));
    }
}

static json_t *finding_json(const rtr_finding *finding)
{
    json_t *json = rtr_piece_json(&finding->piece, finding->condition);
    json_object_set_new(json, "rule", json_string(rtr_rule_name(finding->rule)));
    json_object_set_new(json, "severity", json_string(severity_names[rtr_rule_severity(finding->rule)]));
    json_object_set_new(json, "message", rtr_json_string(finding->message));
    if (finding->other) {
        size_t number = rtr_condition_number(finding->piece.logic, finding->other);
        json_object_set_new(json, "other_condition", json_integer((json_int_t)number));
    }
    if (finding->trace) {
        json_object_set_new(json, "trace", rtr_json_string(finding->trace));
        json_object_set_new(json, "frame", json_integer((json_int_t)finding->frame));
    }
    return json;
}

json_t *rtr_findings_json(const rtr_findings *findings)
{
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++)
        json_array_append_new(list, finding_json(&findings->items[i]));
    return list;
}
