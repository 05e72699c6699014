#include "replay/debug/report/writes.h"

#include "replay/debug/report/listed.h"
#include "replay/debug/report/spot.h"

#include <stdlib.h>

typedef struct write_list {
    rtr_source_map source;
    json_t *writes;
} write_list;

static void add_bus_write(void *user, const rtr_bus_write *write, const rtr_backtrace *backtrace)
{
    const write_list *list = user;
    json_t *object = json_pack("{si sI sI so}", "value", write->value, "cycle", (json_int_t)write->cycle, "frame",
                               (json_int_t)write->frame, "instruction", rtr_listed_json(&write->instruction));
    if (write->has_beam) {
        json_object_set_new(object, "scanline", json_integer(write->beam.line));
        json_object_set_new(object, "dot", json_integer(write->beam.dot));
    }
    rtr_json_add_stack(object, list->source, backtrace);
    json_array_append_new(list->writes, object);
}

static void add_found_write(const write_list *list, rtr_value_size size, const rtr_found_write *write)
{
    json_t *object = json_pack("{sI so so}", "frame", (json_int_t)write->frame, "before",
                               rtr_scalar_json(rtr_scalar_of(size, write->before)), "value",
                               rtr_scalar_json(rtr_scalar_of(size, write->after)));
    if (write->was_replayed)
        rtr_json_add_actor(object, write->actor, write->name);
    rtr_json_add_spot(object, list->source, write->has_spot ? &write->spot : NULL);
    json_array_append_new(list->writes, object);
}

bool rtr_writes_json(const rtr_write_question *question, json_t **report, rtr_error *error)
{
    write_list list = {rtr_trace_source_map(question->trace), json_array()};
    if (question->asks_bus) {
        *report = json_pack("{sI so}", "address", (json_int_t)question->address, "writes", list.writes);
        return *report ? rtr_write_question_ask_bus(question, add_bus_write, &list, error) : rtr_fail_memory(error);
    }
    rtr_found_writes found;
    bool ok = rtr_write_question_ask_replay(question, &found, error);
    for (size_t i = 0; i < found.writes.count; i++)
        add_found_write(&list, question->value.size, &found.writes.items[i]);
    *report = json_pack("{sI sb so}", "address", (json_int_t)found.address, "only_frames", found.only_frames, "writes",
                        list.writes);
    free(found.writes.items);
    return ok;
}
