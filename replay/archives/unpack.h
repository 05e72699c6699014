/* Content in a zip or 7z archive is the same content as the bare file. It is named `game.zip`, or where the archive
 * holds several, `games.zip#game.nes`.
 *
 *     rtr_unpacked content;
 *     if (rtr_content_unpack("game.zip", NULL, &content, error))
 *         run(content.path);
 *     rtr_unpacked_free(&content);
 */
#ifndef RTR_REPLAY_ARCHIVES_UNPACK_H
#define RTR_REPLAY_ARCHIVES_UNPACK_H

#include "trace/base/file.h"

typedef struct rtr_unpacked {
    char *path;    /* of the bare file */
    char *archive; /* these two are NULL for content that was bare already */
    char *folder;  /* temporary */
    rtr_warnings warnings;
} rtr_unpacked;

/* By its name alone. */
bool rtr_is_archive(const char *path);
/* The file that the name of some content is in, or is. The caller frees it. */
char *rtr_content_file(const char *content);

/* The core may be NULL. One that reads archives itself, as an arcade core does, gets the archive. Free the result even
 * after a failure. */
bool rtr_content_unpack(const char *content, const char *core, rtr_unpacked *unpacked, rtr_error *error);
void rtr_unpacked_free(rtr_unpacked *unpacked);
/* Makes a message name the archive in place of the temporary folder. Gives false. */
bool rtr_unpacked_explain(const rtr_unpacked *unpacked, rtr_error *error);
/* Gives warnings that do the same, and then go to these. They last as long as `unpacked` stays where it is. */
rtr_warnings rtr_unpacked_explain_warnings(rtr_unpacked *unpacked, rtr_warnings warnings);

/* The SHA-256 hash of the bare file, or for a disc's sheet that of rtr_tracks_identify_build. */
bool rtr_content_build_hash(const char *content, const char *core, char hash[RTR_SHA256_TEXT], rtr_error *error);
/* `ARCHIVE#NAME` for the file in it that has this size and hash, or NULL. The caller frees it. */
char *rtr_content_member(const char *archive, uint64_t size, const char *hash);

#endif
