#include "tests/replay/zip_file.h"

#include <zip.h>

bool write_zip(const char *path, const zip_member *members, size_t count, bool deflated)
{
    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    bool ok = zip != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = zipOpenNewFileInZip(zip, members[i].name, NULL, NULL, 0, NULL, 0, NULL, deflated ? Z_DEFLATED : 0,
                                 Z_DEFAULT_COMPRESSION) == ZIP_OK &&
             zipWriteInFileInZip(zip, members[i].bytes, (unsigned)members[i].size) == ZIP_OK &&
             zipCloseFileInZip(zip) == ZIP_OK;
    return zipClose(zip, NULL) == ZIP_OK && ok;
}
