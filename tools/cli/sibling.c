/* Commands that are programs of their own, so that their libraries add nothing to the start of every other command. */
#include "tools/cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

int cli_run_sibling(const char *name, char **argv)
{
    rtr_error error;
    char *self = realpath("/proc/self/exe", NULL);
    char *folder = self ? rtr_path_folder(self) : NULL;
    char *program = folder ? rtr_format("%s/retrace-%s", folder, name) : NULL;
    if (program)
        execv(program, argv);
    rtr_fail_errno(&error, "cannot run %s", program ? program : name);
    fprintf(stderr, "retrace: %s%s\n", error.message,
            error.code == RTR_ERROR_NOT_FOUND ? "; it is left out of a build that lacks its libraries" : "");
    free(self);
    free(folder);
    free(program);
    return CLI_BAD;
}
