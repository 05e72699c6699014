/* A savestate is a MessagePack map with a key for each field. Every number is checked against the largest that the
 * machine can take, and whatever can be worked out from the rest is left out. */
#include "engine/nes/nes.h"
#include "trace/base/pack.h"

#include <inttypes.h>
#include <stddef.h>

#define FORMAT_KEY "retrace.nes"
#define ANY UINT64_MAX

enum { VERSION = 1, MEMORY_COUNT = 8, OTHER_KEYS = 4 };

typedef struct field {
    const char *key;
    size_t offset;
    size_t size;
    uint64_t most;
    size_t count; /* 0 for a number that is not in an array */
    size_t stride;
} field;

#define MEMBER(member) (((nes_console *)NULL)->member)
#define ONE(member, most) \
    { \
#member, offsetof(nes_console, member), sizeof MEMBER(member), most, 0, 0 \
    }
/* NOLINTBEGIN(bugprone-macro-parentheses): names of members */
#define EACH(array, part, most) \
    { \
#array #part, offsetof(nes_console, array[0] part), sizeof MEMBER(array[0] part), most, \
            RTR_COUNT(MEMBER(array)), sizeof MEMBER(array[0]) \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The members' names are the keys, so renaming one takes a new version. */
/* clang-format off */
static const field fields[] = {
    ONE(cpu.registers.pc, ANY), ONE(cpu.registers.a, ANY), ONE(cpu.registers.x, ANY), ONE(cpu.registers.y, ANY),
    ONE(cpu.registers.s, ANY), ONE(cpu.registers.p, ANY), ONE(cpu.cycle, RTR_MAX_TIME / 2),
    ONE(cpu.poll, RTR_M6502_POLL_WAS_UNMASKED), ONE(cpu.poll_end, ANY), ONE(cpu.nmi_at, ANY),
    EACH(cpu.irqs, .from, ANY), EACH(cpu.irqs, .until, ANY), ONE(cpu.is_jammed, 1), ONE(cpu.data, ANY),
    ONE(cpu.pins, ANY), ONE(cpu.pins_cycle, ANY),

    ONE(dma.copies_oam, 1), ONE(dma.oam_page, ANY),
    ONE(pads.strobe, 1), ONE(pads.strobe_from, ANY), EACH(pads.bits, , ANY), EACH(pads.last_bit, , 1),
    EACH(pads.read_end, , ANY),
    ONE(cartridge.cycle, ANY),

    ONE(ppu.line, ANY), ONE(ppu.dot, NES_LINE_DOTS - 1), ONE(ppu.is_odd_frame, 1),
    ONE(ppu.is_warming_up, 1), ONE(ppu.control, ANY), ONE(ppu.mask, ANY), ONE(ppu.status, ANY),
    ONE(ppu.misses_vblank, 1), ONE(ppu.v, 0x7fff), ONE(ppu.t, 0x7fff), ONE(ppu.fine_x, 7), ONE(ppu.is_second_write, 1),
    ONE(ppu.last_scroll, ANY), ONE(ppu.last_address, ANY), ONE(ppu.read_buffer, ANY), ONE(ppu.read_end, ANY),
    ONE(ppu.latch, ANY), EACH(ppu.latch_cycles, , ANY), ONE(ppu.mask_delay, ANY),
    ONE(ppu.address_delay, ANY), ONE(ppu.data_delay, ANY), ONE(ppu.next_mask, ANY), ONE(ppu.data_is_read, 1),
    ONE(ppu.address_low, ANY), ONE(ppu.bus_data, ANY), ONE(ppu.a12, 1), ONE(ppu.a12_fell, ANY), ONE(ppu.tile, ANY),
    ONE(ppu.tile_palette, 3), ONE(ppu.tile_low, ANY), ONE(ppu.shift_low, ANY), ONE(ppu.shift_high, ANY),
    ONE(ppu.shift_palette_low, ANY), ONE(ppu.shift_palette_high, ANY), ONE(ppu.next_palette, 3),
    ONE(ppu.oam_address, ANY), ONE(ppu.oam_data, ANY), ONE(ppu.line_oam_address, NES_LINE_OAM_SIZE - 1),
    ONE(ppu.bytes_to_copy, 3), ONE(ppu.line_oam_is_full, 1), ONE(ppu.search_is_over, 1), ONE(ppu.found_sprite_zero, 1),
    ONE(ppu.has_sprite_zero, 1), ONE(ppu.corrupt_row, NES_LINE_OAM_SIZE - 1), ONE(ppu.sprite_y, ANY),
    ONE(ppu.sprite_tile, ANY), ONE(ppu.sprites_wait, 1), ONE(ppu.sprites_wait_late, 1), EACH(ppu.sprites, .x, ANY),
    EACH(ppu.sprites, .attributes, ANY), EACH(ppu.sprites, .low, ANY), EACH(ppu.sprites, .high, ANY),
    EACH(ppu.palette, , NES_COLOR_COUNT - 1),

    EACH(apu.channels, .period, 0x7ff), EACH(apu.channels, .timer, 0x1000), EACH(apu.channels, .step, 31),
    EACH(apu.channels, .length, ANY), EACH(apu.channels, .restarts, 1), EACH(apu.channels, .divider, ANY),
    EACH(apu.channels, .decay, ANY), EACH(apu.channels, .restarts_sweep, 1), EACH(apu.channels, .sweep_divider, ANY),
    ONE(apu.noise, 0x7fff), ONE(apu.dmc.address, ANY), ONE(apu.dmc.bytes_left, ANY), ONE(apu.dmc.buffer, ANY),
    ONE(apu.dmc.has_buffer, 1), ONE(apu.dmc.bits, ANY), ONE(apu.dmc.has_bits, 1), ONE(apu.dmc.level, 127),
    ONE(apu.dmc.emptied, ANY), ONE(apu.dmc.enabled_from, ANY), ONE(apu.dmc.enabled_until, ANY),
    ONE(apu.sequencer.timer, ANY), ONE(apu.sequencer.step, NES_SEQUENCE_STEPS - 1),
    ONE(apu.sequencer.has_five_steps, 1), ONE(apu.sequencer.flag, 1), ONE(apu.sequencer.restart_delay, ANY),
    ONE(apu.sequencer.clear_delay, ANY), ONE(apu.sequencer.length_cycle, ANY), ONE(apu.sequencer.counted_lengths, ANY),
    ONE(apu.sound.fraction, ANY), EACH(apu.sound.levels, , ANY), EACH(apu.sound.spill, , ANY), ONE(apu.sound.output, ANY),
};
/* clang-format on */

typedef struct memory {
    const char *key;
    const uint8_t *bytes;
    size_t size;
} memory;

static void list_memories(const nes_console *nes, memory memories[MEMORY_COUNT])
{
    const nes_cartridge *cartridge = &nes->cartridge;
    const memory all[MEMORY_COUNT] = {
        {"chr_ram", cartridge->chr, cartridge->header.chr_ram_size},
        {"cart_ram", cartridge->prg_ram, cartridge->header.prg_ram_size},
        {"nametables", cartridge->nametables, sizeof cartridge->nametables},
        {"ram", nes->ram, sizeof nes->ram},
        {"oam", nes->ppu.oam, sizeof nes->ppu.oam},
        {"line_oam", nes->ppu.line_oam, sizeof nes->ppu.line_oam},
        {"apu", nes->apu.registers, sizeof nes->apu.registers},
        {"mapper_registers", cartridge->registers, sizeof cartridge->registers},
    };
    memcpy(memories, all, sizeof all);
}

static uint64_t get_number(const uint8_t *at, size_t size)
{
    switch (size) {
    case sizeof(uint8_t):
        return *at;
    case sizeof(uint16_t):
        return *(const uint16_t *)at;
    case sizeof(uint32_t):
        return *(const uint32_t *)at;
    default:
        return *(const uint64_t *)at;
    }
}

static void set_number(uint8_t *at, size_t size, uint64_t value)
{
    if (size == sizeof(uint8_t))
        *at = (uint8_t)value;
    else if (size == sizeof(uint16_t))
        *(uint16_t *)at = (uint16_t)value;
    else if (size == sizeof(uint32_t))
        *(uint32_t *)at = (uint32_t)value;
    else
        *(uint64_t *)at = value;
}

static void pack_field(msgpack_packer *packer, const nes_console *nes, const field *saved)
{
    rtr_pack_text(packer, saved->key);
    if (saved->count)
        msgpack_pack_array(packer, saved->count);
    for (size_t i = 0; i < RTR_MAX(saved->count, 1); i++)
        msgpack_pack_uint64(packer, get_number((const uint8_t *)nes + saved->offset + i * saved->stride, saved->size));
}

/* Only the sectors that the game has changed, with nil for the rest. */
static void pack_flash(msgpack_packer *packer, const nes_cartridge *cartridge)
{
    size_t count = cartridge->flash ? cartridge->header.prg_size / NES_FLASH_SECTOR : 0;
    rtr_pack_text(packer, "flash");
    msgpack_pack_array(packer, count);
    for (size_t sector = 0; sector < count; sector++) {
        size_t offset = sector * NES_FLASH_SECTOR;
        if (memcmp(cartridge->flash + offset, nes_cartridge_first_prg(cartridge) + offset, NES_FLASH_SECTOR) == 0)
            msgpack_pack_nil(packer);
        else
            msgpack_pack_bin_with_body(packer, cartridge->flash + offset, NES_FLASH_SECTOR);
    }
}

bool nes_save(const nes_console *nes, rtr_buffer *state, rtr_error *error)
{
    memory memories[MEMORY_COUNT];
    list_memories(nes, memories);
    msgpack_packer packer = rtr_packer(state);
    msgpack_pack_map(&packer, OTHER_KEYS + MEMORY_COUNT + RTR_COUNT(fields));
    rtr_pack_text(&packer, FORMAT_KEY);
    msgpack_pack_uint64(&packer, VERSION);
    for (size_t i = 0; i < MEMORY_COUNT; i++) {
        rtr_pack_text(&packer, memories[i].key);
        msgpack_pack_bin_with_body(&packer, memories[i].bytes, memories[i].size);
    }
    pack_flash(&packer, &nes->cartridge);
    rtr_pack_text(&packer, "mapper");
    msgpack_pack_uint64(&packer, nes->cartridge.header.mapper_number);
    rtr_pack_text(&packer, "region");
    msgpack_pack_uint64(&packer, nes->setup.tv);
    for (size_t i = 0; i < RTR_COUNT(fields); i++)
        pack_field(&packer, nes, &fields[i]);
    return rtr_buffer_check(state, error);
}

static bool fail_field(rtr_error *error, const char *key)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the NES savestate's '%s' is missing or out of range", key);
}

static bool check_console(const nes_console *nes, const msgpack_object *map, rtr_error *error)
{
    uint64_t value;
    if (!rtr_unpack_uint(rtr_unpack_field(map, FORMAT_KEY), &value))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "this is not a savestate of the nes machine");
    if (value != VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION, "the NES savestate has version %" PRIu64 "; this release reads %d",
                        value, VERSION);
    if (!rtr_unpack_uint(rtr_unpack_field(map, "mapper"), &value))
        return fail_field(error, "mapper");
    if (value != nes->cartridge.header.mapper_number)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "the savestate is of a cartridge with mapper %" PRIu64 ", and this has %u", value,
                        nes->cartridge.header.mapper_number);
    if (!rtr_unpack_uint(rtr_unpack_field(map, "region"), &value) || value >= NES_TV_COUNT)
        return fail_field(error, "region");
    if (value != nes->setup.tv)
        return rtr_fail(error, RTR_ERROR_INVALID, "the savestate needs the option " RTR_OPTION_REGION "=%s",
                        nes_timings[value].name);
    return true;
}

static bool load_memory(const msgpack_object *map, memory target, rtr_error *error)
{
    const msgpack_object_bin *saved = rtr_unpack_bin(rtr_unpack_field(map, target.key));
    if (!saved)
        return fail_field(error, target.key);
    if (saved->size != target.size)
        return rtr_fail(error, RTR_ERROR_INVALID, "the savestate's '%s' has %u bytes, and this machine's has %zu",
                        target.key, saved->size, target.size);
    if (target.size)
        memcpy((uint8_t *)target.bytes, saved->ptr, target.size);
    return true;
}

static bool load_flash(nes_cartridge *cartridge, const msgpack_object *sectors)
{
    size_t count = cartridge->flash ? cartridge->header.prg_size / NES_FLASH_SECTOR : 0;
    if (!rtr_unpack_array(sectors) || rtr_unpack_array(sectors)->size != count)
        return false;
    for (size_t sector = 0; sector < count; sector++) {
        size_t offset = sector * NES_FLASH_SECTOR;
        const msgpack_object_bin *saved = rtr_unpack_bin(rtr_unpack_item(sectors, sector));
        if (saved && saved->size != NES_FLASH_SECTOR)
            return false;
        const void *bytes = saved ? (const void *)saved->ptr : nes_cartridge_first_prg(cartridge) + offset;
        memcpy(cartridge->flash + offset, bytes, NES_FLASH_SECTOR);
    }
    return true;
}

static bool load_field(nes_console *nes, const msgpack_object *saved, const field *target)
{
    uint64_t most = RTR_MIN(target->most, UINT64_MAX >> 8 * (sizeof(uint64_t) - target->size));
    for (size_t i = 0; i < RTR_MAX(target->count, 1); i++) {
        uint64_t value;
        if (!rtr_unpack_uint(target->count ? rtr_unpack_item(saved, i) : saved, &value) || value > most)
            return false;
        set_number((uint8_t *)nes + target->offset + i * target->stride, target->size, value);
    }
    return true;
}

static bool load_map(nes_console *nes, const msgpack_object *map, rtr_error *error)
{
    if (!check_console(nes, map, error))
        return false;
    memory memories[MEMORY_COUNT];
    list_memories(nes, memories);
    for (size_t i = 0; i < MEMORY_COUNT; i++)
        if (!load_memory(map, memories[i], error))
            return false;
    if (!load_flash(&nes->cartridge, rtr_unpack_field(map, "flash")))
        return fail_field(error, "flash");
    for (size_t i = 0; i < RTR_COUNT(fields); i++)
        if (!load_field(nes, rtr_unpack_field(map, fields[i].key), &fields[i]))
            return fail_field(error, fields[i].key);
    if (nes->ppu.line >= nes->timing.line_count)
        return fail_field(error, "ppu.line");
    nes->apu.cycle = nes->cpu.cycle;
    nes_cartridge_map(&nes->cartridge);
    nes_ppu_resume(nes);
    nes_dma_plan(nes);
    return true;
}

bool nes_load(nes_console *nes, const void *state, size_t size, rtr_error *error)
{
    msgpack_unpacked message;
    if (!rtr_unpack(state, size, &message, error))
        return rtr_fail(error, RTR_ERROR_FOREIGN, "this is not a whole savestate of the nes machine");
    bool ok = load_map(nes, &message.data, error);
    msgpack_unpacked_destroy(&message);
    return ok;
}
