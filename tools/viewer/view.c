#include "tools/cli/program.h"
#include "tools/viewer/pictures.h"
#include "tools/viewer/projector.h"
#include "tools/viewer/server.h"

#include <signal.h>
#include <string.h>

extern const cli_command cli_view_command;

enum { KEY_PORT = CLI_OWN_KEY, KEY_SET, KEY_CONTENT, KEY_PROJECT };
/* An open trace in a store keeps a recorder from using its free pages again, so none stays open unwatched. */
enum { DEFAULT_PORT = 8123, IDLE_SECONDS = 120, TIDY_SECONDS = 10 };

typedef struct view_options {
    view_library library;
    uint16_t port;
    const char *content;
    const char *projected;
} view_options;

static const struct argp_option options[] = {
    {"port", KEY_PORT, "N", 0, "The port on localhost (default: 8123; 0 takes a free one)", 0},
    {"set", KEY_SET, "FILE", 0, "An achievement set, code notes or a cruncheevos module; may be repeated", 0},
    {"content", KEY_CONTENT, "FILE", 0, "The game or program (default: found by its hash)", 0},
    {VIEW_PROJECT_OPTION, KEY_PROJECT, "TRACE", OPTION_HIDDEN, NULL, 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    view_options *own = state->input;
    rtr_error error;
    switch (key) {
    case KEY_PORT:
        own->port = (uint16_t)cli_number(state, "--port", argument, 0, UINT16_MAX);
        return 0;
    case KEY_SET:
        return rtr_words_add(&own->library.set_files, strdup(argument), &error) ? 0 : ENOMEM;
    case KEY_CONTENT:
        own->content = argument;
        return 0;
    case KEY_PROJECT:
        own->projected = argument;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool serve(view_server *server, rtr_error *error)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    if (!view_server_start(server, error))
        return false;
    printf("http://localhost:%u/\n", server->port);
    fflush(stdout);
    size_t count = server->library->entries.count;
    fprintf(stderr, "Viewing %zu trace%s. Ctrl-C stops.\n", count, count == 1 ? "" : "s");
    while (sigtimedwait(&endings, NULL, &(struct timespec){.tv_sec = TIDY_SECONDS}) < 0) {
        view_projectors_tidy(server->projectors, cli_now() - IDLE_SECONDS);
        pthread_mutex_lock(&server->library->lock);
        view_library_tidy(server->library, cli_now() - IDLE_SECONDS);
        pthread_mutex_unlock(&server->library->lock);
    }
    /* A second Ctrl-C does not wait for a request that is under way. */
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    view_server_stop(server);
    return true;
}

static int run(int argc, char **argv)
{
    view_options own = {.port = DEFAULT_PORT};
    cli_call call = cli_parse(&cli_view_command, argc, argv, &own);
    call.content = own.content;
    if (own.projected)
        return cli_finish(&call, view_project(&call, own.projected) ? CLI_OK : CLI_BAD);
    view_server server = {.library = &own.library, .port = own.port};
    bool ok = (!call.content || rtr_file_exists(call.content) ||
               rtr_fail(&call.error, RTR_ERROR_NOT_FOUND, "%s: no such file", call.content)) &&
              view_library_init(&own.library, &call) && view_projectors_open(&call, &server.projectors, &call.error) &&
              serve(&server, &call.error);
    view_projectors_close(server.projectors);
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
    .shared = CLI_MACHINE,
    .options = options,
    .parse = parse,
    .run = run,
};

int main(int argc, char **argv)
{
    return cli_main(argc, argv, run, (const rtr_worker *const[]){NULL});
}
