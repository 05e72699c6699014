/* The rules for games on discs. */
#include "replay/game_hash/disc.h"
#include "replay/game_hash/rules.h"
#include "trace/base/file.h"
#include "trace/base/reader.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define PC_ENGINE_MARK "PC Engine CD-ROM SYSTEM"

static const uint64_t SECTOR = RTR_ISO_SECTOR_SIZE;

typedef bool track_rule(const rtr_track *track, MD5_CTX *md5, rtr_error *error);

static bool hash_track(const char *path, int choice, track_rule *rule, MD5_CTX *md5, rtr_error *error)
{
    rtr_track track;
    bool ok = rtr_track_open(path, choice, &track, error) && rule(&track, md5, error);
    rtr_track_close(&track);
    return ok;
}

static bool fail_foreign(const rtr_track *track, const char *lacked, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_FOREIGN, "%s has no %s", track->name, lacked);
}

static uint32_t load_be(const uint8_t *bytes, size_t size)
{
    return __builtin_bswap32((uint32_t)rtr_load_le(bytes, size)) >> 8 * (sizeof(uint32_t) - size);
}

static bool add_swapped(const rtr_track *track, uint64_t offset, uint64_t size, bool is_swapped, MD5_CTX *md5,
                        rtr_error *error)
{
    size = RTR_MIN(size, RTR_MOST_HASHED);
    for (uint64_t done = 0; done < size; done += SECTOR) {
        uint8_t bytes[RTR_ISO_SECTOR_SIZE];
        size_t part = (size_t)RTR_MIN(size - done, SECTOR);
        size_t whole_words = part + (is_swapped && part % 2);
        if (!rtr_track_read(track, offset + done, bytes, whole_words, error))
            return false;
        if (is_swapped)
            rtr_swap_bytes(bytes, whole_words, 2);
        MD5Update(md5, bytes, part);
    }
    return true;
}

static bool add_bytes(const rtr_track *track, uint64_t offset, uint64_t size, MD5_CTX *md5, rtr_error *error)
{
    return add_swapped(track, offset, size, false, md5, error);
}

static bool add_file(const rtr_track *track, const char *name, MD5_CTX *md5, rtr_error *error)
{
    uint64_t offset;
    uint32_t size;
    return rtr_track_find(track, name, &offset, &size, error) && add_bytes(track, offset, size, md5, error);
}

/* The beginning of a file, as text. */
static bool read_text(const rtr_track *track, const char *name, char *text, size_t room, rtr_error *error)
{
    uint64_t offset;
    uint32_t size;
    memset(text, 0, room);
    return rtr_track_find(track, name, &offset, &size, error) &&
           rtr_track_read(track, offset, text, RTR_MIN(size, room - 1), error);
}

static char *next_line(char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* From a line such as BOOT = cdrom:\SLUS_012.34;1. Cuts the text up. */
static const char *program_in(char *configuration)
{
    for (char *line = configuration; *line; line = next_line(line)) {
        if (strncmp(line, "BOOT", strlen("BOOT")) != 0)
            continue;
        char *name = line + strlen("BOOT");
        name += strspn(name, BLANKS);
        if (*name++ != '=')
            continue;
        name += strspn(name, BLANKS);
        if (strncmp(name, "cdrom:", strlen("cdrom:")) == 0)
            name += strlen("cdrom:");
        name += strspn(name, "\\");
        name[strcspn(name, BLANKS ";")] = '\0';
        return name;
    }
    return "";
}

/* The name of the program that it boots, and that program. */
static bool add_playstation(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { TEXT_SIZE_AT = 0x1c };
    char configuration[RTR_ISO_SECTOR_SIZE];
    uint64_t offset;
    uint32_t size;
    read_text(track, "SYSTEM.CNF", configuration, sizeof configuration, error);
    const char *name = program_in(configuration);
    if (!rtr_track_find(track, name, &offset, &size, error))
        name = "PSX.EXE";
    uint8_t header[TEXT_SIZE_AT + sizeof size];
    if (!rtr_track_find(track, name, &offset, &size, error) ||
        !rtr_track_read(track, offset, header, sizeof header, error))
        return false;
    if (memcmp(header, "PS-X EX", strlen("PS-X EX")) == 0)
        size = (uint32_t)(rtr_load_le(header + TEXT_SIZE_AT, sizeof size) + SECTOR);
    MD5Update(md5, (const uint8_t *)name, strlen(name));
    return add_bytes(track, offset, size, md5, error);
}

static bool add_psp(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    return add_file(track, "PSP_GAME\\PARAM.SFO", md5, error) &&
           add_file(track, "PSP_GAME\\SYSDIR\\EBOOT.BIN", md5, error);
}

/* One that is on no disc is hashed whole. */
static bool is_program(const char *path)
{
    char head[sizeof "PS-X" - 1] = {0};
    rtr_file_read_head(path, head, &(size_t){sizeof head}, &(rtr_error){0});
    static const char *const marks[] = {"PS-X", "\0PBP", "\177ELF", "~PSP"};
    for (size_t i = 0; i < RTR_COUNT(marks); i++)
        if (memcmp(head, marks[i], sizeof head) == 0)
            return true;
    return false;
}

bool rtr_hash_playstation(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return is_program(path) ? rtr_hash_whole(path, md5, error) : hash_track(path, 1, add_playstation, md5, error);
}

bool rtr_hash_psp(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return is_program(path) ? rtr_hash_whole(path, md5, error) : hash_track(path, 1, add_psp, md5, error);
}

static bool add_sega_header(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 512, MARK = 16 };
    uint8_t mark[MARK];
    if (!rtr_track_read(track, 0, mark, sizeof mark, error))
        return false;
    if (memcmp(mark, "SEGADISCSYSTEM  ", MARK) != 0 && memcmp(mark, "SEGA SEGASATURN ", MARK) != 0)
        return fail_foreign(track, "Sega CD or Saturn header", error);
    return add_bytes(track, 0, HEADER, md5, error);
}

bool rtr_hash_sega_disc(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return hash_track(path, 1, add_sega_header, md5, error);
}

enum { NEC_HEADER = 128 };

/* The title and the boot program that the second sector names. Games Express discs have a file instead. */
static bool add_pc_engine(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { COUNT_AT = 3, MARK_AT = 32, TITLE_AT = 106 };
    uint8_t header[NEC_HEADER];
    if (!rtr_track_read(track, SECTOR, header, sizeof header, error))
        return false;
    if (memcmp(header + MARK_AT, PC_ENGINE_MARK, strlen(PC_ENGINE_MARK)) != 0)
        return add_file(track, "BOOT.BIN", md5, error);
    MD5Update(md5, header + TITLE_AT, NEC_HEADER - TITLE_AT);
    return add_bytes(track, load_be(header, COUNT_AT) * SECTOR, header[COUNT_AT] * SECTOR, md5, error);
}

bool rtr_hash_pc_engine_disc(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return hash_track(path, RTR_TRACK_FIRST_DATA, add_pc_engine, md5, error);
}

static bool add_pc_fx(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { SECTOR_AT = 32, COUNT_AT = 36, FIELD = 3 };
    uint8_t header[NEC_HEADER];
    if (!rtr_track_read(track, 0, header, sizeof header, error))
        return false;
    if (memcmp(header, "PC-FX:Hu_CD-ROM", strlen("PC-FX:Hu_CD-ROM")) != 0)
        return fail_foreign(track, "PC-FX header", error);
    if (!rtr_track_read(track, SECTOR, header, sizeof header, error))
        return false;
    MD5Update(md5, header, sizeof header);
    return add_bytes(track, rtr_load_le(header + SECTOR_AT, FIELD) * SECTOR,
                     rtr_load_le(header + COUNT_AT, FIELD) * SECTOR, md5, error);
}

/* Some of its discs are laid out as the PC Engine's. A try that finds no header has added nothing. */
bool rtr_hash_pc_fx(const char *path, MD5_CTX *md5, rtr_error *error)
{
    if (hash_track(path, RTR_TRACK_LARGEST_DATA, add_pc_fx, md5, error))
        return true;
    if (error->code == RTR_ERROR_FOREIGN && hash_track(path, 2, add_pc_fx, md5, error))
        return true;
    return error->code == RTR_ERROR_FOREIGN && hash_track(path, 2, add_pc_engine, md5, error);
}

/* Each program that the list of files to load names. */
static bool add_neo_geo(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { LIST_SIZE = 1024, END_OF_TEXT = 0x1a };
    char list[LIST_SIZE];
    if (!read_text(track, "IPL.TXT", list, sizeof list, error))
        return false;
    for (char *line = list, *next; *line && *line != END_OF_TEXT; line = next) {
        next = next_line(line);
        char *dot = line + strcspn(line, ".\n");
        if (strncasecmp(dot, ".PRG", strlen(".PRG")) != 0)
            continue;
        dot[strlen(".PRG")] = '\0';
        if (!add_file(track, line, md5, error))
            return false;
    }
    return true;
}

bool rtr_hash_neo_geo_disc(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return hash_track(path, 1, add_neo_geo, md5, error);
}

/* The entry of the file LaunchMe in one block of an Opera file system's folder, or NULL. */
static const uint8_t *find_launcher(const uint8_t block[RTR_ISO_SECTOR_SIZE])
{
    enum { END_AT = 0xc, START_AT = 0x10, KIND_AT = 3, FILE_KIND = 2, NAME_AT = 0x20, COPIES_AT = 0x43, ENTRY = 0x48 };
    uint32_t end = RTR_MIN(load_be(block + END_AT, 4), RTR_ISO_SECTOR_SIZE - ENTRY + 1);
    for (uint32_t next = load_be(block + START_AT, 4); next < end; next += ENTRY + 4U * block[next + COPIES_AT])
        if (block[next + KIND_AT] == FILE_KIND &&
            strncasecmp((const char *)block + next + NAME_AT, "LaunchMe", sizeof "LaunchMe") == 0)
            return block + next;
    return NULL;
}

/* The volume's header, and the program that it launches. */
static bool add_3do(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { HEADER = 132, BLOCK_SIZE_AT = 0x4c, ROOT_AT = 0x64, NEXT_AT = 2, NO_NEXT = 0xffff };
    enum { FILE_BLOCK_SIZE_AT = 0xc, FILE_SIZE_AT = 0x10, FILE_BLOCK_AT = 0x44 };
    uint8_t block[RTR_ISO_SECTOR_SIZE];
    if (!rtr_track_read(track, 0, block, HEADER, error))
        return false;
    if (memcmp(block, "\1ZZZZZ\1", strlen("\1ZZZZZ\1")) != 0)
        return fail_foreign(track, "3DO header", error);
    MD5Update(md5, block, HEADER);
    uint64_t block_size = load_be(block + BLOCK_SIZE_AT, 4);
    uint64_t root = load_be(block + ROOT_AT, 4);
    for (uint32_t next = 0, tries = 0; next != NO_NEXT && tries < NO_NEXT; tries++) {
        if (!rtr_track_read(track, (root + next) * block_size, block, sizeof block, error))
            return false;
        const uint8_t *file = find_launcher(block);
        if (file)
            return add_bytes(track, (uint64_t)load_be(file + FILE_BLOCK_AT, 4) * load_be(file + FILE_BLOCK_SIZE_AT, 4),
                             load_be(file + FILE_SIZE_AT, 4), md5, error);
        next = load_be(block + NEXT_AT, 2);
    }
    return fail_foreign(track, "file LaunchMe", error);
}

bool rtr_hash_3do(const char *path, MD5_CTX *md5, rtr_error *error)
{
    return hash_track(path, 1, add_3do, md5, error);
}

/* The code that follows its own size, which is at this place of the first sector. */
static bool add_jaguar_code(const rtr_track *track, uint8_t *sector, size_t size_at, bool is_swapped, MD5_CTX *md5,
                            rtr_error *error)
{
    if (is_swapped)
        rtr_swap_bytes(sector + size_at, sizeof(uint32_t), 2);
    return add_swapped(track, size_at + sizeof(uint32_t), load_be(sector + size_at, 4), is_swapped, md5, error);
}

static bool add_jaguar_boot(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { FIRST_PLACE = 64, MARK = 32, SIZE_AFTER = MARK + 4 };
    uint8_t sector[RTR_RAW_SECTOR_SIZE];
    uint8_t marks[2][MARK + 1] = {"ATARI APPROVED DATA HEADER ATRI ", "ATARI APPROVED DATA HEADER ATRI "};
    rtr_swap_bytes(marks[1], MARK, 2);
    if (!rtr_track_read(track, 0, sector, sizeof sector, error))
        return false;
    for (size_t place = FIRST_PLACE; place + SIZE_AFTER + sizeof(uint32_t) <= sizeof sector; place++)
        for (size_t order = 0; order < RTR_COUNT(marks); order++)
            if (memcmp(sector + place, marks[order], MARK) == 0)
                return add_jaguar_code(track, sector, place + SIZE_AFTER, order, md5, error);
    return fail_foreign(track, "Jaguar CD header", error);
}

static bool add_jaguar_homebrew(const rtr_track *track, MD5_CTX *md5, rtr_error *error)
{
    enum { MARK_AT = 0x5e, SIZE_AT = 0xa6 };
    uint8_t sector[SIZE_AT + sizeof(uint32_t)];
    if (!rtr_track_read(track, 0, sector, sizeof sector, error))
        return false;
    if (memcmp(sector + MARK_AT, "RT!IRTKA", strlen("RT!IRTKA")) != 0)
        return fail_foreign(track, "program in its second track", error);
    return add_jaguar_code(track, sector, SIZE_AT, true, md5, error);
}

/* Homebrew all has one boot program, so its own code counts instead. */
bool rtr_hash_jaguar_disc(const char *path, MD5_CTX *md5, rtr_error *error)
{
    if (!hash_track(path, RTR_TRACK_OF_SECOND_SESSION, add_jaguar_boot, md5, error))
        return false;
    MD5_CTX boot = *md5;
    char hash[MD5_DIGEST_STRING_LENGTH];
    if (strcmp(MD5End(&boot, hash), "254487b59ab21bc005338e85cbf9fd2f") != 0)
        return true;
    MD5Init(md5);
    return hash_track(path, 2, add_jaguar_homebrew, md5, error);
}
