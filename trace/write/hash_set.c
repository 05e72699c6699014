#include "trace/write/hash_set.h"

#include <stdlib.h>

static uint64_t *find_slot(const rtr_hash_set *set, uint64_t hash)
{
    size_t index = hash & (set->capacity - 1);
    while (set->slots[index] && set->slots[index] != hash)
        index = (index + 1) & (set->capacity - 1);
    return &set->slots[index];
}

static bool grow(rtr_hash_set *set)
{
    rtr_hash_set larger = {.capacity = set->capacity ? set->capacity * 2 : 256, .count = set->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            *find_slot(&larger, set->slots[i]) = set->slots[i];
    free(set->slots);
    *set = larger;
    return true;
}

bool rtr_hash_set_add(rtr_hash_set *set, uint64_t hash)
{
    if (set->count * 2 >= set->capacity && !grow(set))
        return true;
    uint64_t *slot = find_slot(set, hash);
    if (*slot)
        return false;
    *slot = hash;
    set->count++;
    return true;
}
