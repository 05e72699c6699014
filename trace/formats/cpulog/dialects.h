/* What the parsers of the dialects share. */
#ifndef RTR_TRACE_FORMATS_CPULOG_DIALECTS_H
#define RTR_TRACE_FORMATS_CPULOG_DIALECTS_H

#include "trace/formats/cpulog/cpulog.h"

/* A line's fields that are known by their labels alone. The log's first instruction teaches them to the form. */
typedef struct rtr_cpulog_labelled {
    rtr_cpulog_form *form;
    rtr_cpulog_row *row;
    size_t count;
    uint64_t seen[2]; /* a bit for each of the form's labels */
} rtr_cpulog_labelled;

/* The length of the NAME in a NAME:VALUE or NAME=VALUE at the start of the text, or 0. */
size_t rtr_cpulog_label_length(const char *text);
/* Moves past the value. Gives NULL, or what is wrong with the field. */
const char *rtr_cpulog_take_labelled(rtr_cpulog_labelled *line, const char *label, size_t length, const char **value);
/* Fails when the line lacks one of the form's labels. */
bool rtr_cpulog_end_labelled(const rtr_cpulog_labelled *line, rtr_error *error);
/* Sets the error, and tells a line that may be cut short from one that is bad. */
rtr_cpulog_line rtr_cpulog_reject(const char *word, const char *cause, rtr_error *error);

/* Moves past the unlabelled columns with which AppleWin begins a line. */
bool rtr_cpulog_take_applewin(rtr_cpulog_labelled *line, const char **text);

/* Both begin with a row that has no fields. */
rtr_cpulog_line rtr_cpulog_parse_6502(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error);
rtr_cpulog_line rtr_cpulog_parse_any(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error);

#endif
