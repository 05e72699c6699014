/* For a build without Capstone. */
#include "replay/debug/assembly/assembly.h"

bool rtr_capstone_text(rtr_cpu_kind cpu, const rtr_cpu_step *step, const uint8_t code[4], char text[RTR_ASSEMBLY_TEXT])
{
    (void)cpu, (void)step, (void)code;
    *text = '\0';
    return false;
}
