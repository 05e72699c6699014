#include "tools/checks/shots/pages.h"

#include "tools/checks/shots/markers.h"
#include "trace/base/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LEAST_SHOWN_WIDTH = 160, ENLARGED_WIDTH = 256 };

/* The page runs no script and loads nothing but pictures, whatever a trace may hold. */
static const char html_head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src * file:; "
    "style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif }\n"
    "body { margin: 1.5rem; overflow-wrap: anywhere }\n"
    "main { display: flex; flex-wrap: wrap; gap: 1.5rem }\n"
    "section { max-width: 100% }\n"
    "section.differs { flex-basis: 100%; border-left: 4px solid #d9480f; padding-left: 1rem }\n"
    "h2 { font-size: 1.1rem; margin: 0 }\n"
    "section p { margin: .2rem 0 .5rem; opacity: .75 }\n"
    "img { max-width: 100%; object-fit: contain; image-rendering: pixelated; outline: 1px solid #8886 }\n"
    "</style>\n";

/* Character references are plain text in both HTML and Markdown, and to a site generator's templates. */
static void put_text(rtr_buffer *page, const char *text)
{
    const unsigned char *start = (const unsigned char *)text;
    for (const unsigned char *byte = start; *byte; byte++) {
        bool inside_word = byte > start && isalnum(byte[-1]) && isalnum(byte[1]);
        if (iscntrl(*byte))
            rtr_buffer_printf(page, "&#92;x%02x", *byte);
        else if (!ispunct(*byte) || (inside_word && strchr("-_./", *byte)))
            rtr_buffer_printf(page, "%c", *byte);
        else
            rtr_buffer_printf(page, "&#%u;", *byte);
    }
}

static const char *folder_of(const shot_pair *pair)
{
    if (pair->verdict == SHOT_CHANGED)
        return SHOT_DIFF_FOLDER;
    return pair->verdict == SHOT_REMOVED ? SHOT_THEIR_FOLDER : "";
}

/* A file's name is safe already, but for the bytes that are not ASCII. */
static void put_picture_url(rtr_buffer *page, const shot_pair *pair)
{
    rtr_buffer_printf(page, "%s", folder_of(pair));
    for (const unsigned char *byte = (const unsigned char *)pair->file; *byte; byte++)
        rtr_buffer_printf(page, isascii(*byte) ? "%c" : "%%%02X", *byte);
}

static void put_facts(rtr_buffer *out, const shot_pair *pair)
{
    const shot_side *theirs = &pair->sides[SHOT_THEIRS];
    const shot_side *side = pair->sides[SHOT_OURS].present ? &pair->sides[SHOT_OURS] : theirs;
    rtr_buffer_printf(out, "frame %" PRIu64, side->frame);
    if (side->distance)
        rtr_buffer_printf(out, " (captured %" PRIu64 " later)", side->distance);
    if (theirs->present && theirs->frame != side->frame)
        rtr_buffer_printf(out, ", was frame %" PRIu64, theirs->frame);
    if (pair->verdict != SHOT_UNCOMPARED)
        rtr_buffer_printf(out, ", %s", shot_verdict_name(pair->verdict));
    if (pair->verdict == SHOT_CHANGED)
        rtr_buffer_printf(out, " in %zu pixel%s", pair->different_pixels, pair->different_pixels == 1 ? "" : "s");
    if (theirs->present && (theirs->width != side->width || theirs->height != side->height))
        rtr_buffer_printf(out, ", %ux%u instead of %ux%u", side->width, side->height, theirs->width, theirs->height);
}

static void put_count(rtr_buffer *out, const shot_comparison *comparison, void (*put_name)(rtr_buffer *, const char *))
{
    const char *plural = comparison->pairs.count == 1 ? "" : "s";
    if (!comparison->traces[SHOT_THEIRS]) {
        rtr_buffer_printf(out, "%zu shot%s", comparison->pairs.count, plural);
        return;
    }
    rtr_buffer_printf(out, "%zu of %zu shot%s differ%s from ", comparison->difference_count, comparison->pairs.count,
                      plural, comparison->difference_count == 1 ? "s" : "");
    put_name(out, comparison->names[SHOT_THEIRS]);
}

static void put_introduction(rtr_buffer *page, const shot_comparison *comparison)
{
    put_count(page, comparison, put_text);
    rtr_buffer_printf(page, ".");
    if (comparison->difference_count)
        rtr_buffer_printf(page, " A changed shot shows the other run, this run, and what differs in magenta.");
    for (size_t i = 0; i < comparison->unshot.count; i++) {
        rtr_buffer_printf(page, i ? ", " : " Markers without a screenshot: ");
        put_text(page, comparison->unshot.items[i]);
    }
}

/* Those that differ come first. */
static void put_shots(rtr_buffer *page, const shot_comparison *comparison, void (*put)(rtr_buffer *, const shot_pair *))
{
    for (int differing = 1; differing >= 0; differing--)
        for (size_t i = 0; i < comparison->pairs.count; i++)
            if (shot_differs(&comparison->pairs.items[i]) == differing)
                put(page, &comparison->pairs.items[i]);
}

/* 0 for a picture that is large enough as it is. A changed shot's three panels are as high as the higher side. */
static uint64_t enlarged_height(const shot_pair *pair)
{
    const shot_side *sides = pair->sides;
    uint32_t width = RTR_MAX(sides[SHOT_OURS].width, sides[SHOT_THEIRS].width);
    uint32_t height = RTR_MAX(sides[SHOT_OURS].height, sides[SHOT_THEIRS].height);
    return width < LEAST_SHOWN_WIDTH ? (uint64_t)height * (ENLARGED_WIDTH / width) : 0;
}

static void put_image_element(rtr_buffer *page, const shot_pair *pair)
{
    rtr_buffer_printf(page, "<img src=\"");
    put_picture_url(page, pair);
    rtr_buffer_printf(page, "\" alt=\"");
    put_text(page, pair->label);
    if (enlarged_height(pair))
        rtr_buffer_printf(page, "\" height=\"%" PRIu64, enlarged_height(pair));
    rtr_buffer_printf(page, "\">\n");
}

static void put_html_shot(rtr_buffer *page, const shot_pair *pair)
{
    rtr_buffer_printf(page, "<section%s>\n<h2>", shot_differs(pair) ? " class=\"differs\"" : "");
    put_text(page, pair->label);
    rtr_buffer_printf(page, "</h2>\n<p>");
    put_facts(page, pair);
    rtr_buffer_printf(page, "</p>\n");
    put_image_element(page, pair);
    rtr_buffer_printf(page, "</section>\n");
}

void shot_put_html(rtr_buffer *page, const shot_comparison *comparison)
{
    rtr_buffer_printf(page, "%s<title>Shots of ", html_head);
    put_text(page, comparison->names[SHOT_OURS]);
    rtr_buffer_printf(page, "</title>\n<h1>Shots of ");
    put_text(page, comparison->names[SHOT_OURS]);
    rtr_buffer_printf(page, "</h1>\n<p>");
    put_introduction(page, comparison);
    rtr_buffer_printf(page, "</p>\n<main>\n");
    put_shots(page, comparison, put_html_shot);
    rtr_buffer_printf(page, "</main>\n</html>\n");
}

static void put_markdown_shot(rtr_buffer *page, const shot_pair *pair)
{
    rtr_buffer_printf(page, "\n## ");
    put_text(page, pair->label);
    rtr_buffer_printf(page, "\n\n");
    put_facts(page, pair);
    rtr_buffer_printf(page, "\n\n");
    /* Markdown's own pictures have no size. */
    if (enlarged_height(pair)) {
        put_image_element(page, pair);
        return;
    }
    rtr_buffer_printf(page, "![");
    put_text(page, pair->label);
    rtr_buffer_printf(page, "](");
    put_picture_url(page, pair);
    rtr_buffer_printf(page, ")\n");
}

void shot_put_markdown(rtr_buffer *page, const shot_comparison *comparison)
{
    rtr_buffer_printf(page, "# Shots of ");
    put_text(page, comparison->names[SHOT_OURS]);
    rtr_buffer_printf(page, "\n\n");
    put_introduction(page, comparison);
    rtr_buffer_printf(page, "\n");
    put_shots(page, comparison, put_markdown_shot);
}

void shot_put_summary(rtr_buffer *text, const shot_comparison *comparison)
{
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const shot_pair *pair = &comparison->pairs.items[i];
        if (pair->verdict == SHOT_SAME)
            continue;
        shot_put_label(text, pair->label);
        rtr_buffer_printf(text, ": ");
        put_facts(text, pair);
        rtr_buffer_printf(text, "\n");
    }
    put_count(text, comparison, shot_put_label);
    rtr_buffer_printf(text, "\n");
}

static json_t *describe_side(const shot_pair *pair, unsigned which, const char *folder)
{
    const shot_side *side = &pair->sides[which];
    if (!side->present)
        return json_object();
    return json_pack("{s:o, s:I, s:I, s:I, s:i, s:i}", "file", json_sprintf("%s%s", folder, pair->file), "frame",
                     (json_int_t)side->frame, "capture_frame", (json_int_t)side->frame + (json_int_t)side->distance,
                     "distance", (json_int_t)side->distance, "width", (int)side->width, "height", (int)side->height);
}

static json_t *describe_pair(const shot_pair *pair)
{
    json_t *entry = json_pack("{s:s}", "label", pair->label);
    json_object_update_new(entry, describe_side(pair, SHOT_OURS, ""));
    if (pair->verdict != SHOT_UNCOMPARED)
        json_object_set_new(entry, "status", json_string(shot_verdict_name(pair->verdict)));
    if (pair->sides[SHOT_THEIRS].present)
        json_object_set_new(entry, "against",
                            describe_side(pair, SHOT_THEIRS, shot_differs(pair) ? SHOT_THEIR_FOLDER : ""));
    if (pair->verdict == SHOT_CHANGED)
        json_object_update_new(entry, json_pack("{s:I, s:s+}", "different_pixels", (json_int_t)pair->different_pixels,
                                                "diff_file", SHOT_DIFF_FOLDER, pair->file));
    return entry;
}

json_t *shot_manifest(const shot_comparison *comparison)
{
    json_t *shots = json_array();
    json_t *unshot = json_array();
    for (size_t i = 0; i < comparison->pairs.count; i++)
        json_array_append_new(shots, describe_pair(&comparison->pairs.items[i]));
    for (size_t i = 0; i < comparison->unshot.count; i++)
        json_array_append_new(unshot, json_string(comparison->unshot.items[i]));
    const char *ours = comparison->names[SHOT_OURS];
    const char *theirs = comparison->names[SHOT_THEIRS];
    return json_pack("{s:o, s:o, s:I, s:o, s:o}", "trace", rtr_json_string(ours), "against",
                     theirs ? rtr_json_string(theirs) : json_null(), "differences",
                     (json_int_t)comparison->difference_count, "shots", shots, "markers_without_screenshot", unshot);
}
