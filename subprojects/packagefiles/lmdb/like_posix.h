/* The build puts this before LMDB's sources on Windows. There LMDB would make its file as long as its map, even to
 * read it, which hides a file that was cut short and can cut off another process's writes. And nobody could remove a
 * store that a viewer has open. So it maps the file as it is, and trace/store/environment.c makes room. */
#include <windows.h>

#undef FILE_SHARE_WRITE
#define FILE_SHARE_WRITE (0x2 | FILE_SHARE_DELETE)

#define SetEndOfFile(file) TRUE
#undef CreateFileMapping
#define CreateFileMapping(file, security, protection, high, low, name) \
    CreateFileMappingW(file, security, protection, 0, 0, name)
#define MapViewOfFileEx(mapping, access, high, low, size, address) \
    MapViewOfFileEx(mapping, access, high, low, 0, address)
