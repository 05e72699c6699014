#include "engine/libretro/psx_tty.h"

#include "trace/model/names.h"
#include "trace/model/shot_line.h"

#include <inttypes.h>
#include <string.h>

void rtr_psx_tty_attach(rtr_psx_tty *tty, rtr_writer *writer)
{
    tty->writer = writer;
    if (writer)
        tty->column = rtr_writer_add_events(writer, RTR_NAME_STDOUT);
}

static void end_line(rtr_psx_tty *tty, rtr_machine *machine, rtr_warnings warnings)
{
    tty->line[tty->line_size] = 0;
    tty->line_size = 0;
    char *text = strstr(tty->line, RTR_SHOT_WORD);
    if (!text || !strstr(text, "label="))
        return;
    rtr_shot_line shot;
    if (!rtr_shot_line_parse(text, &shot)) {
        rtr_warn(warnings, "frame %" PRIu64 ": no shot is taken for a line that is not '%s label=LABEL frame=NUMBER'",
                 machine->frame, RTR_SHOT_WORD);
        return;
    }
    const char *label = shot.label;
    rtr_error cause;
    if (!rtr_check_name("marker", label, &cause)) {
        rtr_warn(warnings, "frame %" PRIu64 ": the program's shot is not taken: %s", machine->frame, cause.message);
        return;
    }
    rtr_buffer_put(&tty->labels, label, strlen(label) + 1);
    machine->shot_count++;
}

/* Half a line is room for any shot's. */
static void add_to_line(rtr_psx_tty *tty, char character)
{
    if (tty->line_size == PSX_LINE_SIZE - 1) {
        tty->line_size -= PSX_LINE_SIZE / 2;
        memmove(tty->line, tty->line + PSX_LINE_SIZE / 2, tty->line_size);
    }
    tty->line[tty->line_size++] = character;
}

bool rtr_psx_tty_end_frame(rtr_psx_tty *tty, rtr_machine *machine, rtr_warnings warnings, rtr_error *error)
{
    tty->labels.size = 0;
    for (size_t i = 0; i < tty->text.size; i++) {
        char character = (char)tty->text.data[i];
        if (character == '\n' || character == '\r')
            end_line(tty, machine, warnings);
        else if (character)
            add_to_line(tty, character);
    }
    machine->shots = (const char *)tty->labels.data;
    if (tty->writer && tty->text.size)
        rtr_writer_emit(tty->writer, tty->column, tty->text.data, tty->text.size);
    tty->text.size = 0;
    return rtr_buffer_check(&tty->text, error) && rtr_buffer_check(&tty->labels, error);
}

void rtr_psx_tty_free(rtr_psx_tty *tty)
{
    rtr_buffer_free(&tty->text);
    rtr_buffer_free(&tty->labels);
}
