/* The PSP's graphics engine: a display-list processor and a software rasterizer. It knows nothing of the kernel.
 *
 *     ge_engine *ge = ge_create(memory, (ge_options){.threads = 2});
 *     ge_cursor cursor = {.next = list_address};
 *     while (ge_run(ge, &cursor, budget).reason == GE_STOP_BUDGET)
 *         ;
 *     ge_finish(ge, 0, GE_VRAM_SIZE);
 *     ge_destroy(ge);
 *
 * It uses integers and exactly rounded float operations alone, so every host draws the same pixels. They are those of
 * drawing each primitive at once, from guest memory as it then is. No option changes them, and no cache holds anything
 * that a savestate would lose.
 */
#ifndef RTR_ENGINE_PSP_GPU_GE_H
#define RTR_ENGINE_PSP_GPU_GE_H

#include "engine/psp/gpu/commands.h"
#include "trace/base/pack.h"

enum {
    GE_VRAM_ADDRESS = 0x04000000,
    GE_VRAM_SIZE = 0x00200000,
    GE_VRAM_MIRRORS = 4,
    GE_RAM_ADDRESS = 0x08000000,
    GE_ADDRESS_MASK = 0x0fffffff,
    GE_CYCLES_PER_MICROSECOND = 111, /* the bus clock of pspautotests' power/freq */
    GE_CALL_DEPTH = 4,
    GE_MATRIX_MAX_SIZE = 16,
    GE_CONTEXT_WORDS = 386,
    GE_PAGE_SIZE = 4096,
    GE_MAX_THREADS = 16,
};

typedef enum ge_matrix {
    GE_MATRIX_BONE_0,
    GE_MATRIX_WORLD = 8,
    GE_MATRIX_VIEW,
    GE_MATRIX_PROJECTION,
    GE_MATRIX_TEXTURE,
    GE_MATRIX_COUNT,
} ge_matrix;

/* Whoever writes to a page sets its mark to GE_PAGE_WRITTEN. The engine turns that into GE_PAGE_SEEN. */
enum { GE_PAGE_WRITTEN = 1, GE_PAGE_SEEN };

/* Borrowed for the engine's life. */
typedef struct ge_memory {
    uint8_t *ram;
    uint32_t ram_size;
    uint8_t *vram;
    uint8_t *ram_marks, *vram_marks; /* one for each page */
    /* Told of each range written, which lies within RAM or the first mirror of VRAM. May be NULL. */
    void (*wrote)(void *user, uint32_t address, uint32_t size);
    void *user;
} ge_memory;

typedef enum ge_path {
    GE_PATH_FASTEST,
    GE_PATH_PORTABLE, /* without the host's own vector instructions */
    GE_PATH_GENERAL,  /* nothing cached, batched or specialised: what the others must equal */
} ge_path;

typedef struct ge_options {
    unsigned threads; /* that draw, with the caller's; below 2, all is drawn when ge_run returns */
    ge_path path;
} ge_options;

/* Where a display list has got to. */
typedef struct ge_cursor {
    uint32_t next;
    uint32_t stall; /* 0 for none */
    uint32_t offset;
    uint32_t depth;
    uint32_t returns[GE_CALL_DEPTH];
    uint32_t return_offsets[GE_CALL_DEPTH];
} ge_cursor;

typedef enum ge_stop_reason {
    GE_STOP_BUDGET,
    GE_STOP_STALL,
    GE_STOP_END,   /* the two words before `next` say why */
    GE_STOP_FAULT, /* `next` is outside memory, or is a call nested too deeply */
} ge_stop_reason;

typedef struct ge_stop {
    ge_stop_reason reason;
    uint64_t cycles; /* an estimate of what the hardware would have taken */
    uint64_t primitives;
} ge_stop;

typedef struct ge_engine ge_engine;

/* NULL when memory runs out. */
ge_engine *ge_create(ge_memory memory, ge_options options);
void ge_destroy(ge_engine *ge);

/* Runs whole commands until the list stops or they have taken `budget` cycles. */
ge_stop ge_run(ge_engine *ge, ge_cursor *cursor, uint64_t budget);

/* Drawing may go on after ge_run, in VRAM alone. Call this before reading or writing a range of it. */
void ge_finish(ge_engine *ge, uint32_t vram_offset, uint32_t size);
bool ge_is_drawing(const ge_engine *ge);
/* Has the other threads start on what is waiting, however little it is. */
void ge_flush(ge_engine *ge);
/* Call this before clearing the pages' marks. */
void ge_note_writes(ge_engine *ge);

/* The last word with this command. */
uint32_t ge_get_command(const ge_engine *ge, uint8_t command);
/* Gives the number of 24-bit values. */
size_t ge_get_matrix(const ge_engine *ge, ge_matrix matrix, uint32_t values[GE_MATRIX_MAX_SIZE]);
/* Runs a word that sets state; one that would draw or jump is only remembered. */
void ge_set_command(ge_engine *ge, uint32_t word);

/* The registers and matrices, as a guest's PspGeContext holds them. */
void ge_get_context(const ge_engine *ge, uint32_t offset, uint32_t context[GE_CONTEXT_WORDS]);
void ge_set_context(ge_engine *ge, const uint32_t context[GE_CONTEXT_WORDS], uint32_t *offset);

/* From a frame buffer's format to XRGB8888. The count is a multiple of 8. */
void ge_scan_out(const uint8_t *row, uint32_t format, size_t count, uint32_t *pixels);

/* One MessagePack map. */
void ge_save(const ge_engine *ge, msgpack_packer *packer);
bool ge_load(ge_engine *ge, const msgpack_object *state, rtr_error *error);

#endif
