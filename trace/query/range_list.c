#include "trace/query/range_list.h"

#include "trace/base/file.h"
#include "trace/base/text.h"
#include "trace/query/value.h"

#include <stdlib.h>
#include <string.h>

static bool add_range(const rtr_trace *trace, rtr_space space, rtr_range range, rtr_ranges *chosen, bool *found)
{
    for (uint64_t address = range.address, size; address < rtr_range_end(range); address += size) {
        rtr_place place = rtr_trace_locate(trace, space, address);
        size = RTR_MIN(place.size, rtr_range_end(range) - address);
        if (place.kind != RTR_PLACE_RECORDED)
            continue;
        *found = true;
        if (!rtr_ranges_add(chosen, (rtr_range){place.address, (uint32_t)size}))
            return false;
    }
    return true;
}

bool rtr_trace_add_recorded(const rtr_trace *trace, rtr_space space, const rtr_ranges *addresses, rtr_ranges *chosen,
                            rtr_error *error)
{
    for (size_t i = 0; i < addresses->count; i++)
        if (!add_range(trace, space, addresses->items[i], chosen, &(bool){false}))
            return rtr_fail_memory(error);
    rtr_ranges_tidy(chosen);
    return true;
}

static bool add_word(const rtr_trace *trace, const char *word, rtr_ranges *chosen, rtr_error *error)
{
    rtr_range range;
    bool found = false;
    if (!rtr_range_parse(trace, word, &range, error))
        return false;
    if (!add_range(trace, RTR_SPACE_ALL, range, chosen, &found))
        return rtr_fail_memory(error);
    if (!found)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no memory is recorded at %s", rtr_trace_name(trace), word);
    return true;
}

bool rtr_range_list_parse(const rtr_trace *trace, const char *list, rtr_ranges *chosen, rtr_error *error)
{
    for (;; list++) {
        size_t length = strcspn(list, ",");
        char *word = rtr_format("%.*s", (int)length, list);
        bool ok = word ? add_word(trace, rtr_text_trim(word), chosen, error) : rtr_fail_memory(error);
        free(word);
        if (!ok)
            return false;
        list += length;
        if (!*list)
            break;
    }
    rtr_ranges_tidy(chosen);
    return true;
}
