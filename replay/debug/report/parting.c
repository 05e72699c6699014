#include "replay/debug/report/parting.h"

#include "replay/debug/report/spot.h"

const char *rtr_change_actor_name(const rtr_watched_change *change)
{
    return change->culprit == RTR_CULPRIT_WRITE ? change->name : "no write of the program's";
}

static json_t *spot_json(rtr_source_map map, const rtr_spot *spot)
{
    json_t *object = json_object();
    rtr_json_add_spot(object, map, spot);
    return object;
}

static json_t *steps_json(const rtr_parting_desc *desc, const rtr_parting *parting)
{
    static const char *const kinds[] = {
        [RTR_PARTS_NOWHERE] = "nowhere",  [RTR_PARTS_EARLIER] = "earlier",  [RTR_PARTS_IN_CODE] = "code",
        [RTR_PARTS_IN_RESULT] = "result", [RTR_PARTS_IN_LENGTH] = "length", [RTR_PARTS_UNCOMPARED] = "not compared",
    };
    json_t *object = json_pack("{sI ss}", "frame", (json_int_t)desc->runs[0].frame, "parts", kinds[parting->kind]);
    if (parting->kind == RTR_PARTS_NOWHERE || parting->kind == RTR_PARTS_EARLIER ||
        parting->kind == RTR_PARTS_UNCOMPARED)
        return object;
    rtr_json_add_spot(object, desc->runs[0].source,
                      parting->kind == RTR_PARTS_IN_CODE ? &parting->spots[0] : &parting->cause);
    if (parting->kind == RTR_PARTS_IN_LENGTH)
        return object;
    json_object_set_new(object, "a", spot_json(desc->runs[0].source, &parting->spots[0]));
    json_object_set_new(object, "b", spot_json(desc->runs[1].source, &parting->spots[1]));
    return object;
}

static json_t *change_json(const rtr_parting_desc *desc, const rtr_parting *parting, size_t run)
{
    if (!parting->has_change[run])
        return json_null();
    const rtr_watched_change *change = &parting->changes[run];
    size_t index = parting->changed_index[run];
    json_t *object = json_pack("{sI si si}", "address", (json_int_t)desc->runs[run].addresses[index], "before",
                               change->before[index], "value", change->after[index]);
    rtr_json_add_actor(object, change->actor, rtr_change_actor_name(change));
    rtr_json_add_spot(object, desc->runs[run].source, change->has_spot ? &change->spot : NULL);
    return object;
}

void rtr_json_add_parting(json_t *object, const rtr_parting_desc *desc, const rtr_parting *parting)
{
    json_object_set_new(object, "first_instruction", steps_json(desc, parting));
    json_object_set_new(object, "first_write",
                        json_pack("{so so}", "a", change_json(desc, parting, 0), "b", change_json(desc, parting, 1)));
}
