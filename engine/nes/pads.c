/* Standard controllers and the Four Score, after the NESdev wiki's pages of those names. */
#include "engine/nes/nes.h"

void nes_pads_hold(nes_pads *pads, const rtr_input *input)
{
    static const uint16_t order[] = {RTR_BUTTON_CIRCLE, RTR_BUTTON_CROSS, RTR_BUTTON_SELECT, RTR_BUTTON_START,
                                     RTR_BUTTON_UP,     RTR_BUTTON_DOWN,  RTR_BUTTON_LEFT,   RTR_BUTTON_RIGHT};
    for (size_t pad = 0; pad < RTR_PAD_COUNT; pad++) {
        pads->buttons[pad] = 0;
        for (size_t bit = 0; bit < RTR_COUNT(order); bit++)
            if (input->ports[pad].buttons & order[bit])
                pads->buttons[pad] |= (uint8_t)(1 << bit);
    }
}

/* A Four Score follows each port's pad with another, and then a signature. After the last bit come ones. */
static void latch(nes_console *nes)
{
    static const uint32_t signatures[RTR_PORT_COUNT] = {0xff080000, 0xff040000};
    nes_pads *pads = &nes->pads;
    for (size_t port = 0; port < RTR_PORT_COUNT; port++) {
        uint32_t second_pad = (uint32_t)pads->buttons[RTR_PORT_COUNT + port] << 8;
        pads->bits[port] = pads->buttons[port] | (nes->setup.has_four_score ? signatures[port] | second_pad : ~0xffU);
    }
}

/* The pin follows the register only as a get cycle ends, so it misses a pulse that lasts one put cycle. */
void nes_pads_write(nes_console *nes, uint8_t data)
{
    nes_pads *pads = &nes->pads;
    uint64_t cycle = nes->cpu.cycle;
    if (!pads->strobe)
        pads->strobe_from = cycle;
    else if (cycle != pads->strobe_from + 1 || nes_is_put_cycle(cycle))
        latch(nes);
    pads->strobe = data & 1;
}

/* Reads on neighbouring cycles are one long read to the pad. */
uint8_t nes_pads_read(nes_console *nes, unsigned port)
{
    nes_pads *pads = &nes->pads;
    if (pads->strobe)
        latch(nes);
    if (pads->read_end[port] != nes->cpu.cycle) {
        pads->last_bit[port] = pads->bits[port] & 1;
        pads->bits[port] = pads->bits[port] >> 1 | 1U << 31;
    }
    pads->read_end[port] = nes->cpu.cycle + 1;
    return pads->last_bit[port];
}
