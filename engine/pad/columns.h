/* Inputs as columns: "pad.N" for the buttons of port N, and "pad.N.lx", ".ly", ".rx" and ".ry" for its sticks;
 * "reset" for the console's button; and "disc". Only a machine that has them gets the last two pads and "disc". */
#ifndef RTR_ENGINE_PAD_COLUMNS_H
#define RTR_ENGINE_PAD_COLUMNS_H

#include "engine/machine.h"

#include <retrace/writer.h>

enum { RTR_PAD_COLUMN_COUNT = RTR_PAD_COUNT * (1 + RTR_AXIS_COUNT) + 2 };

typedef struct rtr_pad_columns {
    rtr_column fields[RTR_PAD_COLUMN_COUNT];
    unsigned count; /* of the fields that are columns, apart from the last */
    bool has_disc;
} rtr_pad_columns;

rtr_pad_columns rtr_pad_columns_add(rtr_writer *writer, const rtr_machine *machine);
void rtr_pad_columns_set(const rtr_pad_columns *columns, rtr_writer *writer, const rtr_input *input);
bool rtr_pad_columns_exist(const rtr_trace *trace);

/* Reads recorded inputs back, cheaply when the frames rise. A column that the trace lacks is at rest. */
typedef struct rtr_pad_reader rtr_pad_reader;

bool rtr_pad_reader_open(rtr_trace *trace, rtr_pad_reader **reader, rtr_error *error);
void rtr_pad_reader_close(rtr_pad_reader *reader);
bool rtr_pad_reader_at(rtr_pad_reader *reader, uint64_t frame, rtr_input *input, rtr_error *error);
/* The first frame after the one last read on which the input differs, or UINT64_MAX. */
uint64_t rtr_pad_reader_next_change(const rtr_pad_reader *reader);

#endif
