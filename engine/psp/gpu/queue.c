#include "engine/psp/gpu/queue.h"

#include "trace/base/os/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* The rows of a buffer are dealt into bands, each of which one thread paints at a time. */
    BAND_HEIGHT = 32,
    BAND_COUNT = 16,
    PARCEL_COUNT = 32,
    PARCEL_SHADERS = 128,
    PARCEL_FIGURES = 256,
    PARCEL_PIECES = 2 * PARCEL_FIGURES,
    PARCEL_ROWS = 4 * GE_MAX_ROWS,
    CLAIM_COUNT = 8,
    /* Work is counted in pixels. Waking a thread costs about as much as a tenth of this. */
    WORTH_WAKING = 1 << 16,
    FIGURE_WORK = 128,
    ROW_WORK = 16,
    FILLED_PIXELS_PER_WORK = 4,
};

/* Rows of a figure that lie in one band. All are indices into the parcel. */
typedef struct piece {
    uint16_t first_row, end_row;
    uint8_t band, shader, figure;
} piece;

/* Figures are handed over a parcel at a time. A ticket is a parcel's number, from 1. */
typedef struct parcel {
    uint32_t shader_count, figure_count, piece_count, row_count, work;
    piece pieces[PARCEL_PIECES];
    ge_figure figures[PARCEL_FIGURES];
    ge_shader shaders[PARCEL_SHADERS];
    ge_row rows[PARCEL_ROWS];
} parcel;

/* Bytes that are in use until a ticket is painted. */
typedef struct claim {
    ge_surface surface;
    uint64_t ticket;
} claim;

typedef struct band {
    uint64_t painted; /* its last ticket */
    bool taken;
} band;

struct ge_queue {
    ge_painter paint;
    parcel *parcels; /* a ring; NULL for one thread */

    /* The owner's alone. */
    unsigned helpers_to_start, helper_count;
    rtr_thread *helpers[GE_MAX_THREADS];
    uint64_t last_ticket; /* one more than `sent` while a parcel is open */
    claim claims[CLAIM_COUNT];
    size_t claim_count;

    /* Changed under the mutex. */
    rtr_mutex mutex;
    rtr_condvar more_sent, band_released;
    uint64_t sent;
    _Atomic uint64_t painted; /* in every band */
    band bands[BAND_COUNT];
    bool closing;
};

static parcel *parcel_of(const ge_queue *queue, uint64_t ticket)
{
    return &queue->parcels[ticket % PARCEL_COUNT];
}

static bool is_painted(const ge_queue *queue, uint64_t ticket)
{
    return atomic_load_explicit(&queue->painted, memory_order_acquire) >= ticket;
}

static void paint_parcel(const ge_queue *queue, const parcel *work, size_t band_number)
{
    for (const piece *each = work->pieces; each < work->pieces + work->piece_count; each++)
        if (each->band == band_number)
            queue->paint(&work->shaders[each->shader], &work->figures[each->figure], work->rows + each->first_row,
                         work->rows + each->end_row);
}

/* Paints the free band that is furthest behind, up to the ticket. False if there is none. The mutex is held. */
static bool paint_a_band(ge_queue *queue, uint64_t ticket)
{
    band *chosen = NULL;
    for (band *each = queue->bands; each < queue->bands + BAND_COUNT; each++)
        if (!each->taken && each->painted < (chosen ? chosen->painted : ticket))
            chosen = each;
    if (!chosen)
        return false;
    chosen->taken = true;
    uint64_t first = chosen->painted + 1;
    rtr_mutex_unlock(&queue->mutex);
    for (uint64_t next = first; next <= ticket; next++)
        paint_parcel(queue, parcel_of(queue, next), (size_t)(chosen - queue->bands));
    rtr_mutex_lock(&queue->mutex);
    *chosen = (band){.painted = ticket};
    uint64_t everywhere = ticket;
    for (size_t i = 0; i < BAND_COUNT; i++)
        everywhere = RTR_MIN(everywhere, queue->bands[i].painted);
    atomic_store_explicit(&queue->painted, everywhere, memory_order_release);
    rtr_condvar_wake_all(&queue->band_released);
    return true;
}

static void help(void *user)
{
    ge_queue *queue = user;
    rtr_mutex_lock(&queue->mutex);
    while (!queue->closing)
        if (!paint_a_band(queue, queue->sent))
            rtr_condvar_wait(&queue->more_sent, &queue->mutex);
    rtr_mutex_unlock(&queue->mutex);
}

/* A thread that cannot be started only leaves more for the others. */
static void wake_helpers(ge_queue *queue)
{
    for (; queue->helpers_to_start; queue->helpers_to_start--) {
        rtr_error ignored;
        queue->helper_count += rtr_thread_start(help, queue, &queue->helpers[queue->helper_count], &ignored);
    }
    rtr_condvar_wake_all(&queue->more_sent);
}

static bool has_open_parcel(const ge_queue *queue)
{
    return queue->last_ticket > queue->sent;
}

static void send_parcel(ge_queue *queue)
{
    rtr_mutex_lock(&queue->mutex);
    queue->sent = queue->last_ticket;
    rtr_mutex_unlock(&queue->mutex);
}

void ge_queue_flush(ge_queue *queue)
{
    if (!has_open_parcel(queue))
        return;
    send_parcel(queue);
    wake_helpers(queue);
}

void ge_queue_await(ge_queue *queue, uint64_t ticket)
{
    if (is_painted(queue, ticket))
        return;
    /* An open parcel is too little to wake anyone for. */
    if (ticket > queue->sent)
        send_parcel(queue);
    rtr_mutex_lock(&queue->mutex);
    while (!is_painted(queue, ticket))
        if (!paint_a_band(queue, ticket))
            rtr_condvar_wait(&queue->band_released, &queue->mutex);
    rtr_mutex_unlock(&queue->mutex);
}

void ge_queue_await_range(ge_queue *queue, uint32_t offset, uint32_t size)
{
    for (size_t i = 0; i < queue->claim_count; i++)
        if (ge_ranges_overlap(queue->claims[i].surface.bytes, (ge_range){offset, offset + size}))
            ge_queue_await(queue, queue->claims[i].ticket);
}

bool ge_queue_is_empty(const ge_queue *queue)
{
    return is_painted(queue, queue->last_ticket);
}

static bool have_same_bands(const ge_surface *a, const ge_surface *b)
{
    return a->origin == b->origin && a->row_size == b->row_size;
}

/* Waits for those who give the surface's bytes to other bands, and drops the claims that have ended. */
static void clear_the_way(ge_queue *queue, const ge_surface *surface)
{
    for (size_t i = queue->claim_count; i--;) {
        claim *other = &queue->claims[i];
        if (!have_same_bands(&other->surface, surface) && ge_ranges_overlap(other->surface.bytes, surface->bytes))
            ge_queue_await(queue, other->ticket);
        if (is_painted(queue, other->ticket))
            *other = queue->claims[--queue->claim_count];
    }
}

static void add_claim(ge_queue *queue, const ge_surface *surface)
{
    claim *own = queue->claims;
    while (own < queue->claims + queue->claim_count && !have_same_bands(&own->surface, surface))
        own++;
    if (own == queue->claims + queue->claim_count)
        queue->claims[queue->claim_count++].surface = *surface;
    own->surface.bytes.start = RTR_MIN(own->surface.bytes.start, surface->bytes.start);
    own->surface.bytes.end = RTR_MAX(own->surface.bytes.end, surface->bytes.end);
    own->ticket = queue->last_ticket;
}

static parcel *open_parcel(ge_queue *queue)
{
    if (has_open_parcel(queue))
        return parcel_of(queue, queue->last_ticket);
    if (queue->sent >= PARCEL_COUNT)
        ge_queue_await(queue, queue->sent + 1 - PARCEL_COUNT);
    parcel *opened = parcel_of(queue, ++queue->last_ticket);
    opened->shader_count = opened->figure_count = opened->piece_count = opened->row_count = opened->work = 0;
    return opened;
}

/* The figure is the parcel's latest, and its rows end the parcel's. They go only down or only up. */
static void cut_into_pieces(parcel *open, const ge_figure *figure)
{
    const ge_row *rows = open->rows;
    uint32_t end = open->row_count;
    for (uint32_t first = end - figure->row_count, next; first < end; first = next) {
        uint32_t stripe = rows[first].y / BAND_HEIGHT;
        next = rows[end - 1].y / BAND_HEIGHT == stripe ? end : first + 1;
        while (next < end && rows[next].y / BAND_HEIGHT == stripe)
            next++;
        open->pieces[open->piece_count++] =
            (piece){(uint16_t)first, (uint16_t)next, stripe % BAND_COUNT, (uint8_t)(open->shader_count - 1),
                    (uint8_t)(open->figure_count - 1)};
    }
}

static size_t used_size(const ge_shader *shader)
{
    if (!(shader->features & GE_FEATURE_TEXTURE))
        return offsetof(ge_shader, sampler);
    return offsetof(ge_shader, sampler.levels) + (size_t)(shader->sampler.last_level + 1) * sizeof(ge_level);
}

static void pack(parcel *open, const ge_shader *shader, bool new_shader, const ge_figure *figure)
{
    if (new_shader || !open->shader_count)
        memcpy(&open->shaders[open->shader_count++], shader, used_size(shader));
    open->figures[open->figure_count++] = *figure;
    memcpy(open->rows + open->row_count, figure->rows, figure->row_count * sizeof(ge_row));
    open->row_count += figure->row_count;
    cut_into_pieces(open, figure);
    open->work += FIGURE_WORK + figure->row_count * ROW_WORK;
    open->work += figure->fills ? figure->pixel_count / FILLED_PIXELS_PER_WORK : figure->pixel_count;
}

static bool is_full(const parcel *open)
{
    return open->work >= WORTH_WAKING || open->shader_count == PARCEL_SHADERS || open->figure_count == PARCEL_FIGURES ||
           open->row_count > PARCEL_ROWS - GE_MAX_ROWS || open->piece_count > PARCEL_PIECES - GE_MAX_ROWS / BAND_HEIGHT;
}

uint64_t ge_queue_add(ge_queue *queue, const ge_shader *shader, bool new_shader, const ge_figure *figure,
                      const ge_surface *surfaces, size_t surface_count)
{
    if (!queue->parcels) {
        queue->paint(shader, figure, figure->rows, figure->rows + figure->row_count);
        return 0;
    }
    for (size_t i = 0; i < surface_count; i++)
        clear_the_way(queue, &surfaces[i]);
    if (queue->claim_count + surface_count > CLAIM_COUNT) {
        ge_queue_await(queue, queue->last_ticket);
        queue->claim_count = 0;
    }
    parcel *open = open_parcel(queue);
    pack(open, shader, new_shader, figure);
    for (size_t i = 0; i < surface_count; i++)
        add_claim(queue, &surfaces[i]);
    if (is_full(open))
        ge_queue_flush(queue);
    return queue->last_ticket;
}

ge_queue *ge_queue_create(ge_painter paint, unsigned threads)
{
    ge_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    queue->paint = paint;
    if (threads < 2)
        return queue;
    queue->helpers_to_start = RTR_MIN(threads, (unsigned)GE_MAX_THREADS) - 1;
    queue->parcels = malloc(PARCEL_COUNT * sizeof *queue->parcels);
    if (queue->parcels)
        return queue;
    free(queue);
    return NULL;
}

void ge_queue_destroy(ge_queue *queue)
{
    if (!queue)
        return;
    rtr_mutex_lock(&queue->mutex);
    queue->closing = true;
    rtr_mutex_unlock(&queue->mutex);
    rtr_condvar_wake_all(&queue->more_sent);
    for (unsigned i = 0; i < queue->helper_count; i++)
        rtr_thread_join(queue->helpers[i]);
    free(queue->parcels);
    free(queue);
}
