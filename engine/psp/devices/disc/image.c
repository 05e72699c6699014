#include "engine/psp/devices/disc/image.h"

#include "trace/base/file.h"
#include "trace/base/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A CSO's header is followed by a word for each block and one more: its place in the file, shifted right. */
enum { CSO_HEADER_SIZE = 24, CSO_TOTAL = 8, CSO_BLOCK_SIZE = 16, CSO_VERSION = 20, CSO_SHIFT = 21 };
enum { LARGEST_BLOCK = 1 << 20, LARGEST_SHIFT = 16 };
#define CSO_STORED 0x80000000U
#define LARGEST_DISC (UINT64_C(1) << 32)

struct psp_image {
    char *name;
    FILE *file;
    uint64_t size;
    uint32_t block_size; /* 0 for an ISO */
    unsigned shift;
    uint64_t held_block;
    uint8_t *block, *packed;
    z_stream inflater;
};

bool psp_image_is_compressed(const uint8_t *head, size_t size)
{
    return size >= 4 && memcmp(head, "CISO", 4) == 0;
}

static bool read_file(const psp_image *image, uint64_t offset, void *bytes, size_t size, rtr_error *error)
{
    size_t count = size;
    if (!rtr_stream_read_at(image->file, offset, bytes, &count))
        return rtr_fail_errno(error, "%s", image->name);
    if (count < size)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the image is cut short before byte %" PRIu64, image->name,
                        offset + size);
    return true;
}

static bool read_header(psp_image *image, rtr_error *error)
{
    uint8_t header[CSO_HEADER_SIZE];
    if (!image->file)
        return rtr_fail_errno(error, "%s", image->name);
    image->size = rtr_stream_status(image->file).size;
    if (!read_file(image, 0, header, sizeof header, error))
        return false;
    if (!psp_image_is_compressed(header, sizeof header))
        return true;
    if (header[CSO_VERSION] > 1)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: CSO version %d is not supported; convert it to an ISO",
                        image->name, header[CSO_VERSION]);
    image->size = rtr_load_le(header + CSO_TOTAL, 8);
    image->block_size = (uint32_t)rtr_load_le(header + CSO_BLOCK_SIZE, 4);
    image->shift = header[CSO_SHIFT];
    if (image->block_size < RTR_ISO_SECTOR_SIZE || image->block_size > LARGEST_BLOCK || image->shift > LARGEST_SHIFT ||
        image->size > LARGEST_DISC)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the sizes in the CSO header are out of range", image->name);
    image->block = malloc(image->block_size);
    image->packed = malloc(2 * (size_t)image->block_size);
    return (image->block && image->packed && inflateInit2(&image->inflater, -MAX_WBITS) == Z_OK) ||
           rtr_fail_memory(error);
}

bool psp_image_open(const char *path, psp_image **image, rtr_error *error)
{
    psp_image *opened = calloc(1, sizeof *opened);
    if (!opened)
        return rtr_fail_memory(error);
    opened->held_block = UINT64_MAX;
    opened->name = strdup(path);
    opened->file = rtr_file_open(path, "r");
    if (opened->name ? read_header(opened, error) : rtr_fail_memory(error)) {
        *image = opened;
        return true;
    }
    psp_image_close(opened);
    return false;
}

void psp_image_close(psp_image *image)
{
    if (!image)
        return;
    if (image->file)
        fclose(image->file);
    inflateEnd(&image->inflater);
    free(image->block);
    free(image->packed);
    free(image->name);
    free(image);
}

const char *psp_image_name(const psp_image *image)
{
    return image->name;
}

uint64_t psp_image_size(const psp_image *image)
{
    return image->size;
}

static bool hold_block(psp_image *image, uint64_t number, rtr_error *error)
{
    uint8_t index[8];
    image->held_block = UINT64_MAX;
    if (!read_file(image, CSO_HEADER_SIZE + 4 * number, index, sizeof index, error))
        return false;
    uint64_t start = (rtr_load_le(index, 4) & ~CSO_STORED) << image->shift;
    uint64_t end = (rtr_load_le(index + 4, 4) & ~CSO_STORED) << image->shift;
    uint32_t size = (uint32_t)RTR_MIN(image->block_size, image->size - number * image->block_size);
    if (rtr_load_le(index, 4) & CSO_STORED) {
        if (!read_file(image, start, image->block, size, error))
            return false;
    } else {
        /* The padding after the last block may be missing from the file. */
        size_t packed_size = RTR_MIN(end - start, 2 * image->block_size);
        if (!rtr_stream_read_at(image->file, start, image->packed, &packed_size))
            return rtr_fail_errno(error, "%s", image->name);
        z_stream *inflater = &image->inflater;
        inflateReset(inflater);
        inflater->next_in = image->packed;
        inflater->avail_in = (uInt)packed_size;
        inflater->next_out = image->block;
        inflater->avail_out = image->block_size;
        if (inflate(inflater, Z_FINISH) != Z_STREAM_END || inflater->total_out < size)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: block %" PRIu64 ", at byte %" PRIu64 ", does not inflate",
                            image->name, number, start);
    }
    image->held_block = number;
    return true;
}

bool psp_image_read(psp_image *image, uint64_t offset, void *bytes, size_t size, rtr_error *error)
{
    if (offset > image->size || size > image->size - offset)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the image is cut short before byte %" PRIu64, image->name,
                        offset + size);
    if (!image->block_size)
        return read_file(image, offset, bytes, size, error);
    for (size_t done = 0; done < size;) {
        uint64_t number = (offset + done) / image->block_size;
        size_t within = (offset + done) % image->block_size, piece = RTR_MIN(size - done, image->block_size - within);
        if (number != image->held_block && !hold_block(image, number, error))
            return false;
        memcpy((uint8_t *)bytes + done, image->block + within, piece);
        done += piece;
    }
    return true;
}
