#include "engine/libretro/drive.h"

#include "trace/base/reader.h"

#include <string.h>

#define NOTE_MAGIC "RTRDRIVE"
enum { MAGIC_SIZE = sizeof NOTE_MAGIC - 1, DISC_SIZE = 2, FRAME_SIZE = 8 };
enum { NOTE_SIZE = DISC_SIZE + 1 + FRAME_SIZE + MAGIC_SIZE };

void rtr_drive_start(const rtr_drive *drive, rtr_machine *machine)
{
    const struct retro_disk_control_callback *control = &drive->control;
    if (!control->get_num_images || !control->set_image_index || !control->set_eject_state)
        return;
    machine->disc_count = control->get_num_images();
    machine->disc = 1;
}

/* libretro's result is passed over: Beetle PSX calls it a failure when the lid is already so. */
static void move_lid(rtr_drive *drive, const rtr_machine *machine, bool open)
{
    drive->control.set_eject_state(open);
    drive->lid_is_open = open;
    drive->moved_at = machine->frame;
}

static bool put_in(rtr_drive *drive, rtr_machine *machine, unsigned disc, rtr_error *error)
{
    if (!rtr_machine_check_disc(machine, disc, error))
        return false;
    if (!drive->lid_is_open)
        move_lid(drive, machine, true);
    if (disc != machine->disc && !drive->control.set_image_index(disc - 1))
        return rtr_fail(error, RTR_ERROR_INVALID, "the core cannot load disc %u", disc);
    machine->disc = disc;
    return true;
}

bool rtr_drive_follow(rtr_drive *drive, rtr_machine *machine, unsigned disc, rtr_error *error)
{
    if (disc)
        return put_in(drive, machine, disc, error);
    if (drive->lid_is_open)
        move_lid(drive, machine, false);
    return true;
}

static bool is_untouched(const rtr_drive *drive, const rtr_machine *machine)
{
    return machine->disc <= 1 && !drive->lid_is_open && !drive->moved_at;
}

void rtr_drive_save(const rtr_drive *drive, const rtr_machine *machine, rtr_buffer *state)
{
    if (is_untouched(drive, machine))
        return;
    rtr_buffer_put_le(state, machine->disc, DISC_SIZE);
    rtr_buffer_put_byte(state, drive->lid_is_open);
    rtr_buffer_put_le(state, drive->moved_at, FRAME_SIZE);
    rtr_buffer_put(state, NOTE_MAGIC, MAGIC_SIZE);
}

bool rtr_drive_load(rtr_drive *drive, rtr_machine *machine, const uint8_t *state, size_t *size, rtr_error *error)
{
    unsigned disc = 1;
    bool lid_is_open = false;
    uint64_t moved_at = 0;
    if (*size >= NOTE_SIZE && memcmp(state + *size - MAGIC_SIZE, NOTE_MAGIC, MAGIC_SIZE) == 0) {
        *size -= NOTE_SIZE;
        rtr_reader note = rtr_reader_of(state + *size, NOTE_SIZE);
        disc = (unsigned)rtr_read_le(&note, DISC_SIZE);
        lid_is_open = rtr_read_byte(&note);
        moved_at = rtr_read_le(&note, FRAME_SIZE);
        if (!disc)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "the state names no disc");
    } else if (is_untouched(drive, machine)) {
        return true;
    }
    /* PCSX ReARMed times its lid by the clock, so the clock goes back to when the lid moved. */
    uint64_t now = machine->frame;
    machine->frame = RTR_MIN(moved_at, now);
    bool ok = put_in(drive, machine, disc, error);
    if (ok && !lid_is_open)
        move_lid(drive, machine, false);
    machine->frame = now;
    return ok;
}
