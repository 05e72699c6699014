/* Holding pictures against each other whatever their palettes. They are alike if each colour of one always stands for
 * the same colour of the other, over a whole run. Of two sizes, the middle that both have is compared. */
#ifndef RTR_TRACE_COMPARE_PALETTE_H
#define RTR_TRACE_COMPARE_PALETTE_H

#include "trace/base/picture.h"

typedef struct rtr_palette_match rtr_palette_match;

bool rtr_palette_match_open(rtr_palette_match **match, rtr_error *error);
void rtr_palette_match_close(rtr_palette_match *match);

typedef struct rtr_palette_verdict {
    bool differs;
    bool shapes_differ; /* and not only the colours from what they stood for before */
    bool is_cropped;
    bool is_blank;       /* each is all one colour. That teaches nothing, so judge these again at the end. */
    uint32_t colours[2]; /* as 0xRRGGBB: of the first pixel that differs, or of blank pictures */
    uint32_t x;          /* of that pixel, in A */
    uint32_t y;
} rtr_palette_verdict;

/* Pictures that are alike teach the match their colours. */
bool rtr_palette_judge(rtr_palette_match *match, const rtr_image images[2], rtr_palette_verdict *verdict,
                       rtr_error *error);
bool rtr_palette_allows(const rtr_palette_match *match, const uint32_t colours[2]);

/* For showing two pictures: cuts both to their middle, and gives each colour of B the one that A mostly has there. */
bool rtr_palette_repaint(rtr_image images[2], rtr_error *error);

#endif
