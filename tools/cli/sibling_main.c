/* The start of retrace-NAME, which is compiled with its command as CLI_SIBLING. */
#include "tools/cli/cli.h"
#include "trace/base/os/program.h"

extern const cli_command CLI_SIBLING;

int main(int argc, char **argv)
{
    rtr_program_start(argc, argv, (const rtr_worker *const[]){NULL});
    return CLI_SIBLING.run(argc, argv);
}
