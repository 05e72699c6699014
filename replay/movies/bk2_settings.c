/* How the console of a .bk2 was set up. The names and defaults are those of BizHawk's NES cores. */
#include "replay/movies/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SETTINGS = 1 << 20, NES_RAM_SIZE = 2048 };

#define SPACE " \t\r\n"

/* BizHawk's JSON may have hexadecimal numbers, which no strict parser takes. Gives where the key's value begins. */
static const char *find_value(const char *settings, const char *quoted_key)
{
    const char *key = strstr(settings, quoted_key);
    if (!key)
        return "";
    const char *after = key + strlen(quoted_key);
    return after + strspn(after, ":" SPACE);
}

static bool read_pattern(const char *list, rtr_buffer *fill, rtr_error *error)
{
    if (*list != '[' && *list != '"')
        return true;
    for (const char *next = list + 1; *(next += strspn(next, "," SPACE)) != ']';) {
        char *end;
        unsigned long byte = strtoul(next, &end, 0);
        if (*list != '[' || !isdigit((unsigned char)*next) || byte > UINT8_MAX)
            return rtr_fail(error, RTR_ERROR_INVALID, "SyncSettings: InitialWRamStatePattern is not a list of bytes");
        if (fill->size < 2 * NES_RAM_SIZE)
            rtr_buffer_printf(fill, "%02lx", byte);
        next = end;
    }
    return true;
}

static bool read_neshawk(const char *settings, rtr_movie *movie, rtr_error *error)
{
    static const char *const overrides[] = {NULL, "ntsc", "pal", "dendy"};
    unsigned long override = strtoul(find_value(settings, "\"RegionOverride\""), NULL, 10);
    if (override && override < RTR_COUNT(overrides))
        movie->region = overrides[override];
    if (!read_pattern(find_value(settings, "\"InitialWRamStatePattern\""), &movie->ram_fill, error))
        return false;
    if (!movie->ram_fill.size)
        rtr_buffer_printf(&movie->ram_fill, RTR_USUAL_NES_FILL);
    return true;
}

static void fill_as_quicknes(rtr_buffer *fill)
{
    rtr_buffer_printf(fill, "fffffffffffffffff7efdfffffffffbf");
    while (fill->size < 2 * NES_RAM_SIZE && !fill->failed)
        rtr_buffer_printf(fill, "ff");
}

bool rtr_bk2_read_settings(rtr_archive *archive, const char *platform, const char *core, rtr_movie *movie,
                           rtr_error *error)
{
    if (!movie->region && (strcmp(platform, "NES") == 0 || strcmp(platform, "SNES") == 0))
        movie->region = "ntsc";
    if (strcasecmp(core, "QuickNes") == 0 || strcasecmp(core, "quickerNES") == 0)
        fill_as_quicknes(&movie->ram_fill);
    if (strncasecmp(core, "NesHawk", strlen("NesHawk")) != 0)
        return true;
    rtr_buffer settings = {0};
    bool ok = !rtr_archive_find(archive, "SyncSettings") || rtr_archive_read(archive, MOST_SETTINGS, &settings, error);
    rtr_buffer_put_byte(&settings, 0);
    ok = ok && rtr_buffer_check(&settings, error) && read_neshawk((const char *)settings.data, movie, error);
    rtr_buffer_free(&settings);
    return ok;
}
