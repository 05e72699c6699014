/* A library's settings, and choosing among the firmware's fonts. */
#include "engine/psp/devices/fonts/fonts.h"
#include "engine/psp/kernel/waits.h"
#include "trace/base/float_bits.h"

#include <math.h>
#include <stdio.h>

enum { SANS_SERIF = 1, SERIF, JAPANESE = 1, LATIN, KOREAN, DEMIBOLD = 103, POINTS_PER_INCH = 72 };
enum { FLASH_MICROSECONDS = 500 };

/* Between the Japanese and the Korean font come the Latin ones: two families in four styles, large and then small. */
psp_font_style psp_system_font(uint32_t index)
{
    /* From pspautotests' font/fontlist. */
    static const uint16_t latin_styles[] = {1, 2, 5, 6};
    psp_font_style font = {{10.125F, 10.125F},
                           {PSP_FONT_RESOLUTION, PSP_FONT_RESOLUTION},
                           .family = SANS_SERIF,
                           .style = DEMIBOLD,
                           .language = JAPANESE,
                           .country = 1,
                           .name = "FTT-NewRodin Pro DB",
                           .file = "jpn0.pgf"};
    if (index == PSP_SYSTEM_FONT_COUNT - 1) {
        font.style = latin_styles[0];
        font.language = font.country = KOREAN;
        snprintf(font.name, sizeof font.name, "AsiaNHH(512Johab)");
        snprintf(font.file, sizeof font.file, "kr0.pgf");
    } else if (index--) {
        font.sizes[0] = font.sizes[1] = index < 8 ? font.sizes[0] : 7;
        font.family = index % 2 ? SERIF : SANS_SERIF;
        font.style = latin_styles[index / 2 % 4];
        font.language = LATIN;
        snprintf(font.name, sizeof font.name, "FTT-%s Pro Latin", index % 2 ? "Matisse" : "NewRodin");
        snprintf(font.file, sizeof font.file, "ltn%u.pgf", index);
    }
    return font;
}

static uint32_t count_fonts(psp_machine *psp, uint32_t library)
{
    return RTR_MIN(psp_font_library_at(psp, library).system_font_count, (uint32_t)PSP_SYSTEM_FONT_COUNT);
}

static uint32_t get_count(psp_machine *psp, uint32_t library, uint32_t error_address)
{
    psp_font_report(psp, error_address, library ? 0 : PSP_FONT_ERROR_NO_LIBRARY);
    return library ? count_fonts(psp, library) : 0;
}

static uint32_t describe(psp_machine *psp, uint32_t library, uint32_t address, uint32_t index)
{
    if (!library)
        return PSP_FONT_ERROR_NO_LIBRARY;
    if (!address || index >= count_fonts(psp, library))
        return PSP_FONT_ERROR_ARGUMENT;
    psp_font_style font = psp_system_font(index);
    psp_write(psp, address, &font, sizeof font);
    return 0;
}

static uint32_t list(psp_machine *psp, uint32_t library, uint32_t address, uint32_t room)
{
    if (!library || !address)
        return library ? PSP_FONT_ERROR_ARGUMENT : PSP_FONT_ERROR_NO_LIBRARY;
    for (uint32_t i = 0; (int32_t)i < (int32_t)room && i < count_fonts(psp, library); i++)
        describe(psp, library, address + i * (uint32_t)sizeof(psp_font_style), i);
    return psp_return_after(psp, FLASH_MICROSECONDS, 0);
}

typedef struct likeness {
    int matches, misses; /* among the members that the program filled in, but for the size */
    bool sized;
    float distance;
} likeness;

static likeness compare(const psp_font_library *library, const psp_font_style *wanted, uint32_t index)
{
    psp_font_style font = psp_system_font(index);
    uint16_t numbers[][2] = {{wanted->family, font.family},     {wanted->style, font.style},
                             {wanted->substyle, font.substyle}, {wanted->language, font.language},
                             {wanted->region, font.region},     {wanted->country, font.country}};
    const char *names[][2] = {{wanted->name, font.name}, {wanted->file, font.file}};
    likeness result = {.sized = wanted->sizes[0] > 0 || wanted->sizes[1] > 0};
    for (size_t i = 0; i < RTR_COUNT(numbers); i++)
        if (numbers[i][0])
            ++*(numbers[i][0] == numbers[i][1] ? &result.matches : &result.misses);
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (*names[i][0])
            ++*(strncmp(names[i][0], names[i][1], sizeof font.name) == 0 ? &result.matches : &result.misses);
    float dots[2];
    for (int i = 0; i < 2; i++)
        dots[i] = wanted->sizes[i] * (wanted->resolutions[i] > 0 ? wanted->resolutions[i] : library->resolutions[i]);
    if (result.sized)
        result.distance =
            fabsf((dots[1] > 0 && dots[1] < dots[0] ? dots[1] : dots[0]) - font.sizes[0] * font.resolutions[0]);
    return result;
}

static uint32_t search(psp_machine *psp, uint32_t library_address, uint32_t style_address, uint32_t error_address,
                       bool exact)
{
    if (!library_address || !style_address)
        return psp_font_report(psp, error_address,
                               library_address && exact ? PSP_FONT_ERROR_ARGUMENT : PSP_FONT_ERROR_NO_LIBRARY);
    psp_font_library library = psp_font_library_at(psp, library_address);
    psp_font_style wanted = {0};
    psp_read(psp, style_address, &wanted, sizeof wanted);
    psp_font_report(psp, error_address, 0);
    likeness best = compare(&library, &wanted, 0);
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < PSP_SYSTEM_FONT_COUNT; i++) {
        likeness each = compare(&library, &wanted, i);
        if (exact && !each.misses && each.distance == 0)
            return i;
        bool wins_tie = each.sized ? each.distance < best.distance : each.matches > 0;
        if (each.matches > best.matches || (each.matches == best.matches && wins_tie)) {
            best = each;
            chosen = i;
        }
    }
    return exact ? UINT32_MAX : chosen;
}

static float float_argument(const psp_machine *psp, int index)
{
    enum { FIRST_FLOAT_ARGUMENT = 12 };
    return float_of(psp->cpu.context.f[FIRST_FLOAT_ARGUMENT + index]);
}

static uint32_t set_resolution(psp_machine *psp, uint32_t library)
{
    float resolutions[] = {float_argument(psp, 0), float_argument(psp, 1)};
    if (!library || !(resolutions[0] > 0 && resolutions[1] > 0))
        return library ? PSP_FONT_ERROR_ARGUMENT : PSP_FONT_ERROR_NO_LIBRARY;
    psp_write(psp, library + (uint32_t)offsetof(psp_font_library, resolutions), resolutions, sizeof resolutions);
    return 0;
}

static uint32_t set_fallback(psp_machine *psp, uint32_t library, uint32_t character)
{
    if (!library)
        return PSP_FONT_ERROR_NO_LIBRARY;
    psp_write(psp, library + (uint32_t)offsetof(psp_font_library, fallback), &character, sizeof(uint16_t));
    return 0;
}

static uint32_t convert(psp_machine *psp, uint32_t library, uint32_t error_address, int axis, bool to_points)
{
    psp_font_report(psp, error_address, library ? 0 : PSP_FONT_ERROR_NO_LIBRARY);
    if (!library)
        return psp_float_result(psp, 0);
    float resolution = psp_font_library_at(psp, library).resolutions[axis], value = float_argument(psp, 0);
    value = to_points ? value * POINTS_PER_INCH / resolution : value * resolution / POINTS_PER_INCH;
    return psp_float_result(psp, isnan(value) ? NAN : value); /* hosts disagree on a NaN's bits */
}

PSP_ANSWER_TO(find_exact, (library_address, style_address, error_address),
              search(psp, library_address, style_address, error_address, true))
PSP_ANSWER_TO(find_nearest, (library_address, style_address, error_address),
              search(psp, library_address, style_address, error_address, false))
PSP_ANSWER_TO(width_in_points, (library, error_address), convert(psp, library, error_address, 0, true))
PSP_ANSWER_TO(height_in_points, (library, error_address), convert(psp, library, error_address, 1, true))
PSP_ANSWER_TO(width_in_pixels, (library, error_address), convert(psp, library, error_address, 0, false))
PSP_ANSWER_TO(height_in_pixels, (library, error_address), convert(psp, library, error_address, 1, false))

static const psp_function functions[] = {
    {"sceFontGetNumFontList", PSP_RUN(get_count), 2, 0, 0},
    {"sceFontGetFontList", PSP_RUN(list), 3, 0, 0},
    {"sceFontGetFontInfoByIndexNumber", PSP_RUN(describe), 3, 0, 0},
    {"sceFontFindFont", PSP_RUN(find_exact), 3, 0, 0},
    {"sceFontFindOptimumFont", PSP_RUN(find_nearest), 3, 0, 0},
    {"sceFontSetResolution", PSP_RUN(set_resolution), 1, 0, 0},
    {"sceFontSetAltCharacterCode", PSP_RUN(set_fallback), 2, 0, 0},
    {"sceFontPixelToPointH", PSP_RUN(width_in_points), 2, 0, 0},
    {"sceFontPixelToPointV", PSP_RUN(height_in_points), 2, 0, 0},
    {"sceFontPointToPixelH", PSP_RUN(width_in_pixels), 2, 0, 0},
    {"sceFontPointToPixelV", PSP_RUN(height_in_pixels), 2, 0, 0},
    {0},
};

const psp_library psp_font_styles_library = {.name = "font_styles", .functions = functions};
