/* An author's folder for one game, in cruncheevos-playtest's layout. */
#ifndef RTR_TOOLS_CLI_AUTHOR_GAME_FOLDER_H
#define RTR_TOOLS_CLI_AUTHOR_GAME_FOLDER_H

#include "tools/cli/cli.h"

/* Cuts slashes from the end, in place. */
const char *cli_trim_folder(char *folder);

/* The caller frees the path. */
bool cli_find_notes(const char *folder, char **path, rtr_error *error);
/* The files of the set that the notes belong to, each overriding those before it. */
bool cli_find_set_files(const char *folder, const char *notes_path, rtr_words *paths, rtr_error *error);

#endif
