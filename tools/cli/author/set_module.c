#include "tools/cli/author/set_module.h"

#include "cheevos/bounds.h"
#include "cheevos/entries.h"
#include "tools/cli/author/game_folder.h"
#include "tools/cli/author/source_text.h"
#include "tools/cli/author/texts.h"
#include "tools/cli/spawn.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_SECONDS "20"

enum { TIMED_OUT = 124, NO_SUCH_PROGRAM = 127 };

bool cli_names_set_module(const char *path)
{
    return rtr_path_has_extension(path, "js") || rtr_path_has_extension(path, "mjs");
}

static bool run_node(const char *script, const char *path, int *status, rtr_buffer *text, rtr_error *error)
{
    const char *words[] = {"timeout", MOST_SECONDS, "node", "--input-type=module", "-e", script, "--", path, NULL};
    int output = memfd_create("set", MFD_CLOEXEC);
    if (output < 0)
        return rtr_fail_errno(error, "%s", path);
    char output_path[32];
    snprintf(output_path, sizeof output_path, "/proc/self/fd/%d", output);
    pid_t child;
    bool ok = cli_spawn(words, output, &child, error) &&
              (waitpid(child, status, 0) == child || rtr_fail_errno(error, "%s", path)) &&
              rtr_file_read(output_path, RTR_MAX_SET_FILE, text, error);
    close(output);
    return ok;
}

bool cli_print_set_module(const char *path, rtr_buffer *text, rtr_error *error)
{
    rtr_buffer script = {0};
    int status = 0;
    cli_put_lines(&script, (const char *const[]){PRINT_SET_LINES});
    bool ok = rtr_buffer_check(&script, error) && run_node((const char *)script.data, path, &status, text, error);
    rtr_buffer_free(&script);
    if (!ok || !status)
        return ok;
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: %s", path,
                    WEXITSTATUS(status) == NO_SUCH_PROGRAM ? "a set in JavaScript needs Node.js on the PATH"
                    : WEXITSTATUS(status) == TIMED_OUT     ? "it was still running after " MOST_SECONDS " seconds"
                    : text->size                           ? (const char *)text->data
                                                           : "Node could not run it");
}

bool cli_add_set_file(rtr_set *set, const char *path, rtr_error *error)
{
    if (!cli_names_set_module(path))
        return rtr_set_add_file(set, path, error);
    rtr_buffer text = {0};
    bool ok = cli_print_set_module(path, &text, error) && (!text.size || rtr_set_read_local(set, path, &text, error));
    rtr_buffer_free(&text);
    return ok;
}
