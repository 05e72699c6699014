#include "engine/poke.h"

#include "trace/base/float_bits.h"

#include <inttypes.h>

typedef struct byte_place {
    uint32_t address; /* with a mirror or bus address followed */
    uint8_t value;
    const rtr_area *area; /* NULL where the console's map is silent */
} byte_place;

static const rtr_area *area_at(const rtr_console_map *console, uint64_t address)
{
    for (size_t i = console ? console->area_count : 0; i-- > 0;)
        if (address >= console->areas[i].address && address < rtr_area_end(&console->areas[i]))
            return &console->areas[i];
    return NULL;
}

static bool read_region(const rtr_machine *machine, uint64_t address, byte_place *place)
{
    place->area = area_at(machine->console, address);
    for (size_t i = 0; i < machine->region_count; i++) {
        const rtr_region *region = &machine->regions[i];
        if (address >= region->address && address - region->address < region->size) {
            place->address = (uint32_t)address;
            place->value = region->bytes[address - region->address];
            return true;
        }
    }
    return false;
}

static bool locate(const rtr_machine *machine, uint64_t address, byte_place *place)
{
    if (read_region(machine, address, place))
        return true;
    const rtr_area *alias = place->area;
    if (!alias || !rtr_area_is_alias(alias))
        return false;
    uint64_t inside = (address - alias->address) ^ (alias->kind == RTR_AREA_BUS_SWAPPED);
    return read_region(machine, alias->source + inside, place);
}

static bool find_byte(const rtr_machine *machine, uint64_t address, byte_place *place, rtr_error *error)
{
    if (locate(machine, address, place))
        return true;
    if (!place->area || place->area->kind == RTR_AREA_NOTHING)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "this machine shows no memory at 0x%04" PRIx64, address);
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "0x%04" PRIx64 " is in the %s's %s, which this machine does not show",
                    address, machine->console->title, place->area->name);
}

/* What a core shows of registers is a note of what was last written to them. */
static bool find_writable_byte(const rtr_machine *machine, uint64_t address, byte_place *place, rtr_error *error)
{
    if (!machine->type->poke)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the %s machine takes no pokes", machine->type->name);
    if (!find_byte(machine, address, place, error))
        return false;
    if (place->area && (place->area->kind == RTR_AREA_REGISTERS || place->area->kind == RTR_AREA_HEADER))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "0x%04" PRIx64 " is in the %s's %s, and a poke reaches only RAM",
                        address, machine->console->title, place->area->name);
    return true;
}

static uint64_t bits_to_store(const rtr_poke *poke)
{
    uint64_t bits = rtr_scalar_bits(poke->value);
    if (poke->value.is_double)
        memcpy(&bits, &poke->value.real, sizeof bits);
    else if (poke->value.is_float)
        bits = bits_of((float)poke->value.real);
    if (!poke->size.is_bcd)
        return bits;
    uint64_t digits = 0;
    for (unsigned shift = 0; bits; shift += 4, bits /= 10)
        digits |= bits % 10 << shift;
    return digits;
}

/* What one of the poke's bytes makes of the byte that is there. */
static uint8_t poked_byte(const rtr_poke *poke, unsigned index, uint8_t old)
{
    rtr_value_size size = poke->size;
    uint64_t bits = bits_to_store(poke);
    if (size.kind == 'b' || size.kind == 'n') {
        unsigned mask = size.kind == 'b' ? 1 : 0xf;
        return (uint8_t)((old & ~(mask << size.bit)) | bits << size.bit);
    }
    unsigned significance = size.big_endian ? size.bytes - 1 - index : index;
    return (uint8_t)(bits >> 8 * significance);
}

bool rtr_machine_check_poke(rtr_machine *machine, const rtr_poke *poke, rtr_error *error)
{
    char size[RTR_SCALAR_TEXT];
    if (poke->size.kind == 'c' || poke->size.format != RTR_FLOAT_IEEE)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "a %s cannot be poked; write its bytes instead",
                        rtr_value_size_name(poke->size, size));
    for (unsigned i = 0; i < poke->size.bytes; i++) {
        byte_place place = {0};
        if (!find_writable_byte(machine, (uint64_t)poke->address + i, &place, error))
            return false;
        if (machine->type->check_poke && !machine->type->check_poke(machine, place.address, error))
            return false;
    }
    return true;
}

bool rtr_machine_poke(rtr_machine *machine, const rtr_poke *poke, rtr_error *error)
{
    for (unsigned i = 0; i < poke->size.bytes; i++) {
        byte_place place = {0};
        if (!find_writable_byte(machine, (uint64_t)poke->address + i, &place, error) ||
            !machine->type->poke(machine, place.address, poked_byte(poke, i, place.value), error))
            return false;
    }
    return true;
}

static void foresee(const rtr_machine *machine, const rtr_poke *poke, byte_place *wanted)
{
    for (unsigned i = 0; i < poke->size.bytes; i++) {
        byte_place place;
        if (locate(machine, (uint64_t)poke->address + i, &place) && place.address == wanted->address)
            wanted->value = poked_byte(poke, i, wanted->value);
    }
}

bool rtr_machine_peek(const rtr_machine *machine, const rtr_poke *target, const rtr_pokes *pending, rtr_scalar *value,
                      rtr_error *error)
{
    uint64_t raw = 0;
    for (unsigned i = 0; i < target->size.bytes; i++) {
        byte_place place = {0};
        if (!find_byte(machine, (uint64_t)target->address + i, &place, error))
            return false;
        for (size_t j = 0; j < pending->count; j++)
            foresee(machine, &pending->items[j], &place);
        raw |= (uint64_t)place.value << 8 * i;
    }
    *value = rtr_scalar_of(target->size, raw);
    return true;
}
