/* libarchive brings libxml2 and ICU with it, which take longer to load than most commands run. So it is loaded when an
 * archive is opened, and then stays for the next. */
#include "replay/archives/reader.h"

#include "trace/base/os/library.h"
#include "trace/base/os/locale.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

#define LIBARCHIVE RTR_LIBRARY_FILE("archive", 13)

/* clang-format off */
#define FUNCTIONS(X) \
    X(read_new) X(read_free) X(read_support_format_zip_seekable) X(read_support_format_7zip) X(read_open_filename) \
    X(read_next_header) X(read_data) X(read_has_encrypted_entries) X(error_string) X(entry_pathname) X(entry_size) \
    X(entry_filetype)
/* clang-format on */

enum { BLOCK_SIZE = 1 << 16 };

struct rtr_packed {
    struct archive *archive;
    bool is_open;
#define MEMBER(function) __typeof__(archive_##function) *(function);
    FUNCTIONS(MEMBER)
};

static bool load_libarchive(rtr_packed *packed, rtr_error *error)
{
    rtr_library *library;
    if (!rtr_library_open(LIBARCHIVE, &library, error))
        return rtr_fail_in(error, "reading it needs libarchive");
#define FIND(function) &&rtr_library_find(library, "archive_" #function, &packed->function)
    return (true FUNCTIONS(FIND)) || rtr_fail(error, RTR_ERROR_VERSION, LIBARCHIVE " is too old");
}

static bool fail_with(const rtr_packed *packed, rtr_error *error)
{
    /* Asked before it has found a format, libarchive crashes. */
    if (packed->is_open && packed->read_has_encrypted_entries(packed->archive) > 0)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "it needs a password; unpack it yourself");
    const char *cause = packed->error_string(packed->archive);
    return rtr_fail(error, RTR_ERROR_DAMAGED, "not a whole and sound zip or 7z archive: %s",
                    cause ? cause : "it is damaged");
}

bool rtr_packed_open(const char *path, rtr_packed **opened, rtr_error *error)
{
    rtr_packed *packed = *opened = calloc(1, sizeof *packed);
    if (!packed)
        return rtr_fail_memory(error);
    if (!load_libarchive(packed, error))
        return false;
    packed->archive = packed->read_new();
    if (!packed->archive)
        return rtr_fail_memory(error);
    packed->read_support_format_zip_seekable(packed->archive);
    packed->read_support_format_7zip(packed->archive);
    packed->is_open = packed->read_open_filename(packed->archive, path, BLOCK_SIZE) == ARCHIVE_OK;
    return packed->is_open || fail_with(packed, error);
}

void rtr_packed_close(rtr_packed *packed)
{
    if (packed && packed->archive)
        packed->read_free(packed->archive);
    free(packed);
}

/* libarchive gives names in the locale's encoding. */
rtr_step rtr_packed_next(rtr_packed *packed, rtr_packed_file *file, rtr_error *error)
{
    struct archive_entry *entry;
    int status;
    void *locale = rtr_locale_use_utf8();
    do
        status = packed->read_next_header(packed->archive, &entry);
    while (status == ARCHIVE_OK && packed->entry_filetype(entry) != AE_IFREG);
    file->name = status == ARCHIVE_OK ? packed->entry_pathname(entry) : NULL;
    rtr_locale_restore(locale);
    if (status == ARCHIVE_EOF)
        return RTR_STEP_END;
    if (!file->name) {
        fail_with(packed, error);
        return RTR_STEP_FAILED;
    }
    file->size = (uint64_t)packed->entry_size(entry);
    return RTR_STEP_MOVED;
}

bool rtr_packed_read(rtr_packed *packed, void *bytes, size_t *size, rtr_error *error)
{
    la_ssize_t count = packed->read_data(packed->archive, bytes, *size);
    *size = count < 0 ? 0 : (size_t)count;
    return count >= 0 || fail_with(packed, error);
}
