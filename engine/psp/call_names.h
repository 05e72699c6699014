/* From a NID back to its name. Both hash every known name, so they are for reports and not for each call. */
#ifndef RTR_ENGINE_PSP_CALL_NAMES_H
#define RTR_ENGINE_PSP_CALL_NAMES_H

#include <stdint.h>

/* NULL when it is not known, as for the calls of a program's own modules. */
const char *psp_call_name(uint32_t nid);
/* The same for "LIBRARY:NID". NULL for other text too. */
const char *psp_import_name(const char *import);

#endif
