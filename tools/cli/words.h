/* Lists of strings that they own. */
#ifndef RTR_TOOLS_CLI_WORDS_H
#define RTR_TOOLS_CLI_WORDS_H

#include "tools/cli/cli.h"

/* Takes the word, which may be NULL after a failed allocation. */
bool cli_add_word(cli_words *words, char *word, rtr_error *error);
void cli_free_words(cli_words *words);

#endif
