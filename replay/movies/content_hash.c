/* Emulators hash a ROM with or without its header, so a movie's hash is held against each reading. */
#include "replay/movies/formats.h"
#include "trace/base/file.h"
#include "trace/base/reader.h"

#include <md5.h>
#include <sha1.h>
#include <string.h>
#include <zlib.h>

enum { CRC_SIZE = 4, LARGEST_ROM = 1 << 30, COPIER_HEADER = 512 };
enum { INES_HEADER = 16, INES_TRAINER = 512, INES_HAS_TRAINER = 4, PRG_BANK = 16384, CHR_BANK = 8192 };

static void take_md5(const uint8_t *bytes, size_t size, uint8_t *digest)
{
    MD5_CTX md5;
    MD5Init(&md5);
    MD5Update(&md5, bytes, size);
    MD5Final(digest, &md5);
}

static bool has_hash(const rtr_movie *movie, const uint8_t *bytes, size_t size)
{
    uint8_t digest[RTR_MOVIE_LONGEST_HASH];
    if (movie->hash_size == CRC_SIZE) {
        uLong crc = crc32_z(0, bytes, size);
        for (int i = 0; i < CRC_SIZE; i++)
            digest[i] = (uint8_t)(crc >> 8 * (CRC_SIZE - 1 - i));
    } else if (movie->hash_size == MD5_DIGEST_LENGTH) {
        take_md5(bytes, size, digest);
    } else {
        SHA1_CTX sha1;
        SHA1Init(&sha1);
        SHA1Update(&sha1, bytes, size);
        SHA1Final(digest, &sha1);
    }
    return memcmp(digest, movie->hash, movie->hash_size) == 0;
}

/* FCEUX rounds a number of banks up to a power of two, and fills the rest with FF. */
static void put_banks(rtr_buffer *image, rtr_reader *file, size_t count, size_t bank_size, bool rounded)
{
    size_t size = RTR_MIN(count * bank_size, file->left);
    size_t end = image->size + count * bank_size;
    for (; rounded && count & (count - 1); count++)
        end += bank_size;
    rtr_buffer_put(image, rtr_read_bytes(file, size), size);
    while (image->size < end && !image->failed)
        rtr_buffer_put_byte(image, UINT8_MAX);
}

static bool is_ines(const rtr_buffer *rom)
{
    return rom->size > INES_HEADER && memcmp(rom->data, "NES\x1a", 4) == 0;
}

static rtr_buffer banks_of(const rtr_buffer *rom, bool rounded)
{
    const uint8_t *header = rom->data;
    rtr_reader file = rtr_reader_of(rom->data, rom->size);
    rtr_buffer image = {0};
    rtr_read_bytes(&file, INES_HEADER + (header[6] & INES_HAS_TRAINER ? INES_TRAINER : 0));
    put_banks(&image, &file, header[4], PRG_BANK, rounded);
    put_banks(&image, &file, header[5], CHR_BANK, rounded);
    return image;
}

static bool banks_have_hash(const rtr_movie *movie, const rtr_buffer *rom, bool rounded)
{
    rtr_buffer image = banks_of(rom, rounded);
    bool matches = image.size && has_hash(movie, image.data, image.size);
    rtr_buffer_free(&image);
    return matches;
}

static bool rom_has_hash(const rtr_movie *movie, const rtr_buffer *rom)
{
    static const size_t headers[] = {0, INES_HEADER, COPIER_HEADER};
    for (size_t i = 0; i < RTR_COUNT(headers); i++)
        if (rom->size > headers[i] && has_hash(movie, rom->data + headers[i], rom->size - headers[i]))
            return true;
    return is_ines(rom) && (banks_have_hash(movie, rom, false) || banks_have_hash(movie, rom, true));
}

bool rtr_fm2_rom_checksum(const char *content, uint8_t digest[RTR_MD5_SIZE], rtr_error *error)
{
    rtr_buffer rom = {0};
    bool ok = rtr_file_read(content, LARGEST_ROM, &rom, error);
    if (ok && !is_ines(&rom))
        ok = rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: an .fm2 movie's checksum needs a ROM with an iNES header",
                      content);
    rtr_buffer image = ok ? banks_of(&rom, true) : (rtr_buffer){0};
    take_md5(image.data, image.size, digest);
    ok = ok && rtr_buffer_check(&image, error);
    rtr_buffer_free(&image);
    rtr_buffer_free(&rom);
    return ok;
}

bool rtr_movie_check_content(const rtr_movie *movie, const char *content, rtr_error *error)
{
    rtr_buffer rom = {0};
    if (!movie->hash_size)
        return true;
    bool read = rtr_file_read(content, LARGEST_ROM, &rom, error);
    bool matches = read && rom_has_hash(movie, &rom);
    rtr_buffer_free(&rom);
    if (matches || !read)
        return matches;
    char digits[2 * RTR_MOVIE_LONGEST_HASH + 1];
    for (size_t i = 0; i < movie->hash_size; i++)
        snprintf(digits + 2 * i, 3, "%02x", movie->hash[i]);
    static const char *const kinds[] = {
        [CRC_SIZE] = "CRC32", [MD5_DIGEST_LENGTH] = "MD5", [SHA1_DIGEST_LENGTH] = "SHA-1"};
    return rtr_fail(error, RTR_ERROR_OTHER_CONTENT, "%s: not the ROM that %s was made with on %s, whose %s hash is %s",
                    content, movie->name, movie->emulator, kinds[movie->hash_size], digits);
}
