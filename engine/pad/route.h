/* The scheduler: plays a pad script straight from its text, in constant memory. Freestanding, so that a PS1 program can
 * press its own buttons:
 *
 *     static rtr_route route;
 *     rtr_route_start(&route, script, sizeof script - 1, &problem);
 *     for (;;) {
 *         wait_for_vblank();
 *         read_pads(&input);
 *         rtr_route_poll(&route, vblanks, &input, print_line, NULL);
 *         ...
 */
#ifndef RTR_ENGINE_PAD_ROUTE_H
#define RTR_ENGINE_PAD_ROUTE_H

#include "engine/pad/syntax.h"

enum { RTR_ROUTE_MAX_DEPTH = 8 };

/* Inside a repeat, this part of a label becomes the number of the round. */
#define RTR_ROUTE_ROUND_MARK "{n}"

typedef struct rtr_route_loop {
    const char *body;
    uint32_t line;
    unsigned port;
    uint32_t round; /* from 1 */
    uint32_t rounds;
} rtr_route_loop;

typedef struct rtr_route {
    uint32_t length;  /* in frames, with each `wait until` at its longest */
    uint32_t frame;   /* how many have been played */
    rtr_input input;  /* of the last one */
    const char *shot; /* its label, or NULL */

    rtr_pad_parser parser;
    rtr_pad_command command;
    uint32_t elapsed; /* frames of the command */
    rtr_input kept;
    rtr_route_loop loops[RTR_ROUTE_MAX_DEPTH];
    unsigned depth;
    uint32_t first_tick;
    char label[RTR_PAD_MAX_LABEL + 1];
} rtr_route;

/* Checks the whole script, which stays borrowed. After a failure the route is an empty one. */
bool rtr_route_start(rtr_route *route, const char *text, size_t size, rtr_pad_problem *problem);
/* The same, but it allows the commands that reach into memory, which the caller carries out as it advances. */
bool rtr_route_start_with_memory(rtr_route *route, const char *text, size_t size, rtr_pad_problem *problem);
/* Reads the next command if the present one has no frames left. False when it has, and at the end. */
bool rtr_route_advance(rtr_route *route);
/* Plays one frame into `input` and `shot`. Past the end, the pads are at rest. */
void rtr_route_step(rtr_route *route);
/* In place of stepping: puts into `input` the most that the next command presses at once, with `parser.line` at that
 * command. It gives every such input of the script at least once, however long that is. False at the end. */
bool rtr_route_skim(rtr_route *route);

/* For a guest: `tick` is its count of vblanks, and the first call is the script's frame 0. Plays every frame up to the
 * tick, prints "JCPADSHOT label=L frame=F tick=T\n" for each shot among them, and merges the last one's input into the
 * live input. A press that fell wholly between two calls is lost, as a real one would be. */
void rtr_route_poll(rtr_route *route, uint32_t tick, rtr_input *live, void (*print)(void *user, const char *line),
                    void *user);

#endif
