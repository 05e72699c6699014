/* How far the CPU may run before it must look at the rest of the console. */
#include "engine/nes/mappers/mapper.h"

uint64_t nes_catch_up(nes_console *nes)
{
    const nes_mapper *mapper = nes->cartridge.header.mapper;
    uint64_t ppu_event = nes_ppu_run_events(nes);
    uint64_t apu_event = nes_apu_run_events(nes);
    uint64_t mapper_event = mapper->catch_up ? mapper->catch_up(nes) : NES_NEVER;
    return RTR_MIN(RTR_MIN(ppu_event, apu_event), mapper_event);
}

static rtr_m6502_interrupt polled_interrupt(const nes_cpu *cpu)
{
    rtr_m6502_poll poll = cpu->poll_end == cpu->cycle ? cpu->poll : RTR_M6502_POLL_USUAL;
    return rtr_m6502_polled(poll, cpu->registers.p, cpu->cycle, cpu->nmi_at, cpu->irqs, NES_IRQ_COUNT);
}

static bool next_poll_may_see_interrupt(const nes_cpu *cpu)
{
    if (cpu->nmi_at != NES_NEVER)
        return true;
    for (size_t source = 0; source < NES_IRQ_COUNT && !(cpu->registers.p & RTR_M6502_MASK); source++)
        if (cpu->irqs[source].until > cpu->cycle)
            return true;
    return false;
}

static void run_instructions(nes_console *nes, uint64_t next_event)
{
    nes_cpu *cpu = &nes->cpu;
    bool is_recorded = nes->recording.recorder.writer;
    if (nes->dma.halt_at <= cpu->cycle + RTR_M6502_LONGEST_INSTRUCTION || next_poll_may_see_interrupt(cpu) ||
        !nes->setup.takes_shortcuts || (is_recorded && nes_note_is_due(nes))) {
        nes_cpu_step(nes);
        return;
    }
    cpu->until = RTR_MIN(next_event, nes->dma.halt_at - RTR_M6502_LONGEST_INSTRUCTION);
    if (is_recorded)
        nes_run_tapped(nes);
    else
        nes_cpu_run(nes, NULL);
}

static void catch_all_up(nes_console *nes)
{
    nes_ppu_catch_up(nes);
    nes_apu_run(nes, nes->cpu.cycle);
}

void nes_run_frame(nes_console *nes)
{
    nes->ppu.has_drawn = false;
    for (;;) {
        if (!nes->setup.takes_shortcuts)
            catch_all_up(nes);
        uint64_t next_event = nes_catch_up(nes);
        if (nes->ppu.has_drawn)
            break;
        rtr_m6502_interrupt interrupt = polled_interrupt(&nes->cpu);
        if (nes->cpu.is_jammed)
            nes_cpu_idle(nes);
        else if (nes->machine.observer)
            nes_step_observed(nes, interrupt);
        else if (interrupt)
            nes_cpu_enter(nes, interrupt);
        else
            run_instructions(nes, next_event);
    }
    catch_all_up(nes);
}
