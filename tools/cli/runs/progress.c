#include "tools/cli/machines.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/program.h"
#include "trace/base/os/streams.h"

#include <inttypes.h>

#define REDRAW_SECONDS 0.2

static bool on_terminal;
static bool drawn;
static double started;
static double next_redraw;

static void draw(const char *verb, uint64_t done, uint64_t total)
{
    double rate = (double)done / (rtr_now() - started);
    fprintf(stderr, "\r%s: %" PRIu64, verb, done);
    if (total)
        fprintf(stderr, " of %" PRIu64 " (%.0f%%), %.0f s left", total, 100.0 * (double)done / (double)total,
                (double)(total - done) / rate);
    fprintf(stderr, ", %.0f a second\033[K", rate);
    drawn = true;
    next_redraw = rtr_now() + REDRAW_SECONDS;
}

static bool report(void *verb, uint64_t done, uint64_t total)
{
    if (on_terminal && done && rtr_now() >= next_redraw)
        draw(verb, done, total);
    return !rtr_interrupted();
}

rtr_progress cli_progress(const char *verb)
{
    rtr_interrupts_catch();
    on_terminal = rtr_stream_is_terminal(stderr);
    started = rtr_now();
    next_redraw = started + REDRAW_SECONDS;
    return (rtr_progress){report, (void *)verb};
}

void cli_progress_end(void)
{
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
}
