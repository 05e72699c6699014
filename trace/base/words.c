#include "trace/base/words.h"

#include <stdlib.h>

bool rtr_words_add(rtr_words *words, char *word, rtr_error *error)
{
    if (word && RTR_ARRAY_PUSH(*words, word))
        return true;
    free(word);
    return rtr_fail_memory(error);
}

void rtr_words_free(rtr_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (rtr_words){0};
}
