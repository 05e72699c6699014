#include "replay/archives/unpack.h"
#include "replay/pictures.h"
#include "tools/cli/machines.h"
#include "tools/cli/program.h"
#include "tools/viewer/jobs.h"
#include "tools/viewer/pictures.h"
#include "tools/viewer/replayer.h"
#include "tools/viewer/server.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/program.h"

#include <math.h>
#include <string.h>

extern const cli_command cli_view_command;

enum { KEY_PORT = CLI_OWN_KEY, KEY_SET, KEY_CONTENT };
/* An open trace in a store keeps a recorder from using its free pages again, so none stays open unwatched. */
enum { DEFAULT_PORT = 8123, IDLE_SECONDS = 120 };
static const double TIDY_SECONDS = 0.1;
/* A page that is waiting for a job asks again at once. */
static const double ABANDONED_SECONDS = 2;

typedef struct view_options {
    view_library library;
    uint16_t port;
    const char *content;
} view_options;

static const cli_option options[] = {
    {"port", KEY_PORT, "N", "The port on localhost (default: 8123; 0 takes a free one)"},
    {"set", KEY_SET, "FILE", "An achievement set, code notes or a cruncheevos module; may be repeated"},
    {"content", KEY_CONTENT, "FILE", "The game or program (default: found by its hash)"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    view_options *own = parser->input;
    rtr_error error;
    switch (key) {
    case KEY_PORT:
        own->port = (uint16_t)cli_number(parser, "--port", argument, 0, UINT16_MAX);
        break;
    case KEY_SET:
        cli_require_memory(parser, rtr_words_add(&own->library.set_files, strdup(argument), &error));
        break;
    case KEY_CONTENT:
        own->content = argument;
        break;
    default:
        break;
    }
}

static bool serve(view_server *server, rtr_error *error)
{
    rtr_interrupts_catch();
    if (!view_server_start(server, error)) {
        rtr_error cause = *error;
        return rtr_fail(error, cause.code, "%s; --port chooses another", cause.message);
    }
    printf("http://localhost:%u/\n", server->port);
    fflush(stdout);
    size_t count = server->library->entries.count;
    fprintf(stderr, "Viewing %zu trace%s. Ctrl-C stops.\n", count, count == 1 ? "" : "s");
    for (; !rtr_interrupted(); rtr_sleep(TIDY_SECONDS)) {
        view_replayers_tidy(server->replayers, rtr_now() - IDLE_SECONDS);
        if (!rtr_mutex_try_lock(&server->library->lock))
            continue;
        view_library_tidy(server->library, rtr_now() - IDLE_SECONDS);
        view_jobs_tidy(server->jobs, rtr_now() - ABANDONED_SECONDS);
        rtr_mutex_unlock(&server->library->lock);
    }
    /* A second Ctrl-C does not wait for a request that is under way. */
    rtr_interrupts_release();
    view_server_stop(server);
    return true;
}

static int run(int argc, char **argv)
{
    view_options own = {.port = DEFAULT_PORT};
    cli_call call = cli_parse(&cli_view_command, argc, argv, &own);
    call.content = own.content;
    own.library.store = call.store_path;
    own.library.symbols = call.symbols;
    own.library.content = call.content;
    own.library.assumes_zero = call.assume_zero;
    own.library.warnings = cli_warnings;
    view_replayers replayers = {.machine = cli_replay_desc(&call).machine};
    view_jobs jobs = {.machine = replayers.machine};
    view_server server = {.library = &own.library, .jobs = &jobs, .replayers = &replayers, .port = own.port};
    char *file = call.content ? rtr_content_file(call.content) : NULL;
    bool ok =
        !file || rtr_file_exists(file) || rtr_fail(&call.error, RTR_ERROR_NOT_FOUND, "%s: no such file", call.content);
    free(file);
    ok = ok && view_library_init(&own.library, call.operands, call.operand_count, &call.error) &&
         serve(&server, &call.error);
    view_replayers_tidy(&replayers, INFINITY);
    view_jobs_tidy(&jobs, INFINITY);
    view_library_close(&own.library);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_view_command = {
    .name = "view",
    .summary = "Look through traces in a browser",
    .operands = "[PATH...]",
    .help = "A PATH is a TRACE, a folder to look for traces in, a store, or a set file. Without one, the current "
            "folder and the store are shown. Two traces open side by side, where they first differ.",
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_SYMBOLS | CLI_MACHINE | CLI_ASSUME_ZERO,
    .options = options,
    .parse = parse,
    .run = run,
};

int main(int argc, char **argv)
{
    return cli_main(argc, argv, run,
                    (const rtr_worker *const[]){&view_replay_worker, &view_task_worker, &rtr_pictures_worker, NULL});
}
