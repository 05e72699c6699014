/* The NES, as its own files see it. docs/nes.md tells how it works and where each fact is from.
 *
 * The CPU runs ahead. The PPU, the APU and the mapper catch up when it touches one of them, and when one of them might
 * interrupt it: each can name a cycle before which it will not. Time is counted in CPU cycles from power-on. DMA can
 * read ("get") on the even ones and write ("put") on the odd ones. */
#ifndef RTR_ENGINE_NES_NES_H
#define RTR_ENGINE_NES_NES_H

#include "engine/m6502/polling.h"
#include "engine/machine.h"
#include "engine/nes/apu/apu.h"
#include "engine/nes/cartridge.h"
#include "engine/nes/ppu/ppu.h"

#define NES_NEVER RTR_M6502_NEVER

enum {
    NES_RAM_SIZE = 0x0800,
    NES_PPU_REGISTERS = 0x2000,
    NES_APU_REGISTERS = 0x4000,
    NES_OAM_DMA = 0x4014,
    NES_APU_STATUS = 0x4015,
    NES_FIRST_PORT = 0x4016,
    NES_SECOND_PORT = 0x4017,
    NES_EXPANSION = 0x4020,
    NES_CART_RAM = 0x6000,
    NES_CART_ROM = 0x8000,
    NES_MOST_REGIONS = 10,
};

typedef struct nes_timing {
    const char *name;
    uint32_t cycles_per_second;
    uint32_t frame_rate;
    uint8_t fifths_per_cycle; /* of a dot */
    uint16_t line_count;
    uint16_t vblank_line;
} nes_timing;

typedef struct nes_setup {
    nes_tv tv;
    uint8_t ram_fill[NES_RAM_SIZE];
    size_t ram_fill_size;
    uint32_t entry; /* or RTR_M6502_NO_ADDRESS */
    bool has_four_score;
    bool warms_up;
    bool records_video;
    bool records_rom;
    bool takes_shortcuts;
} nes_setup;

typedef enum nes_irq_source { NES_IRQ_FRAME, NES_IRQ_DMC, NES_IRQ_MAPPER, NES_IRQ_COUNT } nes_irq_source;

typedef struct nes_cpu {
    rtr_m6502_registers registers;
    uint64_t cycle; /* the one in progress, or else the next */
    uint64_t until; /* a run of instructions ends here; whatever changes the plans sets it to 0 */
    uint8_t poll;   /* an rtr_m6502_poll, of the instruction that ended at `poll_end` */
    uint64_t poll_end;
    uint64_t nmi_at;
    rtr_m6502_pulse irqs[NES_IRQ_COUNT];
    bool is_jammed;
    uint8_t data; /* the last byte that the 6502 itself read or wrote */
    /* After DMA or a read of the APU's status the pins hold another byte than that, for the one cycle named. */
    uint8_t pins;
    uint64_t pins_cycle;
} nes_cpu;

typedef struct nes_dma {
    uint64_t halt_at; /* the first cycle on which either unit wants the bus */
    bool copies_oam;
    uint8_t oam_page;
} nes_dma;

typedef struct nes_pads {
    uint8_t buttons[RTR_PAD_COUNT]; /* A in bit 0, and on in the order of reading */
    bool strobe;
    uint64_t strobe_from;
    uint32_t bits[RTR_PORT_COUNT];
    uint8_t last_bit[RTR_PORT_COUNT];
    uint64_t read_end[RTR_PORT_COUNT]; /* the cycle after the last read */
} nes_pads;

typedef struct nes_recording {
    bool is_wanted;
    rtr_bus_recorder recorder;
    bool wants_whole_note;
    uint64_t noted_chunk;
    rtr_m6502_banks noted_banks;
    bool has_failed;
    rtr_error error;
} nes_recording;

struct nes_console {
    rtr_machine machine;
    nes_cpu cpu;
    uint8_t ram[NES_RAM_SIZE];
    nes_cartridge cartridge;
    nes_dma dma;
    nes_pads pads;
    nes_timing timing;
    nes_ppu ppu;
    nes_apu apu;

    /* No savestate holds the rest. */
    nes_setup setup;
    nes_recording recording;
    rtr_m6502_interrupt entering; /* for an observer: the one that the CPU is taking */
    rtr_region regions[NES_MOST_REGIONS];
    uint8_t ppu_view[NES_PPU_REGISTER_COUNT];
    uint8_t rom_view[4 * NES_PRG_PAGE];
    nes_screen screen;
    nes_mixer mixer;
};

static inline bool nes_is_put_cycle(uint64_t cycle)
{
    return cycle & 1;
}

static inline bool nes_irq_is_low(const nes_cpu *cpu, nes_irq_source source)
{
    return cpu->irqs[source].until == NES_NEVER;
}

static inline void nes_set_irq(nes_cpu *cpu, nes_irq_source source, bool low, uint64_t cycle)
{
    if (low == nes_irq_is_low(cpu, source))
        return;
    if (low)
        cpu->irqs[source] = (rtr_m6502_pulse){cycle, NES_NEVER};
    else
        cpu->irqs[source].until = cycle;
}

/* setup.c */
extern const nes_timing nes_timings[NES_TV_COUNT];
bool nes_read_setup(const rtr_machine_desc *desc, const nes_header *header, nes_setup *setup, rtr_error *error);
void nes_record_setup(const nes_setup *setup, const nes_header *header, rtr_writer *writer);

/* regions.c: the memory that a trace holds. */
void nes_lay_out_regions(nes_console *nes);
void nes_refresh_regions(nes_console *nes);
void nes_describe_regions(const nes_console *nes, rtr_writer *writer);
bool nes_check_poke(rtr_machine *machine, uint32_t address, rtr_error *error);
bool nes_poke(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error);

/* cpu.c */
/* Starts instructions until the cycle `until`. No DMA may fall within them. The tap may be NULL. */
void nes_cpu_run(nes_console *nes, rtr_bus_tap *tap);
/* cpu_step.c: these give way to DMA, and record their own cycles. */
void nes_cpu_step(nes_console *nes);
void nes_cpu_enter(nes_console *nes, rtr_m6502_interrupt interrupt);
void nes_cpu_idle(nes_console *nes);

/* schedule.c */
/* Brings the interrupt lines up to the CPU's cycle. Returns a later one, before which they will not move. */
uint64_t nes_catch_up(nes_console *nes);
/* Runs until the PPU has drawn a picture, and leaves every part at the CPU's cycle. */
void nes_run_frame(nes_console *nes);

/* bus.c: an access on the CPU's cycle, which it does not count. */
uint8_t nes_bus_read(nes_console *nes, uint16_t address);
void nes_bus_write(nes_console *nes, uint16_t address, uint8_t data);
/* While the 6502 is halted on a read of its own. */
uint8_t nes_bus_dma_read(nes_console *nes, uint16_t address, uint16_t cpu_address);
void nes_bus_dma_write(nes_console *nes, uint8_t data);

/* dma.c */
void nes_dma_plan(nes_console *nes);
/* The 6502 was about to read this address. */
void nes_dma_run(nes_console *nes, uint16_t cpu_address);

/* pads.c */
void nes_pads_hold(nes_pads *pads, const rtr_input *input);
void nes_pads_write(nes_console *nes, uint8_t data);
uint8_t nes_pads_read(nes_console *nes, unsigned port);

/* recording.c: all but the first two do nothing unless the bus is being recorded. */
bool nes_note_is_due(const nes_console *nes);
void nes_run_tapped(nes_console *nes);
void nes_record_cycle(nes_console *nes, rtr_bus_cycle cycle);
void nes_record_dma(nes_console *nes, const rtr_bus_cycle *cycles, size_t count);

/* debug.c: the functions are for a console that has an observer. */
extern const rtr_debugger nes_debugger;
/* The interrupt, or without one, an instruction. */
void nes_step_observed(nes_console *nes, rtr_m6502_interrupt interrupt);
void nes_observe_write(nes_console *nes, uint16_t address);
void nes_observe_video(nes_console *nes, const uint8_t *byte);

/* savestate.c */
bool nes_save(const nes_console *nes, rtr_buffer *state, rtr_error *error);
bool nes_load(nes_console *nes, const void *state, size_t size, rtr_error *error);

#endif
