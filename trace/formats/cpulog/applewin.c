/* The layouts of AppleWin's trace file, as its headings give them. All of their numbers are hexadecimal. */
#include "trace/formats/cpulog/dialects.h"
#include "trace/formats/cpulog/scan.h"

#include <string.h>

enum { MOST_COLUMNS = 8 };

typedef struct column {
    size_t digits;
    rtr_cpulog_field field;
    const char *label; /* in place of the field */
} column;

/* clang-format off */
#define REGISTERS {2, RTR_CPULOG_A, NULL}, {2, RTR_CPULOG_X, NULL}, {2, RTR_CPULOG_Y, NULL}, {4, RTR_CPULOG_S, NULL}
static const column layouts[][MOST_COLUMNS + 1] = {
    {{8, RTR_CPULOG_CYCLE, NULL}, REGISTERS},
    {REGISTERS},
    {{4, RTR_CPULOG_SCANLINE, NULL}, {4, RTR_CPULOG_DOT, NULL}, {4, .label = "video_addr"}, {2, .label = "video_data"},
     REGISTERS},
};
/* clang-format on */

static bool fits(const column *layout, const char *text)
{
    for (int64_t value; layout->digits; layout++) {
        text = skip_blanks(text);
        if (!take_hex(&text, layout->digits, &value) || !is_blank(*text))
            return false;
        if (layout->field == RTR_CPULOG_S && value >> 8 != 1)
            return false;
    }
    return true;
}

static bool take_column(rtr_cpulog_labelled *line, const column *kind, const char **text)
{
    *text = skip_blanks(*text);
    if (kind->label)
        return !rtr_cpulog_take_labelled(line, kind->label, strlen(kind->label), text);
    int64_t value = 0;
    take_hex(text, kind->digits, &value);
    line->row->values[kind->field] = kind->field == RTR_CPULOG_S ? value & UINT8_MAX : value;
    line->row->fields |= 1U << kind->field;
    return true;
}

bool rtr_cpulog_take_applewin(rtr_cpulog_labelled *line, const char **text)
{
    for (size_t i = 0; i < RTR_COUNT(layouts); i++) {
        if (!fits(layouts[i], *text))
            continue;
        for (const column *kind = layouts[i]; kind->digits; kind++)
            if (!take_column(line, kind, text))
                return false;
        return true;
    }
    return false;
}
