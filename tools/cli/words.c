#include "tools/cli/words.h"

#include <stdlib.h>

bool cli_add_word(cli_words *words, char *word, rtr_error *error)
{
    if (word && RTR_ARRAY_PUSH(*words, word))
        return true;
    free(word);
    return rtr_fail_memory(error);
}

void cli_free_words(cli_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (cli_words){0};
}
