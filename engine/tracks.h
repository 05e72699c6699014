/* A cue sheet or playlist only names a disc's files, so its own hash stays the same when the disc is rebuilt. */
#ifndef RTR_ENGINE_TRACKS_H
#define RTR_ENGINE_TRACKS_H

#include "trace/base/file.h"
#include "trace/base/words.h"

/* Of the files that a .cue, .toc, .ccd or .m3u names, and 0 for other content. It warns of those that it cannot read,
 * and leaves judging the sheet to the core. */
uint64_t rtr_tracks_hash(const char *content, rtr_warnings warnings);
/* Adds the paths of those files, in order. */
bool rtr_tracks_list(const char *content, rtr_warnings warnings, rtr_words *files, rtr_error *error);
/* Turns the content's hash into one that tells builds apart, for which a sheet's tracks stand in for the sheet. */
void rtr_tracks_identify_build(uint64_t tracks_hash, char hash[RTR_SHA256_TEXT]);

typedef void rtr_sheet_reader(void *user, const char *sheet, char *line);
/* Gives each line as bytes, since the cores take a sheet in any encoding. */
bool rtr_tracks_read_sheet(const char *sheet, rtr_sheet_reader *read_line, void *user, rtr_error *error);

/* The path of a file that the sheet names, or NULL. The caller frees it. */
char *rtr_tracks_path(const char *sheet, const char *name);
/* The same for a CloneCD sheet's sectors or subchannels, which are in files named after it, in the same case. */
char *rtr_tracks_clone_path(const char *sheet, bool subchannels);
/* Cuts a word or a quoted name off a line of a sheet, in place. */
const char *rtr_tracks_take_word(char **text);
/* Whether a line that begins with this word goes on with a file's name. */
bool rtr_tracks_names_file(const char *command);

#endif
