/* What a PS1 core's savestate lacks follows it as a note, which other frontends ignore: how the machine stopped, the
 * line that the guest is printing, and what PCSX ReARMed rounds off. With none of these there is no note. */
#include "engine/libretro/psx_console.h"

#include <ctype.h>
#include <string.h>

#define NOTE_MAGIC "rtr-ps1\n"

enum { MAGIC_SIZE = sizeof NOTE_MAGIC - 1, LENGTH_SIZE = 4, ENDING_SIZE = LENGTH_SIZE + MAGIC_SIZE };

bool rtr_psx_serialize(rtr_host *host, uint8_t *state, size_t size)
{
    rtr_psx *psx = host->hook_data;
    if (rtr_rearmed_has_exact_states(&psx->rearmed))
        return rtr_rearmed_serialize(&psx->rearmed, &host->core, state, size);
    return host->core.serialize(state, size);
}

static void put_text(rtr_buffer *state, const char *text, size_t size)
{
    rtr_buffer_put_varint(state, size);
    rtr_buffer_put(state, text, size);
}

void rtr_psx_extend_state(rtr_host *host, rtr_buffer *state)
{
    const rtr_psx *psx = host->hook_data;
    const rtr_machine *machine = &host->machine;
    bool has_rest = rtr_rearmed_has_exact_states(&psx->rearmed);
    if (machine->status == RTR_MACHINE_RUNNING && !psx->tty.line_size && !has_rest)
        return;
    size_t start = state->size;
    rtr_buffer_put_byte(state, (uint8_t)machine->status);
    put_text(state, machine->stop_reason, strlen(machine->stop_reason));
    put_text(state, psx->tty.line, psx->tty.line_size);
    if (has_rest)
        rtr_rearmed_save_rest(&psx->rearmed, state);
    rtr_buffer_put_le(state, state->size - start, LENGTH_SIZE);
    rtr_buffer_put(state, NOTE_MAGIC, MAGIC_SIZE);
}

static size_t read_text(rtr_reader *note, char *text, size_t room)
{
    rtr_reader bytes = rtr_read_section(note, rtr_read_varint(note));
    note->failed |= bytes.left >= room;
    size_t size = note->failed ? 0 : bytes.left;
    if (size)
        memcpy(text, bytes.next, size);
    text[size] = 0;
    return size;
}

static bool read_note(rtr_host *host, rtr_reader *note)
{
    rtr_psx *psx = host->hook_data;
    rtr_machine *machine = &host->machine;
    uint8_t status = rtr_read_byte(note);
    size_t reason_size = read_text(note, machine->stop_reason, sizeof machine->stop_reason);
    psx->tty.line_size = read_text(note, psx->tty.line, sizeof psx->tty.line);
    for (size_t i = 0; i < reason_size; i++)
        note->failed |= !isprint((unsigned char)machine->stop_reason[i]);
    if (note->failed || status > RTR_MACHINE_FAULTED)
        return false;
    machine->status = status;
    return true;
}

bool rtr_psx_unserialize(rtr_host *host, const uint8_t *state, size_t size)
{
    rtr_psx *psx = host->hook_data;
    host->machine.status = RTR_MACHINE_RUNNING;
    host->machine.stop_reason[0] = 0;
    psx->tty.line_size = 0;
    rtr_reader note = {0};
    if (size >= ENDING_SIZE && memcmp(state + size - MAGIC_SIZE, NOTE_MAGIC, MAGIC_SIZE) == 0) {
        size -= ENDING_SIZE;
        size_t length = rtr_load_le(state + size, LENGTH_SIZE);
        if (length > size)
            return false;
        size -= length;
        note = rtr_reader_of(state + size, length);
        if (!read_note(host, &note))
            return false;
    }
    if (!host->core.unserialize(state, size))
        return false;
    if (rtr_rearmed_has_exact_states(&psx->rearmed))
        rtr_rearmed_load_rest(&psx->rearmed, note);
    /* Another frontend's state comes without our routines. */
    if (psx->core == RTR_PSX_REARMED && psx->watch.ram)
        rtr_rearmed_install(&psx->watch);
    return true;
}
