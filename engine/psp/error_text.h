/* System calls' results in words. */
#ifndef RTR_ENGINE_PSP_ERROR_TEXT_H
#define RTR_ENGINE_PSP_ERROR_TEXT_H

#include <stdbool.h>
#include <stdint.h>

/* A clock or a random number may have the look of an error, so the function counts too. */
bool psp_is_error(const char *function, uint64_t result);
/* Never NULL. */
const char *psp_error_text(uint32_t code);
/* Whether it says that nothing is at a path. */
bool psp_error_is_missing_file(uint32_t code);

#endif
