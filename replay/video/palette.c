/* Heckbert's median cut ("Color Image Quantization for Frame Buffer Display", 1982), splitting the box with the most
 * error at its mean. giflib's own drops three bits of each channel, and not every build of it has one. */
#include "replay/video/palette.h"

#include <stdlib.h>

enum { CHANNELS = 3, FIRST_TABLE_BITS = 12 };

typedef struct colour {
    uint32_t rgb;
    uint32_t weight; /* how many pixels have it; 0 for an empty place in the table */
    uint8_t index;
} colour;

/* A hash table of the colours in use, at most half full. */
typedef struct histogram {
    colour *table;
    unsigned bits;
    size_t count;
} histogram;

typedef struct box {
    colour **colours;
    size_t count;
    double mean[CHANNELS];
    unsigned widest; /* the channel with the most error */
    double error;
} box;

static unsigned channel_of(const colour *entry, unsigned channel)
{
    return entry->rgb >> 8 * (CHANNELS - 1 - channel) & UINT8_MAX;
}

static colour *place_of(const histogram *seen, uint32_t rgb)
{
    uint32_t mask = (1U << seen->bits) - 1;
    uint32_t place = rgb * 0x9e3779b1U >> (32 - seen->bits);
    while (seen->table[place].weight && seen->table[place].rgb != rgb)
        place = (place + 1) & mask;
    return &seen->table[place];
}

static bool grow(histogram *seen)
{
    histogram larger = {.bits = seen->table ? seen->bits + 2 : FIRST_TABLE_BITS, .count = seen->count};
    larger.table = calloc((size_t)1 << larger.bits, sizeof *larger.table);
    if (!larger.table)
        return false;
    for (size_t i = 0; seen->table && i < (size_t)1 << seen->bits; i++)
        if (seen->table[i].weight)
            *place_of(&larger, seen->table[i].rgb) = seen->table[i];
    free(seen->table);
    *seen = larger;
    return true;
}

static bool count_colours(const uint32_t *pixels, size_t count, histogram *seen)
{
    if (!grow(seen))
        return false;
    for (size_t i = 0; i < count; i++) {
        colour *entry = place_of(seen, pixels[i]);
        entry->rgb = pixels[i];
        seen->count += !entry->weight++;
        if (seen->count * 2 > (size_t)1 << seen->bits && !grow(seen))
            return false;
    }
    return true;
}

static box measure(colour **colours, size_t count)
{
    box made = {.colours = colours, .count = count};
    for (unsigned channel = 0; count && channel < CHANNELS; channel++) {
        double weight = 0;
        double sum = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            double level = channel_of(colours[i], channel);
            weight += colours[i]->weight;
            sum += level * colours[i]->weight;
            squares += level * level * colours[i]->weight;
        }
        made.mean[channel] = sum / weight;
        double error = squares - sum * made.mean[channel];
        if (count > 1 && error > made.error) {
            made.error = error;
            made.widest = channel;
        }
    }
    return made;
}

/* Keeps the lower part, and gives the upper. */
static box split(box *whole)
{
    colour **colours = whole->colours;
    size_t lower = 0;
    for (size_t i = 0; i < whole->count; i++) {
        colour *entry = colours[i];
        if (channel_of(entry, whole->widest) <= whole->mean[whole->widest]) {
            colours[i] = colours[lower];
            colours[lower++] = entry;
        }
    }
    box upper = measure(colours + lower, whole->count - lower);
    *whole = measure(colours, lower);
    return upper;
}

static void cut(colour **colours, size_t count, unsigned most, rtr_palette *palette)
{
    box boxes[RTR_PALETTE_SIZE] = {measure(colours, count)};
    for (palette->count = 1; palette->count < most; palette->count++) {
        box *worst = boxes;
        for (unsigned i = 1; i < palette->count; i++)
            if (boxes[i].error > worst->error)
                worst = &boxes[i];
        if (worst->error <= 0)
            break;
        boxes[palette->count] = split(worst);
    }
    for (unsigned index = 0; index < palette->count; index++) {
        for (unsigned channel = 0; channel < CHANNELS; channel++)
            palette->colours[index][channel] = (uint8_t)(boxes[index].mean[channel] + 0.5);
        for (size_t i = 0; i < boxes[index].count; i++)
            boxes[index].colours[i]->index = (uint8_t)index;
    }
}

bool rtr_palette_make(const uint32_t *pixels, size_t count, unsigned most, rtr_palette *palette, uint8_t *indexes,
                      rtr_error *error)
{
    histogram seen = {0};
    colour **colours = count_colours(pixels, count, &seen) ? calloc(seen.count + 1, sizeof(colour *)) : NULL;
    if (!colours) {
        free(seen.table);
        return rtr_fail_memory(error);
    }
    size_t found = 0;
    for (size_t i = 0; i < (size_t)1 << seen.bits; i++)
        if (seen.table[i].weight)
            colours[found++] = &seen.table[i];
    cut(colours, found, most, palette);
    for (size_t i = 0; i < count; i++)
        indexes[i] = place_of(&seen, pixels[i])->index;
    free(colours);
    free(seen.table);
    return true;
}
