/* The rules for games that are one file. */
#include "replay/game_hash/rules.h"
#include "replay/movies/archive.h"
#include "trace/base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 16, COPIER_HEADER = 512 };

typedef struct file_part {
    uint64_t offset;
    uint64_t size;
    size_t swapped_word; /* the bytes of each word of this size are reversed */
    bool is_padded;      /* with zeros, where the file ends first */
} file_part;

static bool add_part(const char *path, file_part part, MD5_CTX *md5, rtr_error *error)
{
    FILE *file = rtr_file_open(path, "r");
    bool ok = file;
    for (uint64_t done = 0; ok && done < part.size; done += BLOCK) {
        uint8_t block[BLOCK] = {0};
        size_t wanted = (size_t)RTR_MIN(part.size - done, BLOCK);
        size_t size = wanted;
        ok = rtr_stream_read_at(file, part.offset + done, block, &size);
        if (part.swapped_word)
            rtr_swap_bytes(block, size, part.swapped_word);
        MD5Update(md5, block, part.is_padded ? wanted : size);
    }
    if (!ok)
        rtr_fail_errno(error, "%s", path);
    if (file)
        fclose(file);
    return ok;
}

static uint64_t hashed_size(const char *path)
{
    return RTR_MIN(rtr_file_status_of(path).size, RTR_MOST_HASHED);
}

static bool add_from(const char *path, uint64_t offset, MD5_CTX *md5, rtr_error *error)
{
    uint64_t size = hashed_size(path);
    return add_part(path, (file_part){.offset = offset, .size = size - RTR_MIN(offset, size)}, md5, error);
}

/* A file that cannot be read has none, and the reading that follows says why. */
static bool has_bytes(const char *path, size_t offset, const char *bytes, size_t size)
{
    uint8_t head[COPIER_HEADER] = {0};
    rtr_file_read_head(path, head, &(size_t){sizeof head}, &(rtr_error){0});
    return memcmp(head + offset, bytes, size) == 0;
}

#define HAS_BYTES(path, offset, literal) has_bytes(path, offset, literal, sizeof(literal) - 1)

bool rtr_hash_whole(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return add_from(path, 0, md5, error);
}

bool rtr_hash_nes(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 16 };
    bool has_header = HAS_BYTES(path, 0, "NES\x1a") || HAS_BYTES(path, 0, "FDS\x1a");
    return add_from(path, has_header ? HEADER : 0, md5, error);
}

bool rtr_hash_snes(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { ROM_GRAIN = 0x2000 };
    return add_from(path, hashed_size(path) % ROM_GRAIN == COPIER_HEADER ? COPIER_HEADER : 0, md5, error);
}

bool rtr_hash_pc_engine(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return add_from(path, hashed_size(path) & COPIER_HEADER, md5, error);
}

bool rtr_hash_7800(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 128 };
    return add_from(path, HAS_BYTES(path, 1, "ATARI7800") ? HEADER : 0, md5, error);
}

bool rtr_hash_lynx(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 64 };
    return add_from(path, HAS_BYTES(path, 0, "LYNX\0") ? HEADER : 0, md5, error);
}

bool rtr_hash_cassette_vision(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 32 };
    return add_from(path, HAS_BYTES(path, 0, "EmuSCV") ? HEADER : 0, md5, error);
}

/* In the cartridge's own byte order. The first byte tells a dump's. */
bool rtr_hash_n64(const char *path, MD5_CTX *md5, rtr_error *error)
{
    file_part whole = {.size = hashed_size(path)};
    if (HAS_BYTES(path, 0, "\x37"))
        whole.swapped_word = sizeof(uint16_t);
    else if (HAS_BYTES(path, 0, "\x40"))
        whole.swapped_word = sizeof(uint32_t);
    return add_part(path, whole, md5, error);
}

/* The header, both processors' programs, and the icon with the titles. */
bool rtr_hash_ds(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 0x160, ARM9_AT = 0x20, ARM7_AT = 0x30, SIZE_AFTER = 0xc, ICON_AT = 0x68, ICON_SIZE = 0xa00 };
    enum { MOST_CODE = 16 << 20, SUPERCARD_MARK_AT = 0xb0 };
    uint8_t head[COPIER_HEADER + HEADER] = {0};
    if (!rtr_file_read_head(path, head, &(size_t){sizeof head}, error))
        return false;
    bool is_supercard = HAS_BYTES(path, 0, "\x2e\0\0\xea") && HAS_BYTES(path, SUPERCARD_MARK_AT, "DF\x96\0");
    uint64_t start = is_supercard ? COPIER_HEADER : 0;
    const uint8_t *header = head + start;
    file_part parts[] = {
        {.offset = start, .size = HEADER},
        {.offset = start + rtr_load_le(header + ARM9_AT, 4), .size = rtr_load_le(header + ARM9_AT + SIZE_AFTER, 4)},
        {.offset = start + rtr_load_le(header + ARM7_AT, 4), .size = rtr_load_le(header + ARM7_AT + SIZE_AFTER, 4)},
        {.offset = start + rtr_load_le(header + ICON_AT, 4), .size = ICON_SIZE, .is_padded = true},
    };
    if (parts[1].size + parts[2].size > MOST_CODE)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: its header claims more code than a DS game has", path);
    for (size_t i = 0; i < RTR_COUNT(parts); i++)
        if (!add_part(path, parts[i], md5, error))
            return false;
    return true;
}

/* With LF after each line, however it ended. */
bool rtr_hash_intel_hex(const char *path, MD5_CTX *md5, rtr_error *error)
{
    rtr_buffer text = {0};
    bool ok = rtr_file_read(path, RTR_MOST_HASHED, &text, error);
    for (size_t next = 0; ok && next < text.size;) {
        size_t length = 0;
        while (next + length < text.size && text.data[next + length] != '\r' && text.data[next + length] != '\n')
            length++;
        MD5Update(md5, text.data + next, length);
        MD5Update(md5, (const uint8_t *)"\n", 1);
        next += length;
        next += next < text.size && text.data[next] == '\r';
        next += next < text.size && text.data[next] == '\n';
    }
    rtr_buffer_free(&text);
    return ok;
}

typedef struct member {
    char name[RTR_ARCHIVE_PATH];
    uint8_t check[sizeof(uint32_t) + sizeof(uint64_t)]; /* its CRC-32 and its size */
} member;

typedef RTR_ARRAY(member) members;

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const member *)a)->name, ((const member *)b)->name);
}

static bool list_members(const char *path, rtr_archive *archive, members *list, rtr_error *error)
{
    enum { FOLDER_ATTRIBUTE = 0x10 };
    while (rtr_archive_next(archive)) {
        member next = {0};
        size_t length = strlen(archive->path);
        for (size_t i = 0; i < length; i++)
            next.name[i] = (char)(archive->path[i] == '\\' ? '/' : tolower((unsigned char)archive->path[i]));
        if (!length || next.name[length - 1] == '/' || archive->info.external_fa & FOLDER_ATTRIBUTE)
            continue;
        if (!archive->info.uncompressed_size && rtr_path_has_extension(next.name, "parent"))
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: retrace cannot hash a game that has a parent", path);
        for (size_t i = 0; i < sizeof(uint32_t); i++)
            next.check[i] = (uint8_t)(archive->info.crc >> 8 * i);
        for (size_t i = 0; i < sizeof(uint64_t); i++)
            next.check[sizeof(uint32_t) + i] = (uint8_t)(archive->info.uncompressed_size >> 8 * i);
        if (!RTR_ARRAY_PUSH(*list, next))
            return rtr_fail_memory(error);
    }
    return true;
}

static bool add_listing(const char *path, MD5_CTX *md5, rtr_error *error)
{
    enum { LARGEST_ZIP = 1 << 30 };
    rtr_buffer zip = {0};
    rtr_archive archive = {0};
    members list = {0};
    bool ok = rtr_file_read(path, LARGEST_ZIP, &zip, error) &&
              rtr_archive_open(rtr_reader_of(zip.data, zip.size), &archive, error) &&
              list_members(path, &archive, &list, error);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_members);
    for (size_t i = 0; i < list.count; i++) {
        MD5Update(md5, (const uint8_t *)list.items[i].name, strlen(list.items[i].name) + 1);
        MD5Update(md5, list.items[i].check, sizeof list.items[i].check);
    }
    free(list.items);
    rtr_archive_close(&archive);
    rtr_buffer_free(&zip);
    return ok;
}

/* The listing of a .dosz, and then that of the .dosc beside it, which holds its settings. */
bool rtr_hash_dos(const char *path, MD5_CTX *md5, rtr_error *error)
{
    if (!rtr_path_has_extension(path, "dosz"))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: RetroAchievements knows a DOS game by its .dosz", path);
    int length = (int)strlen(path) - 1;
    char *settings = rtr_format("%.*s%c", length, path, path[length] == 'z' ? 'c' : 'C');
    if (!settings)
        return rtr_fail_memory(error);
    bool ok = add_listing(path, md5, error) && (!rtr_file_exists(settings) || add_listing(settings, md5, error));
    free(settings);
    return ok;
}
