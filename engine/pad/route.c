#include "engine/pad/route.h"

#include "engine/pad/merge.h"

enum { MAX_DIGITS = 10, ROUND_MARK_SIZE = sizeof RTR_ROUTE_ROUND_MARK - 1 };

static char *put_text(char *out, const char *text)
{
    while (*text)
        *out++ = *text++;
    *out = 0;
    return out;
}

static char *put_number(char *out, uint32_t number)
{
    uint32_t place = 1;
    while (number / place >= 10)
        place *= 10;
    for (; place; place /= 10)
        *out++ = (char)('0' + number / place % 10);
    *out = 0;
    return out;
}

static char *find_round_mark(char *label)
{
    for (; *label; label++) {
        size_t same = 0;
        while (same < ROUND_MARK_SIZE && label[same] == RTR_ROUTE_ROUND_MARK[same])
            same++;
        if (same == ROUND_MARK_SIZE)
            return label;
    }
    return NULL;
}

/* False when the numbers of the rounds make it too long. */
static bool make_label(rtr_route *route)
{
    char written[RTR_PAD_MAX_LABEL + 1];
    size_t size = rtr_pad_command_label(&route->command, written);
    char *mark = route->depth ? find_round_mark(written) : NULL;
    if (!mark) {
        put_text(route->label, written);
        return true;
    }
    char rounds[RTR_ROUTE_MAX_DEPTH * (MAX_DIGITS + 1)];
    char *end = rounds;
    for (unsigned i = 0; i < route->depth; i++)
        end = put_number(put_text(end, i ? "-" : ""), route->loops[i].round);
    if (size - ROUND_MARK_SIZE + (size_t)(end - rounds) > RTR_PAD_MAX_LABEL)
        return false;
    *mark = 0;
    put_text(put_text(put_text(route->label, written), rounds), mark + ROUND_MARK_SIZE);
    return true;
}

static bool fail(rtr_pad_problem *problem, uint32_t line, const char *cause)
{
    problem->line = line;
    problem->cause = cause;
    problem->word.text = "";
    problem->word.size = 0;
    problem->hint = NULL;
    return false;
}

/* One pass over the text, however many rounds it repeats. Each loop is taken at its last round, whose labels are the
 * longest. */
static bool measure(rtr_route *route, bool has_memory, rtr_pad_problem *problem)
{
    uint32_t starts[RTR_ROUTE_MAX_DEPTH];
    uint32_t lines[RTR_ROUTE_MAX_DEPTH];
    uint64_t clock = 0;
    while (rtr_pad_parser_next(&route->parser, &route->command, problem)) {
        uint32_t line = route->parser.line;
        if (rtr_pad_verb_reaches_memory(route->command.verb) && !has_memory)
            return fail(problem, line, "only retrace itself can poke or watch memory");
        clock += rtr_pad_command_frames(&route->command);
        if (route->command.verb == RTR_PAD_DONE) {
            if (route->depth)
                return fail(problem, lines[route->depth - 1], "this repeat has no end");
            route->length = (uint32_t)clock;
            return true;
        }
        if (route->command.verb == RTR_PAD_REPEAT) {
            if (route->depth == RTR_ROUTE_MAX_DEPTH)
                return fail(problem, line, "repeats nest at most 8 deep");
            starts[route->depth] = (uint32_t)clock;
            lines[route->depth] = line;
            route->loops[route->depth++].round = route->command.count;
        } else if (route->command.verb == RTR_PAD_END) {
            if (!route->depth)
                return fail(problem, line, "this end has no repeat");
            route->depth--;
            line = lines[route->depth];
            uint32_t body = (uint32_t)clock - starts[route->depth];
            if (!body)
                return fail(problem, line, "nothing in this repeat takes any time");
            clock += (uint64_t)body * (route->loops[route->depth].round - 1);
        } else if (route->command.label.size && !make_label(route)) {
            return fail(problem, line, "with the number of its round, this label is longer than 255 bytes");
        }
        if (clock > RTR_PAD_MAX_FRAMES)
            return fail(problem, line, "this makes the script longer than 2^30 frames (207 days)");
    }
    return false;
}

static bool start(rtr_route *route, const char *text, size_t size, bool has_memory, rtr_pad_problem *problem)
{
    route->length = 0;
    route->depth = 0;
    rtr_pad_parser_start(&route->parser, text, size);
    bool ok = measure(route, has_memory, problem);

    rtr_pad_parser_start(&route->parser, text, ok ? size : 0);
    route->command.verb = RTR_PAD_DONE;
    route->frame = 0;
    route->elapsed = 0;
    route->depth = 0;
    route->shot = NULL;
    rtr_input_clear(&route->input);
    rtr_input_clear(&route->kept);
    return ok;
}

bool rtr_route_start(rtr_route *route, const char *text, size_t size, rtr_pad_problem *problem)
{
    return start(route, text, size, false, problem);
}

bool rtr_route_start_with_memory(rtr_route *route, const char *text, size_t size, rtr_pad_problem *problem)
{
    return start(route, text, size, true, problem);
}

static void apply(rtr_input *input, const rtr_pad_command *command, bool press)
{
    input->switches =
        (uint16_t)(press ? input->switches | command->input.switches : input->switches & ~command->input.switches);
    if (command->input.disc)
        input->disc = press ? command->input.disc : 0;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        rtr_pad *pad = &input->ports[port];
        const rtr_pad *change = &command->input.ports[port];
        pad->buttons = (uint16_t)(press ? pad->buttons | change->buttons : pad->buttons & ~change->buttons);
        for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
            if (command->named_axes[port] & 1 << axis)
                pad->axes[axis] = press ? change->axes[axis] : 0;
    }
}

static void begin_loop(rtr_route *route)
{
    rtr_route_loop *loop = &route->loops[route->depth++];
    loop->body = route->parser.next;
    loop->line = route->parser.line;
    loop->port = route->parser.port;
    loop->round = 1;
    loop->rounds = route->command.count;
}

static void end_round(rtr_route *route)
{
    rtr_route_loop *loop = &route->loops[route->depth - 1];
    if (loop->round++ == loop->rounds) {
        route->depth--;
        return;
    }
    route->parser.next = loop->body;
    route->parser.line = loop->line;
    route->parser.port = loop->port;
}

/* The text has been checked, so this cannot fail. */
static void next_command(rtr_route *route)
{
    rtr_pad_problem unused;
    rtr_pad_parser_next(&route->parser, &route->command, &unused);
    route->elapsed = 0;
    rtr_pad_verb verb = route->command.verb;
    if (verb == RTR_PAD_KEEP || verb == RTR_PAD_RELEASE)
        apply(&route->kept, &route->command, verb == RTR_PAD_KEEP);
    else if (verb == RTR_PAD_REPEAT)
        begin_loop(route);
    else if (verb == RTR_PAD_END)
        end_round(route);
}

bool rtr_route_advance(rtr_route *route)
{
    if (route->elapsed < rtr_pad_command_frames(&route->command))
        return false;
    next_command(route);
    return route->command.verb != RTR_PAD_DONE;
}

void rtr_route_step(rtr_route *route)
{
    const rtr_pad_command *command = &route->command;
    rtr_input_clear(&route->input);
    route->shot = NULL;
    while (rtr_route_advance(route))
        continue;
    if (command->verb == RTR_PAD_DONE) {
        route->frame = route->length + 1;
        return;
    }
    route->frame++;
    rtr_input_merge(&route->input, &route->kept);
    if (route->elapsed < command->count)
        apply(&route->input, command, true);
    if (command->verb == RTR_PAD_SNAP || (command->verb == RTR_PAD_SHOT && route->elapsed == command->count)) {
        make_label(route);
        route->shot = route->label;
    }
    route->elapsed++;
}

bool rtr_route_skim(rtr_route *route)
{
    const rtr_pad_command *command = &route->command;
    do {
        next_command(route);
        /* Every round after the first begins with the same buttons kept. */
        if (command->verb == RTR_PAD_REPEAT && command->count > 2)
            route->loops[route->depth - 1].rounds = 2;
    } while (command->verb != RTR_PAD_DONE && !rtr_pad_command_frames(command));
    rtr_input_clear(&route->input);
    rtr_input_merge(&route->input, &route->kept);
    apply(&route->input, command, true);
    return command->verb != RTR_PAD_DONE;
}

void rtr_route_poll(rtr_route *route, uint32_t tick, rtr_input *live, void (*print)(void *user, const char *line),
                    void *user)
{
    if (!route->frame)
        route->first_tick = tick;
    while (route->frame <= tick - route->first_tick && route->frame <= route->length) {
        rtr_route_step(route);
        if (!route->shot)
            continue;
        char line[sizeof "JCPADSHOT label= frame= tick=\n" + RTR_PAD_MAX_LABEL + 2 * MAX_DIGITS];
        char *end = put_text(put_text(line, "JCPADSHOT label="), route->shot);
        end = put_number(put_text(end, " frame="), route->frame - 1);
        put_text(put_number(put_text(end, " tick="), tick), "\n");
        print(user, line);
    }
    rtr_input_merge(live, &route->input);
}
