#include "bench/traces/ram_dump.h"

#include "bench/support/bench.h"
#include "trace/base/file.h"
#include "trace/read/inspect.h"
#include "trace/read/playhead.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { LONG_WINDOW = 27, FRAMES_AT_ONCE = 64 };

void write_ram_dump(rtr_trace *trace, rtr_column ram, int level, const char *path)
{
    rtr_playhead *playhead;
    rtr_buffer dump = {0};
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_enableLongDistanceMatching, 1);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_windowLog, LONG_WINDOW);
    bench_require(rtr_playhead_open(trace, ram, 0, &playhead, &bench_error));
    for (uint64_t frame = 0, last = rtr_trace_last_frame(trace); frame <= last; frame++) {
        const uint32_t *offsets;
        bench_require(!frame || rtr_playhead_advance(playhead, frame, &offsets, &(size_t){0}, &bench_error));
        ZSTD_inBuffer in = {rtr_playhead_bytes(playhead), rtr_trace_header(trace)->columns.items[ram].size, 0};
        for (size_t left = 1; in.pos < in.size || (frame == last && left);) {
            ZSTD_outBuffer out = {rtr_buffer_room(&dump, ZSTD_CStreamOutSize()), ZSTD_CStreamOutSize(), 0};
            left = ZSTD_compressStream2(compressor, &out, &in, frame == last ? ZSTD_e_end : ZSTD_e_continue);
            bench_require(!ZSTD_isError(left) || rtr_fail_memory(&bench_error));
            dump.size += out.pos;
        }
    }
    bench_require(rtr_file_write(path, true, dump.data, dump.size, &bench_error));
    rtr_playhead_close(playhead);
    ZSTD_freeCCtx(compressor);
    rtr_buffer_free(&dump);
}

typedef struct dump_reader {
    rtr_buffer file;
    ZSTD_DCtx *decompressor;
    ZSTD_inBuffer in;
    ZSTD_outBuffer out;
} dump_reader;

static void read_frames(dump_reader *reader)
{
    reader->out.pos = 0;
    for (size_t left = 1; left && reader->out.pos < reader->out.size;) {
        size_t before = reader->out.pos + reader->in.pos;
        left = ZSTD_decompressStream(reader->decompressor, &reader->out, &reader->in);
        bench_require(!ZSTD_isError(left) || rtr_fail(&bench_error, RTR_ERROR_DAMAGED, "%s", ZSTD_getErrorName(left)));
        left = reader->out.pos + reader->in.pos == before ? 0 : left;
    }
}

uint64_t compare_ram_dumps(const char *a, const char *b, size_t frame_size)
{
    dump_reader readers[2] = {0};
    for (int i = 0; i < 2; i++) {
        bench_require(rtr_file_read(i ? b : a, SIZE_MAX / 2, &readers[i].file, &bench_error));
        readers[i].decompressor = ZSTD_createDCtx();
        readers[i].in = (ZSTD_inBuffer){readers[i].file.data, readers[i].file.size, 0};
        readers[i].out = (ZSTD_outBuffer){malloc(FRAMES_AT_ONCE * frame_size), FRAMES_AT_ONCE * frame_size, 0};
    }
    uint64_t found = UINT64_MAX;
    for (uint64_t frame = 0; found == UINT64_MAX;) {
        read_frames(&readers[0]);
        read_frames(&readers[1]);
        size_t size = RTR_MIN(readers[0].out.pos, readers[1].out.pos);
        if (!size)
            break;
        for (size_t at = 0; at < size && found == UINT64_MAX; at += frame_size, frame++)
            if (memcmp((char *)readers[0].out.dst + at, (char *)readers[1].out.dst + at, frame_size) != 0)
                found = frame;
    }
    for (int i = 0; i < 2; i++) {
        rtr_buffer_free(&readers[i].file);
        ZSTD_freeDCtx(readers[i].decompressor);
        free(readers[i].out.dst);
    }
    return found;
}
