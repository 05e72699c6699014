#include "engine/nes/mappers/mapper.h"

enum { BNROM_OR_NINA = 34, NINA_SUBMAPPER = 1 };

static const struct {
    unsigned number;
    unsigned submappers; /* a bit for each */
    const nes_mapper *mapper;
} table[] = {
    {0, 0x01, &nes_nrom},          {1, 0x37, &nes_mmc1},      {2, 0x07, &nes_uxrom},     {3, 0x07, &nes_cnrom},
    {4, 0x11, &nes_mmc3},          {7, 0x07, &nes_axrom},     {9, 0x01, &nes_mmc2},      {10, 0x01, &nes_mmc4},
    {11, 0x01, &nes_color_dreams}, {28, 0x01, &nes_action53}, {30, 0x07, &nes_unrom512}, {34, 0x07, &nes_bnrom},
    {66, 0x01, &nes_gxrom},        {69, 0x01, &nes_fme7},     {71, 0x03, &nes_camerica},
};

/* Two boards share a number. Without a submapper, only the size of the CHR ROM tells them apart. */
static bool is_nina(const nes_header *header)
{
    if (header->mapper_number != BNROM_OR_NINA)
        return false;
    return header->submapper ? header->submapper == NINA_SUBMAPPER : header->chr_size > KIB(8);
}

const nes_mapper *nes_mapper_find(const nes_header *header, rtr_error *error)
{
    if (is_nina(header))
        return &nes_nina001;
    for (size_t i = 0; i < RTR_COUNT(table); i++) {
        if (table[i].number != header->mapper_number)
            continue;
        if (table[i].submappers >> header->submapper & 1)
            return table[i].mapper;
        rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the nes machine lacks submapper %u of its mapper, %u",
                 header->submapper, header->mapper_number);
        return NULL;
    }
    rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the nes machine lacks its mapper, number %u", header->mapper_number);
    return NULL;
}
