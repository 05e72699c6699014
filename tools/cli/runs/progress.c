#include "tools/cli/machines.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.2
/* After Ctrl-C, a core that is stuck inside a frame for this long is stopped by SIGALRM. */
enum { PATIENCE_SECONDS = 10 };

static volatile sig_atomic_t interrupted;
static bool on_terminal;
static bool drawn;
static double started;
static double next_redraw;

static void note_interruption(int number)
{
    (void)number;
    if (!interrupted)
        alarm(PATIENCE_SECONDS);
    interrupted = 1;
}

static void draw(const char *verb, uint64_t done, uint64_t total)
{
    double rate = (double)done / (cli_now() - started);
    fprintf(stderr, "\r%s: %" PRIu64, verb, done);
    if (total)
        fprintf(stderr, " of %" PRIu64 " (%.0f%%), %.0f s left", total, 100.0 * (double)done / (double)total,
                (double)(total - done) / rate);
    fprintf(stderr, ", %.0f a second\033[K", rate);
    drawn = true;
    next_redraw = cli_now() + REDRAW_SECONDS;
}

static bool report(void *verb, uint64_t done, uint64_t total)
{
    if (on_terminal && done && cli_now() >= next_redraw)
        draw(verb, done, total);
    return !cli_interrupted();
}

rtr_progress cli_progress(const char *verb)
{
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    on_terminal = isatty(STDERR_FILENO);
    started = cli_now();
    next_redraw = started + REDRAW_SECONDS;
    return (rtr_progress){report, (void *)verb};
}

void cli_progress_end(void)
{
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
}

bool cli_interrupted(void)
{
    if (interrupted)
        alarm(0);
    return interrupted;
}
