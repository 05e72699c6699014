#include "cheevos/variant.h"

#include <stdlib.h>
#include <string.h>

bool rtr_variant_make(const rtr_logic *original, rtr_logic *variant, rtr_error *error)
{
    size_t count = original->conditions.count;
    *variant = *original;
    variant->conditions.items = calloc(count + 1, sizeof(rtr_condition));
    if (!variant->conditions.items)
        return rtr_fail_memory(error);
    if (count)
        memcpy(variant->conditions.items, original->conditions.items, count * sizeof(rtr_condition));
    return true;
}

void rtr_variant_free(rtr_logic *variant)
{
    free(variant->conditions.items);
}

/* A sum that leads up to it becomes an unsigned integer, so this holds whatever the sum is. */
void rtr_condition_force(rtr_condition *condition, bool truth)
{
    condition->left = condition->right = (rtr_operand){.kind = RTR_OPERAND_INTEGER};
    condition->op = truth ? RTR_OP_AT_LEAST : RTR_OP_LESS;
}
