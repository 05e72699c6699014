/* Triggers and values as they are written: groups of conditions. */
#ifndef RTR_CHEEVOS_LOGIC_H
#define RTR_CHEEVOS_LOGIC_H

#include "cheevos/bounds.h"
#include "cheevos/number.h"
#include "trace/base/buffer.h"

typedef enum rtr_operand_kind {
    RTR_OPERAND_INTEGER,
    RTR_OPERAND_FLOAT,
    RTR_OPERAND_RECALL,
    RTR_OPERAND_MEMORY, /* this and the rest read memory */
    RTR_OPERAND_DELTA,
    RTR_OPERAND_PRIOR,
    RTR_OPERAND_BCD,
    RTR_OPERAND_INVERTED,
} rtr_operand_kind;

typedef struct rtr_operand {
    rtr_operand_kind kind;
    rtr_size size;
    uint32_t value; /* an address, an integer, or a float's bits */
} rtr_operand;

typedef enum rtr_flag {
    /* These end a chain. */
    RTR_FLAG_NONE,
    RTR_FLAG_PAUSE_IF,
    RTR_FLAG_RESET_IF,
    RTR_FLAG_TRIGGER,
    RTR_FLAG_MEASURED,
    RTR_FLAG_MEASURED_IF,
    /* These pass their truth or hits to the next condition. */
    RTR_FLAG_AND_NEXT,
    RTR_FLAG_OR_NEXT,
    RTR_FLAG_RESET_NEXT_IF,
    RTR_FLAG_ADD_HITS,
    RTR_FLAG_SUB_HITS,
    /* These only compute a number. */
    RTR_FLAG_ADD_SOURCE,
    RTR_FLAG_SUB_SOURCE,
    RTR_FLAG_ADD_ADDRESS,
    RTR_FLAG_REMEMBER,
} rtr_flag;

/* A group runs its chains in this order, which goes by each chain's last condition. */
typedef enum rtr_phase {
    RTR_PHASE_PAUSE,
    RTR_PHASE_RESET,
    RTR_PHASE_TARGET,
    RTR_PHASE_MEASURE,
    RTR_PHASE_OTHER,
    RTR_PHASE_COUNT,
} rtr_phase;

typedef struct rtr_condition {
    rtr_flag flag;
    rtr_operand left;
    rtr_operator op;
    rtr_operand right;
    uint32_t target; /* of hits; 0 for none */
    rtr_phase phase;
    uint32_t group;  /* 0 is a trigger's core; a value is the largest of its groups */
    uint32_t offset; /* where it is in the logic's text */
    uint32_t length;
} rtr_condition;

/* Where a text begins in a file. Lines and columns count from 1, and either is 0 when it is not known. */
typedef struct rtr_origin {
    const char *file;
    size_t line;
    size_t column;
} rtr_origin;

typedef struct rtr_logic {
    char *text;
    rtr_origin origin; /* the set owns the file's name */
    RTR_ARRAY(rtr_condition) conditions;
    uint32_t group_count; /* a group may be empty */
    bool measures;
    bool as_percent;
    uint32_t measured_target;
} rtr_logic;

/* As the bounds count it. */
static inline size_t rtr_logic_size(const rtr_logic *logic)
{
    return logic->conditions.count + logic->group_count;
}

static inline bool rtr_flag_ends_chain(rtr_flag flag)
{
    return flag < RTR_FLAG_AND_NEXT;
}

static inline bool rtr_flag_computes(rtr_flag flag)
{
    return flag >= RTR_FLAG_ADD_SOURCE;
}

static inline bool rtr_operand_reads(const rtr_operand *operand)
{
    return operand->kind >= RTR_OPERAND_MEMORY;
}

static inline bool rtr_operand_is_literal(const rtr_operand *operand)
{
    return operand->kind <= RTR_OPERAND_FLOAT;
}

static inline bool rtr_flag_adds(rtr_flag flag)
{
    return flag == RTR_FLAG_ADD_SOURCE || flag == RTR_FLAG_SUB_SOURCE;
}

/* Such as "PauseIf"; "" for none. */
const char *rtr_flag_name(rtr_flag flag);

/* These fill in an empty logic, and move `*text` to the first byte they cannot take, which after a failure is the place
 * of the mistake. The logic needs freeing either way. */
bool rtr_parse_trigger(const char **text, rtr_logic *trigger, rtr_error *error);
bool rtr_parse_value(const char **text, rtr_logic *value, rtr_error *error);
/* Fails unless only blanks are left. */
bool rtr_parse_end(const char *text, rtr_error *error);
void rtr_logic_free(rtr_logic *logic);

#endif
