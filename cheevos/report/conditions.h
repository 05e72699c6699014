/* One trigger's or value's conditions after a frame, with their values and code notes, as text and as JSON. */
#ifndef RTR_CHEEVOS_REPORT_CONDITIONS_H
#define RTR_CHEEVOS_REPORT_CONDITIONS_H

#include "cheevos/results.h"
#include "trace/base/json.h"

typedef struct rtr_listing {
    const rtr_notes *notes;
    const rtr_logic *logic;
    bool is_value;
    const rtr_condition_status *statuses;
} rtr_listing;

/* Whether the condition keeps a trigger from holding, or a value from measuring. */
bool rtr_listing_holds_back(const rtr_listing *listing, size_t condition);
/* The same for every condition, in one pass. */
void rtr_listing_mark_obstacles(const rtr_listing *listing, bool *holds_back);

/* Every condition, under the names of its groups. With a title, a lone group goes without its name. */
void rtr_listing_put(const rtr_listing *listing, bool has_title, rtr_buffer *text);
/* An indented line for each condition that holds it back, or may. */
void rtr_listing_put_obstacles(const rtr_listing *listing, rtr_buffer *text);
json_t *rtr_listing_json(const rtr_listing *listing);

void rtr_put_number(rtr_number number, bool is_unknown, rtr_buffer *text);
json_t *rtr_number_json(rtr_number number, bool is_unknown);

#endif
