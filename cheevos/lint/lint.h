/* Finds logic that cannot be what its author meant. docs/lint.md lists the rules.
 *
 *     rtr_findings findings = {0};
 *     rtr_lint_set(set, rtr_console_map_find("nes"), &findings, error);
 *     rtr_lint_trace(set, trace, &findings, &unchecked, error);
 *     rtr_findings_free(&findings);
 */
#ifndef RTR_CHEEVOS_LINT_LINT_H
#define RTR_CHEEVOS_LINT_LINT_H

#include "cheevos/pieces.h"
#include "trace/model/map.h"

typedef enum rtr_rule {
    RTR_RULE_NO_SUCH_ADDRESS,
    RTR_RULE_NOTHING_REMEMBERED,
    RTR_RULE_NEVER_TRUE,
    RTR_RULE_CONFLICT,
    RTR_RULE_ALWAYS_TRUE,
    RTR_RULE_OPEN_CHAIN,
    RTR_RULE_NOTHING_MEASURED,
    RTR_RULE_NO_HIT_TARGET,
    RTR_RULE_POINTER,
    RTR_RULE_MIXED_SIZES,
    RTR_RULE_MASK,
    RTR_RULE_NO_CHANGE,
    RTR_RULE_UNSAFE_ADDRESS,
    RTR_RULE_REDUNDANT,
    RTR_RULE_NEEDLESS_RESET,
    RTR_RULE_MISREAD,
    RTR_RULE_SINGLE_FRAME,
    RTR_RULE_AFTER_RESET,
    RTR_RULE_AFTER_LOAD,
    RTR_RULE_COUNT,
} rtr_rule;

typedef enum rtr_severity {
    RTR_SEVERITY_NOTE, /* the logic is sound, and RetroAchievements' validator objects all the same */
    RTR_SEVERITY_WARNING,
    RTR_SEVERITY_ERROR, /* that part of the logic cannot work */
} rtr_severity;

const char *rtr_rule_name(rtr_rule rule);
rtr_severity rtr_rule_severity(rtr_rule rule);

/* It borrows from the set. */
typedef struct rtr_finding {
    rtr_rule rule;
    rtr_piece piece;
    const rtr_condition *condition; /* NULL for the piece as a whole */
    const rtr_condition *other;     /* that it is at odds with, or NULL */
    char *message;
    char *trace; /* that shows it, on that frame; or NULL */
    uint64_t frame;
} rtr_finding;

typedef RTR_ARRAY(rtr_finding) rtr_findings;

/* The console that the set's files name, or NULL. */
const rtr_console_map *rtr_set_console(const rtr_set *set);

/* These add to the list. Without a console, addresses are not checked. */
bool rtr_lint_set(const rtr_set *set, const rtr_console_map *console, rtr_findings *findings, rtr_error *error);
/* Adds no finding that an earlier trace gave. The achievements whose trigger rests on unrecorded memory cannot be
 * checked, and are counted in `unchecked`. */
bool rtr_lint_trace(const rtr_set *set, rtr_trace *trace, rtr_findings *findings, size_t *unchecked, rtr_error *error);
void rtr_findings_free(rtr_findings *findings);

/* A line for each, in the form that editors know from compilers. */
void rtr_findings_put(const rtr_findings *findings, rtr_buffer *text);
json_t *rtr_findings_json(const rtr_findings *findings);

#endif
