/* The line that a PS1 program prints to ask for a screenshot. */
#ifndef RTR_TRACE_MODEL_SHOT_LINE_H
#define RTR_TRACE_MODEL_SHOT_LINE_H

#include <stdbool.h>

#define RTR_SHOT_WORD "JCPADSHOT"

/* These point into the line. The numbers are decimal, and end at the first other character. */
typedef struct rtr_shot_line {
    const char *label;
    const char *frame;
    const char *tick; /* NULL if it has none */
    const char *rest;
} rtr_shot_line;

/* Finds "JCPADSHOT label=LABEL frame=NUMBER [tick=NUMBER]", and puts a NUL after the label, which may hold blanks. A
 * log may put a time before a guest's line, and a colour code after it. */
bool rtr_shot_line_parse(char *line, rtr_shot_line *shot);

#endif
