#include "replay/debug/source.h"

#include "trace/query/names.h"

#include <string.h>

enum { INES_HEADER_SIZE = 16 };

rtr_source_map rtr_source_map_of(const rtr_trace *trace, const rtr_symbols *symbols)
{
    const char *console = rtr_trace_console(trace);
    return (rtr_source_map){symbols, console && strcmp(console, "nes") == 0 ? INES_HEADER_SIZE : 0};
}

rtr_source_map rtr_trace_source_map(const rtr_trace *trace)
{
    return rtr_source_map_of(trace, rtr_trace_symbols(trace));
}

static uint32_t file_offset_of(rtr_source_map map, const rtr_level *level)
{
    return level->rom_offset == RTR_NOT_IN_ROM ? RTR_NO_ROM_OFFSET : map.rom_start + level->rom_offset;
}

size_t rtr_level_source(rtr_source_map map, const rtr_level *level, rtr_source_line lines[RTR_MAX_INLINED])
{
    return rtr_symbols_source(map.symbols, level->pc, file_offset_of(map, level), lines);
}

bool rtr_level_function_start(rtr_source_map map, const rtr_level *level, uint32_t *start)
{
    const rtr_symbol *symbol = map.symbols ? rtr_symbols_at(map.symbols, level->pc, file_offset_of(map, level)) : NULL;
    if (!symbol || symbol->kind != RTR_SYMBOL_FUNCTION)
        return false;
    *start = symbol->address;
    return true;
}

const rtr_level *rtr_backtrace_source(rtr_source_map map, const rtr_backtrace *backtrace, rtr_source_line *source)
{
    const rtr_level *named = NULL;
    for (size_t i = 0; i < backtrace->count && !backtrace->levels[i].interrupt; i++) {
        rtr_source_line lines[RTR_MAX_INLINED];
        if (backtrace->levels[i].is_stub || !rtr_level_source(map, &backtrace->levels[i], lines))
            continue;
        if (lines->file || (!named && lines->function)) {
            *source = *lines;
            named = &backtrace->levels[i];
        }
        if (lines->file)
            break;
    }
    return named;
}
