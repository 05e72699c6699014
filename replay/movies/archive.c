#include "replay/movies/archive.h"

#include "trace/base/file.h"

#include <string.h>

static void *open_bytes(void *opaque, const void *reader, int mode)
{
    (void)opaque;
    (void)mode;
    const rtr_reader *file = reader;
    return rtr_stream_of_bytes(file->next, file->left);
}

bool rtr_archive_open(rtr_reader file, rtr_archive *archive, rtr_error *error)
{
    zlib_filefunc64_def stream;
    fill_fopen64_filefunc(&stream);
    stream.zopen64_file = open_bytes;
    *archive = (rtr_archive){.zip = unzOpen2_64(&file, &stream)};
    return archive->zip ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "damaged zip: its list of members is missing or malformed");
}

void rtr_archive_close(rtr_archive *archive)
{
    unzClose(archive->zip);
}

bool rtr_archive_next(rtr_archive *archive)
{
    int status = archive->begun ? unzGoToNextFile(archive->zip) : unzGoToFirstFile(archive->zip);
    if (status == UNZ_OK)
        status = unzGetCurrentFileInfo64(archive->zip, &archive->info, archive->path, sizeof archive->path - 1, NULL, 0,
                                         NULL, 0);
    archive->begun = status == UNZ_OK;
    return archive->begun;
}

bool rtr_archive_find(rtr_archive *archive, const char *stem)
{
    archive->begun = false;
    while (rtr_archive_next(archive)) {
        const char *name = rtr_path_name(archive->path);
        if (strcspn(name, ".") == strlen(stem) && strncasecmp(name, stem, strlen(stem)) == 0)
            return true;
    }
    return false;
}

bool rtr_archive_read(rtr_archive *archive, size_t limit, rtr_buffer *contents, rtr_error *error)
{
    enum { ENCRYPTED = 1 };
    const unz_file_info64 *info = &archive->info;
    if (info->flag & ENCRYPTED || (info->compression_method && info->compression_method != Z_DEFLATED))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "it is encrypted, or packed with a method other than Deflate");
    if (info->uncompressed_size > limit)
        return rtr_fail(error, RTR_ERROR_LIMIT, "it is larger than the limit of %zu MiB", limit >> 20);
    int size = (int)info->uncompressed_size;
    if (!rtr_buffer_room(contents, (size_t)size + 1))
        return rtr_fail_memory(error);
    bool whole = unzOpenCurrentFile(archive->zip) == UNZ_OK &&
                 unzReadCurrentFile(archive->zip, contents->data, (unsigned)size) == size;
    contents->size = (size_t)size;
    if (unzCloseCurrentFile(archive->zip) == UNZ_OK && whole)
        return true;
    return rtr_fail(error, RTR_ERROR_DAMAGED,
                    "damaged: it does not unpack to the size and checksum that the zip gives");
}
