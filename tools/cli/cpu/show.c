#include "tools/cli/cpu/show.h"

void cli_print_listed(const char *margin, const rtr_listed *listed)
{
    cli_print_listed_with(margin, listed, "");
}

void cli_print_listed_with(const char *margin, const rtr_listed *listed, const char *comment)
{
    rtr_buffer line = {0};
    rtr_put_listed(&line, listed);
    printf("%s%s%s%s\n", margin, line.size ? (const char *)line.data : "", *comment ? "  // " : "", comment);
    rtr_buffer_free(&line);
}
