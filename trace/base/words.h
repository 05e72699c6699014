/* Lists of strings. */
#ifndef RTR_TRACE_BASE_WORDS_H
#define RTR_TRACE_BASE_WORDS_H

#include "trace/base/buffer.h"

typedef RTR_ARRAY(char *) rtr_words;

/* Takes the word, which may be NULL after a failed allocation. */
bool rtr_words_add(rtr_words *words, char *word, rtr_error *error);
bool rtr_words_have(const rtr_words *words, const char *word);
/* For a list that owns its words. */
void rtr_words_free(rtr_words *words);

#endif
