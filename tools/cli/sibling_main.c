/* The start of retrace-NAME, which is compiled with its command as CLI_SIBLING. */
#include "tools/cli/cli.h"

#include <signal.h>

extern const cli_command CLI_SIBLING;

int main(int argc, char **argv)
{
    /* A file size limit then fails a write as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    return CLI_SIBLING.run(argc, argv);
}
