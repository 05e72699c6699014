/* Figures that wait to be painted, and the threads that paint them. Each band of rows takes its figures in order, on
 * one thread at a time, so no pixel depends on how many threads there are or on their timing. Only the thread that owns
 * the engine calls these functions, and it paints too whenever it has to wait. */
#ifndef RTR_ENGINE_PSP_GPU_QUEUE_H
#define RTR_ENGINE_PSP_GPU_QUEUE_H

#include "engine/psp/gpu/figure.h"

/* Whole rows of a buffer in VRAM. Two with the same origin and row size give each byte to the same band. */
typedef struct ge_surface {
    uint32_t origin, row_size;
    ge_range bytes;
} ge_surface;

static inline ge_surface ge_surface_rows(uint32_t origin, uint32_t row_size, int32_t top, int32_t bottom)
{
    return (ge_surface){origin, row_size, {origin + (uint32_t)top * row_size, origin + (uint32_t)bottom * row_size}};
}

typedef struct ge_queue ge_queue;

/* With fewer than two threads it paints each figure as it is added. NULL when memory runs out. */
ge_queue *ge_queue_create(ge_painter paint, unsigned threads);
/* What is not yet painted may never be. It may be NULL. */
void ge_queue_destroy(ge_queue *queue);

/* Copies the figure, and the shader if that is not the same as last time. The surfaces are all that the figure reads
 * or writes in VRAM. Gives a ticket to wait for. */
uint64_t ge_queue_add(ge_queue *queue, const ge_shader *shader, bool new_shader, const ge_figure *figure,
                      const ge_surface *surfaces, size_t surface_count);
/* Wakes the other threads for what has been added, however little it is. */
void ge_queue_flush(ge_queue *queue);

/* Returns when the ticket's figure and all before it are painted. Ticket 0 always is. */
void ge_queue_await(ge_queue *queue, uint64_t ticket);
/* Returns when nothing in the queue uses these bytes of VRAM. */
void ge_queue_await_range(ge_queue *queue, uint32_t offset, uint32_t size);
bool ge_queue_is_empty(const ge_queue *queue);

#endif
