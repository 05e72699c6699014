/* What the readers of the three formats share. */
#ifndef RTR_REPLAY_MOVIES_FORMATS_H
#define RTR_REPLAY_MOVIES_FORMATS_H

#include "replay/movies/archive.h"
#include "replay/movies/movie.h"
#include "trace/base/reader.h"

/* What FCEUX and NesHawk put in the NES's RAM unless they are told otherwise. */
#define RTR_USUAL_NES_FILL "00000000ffffffff"

enum { RTR_FM2_PAD_SIZE = 8, RTR_FM2_RESET = 1, RTR_FM2_POWER = 2, RTR_MD5_SIZE = 16 };

/* By the bit in a binary record. The text form, RLDUTSBA, runs the other way. */
extern const uint16_t rtr_fm2_buttons[RTR_FM2_PAD_SIZE];

/* As FCEUX takes it of an iNES file. */
bool rtr_fm2_rom_checksum(const char *content, uint8_t digest[RTR_MD5_SIZE], rtr_error *error);
bool rtr_fm2_read(rtr_reader file, rtr_movie *movie, rtr_error *error);
bool rtr_bk2_read(rtr_archive *archive, rtr_movie *movie, rtr_error *error);
/* The region and RAM fill, which go by the header's platform and core and by the member SyncSettings. */
bool rtr_bk2_read_settings(rtr_archive *archive, const char *platform, const char *core, rtr_movie *movie,
                           rtr_error *error);
bool rtr_bsv_read(rtr_reader file, rtr_movie *movie, rtr_error *error);

/* The errors of these have no place yet. */
bool rtr_movie_add_frame(rtr_movie *movie, rtr_input input, bool power_cycle, rtr_error *error);
/* For an input that no machine of ours has. */
bool rtr_movie_refuse_input(const rtr_movie *movie, const char *what, rtr_error *error);
bool rtr_movie_refuse_start(const rtr_movie *movie, const char *what, rtr_error *error);

/* Leaves the movie without a hash unless the text is the hexadecimal digits of one. */
void rtr_movie_set_hex_hash(rtr_movie *movie, const char *digits);
/* Cuts a header line into its first word, which it returns, and the rest. */
char *rtr_movie_split_line(char *line, char **value);

#endif
