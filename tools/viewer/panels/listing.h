/* The rows of a 6502's listing, as the page shows them. */
#ifndef RTR_TOOLS_VIEWER_PANELS_LISTING_H
#define RTR_TOOLS_VIEWER_PANELS_LISTING_H

#include "replay/debug/instructions.h"
#include "trace/base/json.h"

typedef struct view_listing {
    json_t *rows;
    const rtr_symbols *symbols; /* may be NULL */
} view_listing;

/* An rtr_listing_visitor, for a view_listing. */
bool view_listing_add(void *listing, const rtr_listed *listed);

#endif
