/* The tracks of a CD image, and the files on one. */
#ifndef RTR_REPLAY_GAME_HASH_DISC_H
#define RTR_REPLAY_GAME_HASH_DISC_H

#include "engine/psp/devices/disc/image.h"

#include <stdio.h>

enum { RTR_RAW_SECTOR_SIZE = 2352 };

/* Ways to choose a track, besides its number. */
enum { RTR_TRACK_FIRST_DATA = -1, RTR_TRACK_LARGEST_DATA = -2, RTR_TRACK_OF_SECOND_SESSION = -3 };

typedef struct rtr_track {
    const char *name; /* of the disc, borrowed */
    FILE *file;
    psp_image *compressed;
    uint64_t start;       /* in the file */
    uint32_t sector_size; /* likewise */
    uint32_t header_size;
    uint32_t data_size;    /* of a sector */
    uint32_t first_sector; /* on the disc */
} rtr_track;

/* From a .cue sheet, or else track 1 of a .ccd, a .toc or an image. Close it even when this fails. */
bool rtr_track_open(const char *path, int choice, rtr_track *track, rtr_error *error);
void rtr_track_close(rtr_track *track);
/* Bytes of its sectors' data, laid end to end. */
bool rtr_track_read(const rtr_track *track, uint64_t offset, void *bytes, size_t size, rtr_error *error);
/* In any case, with backslashes between folders. The offset is for rtr_track_read. */
bool rtr_track_find(const rtr_track *track, const char *name, uint64_t *offset, uint32_t *size, rtr_error *error);

#endif
