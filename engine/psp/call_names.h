/* From a NID back to its name. That hashes every known name, so it is for reports and not for each call. */
#ifndef RTR_ENGINE_PSP_CALL_NAMES_H
#define RTR_ENGINE_PSP_CALL_NAMES_H

#include <stdbool.h>
#include <stdint.h>

/* NULL when it is not known, as for the calls of a program's own modules. */
const char *psp_call_name(uint32_t nid);
/* Whether the text is "LIBRARY:NID". */
bool psp_is_import(const char *text);
/* The name for such a text, and NULL for any other. */
const char *psp_import_name(const char *import);

#endif
