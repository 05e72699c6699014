#include "engine/pad/columns.h"

#include "trace/base/error.h"
#include "trace/model/names.h"

#include <stdlib.h>

/* The fields are in the order of their columns. */
enum { PORT_FIELDS = 1 + RTR_AXIS_COUNT, SWITCH_FIELD = RTR_PORT_COUNT * PORT_FIELDS };
enum { DISC_FIELD = RTR_PAD_COLUMN_COUNT - 1 };

#define PAD(number) \
    "pad." #number, "pad." #number ".lx", "pad." #number ".ly", "pad." #number ".rx", "pad." #number ".ry"

static const char *const names[RTR_PAD_COLUMN_COUNT] = {PAD(0), PAD(1), "reset", PAD(2), PAD(3), RTR_NAME_DISC};

/* One column's value, which holds from one frame until just before another. */
typedef struct field_reader {
    rtr_cursor *cursor;
    int64_t value;
    uint64_t from;
    uint64_t until;
} field_reader;

struct rtr_pad_reader {
    field_reader fields[RTR_PAD_COLUMN_COUNT];
};

static unsigned first_field(unsigned port)
{
    return port * PORT_FIELDS + (port >= RTR_PORT_COUNT);
}

rtr_pad_columns rtr_pad_columns_add(rtr_writer *writer, const rtr_machine *machine)
{
    rtr_pad_columns columns = {.count = machine->pad_count > RTR_PORT_COUNT ? DISC_FIELD : SWITCH_FIELD + 1,
                               .has_disc = machine->disc_count > 1};
    for (unsigned field = 0; field < columns.count; field++)
        columns.fields[field] = rtr_writer_add_signal(writer, names[field]);
    if (columns.has_disc)
        columns.fields[DISC_FIELD] = rtr_writer_add_signal(writer, names[DISC_FIELD]);
    return columns;
}

void rtr_pad_columns_set(const rtr_pad_columns *columns, rtr_writer *writer, const rtr_input *input)
{
    for (unsigned port = 0; first_field(port) < columns->count; port++) {
        const rtr_column *fields = &columns->fields[first_field(port)];
        rtr_writer_set(writer, fields[0], input->ports[port].buttons);
        for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
            rtr_writer_set(writer, fields[1 + axis], input->ports[port].axes[axis]);
    }
    rtr_writer_set(writer, columns->fields[SWITCH_FIELD], input->switches);
    if (columns->has_disc)
        rtr_writer_set(writer, columns->fields[DISC_FIELD], input->disc);
}

bool rtr_pad_columns_exist(const rtr_trace *trace)
{
    rtr_column column;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        if (rtr_trace_find_column(trace, names[first_field(port)], &column))
            return true;
    return false;
}

bool rtr_pad_reader_open(rtr_trace *trace, rtr_pad_reader **reader, rtr_error *error)
{
    rtr_pad_reader *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    bool ok = true;
    for (unsigned field = 0; ok && field < RTR_PAD_COLUMN_COUNT; field++) {
        rtr_column column;
        if (!rtr_trace_find_column(trace, names[field], &column))
            made->fields[field].until = UINT64_MAX;
        else if (rtr_trace_column_kind(trace, column) != RTR_COLUMN_SIGNAL)
            ok = rtr_fail(error, RTR_ERROR_INVALID, "the column %s is not a signal", names[field]);
        else
            ok = rtr_cursor_open(trace, column, &made->fields[field].cursor, error);
    }
    if (ok)
        *reader = made;
    else
        rtr_pad_reader_close(made);
    return ok;
}

void rtr_pad_reader_close(rtr_pad_reader *reader)
{
    for (unsigned field = 0; reader && field < RTR_PAD_COLUMN_COUNT; field++)
        rtr_cursor_close(reader->fields[field].cursor);
    free(reader);
}

/* Leaves the cursor on the next change, so that playing forwards never seeks. */
static bool move_to(field_reader *field, uint64_t frame, rtr_error *error)
{
    if (frame >= field->from && frame < field->until)
        return true;
    rtr_step step = frame && frame == field->until ? RTR_STEP_MOVED : rtr_cursor_seek(field->cursor, frame, error);
    if (step == RTR_STEP_FAILED)
        return false;
    field->value = step == RTR_STEP_MOVED ? rtr_cursor_value(field->cursor) : 0;
    field->from = frame;
    step = rtr_cursor_next(field->cursor, error);
    field->until = 0;
    if (step == RTR_STEP_FAILED)
        return false;
    field->until = step == RTR_STEP_END ? UINT64_MAX : rtr_cursor_time(field->cursor);
    return true;
}

bool rtr_pad_reader_at(rtr_pad_reader *reader, uint64_t frame, rtr_input *input, rtr_error *error)
{
    for (unsigned field = 0; field < RTR_PAD_COLUMN_COUNT; field++)
        if (!move_to(&reader->fields[field], frame, error))
            return false;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        const field_reader *fields = &reader->fields[first_field(port)];
        input->ports[port].buttons = (uint16_t)fields[0].value;
        for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
            input->ports[port].axes[axis] = (int8_t)fields[1 + axis].value;
    }
    input->switches = reader->fields[SWITCH_FIELD].value & RTR_SWITCH_RESET;
    input->disc = (uint16_t)reader->fields[DISC_FIELD].value;
    return true;
}

uint64_t rtr_pad_reader_next_change(const rtr_pad_reader *reader)
{
    uint64_t next = UINT64_MAX;
    for (unsigned field = 0; field < RTR_PAD_COLUMN_COUNT; field++)
        next = RTR_MIN(next, reader->fields[field].until);
    return next;
}
