/* The text logs in which emulators list a CPU's state before each instruction, as a stream of one row a line. */
#ifndef RTR_TRACE_FORMATS_CPULOG_CPULOG_H
#define RTR_TRACE_FORMATS_CPULOG_CPULOG_H

#include "trace/base/error.h"
#include "trace/read/cpulog.h"

#include <retrace/writer.h>

typedef enum rtr_cpulog_line {
    RTR_CPULOG_OTHER, /* a heading, a label or a remark */
    RTR_CPULOG_INSTRUCTION,
    RTR_CPULOG_BAD,
    RTR_CPULOG_CUT_SHORT, /* bad too, but only as a line would be that lost its end */
} rtr_cpulog_line;

enum { RTR_CPULOG_LABEL_SIZE = 32 };

/* A field that we know only from the log's first instruction. */
typedef struct rtr_cpulog_label {
    char text[RTR_CPULOG_LABEL_SIZE];
    char column[RTR_CPULOG_LABEL_SIZE + sizeof "cpu..255" RTR_CPULOG_TEXT_SUFFIX];
    enum { RTR_CPULOG_AS_HEX, RTR_CPULOG_AS_DECIMAL, RTR_CPULOG_AS_TEXT } kind;
    size_t item_count; /* of a list, such as 00,C3,13,02 */
    size_t field;
} rtr_cpulog_label;

typedef enum rtr_cpulog_dialect { RTR_CPULOG_6502, RTR_CPULOG_APPLEWIN, RTR_CPULOG_ANY_CPU } rtr_cpulog_dialect;

typedef struct rtr_cpulog_habits {
    bool ppu_unsure;    /* the scanline and dot come as an unlabelled pair, which some logs have the other way round */
    bool cycle_is_bare; /* it follows the address, with no label */
    bool flags_are_letters;
    bool address_is_bare;
} rtr_cpulog_habits;

/* How a log writes its lines. Until it is settled, each line that is parsed fills it in afresh. */
typedef struct rtr_cpulog_form {
    bool is_settled;
    size_t first_line; /* the caller sets these two after the first instruction */
    rtr_cpulog_dialect dialect;
    rtr_cpulog_habits habits;
    rtr_cpulog_label labels[RTR_CPULOG_MOST_EXTRAS];
    size_t label_count;
    size_t extra_count;
} rtr_cpulog_form;

/* Finds the fields by their labels, in any order. Of the row it sets `fields`, their values, and those of the form's
 * extras. Every word must be a field or part of a 6502's disassembly. */
rtr_cpulog_line rtr_cpulog_parse(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error);

/* Whether an instruction is among the file's first lines. */
bool rtr_cpulog_accepts(const char *path);
/* Reads the file once, so it may be a pipe. Ends every frame, and leaves finishing to the caller. */
bool rtr_cpulog_import(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error);

#endif
