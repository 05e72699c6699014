/* What differs with the user's shell. */
#ifndef RTR_TRACE_BASE_OS_SHELL_H
#define RTR_TRACE_BASE_OS_SHELL_H

#include "trace/base/words.h"

/* The word as it must be typed, for the caller to free. Or NULL. */
char *rtr_shell_quote(const char *word);
/* Adds an argument. Where shells leave * and ? to the program, it adds the paths that match, if any do. */
bool rtr_shell_expand(const char *word, rtr_words *words, rtr_error *error);

#endif
