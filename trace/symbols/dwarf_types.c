/* Types from DWARF, read when they are asked about. */
#include "trace/symbols/libdw.h"
#include "trace/symbols/types.h"

static rtr_type_kind kind_of_encoding(Dwarf_Word encoding)
{
    if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
        return RTR_TYPE_SIGNED;
    if (encoding == DW_ATE_float)
        return RTR_TYPE_FLOAT;
    return encoding == DW_ATE_complex_float ? RTR_TYPE_UNKNOWN : RTR_TYPE_UNSIGNED;
}

/* Without its typedefs and qualifiers. */
static bool find_type(const rtr_elf *elf, rtr_type_id id, Dwarf_Die *entry)
{
    return id.entry && elf->dwarf_offdie(elf->dwarf, id.entry, entry) && elf->dwarf_peel_type(entry, entry) == 0;
}

static uint32_t size_of(const rtr_elf *elf, Dwarf_Die *entry)
{
    Dwarf_Word size;
    return elf->dwarf_aggregate_size(entry, &size) == 0 && size <= UINT32_MAX ? (uint32_t)size : 0;
}

/* One entry has all the dimensions of an array of arrays. */
static rtr_type describe_array(const rtr_elf *elf, Dwarf_Die *entry, rtr_type_id id)
{
    rtr_type type = {.kind = RTR_TYPE_ARRAY, .target = rtr_dwarf_type_of(elf, entry)};
    Dwarf_Die part;
    type.size = find_type(elf, type.target, &part) ? size_of(elf, &part) : 0;
    unsigned dimension = 0;
    for (int end = elf->dwarf_child(entry, &part); !end; end = elf->dwarf_siblingof(&part, &part), dimension++) {
        Dwarf_Word count = 0;
        if (rtr_dwarf_number(elf, &part, DW_AT_upper_bound, &count))
            count++;
        else
            rtr_dwarf_number(elf, &part, DW_AT_count, &count);
        if (dimension >= id.dimension)
            type.size *= (uint32_t)count;
        if (dimension == id.dimension)
            type.count = (uint32_t)count;
        if (dimension == id.dimension + 1)
            type.target = (rtr_type_id){id.entry, dimension};
    }
    return type;
}

rtr_type rtr_symbols_type(const rtr_symbols *symbols, rtr_type_id id)
{
    const rtr_elf *elf = symbols->elf;
    Dwarf_Die entry;
    Dwarf_Die inner;
    if (!find_type(elf, id, &entry))
        return (rtr_type){0};
    rtr_type type = {.size = size_of(elf, &entry)};
    Dwarf_Word encoding = DW_ATE_unsigned;
    switch (elf->dwarf_tag(&entry)) {
    case DW_TAG_enumeration_type:
    case DW_TAG_base_type:
        if (!rtr_dwarf_number(elf, &entry, DW_AT_encoding, &encoding) &&
            find_type(elf, rtr_dwarf_type_of(elf, &entry), &inner))
            rtr_dwarf_number(elf, &inner, DW_AT_encoding, &encoding);
        type.kind = kind_of_encoding(encoding);
        return type;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
        type.kind = RTR_TYPE_POINTER;
        type.target = rtr_dwarf_type_of(elf, &entry);
        return type;
    case DW_TAG_array_type:
        return describe_array(elf, &entry, id);
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_class_type:
        type.kind = RTR_TYPE_RECORD;
        type.first_member = elf->dwarf_child(&entry, &inner) == 0 ? elf->dwarf_dieoffset(&inner) : 0;
        return type;
    default:
        return type;
    }
}

/* DWARF 4 counts bits in the order of memory. Older versions count from the top of a word that holds the field. */
static void place_bit_field(const rtr_symbols *symbols, Dwarf_Die *entry, rtr_member *member)
{
    const rtr_elf *elf = symbols->elf;
    Dwarf_Word first = 0;
    if (!rtr_dwarf_number(elf, entry, DW_AT_data_bit_offset, &first)) {
        Dwarf_Word word_size = rtr_symbols_type(symbols, member->type).size;
        rtr_dwarf_number(elf, entry, DW_AT_byte_size, &word_size);
        rtr_dwarf_number(elf, entry, DW_AT_bit_offset, &first);
        if (!symbols->is_big_endian)
            first = 8 * word_size - first - member->bit_count;
    }
    member->offset += (uint32_t)(first / 8);
    member->bit = (unsigned)(first % 8);
    if (symbols->is_big_endian)
        member->bit = (8 - (member->bit + member->bit_count) % 8) % 8;
}

bool rtr_symbols_next_member(const rtr_symbols *symbols, uint64_t *cursor, rtr_member *member)
{
    const rtr_elf *elf = symbols->elf;
    Dwarf_Die entry;
    Dwarf_Die next;
    while (*cursor && elf->dwarf_offdie(elf->dwarf, *cursor, &entry)) {
        *cursor = elf->dwarf_siblingof(&entry, &next) == 0 ? elf->dwarf_dieoffset(&next) : 0;
        int tag = elf->dwarf_tag(&entry);
        Dwarf_Attribute attribute;
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            elf->dwarf_attr(&entry, DW_AT_declaration, &attribute))
            continue;
        Dwarf_Op *steps;
        size_t count = 0;
        *member = (rtr_member){.name = elf->dwarf_diename(&entry), .type = rtr_dwarf_type_of(elf, &entry)};
        /* libdw gives a plain offset as this one step. A virtual base class takes more, and has no fixed place. */
        if (elf->dwarf_attr(&entry, DW_AT_data_member_location, &attribute)) {
            if (elf->dwarf_getlocation(&attribute, &steps, &count) || count != 1 || steps->atom != DW_OP_plus_uconst)
                continue;
            member->offset = (uint32_t)steps->number;
        }
        Dwarf_Word bit_count = 0;
        rtr_dwarf_number(elf, &entry, DW_AT_bit_size, &bit_count);
        member->bit_count = (unsigned)bit_count;
        if (bit_count)
            place_bit_field(symbols, &entry, member);
        return true;
    }
    return false;
}
