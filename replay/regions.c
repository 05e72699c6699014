#include "replay/regions.h"

#include "trace/model/names.h"

#include <stdlib.h>

static void forget_columns(rtr_regions *regions)
{
    for (size_t i = 0; i < regions->columns.count; i++)
        rtr_partial_memory_close(regions->columns.items[i].partial);
    regions->columns.count = 0;
}

static rtr_range range_of(const rtr_region *region)
{
    return (rtr_range){region->address, (uint32_t)RTR_MIN(region->size, UINT32_MAX)};
}

static bool add_region(const rtr_regions *regions, const rtr_region *region, rtr_writer *writer,
                       rtr_region_column *added, rtr_error *error)
{
    rtr_range range = range_of(region);
    rtr_ranges whole = {.items = &range, .count = 1};
    rtr_ranges kept = {0};
    bool ok = rtr_ranges_subtract(&whole, &regions->left_out, &kept) || rtr_fail_memory(error);
    rtr_partial_desc desc = {region->name, region->flags, &whole, &kept, .needs_check = true};
    if (ok && rtr_ranges_size(&kept) == range.size)
        added->column = rtr_writer_add_region(writer, region);
    else if (ok)
        ok = rtr_partial_memory_open(writer, &desc, &added->partial, error);
    free(kept.items);
    return ok;
}

bool rtr_regions_attach(rtr_regions *regions, const rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    forget_columns(regions);
    for (size_t i = 0; i < machine->region_count; i++) {
        if (!RTR_ARRAY_PUSH(regions->columns, (rtr_region_column){0}))
            return rtr_fail_memory(error);
        if (!add_region(regions, &machine->regions[i], writer, &regions->columns.items[i], error))
            return false;
    }
    return true;
}

bool rtr_regions_describe(const rtr_regions *regions, const rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    if (!regions->left_out.count)
        return true;
    for (size_t i = 0; i < regions->columns.count; i++) {
        rtr_range range = range_of(&machine->regions[i]);
        if (regions->columns.items[i].partial)
            rtr_partial_memory_claim(writer, machine->regions[i].name, &(rtr_ranges){.items = &range, .count = 1});
    }
    rtr_buffer text = {0};
    rtr_ranges_print(regions->left_out.items, regions->left_out.count, &text);
    bool ok = rtr_buffer_check(&text, error);
    if (ok)
        rtr_writer_set_property(writer, RTR_KEY_LEFT_OUT, (const char *)text.data);
    rtr_buffer_free(&text);
    return ok;
}

void rtr_regions_update(const rtr_regions *regions, const rtr_machine *machine, rtr_writer *writer)
{
    for (size_t i = 0; i < regions->columns.count; i++) {
        const rtr_region *region = &machine->regions[i];
        rtr_region_column added = regions->columns.items[i];
        if (added.partial)
            rtr_partial_memory_scan(added.partial, region->bytes, region->dirty);
        else
            rtr_writer_move_memory(writer, added.column, region->bytes);
    }
}

const uint8_t *rtr_regions_last_bytes(const rtr_regions *regions, const rtr_writer *writer, size_t region)
{
    rtr_region_column added = regions->columns.items[region];
    return added.partial ? rtr_partial_memory_bytes(added.partial) : rtr_writer_memory(writer, added.column);
}

void rtr_regions_free(rtr_regions *regions)
{
    forget_columns(regions);
    free(regions->columns.items);
    free(regions->left_out.items);
}
