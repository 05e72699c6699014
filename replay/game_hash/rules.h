/* Each rule adds a console's choice of a game's bytes to the digest. */
#ifndef RTR_REPLAY_GAME_HASH_RULES_H
#define RTR_REPLAY_GAME_HASH_RULES_H

#include "trace/base/error.h"

#include <md5.h>

/* No more than this of any one file counts. */
enum { RTR_MOST_HASHED = 64 << 20 };

typedef bool rtr_hash_rule(const char *path, MD5_CTX *md5, rtr_error *error);

/* files.c */
rtr_hash_rule rtr_hash_whole, rtr_hash_nes, rtr_hash_snes, rtr_hash_pc_engine, rtr_hash_7800, rtr_hash_lynx,
    rtr_hash_cassette_vision, rtr_hash_n64, rtr_hash_ds, rtr_hash_intel_hex, rtr_hash_dos;
/* discs.c */
rtr_hash_rule rtr_hash_playstation, rtr_hash_psp, rtr_hash_sega_disc, rtr_hash_pc_engine_disc, rtr_hash_pc_fx,
    rtr_hash_neo_geo_disc, rtr_hash_3do, rtr_hash_jaguar_disc;

static inline void rtr_swap_bytes(uint8_t *bytes, size_t size, size_t word)
{
    for (uint8_t *start = bytes; start + word <= bytes + size; start += word) {
        for (size_t i = 0; i < word / 2; i++) {
            uint8_t low = start[i];
            start[i] = start[word - 1 - i];
            start[word - 1 - i] = low;
        }
    }
}

#endif
