/* The pad script language, read one command at a time from text that stays where it is. Freestanding: no heap, no
 * libc and no 64-bit division, so that a guest program can link it. docs/pad-scripts.md defines the language. */
#ifndef RTR_ENGINE_PAD_SYNTAX_H
#define RTR_ENGINE_PAD_SYNTAX_H

#include "engine/input.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    RTR_PAD_GAP = 8,          /* frames of rest after a tap or a shot */
    RTR_PAD_LID_FRAMES = 120, /* how long the lid stays open for a change of disc, unless the script says */
    RTR_PAD_MAX_DISC = 99,
    RTR_PAD_MAX_LABEL = 255,     /* bytes */
    RTR_PAD_MAX_FRAMES = 1 << 30 /* in a whole script; so the sum of two lengths cannot wrap */
};

typedef struct rtr_pad_word {
    const char *text;
    size_t size;
} rtr_pad_word;

/* Reads as: CAUSE 'WORD'; HINT. The word may be empty and the hint NULL. */
typedef struct rtr_pad_problem {
    uint32_t line;
    const char *cause;
    rtr_pad_word word;
    const char *hint;
} rtr_pad_problem;

typedef enum rtr_pad_verb {
    RTR_PAD_WAIT,
    RTR_PAD_TAP,
    RTR_PAD_HOLD,
    RTR_PAD_SHOT,
    RTR_PAD_SNAP,
    RTR_PAD_KEEP,
    RTR_PAD_RELEASE,
    RTR_PAD_PORT,
    RTR_PAD_REPEAT,
    RTR_PAD_END,
    RTR_PAD_POKE,
    RTR_PAD_FREEZE,
    RTR_PAD_THAW,
    RTR_PAD_UNTIL, /* its count is the most that it waits */
    RTR_PAD_DONE,  /* the text has run out */
} rtr_pad_verb;

/* Valid spellings that may not mean what their author thinks. */
enum rtr_pad_remark {
    RTR_PAD_SAID_ZERO = 1,     /* a duration of 0, which means the default */
    RTR_PAD_SAID_X = 2,        /* which is CROSS */
    RTR_PAD_SAID_NINTENDO = 4, /* A, B or Y */
};

typedef struct rtr_pad_command {
    rtr_pad_verb verb;
    uint32_t count; /* frames, or a repeat's rounds */
    rtr_input input;
    uint8_t named_axes[RTR_PAD_COUNT]; /* a bit for each rtr_axis, since 0 is a position too */
    rtr_pad_word label;                /* as written; empty unless the command takes a picture */
    rtr_pad_word target, sign, value;  /* as written; empty where the command has none */
    unsigned remarks;
} rtr_pad_command;

typedef struct rtr_pad_parser {
    const char *next;
    const char *end;
    uint32_t line; /* of the last command read, from 1 */
    unsigned port;
} rtr_pad_parser;

void rtr_pad_parser_start(rtr_pad_parser *parser, const char *text, size_t size);
bool rtr_pad_parser_next(rtr_pad_parser *parser, rtr_pad_command *command, rtr_pad_problem *problem);

static inline bool rtr_pad_verb_reaches_memory(rtr_pad_verb verb)
{
    return verb >= RTR_PAD_POKE && verb <= RTR_PAD_UNTIL;
}

/* How far the command moves the clock, at most. */
uint32_t rtr_pad_command_frames(const rtr_pad_command *command);
/* The label without its quotes and escapes, NUL-terminated. Returns its length. */
size_t rtr_pad_command_label(const rtr_pad_command *command, char label[RTR_PAD_MAX_LABEL + 1]);

/* The usual name of one rtr_button, and of one rtr_axis. */
const char *rtr_pad_button_name(uint16_t button);
const char *rtr_pad_axis_name(unsigned axis);

#endif
