#include "trace/file/rtr_file.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/sort.h"
#include "trace/read/source.h"
#include "trace/store/part.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* As in PNG's, these bytes show whether a transfer changed line ends or dropped the top bit. */
static const uint8_t magic[8] = {0x89, 'R', 'T', 'R', '\r', '\n', 0x1a, '\n'};

enum { PREAMBLE_SIZE = 40, CHECKED_SIZE = PREAMBLE_SIZE - 4, DIRECTORY_LEVEL = 12 };

typedef struct preamble {
    bool is_placeholder;
    rtr_chunk directory; /* stored like a chunk; a placeholder has its token for a hash */
} preamble;

typedef struct file_source {
    rtr_source source;
    FILE *stream;
} file_source;

static void put_preamble(const preamble *fields, rtr_buffer *out)
{
    rtr_buffer_put(out, magic, sizeof magic);
    rtr_buffer_put_le(out, RTR_FORMAT_VERSION, 4);
    rtr_buffer_put_le(out, fields->is_placeholder, 4);
    rtr_buffer_put_le(out, fields->directory.size, 4);
    rtr_buffer_put_le(out, fields->directory.stored_size, 4);
    rtr_buffer_put_le(out, fields->directory.hash, 8);
    rtr_buffer_put_le(out, fields->directory.checksum, 4);
    if (!out->failed)
        rtr_buffer_put_le(out, rtr_hash(out->data, CHECKED_SIZE), 4);
}

bool rtr_file_write_placeholder(const char *path, bool replace, uint64_t token, rtr_error *error)
{
    rtr_buffer bytes = {0};
    put_preamble(&(preamble){.is_placeholder = true, .directory.hash = token}, &bytes);
    bool ok = rtr_buffer_check(&bytes, error) && rtr_file_write(path, replace, bytes.data, bytes.size, error);
    rtr_buffer_free(&bytes);
    return ok;
}

/* Frames in order of time and then streams, so that a file cut short has lost only its end. */
static int compare_for_file(const void *a, const void *b, void *header)
{
    const rtr_chunk *left = a;
    const rtr_chunk *right = b;
    const rtr_column_info *columns = ((const rtr_header *)header)->columns.items;
    int streams = RTR_COMPARE(columns[left->column].clock != NULL, columns[right->column].clock != NULL);
    if (streams)
        return streams;
    return left->first != right->first ? RTR_COMPARE(left->first, right->first) : rtr_chunk_compare(a, b);
}

static bool write_front(const rtr_header *header, const rtr_chunk *chunks, size_t count, FILE *out, rtr_error *error)
{
    rtr_buffer directory = {0};
    rtr_buffer front = {0};
    rtr_chunk_table_encode(chunks, count, &directory);
    rtr_header_encode(header, &directory);
    preamble fields = {0};
    rtr_compressor *compressor = ZSTD_createCCtx();
    rtr_compression how = {compressor, DIRECTORY_LEVEL, NULL};
    bool ok = (compressor || rtr_fail_memory(error)) && rtr_buffer_check(&directory, error) &&
              rtr_chunk_seal(&fields.directory, directory.data, directory.size, how, error);
    if (ok) {
        put_preamble(&fields, &front);
        rtr_buffer_put(&front, fields.directory.held, fields.directory.stored_size);
        ok = rtr_buffer_check(&front, error);
    }
    if (ok)
        fwrite(front.data, 1, front.size, out);
    ZSTD_freeCCtx(compressor);
    free(fields.directory.held);
    rtr_buffer_free(&directory);
    rtr_buffer_free(&front);
    return ok;
}

bool rtr_trace_write(rtr_trace *trace, FILE *out, rtr_error *error)
{
    if (trace->state != RTR_TRACE_SEALED && !rtr_trace_note_unfinished(trace, error))
        return false;
    size_t count = trace->chunks.count;
    rtr_chunk *chunks = calloc(count + 1, sizeof *chunks);
    if (!chunks)
        return rtr_fail_memory(error);
    memcpy(chunks, trace->chunks.items, count * sizeof *chunks);
    rtr_sort_with(chunks, count, sizeof *chunks, compare_for_file, &trace->header);
    bool ok = write_front(&trace->header, chunks, count, out, error);
    for (size_t i = 0; ok && i < count && !ferror(out); i++) {
        if (rtr_chunk_is_in_sheet(&chunks[i]))
            continue;
        const uint8_t *stored;
        ok =
            (rtr_trace_stored_bytes(trace, &chunks[i], &stored, error) && rtr_chunk_check(&chunks[i], stored, error)) ||
            rtr_trace_fail_in_chunk(trace, &chunks[i], error);
        if (ok)
            fwrite(stored, 1, chunks[i].stored_size, out);
    }
    free(chunks);
    return ok;
}

static bool read_at(FILE *stream, uint64_t offset, uint8_t *bytes, size_t size, rtr_error *error)
{
    size_t got = size;
    if (!rtr_stream_read_at(stream, offset, bytes, &got))
        return rtr_fail_errno(error, "cannot read it");
    return got == size ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: the file is cut short before byte %" PRIu64, offset + size);
}

static bool read_chunk(rtr_source *source, const rtr_chunk *chunk, uint8_t *stored, rtr_error *error)
{
    return read_at(((file_source *)source)->stream, chunk->offset, stored, chunk->stored_size, error);
}

static void close_source(rtr_source *source)
{
    fclose(((file_source *)source)->stream);
    free(source);
}

/* Gives how many bytes there were. Opening and closing a named pipe would end its writer. */
static size_t peek_preamble(const char *path, uint8_t bytes[PREAMBLE_SIZE])
{
    size_t size = PREAMBLE_SIZE;
    bool is_file = rtr_file_status_of(path).kind == RTR_FILE_REGULAR;
    return is_file && rtr_file_read_head(path, bytes, &size, &(rtr_error){0}) ? size : 0;
}

bool rtr_file_has_magic(const char *path)
{
    uint8_t bytes[PREAMBLE_SIZE];
    return peek_preamble(path, bytes) >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

/* The flipped bit may be in the checksum itself. */
static void mend_preamble(uint8_t *bytes, rtr_warnings report)
{
    uint32_t recorded = (uint32_t)rtr_load_le(bytes + CHECKED_SIZE, 4);
    uint32_t actual = (uint32_t)rtr_hash(bytes, CHECKED_SIZE);
    bool in_checksum = __builtin_popcount(recorded ^ actual) == 1;
    for (int i = 0; in_checksum && i < 4; i++)
        bytes[CHECKED_SIZE + i] = (uint8_t)(actual >> 8 * i);
    if (in_checksum || (recorded != actual && rtr_hash_mend_bit(bytes, CHECKED_SIZE, recorded)))
        rtr_warn(report, "a flipped bit in the first %d bytes was mended", PREAMBLE_SIZE);
}

/* With `mending`, which is told of it, these two mend a flipped bit. */
static bool decode_preamble(uint8_t *bytes, size_t size, const rtr_warnings *mending, preamble *fields,
                            rtr_error *error)
{
    if (mending && size == PREAMBLE_SIZE)
        mend_preamble(bytes, *mending);
    if (memcmp(bytes, magic, RTR_MIN(size, sizeof magic)) != 0)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "not a .rtr trace, or its first 8 bytes are damaged");
    if (size < PREAMBLE_SIZE)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: the file is cut short, after %zu bytes", size);
    if ((uint32_t)rtr_hash(bytes, CHECKED_SIZE) != rtr_load_le(bytes + CHECKED_SIZE, 4))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: its first %d bytes do not match their checksum",
                        PREAMBLE_SIZE);
    rtr_reader reader = rtr_reader_of(bytes + sizeof magic, size - sizeof magic);
    uint64_t version = rtr_read_le(&reader, 4);
    if (!version || version > RTR_FORMAT_VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION,
                        "it has format version %" PRIu64 ", and this retrace reads version %d; use a newer retrace",
                        version, RTR_FORMAT_VERSION);
    fields->is_placeholder = rtr_read_le(&reader, 4) != 0;
    fields->directory.size = (uint32_t)rtr_read_le(&reader, 4);
    fields->directory.stored_size = (uint32_t)rtr_read_le(&reader, 4);
    fields->directory.hash = rtr_read_le(&reader, 8);
    fields->directory.checksum = (uint32_t)rtr_read_le(&reader, 4);
    return (fields->directory.size <= RTR_MAX_CHUNK && fields->directory.stored_size <= fields->directory.size) ||
           rtr_fail(error, RTR_ERROR_LIMIT, "its directory is larger than the limit of %d MiB", RTR_MAX_CHUNK >> 20);
}

bool rtr_file_is_placeholder(const char *path, uint64_t *token)
{
    uint8_t bytes[PREAMBLE_SIZE];
    preamble fields = {0};
    bool ok = decode_preamble(bytes, peek_preamble(path, bytes), NULL, &fields, &(rtr_error){0});
    *token = fields.directory.hash;
    return ok && fields.is_placeholder;
}

static bool read_directory(FILE *stream, const rtr_chunk *directory, const rtr_warnings *mending,
                           rtr_decompressor *decompressor, rtr_header *header, rtr_chunk_list *chunks, rtr_error *error)
{
    uint8_t *stored = malloc(directory->stored_size + 1);
    rtr_buffer contents = {0};
    bool ok = ((stored && decompressor) || rtr_fail_memory(error)) &&
              read_at(stream, PREAMBLE_SIZE, stored, directory->stored_size, error);
    if (ok && mending && !rtr_chunk_check(directory, stored, error) &&
        rtr_hash_mend_bit(stored, directory->stored_size, directory->checksum))
        rtr_warn(*mending, "a flipped bit in the directory was mended");
    ok = ok && rtr_chunk_unseal(directory, stored, decompressor, &contents, error);
    rtr_reader reader = rtr_reader_of(contents.data, contents.size);
    ok = ok && rtr_chunk_table_decode(&reader, chunks, error) &&
         rtr_header_decode(reader.next, reader.left, header, error);
    free(stored);
    rtr_buffer_free(&contents);
    return ok || rtr_fail_in(error, "the directory (bytes %d to %u)", PREAMBLE_SIZE,
                             PREAMBLE_SIZE + directory->stored_size - 1);
}

static bool place_chunks(rtr_chunk_list *chunks, uint64_t offset, uint64_t file_size, rtr_error *error)
{
    for (size_t i = 0; i < chunks->count; offset += chunks->items[i++].stored_size)
        chunks->items[i].offset = rtr_chunk_is_in_sheet(&chunks->items[i]) ? 0 : offset;
    return offset == file_size ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: the file %s: it has %" PRIu64 " bytes, not %" PRIu64,
                    file_size < offset ? "is cut short" : "goes on past its end", file_size, offset);
}

/* Making a decompressor is a fair part of reading a small trace, so the trace keeps this one. */
static void hand_over(rtr_decompressor *decompressor, rtr_trace *trace)
{
    if (trace && !trace->decompressor)
        trace->decompressor = decompressor;
    else
        ZSTD_freeDCtx(decompressor);
}

/* Takes the stream. */
static bool open_sealed(const char *path, FILE *stream, const rtr_chunk *directory, const rtr_warnings *mending,
                        rtr_trace **trace, rtr_error *error)
{
    rtr_header header = {0};
    rtr_chunk_list chunks = {0};
    file_source *file = malloc(sizeof *file);
    rtr_decompressor *decompressor = ZSTD_createDCtx();
    bool ok = file ? read_directory(stream, directory, mending, decompressor, &header, &chunks, error)
                   : rtr_fail_memory(error);
    if (ok && !place_chunks(&chunks, PREAMBLE_SIZE + directory->stored_size, rtr_stream_status(stream).size, error))
        ok = mending != NULL;
    if (ok) {
        *file = (file_source){{read_chunk, close_source}, stream};
        ok = rtr_trace_assemble(path, &header, &chunks, &file->source, trace, error);
        hand_over(decompressor, ok ? *trace : NULL);
        return ok;
    }
    ZSTD_freeDCtx(decompressor);
    rtr_header_free(&header);
    rtr_chunk_list_free(&chunks);
    free(file);
    fclose(stream);
    return rtr_fail_in(error, "%s", path);
}

static bool open_unless_placeholder(const char *path, const rtr_warnings *mending, preamble *fields, rtr_trace **trace,
                                    rtr_error *error)
{
    rtr_file_kind kind = rtr_file_status_of(path).kind;
    if (kind != RTR_FILE_MISSING && kind != RTR_FILE_REGULAR)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: not a .rtr trace: it is no regular file", path);
    FILE *stream = rtr_file_open(path, "r");
    if (!stream)
        return rtr_fail_errno(error, "%s", path);
    uint8_t bytes[PREAMBLE_SIZE];
    size_t size = sizeof bytes;
    bool ok = rtr_stream_read_at(stream, 0, bytes, &size) ? decode_preamble(bytes, size, mending, fields, error)
                                                          : rtr_fail_errno(error, "cannot read it");
    if (ok && !fields->is_placeholder)
        return open_sealed(path, stream, &fields->directory, mending, trace, error);
    fclose(stream);
    return ok || rtr_fail_in(error, "%s", path);
}

static bool open_file(const char *path, const rtr_warnings *mending, rtr_trace **trace, rtr_error *error)
{
    if (rtr_names_part(path))
        return rtr_part_open_trace(path, 0, trace, error);
    preamble fields = {0};
    if (!open_unless_placeholder(path, mending, &fields, trace, error))
        return false;
    if (!fields.is_placeholder || rtr_part_open_trace(path, fields.directory.hash, trace, error))
        return true;
    /* The recorder may have sealed the file and removed its part in the meantime. */
    rtr_error second;
    return open_unless_placeholder(path, mending, &fields, trace, &second) && !fields.is_placeholder;
}

bool rtr_trace_open(const char *path, rtr_trace **trace, rtr_error *error)
{
    return open_file(path, NULL, trace, error);
}

bool rtr_file_open_damaged(const char *path, rtr_warnings report, rtr_trace **trace, rtr_error *error)
{
    return open_file(path, &report, trace, error);
}
