#include "trace/base/words.h"

#include <stdlib.h>
#include <string.h>

bool rtr_words_add(rtr_words *words, char *word, rtr_error *error)
{
    if (word && RTR_ARRAY_PUSH(*words, word))
        return true;
    free(word);
    return rtr_fail_memory(error);
}

bool rtr_words_have(const rtr_words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

void rtr_words_free(rtr_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (rtr_words){0};
}
