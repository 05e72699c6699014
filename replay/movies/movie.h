/* Other emulators' input movies, played as pad scripts.
 *
 *     rtr_movie_read("run.fm2", warnings, &movie, error);
 *     rtr_movie_check_content(&movie, "game.nes", error);
 *     rtr_movie_to_script(&movie, 0, &script, error);
 *     rtr_movie_free(&movie);
 */
#ifndef RTR_REPLAY_MOVIES_MOVIE_H
#define RTR_REPLAY_MOVIES_MOVIE_H

#include "engine/machine.h"
#include "engine/pad/script.h"

enum { RTR_MAX_MOVIE = 256 << 20, RTR_MAX_MOVIE_STRETCHES = 1 << 22, RTR_MOVIE_LONGEST_HASH = 20 };

typedef struct rtr_movie_stretch {
    rtr_input input;
    uint32_t frames;
} rtr_movie_stretch;

typedef struct rtr_movie {
    const char *name; /* borrowed */
    rtr_warnings warnings;
    char emulator[128];
    const char *region;      /* as RTR_OPTION_REGION takes it; NULL when the movie does not say */
    rtr_buffer ram_fill;     /* as RTR_OPTION_RAM_FILL takes it; empty when the movie does not say */
    bool has_random_ram;     /* from a generator that only its emulator has */
    bool has_multitap;       /* even if nobody uses its pads, since a game can tell that it is there */
    bool was_made_on_a_core; /* which has already had its way with opposite directions */
    RTR_ARRAY(rtr_option) options;
    uint8_t hash[RTR_MOVIE_LONGEST_HASH]; /* of the content: a CRC32, an MD5 or a SHA-1, going by its size */
    size_t hash_size;
    rtr_buffer start_state; /* a libretro core's */
    rtr_buffer battery;     /* to switch on with; empty for a blank one */
    RTR_ARRAY(rtr_movie_stretch) stretches;
    uint64_t frames;
} rtr_movie;

/* Goes by the file's contents, not its name. Both need rtr_movie_free even after a failure. */
bool rtr_movie_read(const char *path, rtr_warnings warnings, rtr_movie *movie, rtr_error *error);
bool rtr_movie_parse(const char *name, const void *bytes, size_t size, rtr_warnings warnings, rtr_movie *movie,
                     rtr_error *error);
void rtr_movie_free(rtr_movie *movie);

/* Succeeds for a movie without a hash. */
bool rtr_movie_check_content(const rtr_movie *movie, const char *content, rtr_error *error);
/* Puts the movie's settings in front of the machine's options, so that the caller's own count for more. They last as
 * long as the movie. */
bool rtr_movie_apply_settings(rtr_movie *movie, bool from_power_on, rtr_machine_desc *machine, rtr_error *error);
/* Fails for an input that would not reach the game, in the movie's frames from `first` up to `end`. */
bool rtr_movie_check_inputs(const rtr_movie *movie, const rtr_machine *machine, uint64_t first, uint64_t end,
                            rtr_error *error);
/* Fails when the start state is plainly another core's. */
bool rtr_movie_check_machine(const rtr_movie *movie, rtr_machine *machine, rtr_error *error);
/* The movie's first frame falls on the script's frame `offset`, so a negative one drops frames. */
bool rtr_movie_to_script(const rtr_movie *movie, int64_t offset, rtr_script **script, rtr_error *error);

#endif
