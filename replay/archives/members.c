#include "replay/archives/members.h"

#include "trace/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS = 1 << 16, LONGEST_NAME = 1024, TEXT_SAMPLE = 512 };
/* Padding packs a thousandfold, so the ratio counts only for what is larger than any cartridge of a usual size. */
enum { FREE_MIB = 256, MOST_RATIO = 100 };

static bool climbs_out(const char *name)
{
    if (*name == '/' || *name == '\\' || (*name && name[1] == ':'))
        return true;
    for (size_t length; *name; name += length + (name[length] != 0)) {
        length = strcspn(name, "/\\");
        if (length == strlen("..") && strncmp(name, "..", length) == 0)
            return true;
    }
    return false;
}

static bool has_control(const char *name)
{
    while ((uint8_t)*name >= ' ')
        name++;
    return *name != 0;
}

static bool add_member(rtr_packed *packed, const rtr_packed_file *file, rtr_members *members, rtr_error *error)
{
    if (members->count == MOST_MEMBERS)
        return rtr_fail(error, RTR_ERROR_LIMIT, "it holds more than %d files", MOST_MEMBERS);
    if (strlen(file->name) > LONGEST_NAME)
        return rtr_fail(error, RTR_ERROR_LIMIT, "it holds a name of more than %d bytes", LONGEST_NAME);
    /* Such as the "Icon\r" of macOS. No game has one, and a message could not show it. */
    if (has_control(file->name))
        return true;
    if (climbs_out(file->name))
        return rtr_fail(error, RTR_ERROR_INVALID, "the path '%s' leads out of the archive", file->name);
    rtr_member member = {.size = file->size};
    if (rtr_path_has_extension(file->name, "md")) {
        char head[TEXT_SAMPLE];
        size_t size = sizeof head;
        if (!rtr_packed_read(packed, head, &size, error))
            return false;
        member.is_text = !memchr(head, 0, size);
    }
    member.name = strdup(file->name);
    if (member.name && RTR_ARRAY_PUSH(*members, member))
        return true;
    free(member.name);
    return rtr_fail_memory(error);
}

bool rtr_members_list(const char *archive, rtr_members *members, rtr_error *error)
{
    rtr_packed *packed;
    rtr_packed_file file;
    rtr_step step = RTR_STEP_FAILED;
    uint64_t total = 0;
    uint64_t archive_size = rtr_file_status_of(archive).size;
    bool ok = rtr_packed_open(archive, &packed, error);
    while (ok && (step = rtr_packed_next(packed, &file, error)) == RTR_STEP_MOVED)
        ok =
            rtr_members_count_size(&total, file.size, archive_size, error) && add_member(packed, &file, members, error);
    rtr_packed_close(packed);
    return ok && step == RTR_STEP_END;
}

void rtr_members_free(rtr_members *members)
{
    for (size_t i = 0; i < members->count; i++)
        free(members->items[i].name);
    free(members->items);
}

bool rtr_members_count_size(uint64_t *total, uint64_t size, uint64_t archive_size, rtr_error *error)
{
    *total += RTR_MIN(size, UINT64_MAX - *total);
    uint64_t limit = RTR_MAX((uint64_t)FREE_MIB << 20, archive_size * MOST_RATIO);
    return *total <= limit ||
           rtr_fail(error, RTR_ERROR_LIMIT,
                    "it would unpack to %" PRIu64 " MiB or more, and the limit for an archive of its size is %" PRIu64
                    " MiB; if it really is a game, unpack it yourself",
                    *total >> 20, limit >> 20);
}

static bool copy_bytes(rtr_packed *packed, uint64_t left, FILE *stream, rtr_error *error)
{
    uint8_t block[1 << 16];
    for (;;) {
        size_t size = sizeof block;
        if (!rtr_packed_read(packed, block, &size, error))
            return false;
        if (size > left || (!size && left))
            return rtr_fail(error, RTR_ERROR_DAMAGED, "it is not the size that the archive gives");
        if (!size)
            return true;
        if (fwrite(block, 1, size, stream) != size)
            return rtr_fail_errno(error, "cannot unpack it");
        left -= size;
    }
}

bool rtr_member_write(rtr_packed *packed, const rtr_packed_file *file, const char *path, rtr_error *error)
{
    FILE *stream = rtr_file_open(path, "w");
    bool ok = stream ? copy_bytes(packed, file->size, stream, error) : rtr_fail_errno(error, "cannot unpack it");
    if (stream && fclose(stream) != 0 && ok)
        ok = rtr_fail_errno(error, "cannot unpack it");
    return ok || rtr_fail_in(error, "%s", file->name);
}
