#include "trace/compare/palette.h"

#include <stdlib.h>
#include <string.h>

enum { COLOURS = 1 << 24, KNOWN = COLOURS };
/* Palettes differ in which of their blacks and whites are the very same, so a colour may stand for several that are
 * this close in each channel. It is less than one step of a 5-bit channel. */
enum { NEAR = 7 };

typedef struct pairing {
    uint32_t *partners[2]; /* for each colour of a side, KNOWN and the other side's; few pages are ever touched */
    RTR_ARRAY(uint32_t *) learned; /* from the pictures in hand */
} pairing;

struct rtr_palette_match {
    pairing run;
    pairing picture; /* forgets after each */
};

static bool open_pairing(pairing *pairs)
{
    *pairs = (pairing){.partners = {calloc(COLOURS, sizeof(uint32_t)), calloc(COLOURS, sizeof(uint32_t))}};
    return pairs->partners[0] && pairs->partners[1];
}

static void free_pairing(pairing *pairs)
{
    free(pairs->partners[0]);
    free(pairs->partners[1]);
    free((void *)pairs->learned.items);
}

bool rtr_palette_match_open(rtr_palette_match **match, rtr_error *error)
{
    *match = calloc(1, sizeof **match);
    if (*match && open_pairing(&(*match)->run) && open_pairing(&(*match)->picture))
        return true;
    rtr_palette_match_close(*match);
    *match = NULL;
    return rtr_fail_memory(error);
}

void rtr_palette_match_close(rtr_palette_match *match)
{
    if (!match)
        return;
    free_pairing(&match->run);
    free_pairing(&match->picture);
    free(match);
}

static bool is_near(uint32_t a, uint32_t b)
{
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(a >> shift & UINT8_MAX) - (int)(b >> shift & UINT8_MAX)) > NEAR)
            return false;
    return true;
}

static bool allows(const pairing *pairs, const uint32_t colours[2])
{
    for (int side = 0; side < 2; side++) {
        uint32_t partner = pairs->partners[side][colours[side]];
        if (partner && partner != (colours[!side] | KNOWN) && !is_near(partner, colours[!side]))
            return false;
    }
    return true;
}

bool rtr_palette_allows(const rtr_palette_match *match, const uint32_t colours[2])
{
    return allows(&match->run, colours);
}

static bool learn(pairing *pairs, const uint32_t colours[2])
{
    for (int side = 0; side < 2; side++) {
        uint32_t *partner = &pairs->partners[side][colours[side]];
        if (*partner)
            continue;
        *partner = colours[!side] | KNOWN;
        if (!RTR_ARRAY_PUSH(pairs->learned, partner))
            return false;
    }
    return true;
}

static uint32_t colour_of(const uint8_t *pixel)
{
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

/* The size of the middle that both have. */
static rtr_image middle_of(const rtr_image images[2])
{
    return (rtr_image){NULL, RTR_MIN(images[0].width, images[1].width), RTR_MIN(images[0].height, images[1].height)};
}

static uint8_t *row_of(const rtr_image *image, rtr_image middle, uint32_t y)
{
    size_t row = y + (image->height - middle.height) / 2;
    return image->rgb + 3 * (row * image->width + (image->width - middle.width) / 2);
}

static bool judge_pixels(pairing *pairs, const rtr_image images[2], rtr_palette_verdict *verdict)
{
    rtr_image middle = middle_of(images);
    uint32_t *colours = verdict->colours;
    size_t runs = 0;
    pairs->learned.count = 0;
    for (uint32_t y = 0; y < middle.height; y++) {
        const uint8_t *a = row_of(&images[0], middle, y);
        const uint8_t *b = row_of(&images[1], middle, y);
        for (uint32_t x = 0; x < middle.width; x++, a += 3, b += 3) {
            if (runs && colours[0] == colour_of(a) && colours[1] == colour_of(b))
                continue;
            colours[0] = colour_of(a);
            colours[1] = colour_of(b);
            runs++;
            verdict->differs = !allows(pairs, colours);
            if (verdict->differs) {
                verdict->x = x + (images[0].width - middle.width) / 2;
                verdict->y = y + (images[0].height - middle.height) / 2;
                return true;
            }
            if (!learn(pairs, colours))
                return false;
        }
    }
    verdict->is_blank = runs == 1;
    /* Only one of them has shown anything yet. */
    verdict->differs = !runs && (images[0].width || images[1].width);
    return true;
}

static void forget(pairing *pairs)
{
    for (size_t i = 0; i < pairs->learned.count; i++)
        *pairs->learned.items[i] = 0;
}

bool rtr_palette_judge(rtr_palette_match *match, const rtr_image images[2], rtr_palette_verdict *verdict,
                       rtr_error *error)
{
    *verdict =
        (rtr_palette_verdict){.is_cropped = images[0].width != images[1].width || images[0].height != images[1].height};
    if (!judge_pixels(&match->run, images, verdict))
        return rtr_fail_memory(error);
    if (verdict->differs || verdict->is_blank)
        forget(&match->run);
    if (!verdict->differs)
        return true;
    rtr_palette_verdict alone = *verdict;
    if (!judge_pixels(&match->picture, images, &alone))
        return rtr_fail_memory(error);
    forget(&match->picture);
    /* Where the shapes part is the more telling place. */
    if (alone.differs)
        *verdict = alone;
    verdict->shapes_differ = alone.differs;
    return true;
}

static void crop(rtr_image *image, rtr_image middle)
{
    size_t row_size = (size_t)middle.width * 3;
    for (uint32_t y = 0; y < middle.height; y++)
        memmove(image->rgb + y * row_size, row_of(image, middle, y), row_size);
    image->width = middle.width;
    image->height = middle.height;
}

bool rtr_palette_repaint(rtr_image images[2], rtr_error *error)
{
    pairing tables;
    if (!open_pairing(&tables)) {
        free_pairing(&tables);
        return rtr_fail_memory(error);
    }
    rtr_image middle = middle_of(images);
    crop(&images[0], middle);
    crop(&images[1], middle);
    /* Boyer and Moore's majority vote. */
    uint32_t *favourites = tables.partners[0];
    uint32_t *leads = tables.partners[1];
    size_t size = (size_t)middle.width * middle.height * 3;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t theirs = colour_of(images[1].rgb + at);
        if (!leads[theirs])
            favourites[theirs] = colour_of(images[0].rgb + at);
        leads[theirs] += favourites[theirs] == colour_of(images[0].rgb + at) ? 1 : UINT32_MAX;
    }
    for (size_t at = 0; at < size; at += 3) {
        uint32_t colour = favourites[colour_of(images[1].rgb + at)];
        for (size_t channel = 0; channel < 3; channel++)
            images[1].rgb[at + channel] = (uint8_t)(colour >> (16 - 8 * channel));
    }
    free_pairing(&tables);
    return true;
}
