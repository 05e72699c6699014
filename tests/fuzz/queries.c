/* The target for what people type: a value, a list of ranges, or a condition of a search. */
#include "tests/fuzz/targets.h"
#include "trace/query/pointer_search.h"
#include "trace/query/range_list.h"
#include "trace/query/search.h"
#include "trace/write/emit.h"

#include <stdlib.h>
#include <string.h>

static bool make_trace(rtr_trace **trace)
{
    uint8_t ram[0x800] = {1, 2, 3};
    rtr_writer *writer;
    if (!rtr_writer_create_memory("input", RTR_EFFORT_QUICK, &writer, &fuzz_error))
        return false;
    rtr_writer_set_console(writer, "nes");
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    rtr_writer_add_signal(writer, "pad.0");
    rtr_writer_mark(writer, "start");
    rtr_writer_end_frame(writer, &fuzz_error);
    ram[2] = 0;
    rtr_writer_end_frame(writer, &fuzz_error);
    return rtr_writer_finish_memory(writer, trace, &fuzz_error);
}

static bool search(rtr_trace *trace, rtr_search_condition condition, const char *range)
{
    rtr_search_desc desc = {{condition}, 1, {.bytes = 2, .kind = 's'}, range, 10, false};
    rtr_search_result result;
    bool ok = rtr_search(trace, &desc, &result, &fuzz_error);
    free(result.addresses.items);
    return ok;
}

bool fuzz_queries(const uint8_t *bytes, size_t size)
{
    rtr_trace *trace;
    if (!make_trace(&trace))
        return false;
    char *text = strndup((const char *)bytes, size);
    rtr_change *changes = NULL;
    bool accepted = rtr_trace_read_history(trace, text, 0, 1, &changes, &(size_t){0}, &fuzz_error);
    accepted |= search(trace, (rtr_search_condition){RTR_SEARCH_STILL, "0..1"}, text);
    accepted |= search(trace, (rtr_search_condition){RTR_SEARCH_ROSE, text}, NULL);
    accepted |= search(trace, (rtr_search_condition){RTR_SEARCH_EQUALS, text}, NULL);
    rtr_pointer_search_desc pointers = {.targets = {text}, .target_count = 1, .size = RTR_SIZE_OF_BYTE, .limit = 3};
    rtr_pointer_search_result chains;
    accepted |= rtr_pointer_search(trace, &pointers, &chains, &fuzz_error);
    rtr_pointer_search_free(&chains);
    rtr_ranges chosen = {0};
    accepted |= rtr_range_list_parse(trace, text, &chosen, &fuzz_error);
    free(chosen.items);
    free(changes);
    free(text);
    rtr_trace_close(trace);
    return accepted;
}
