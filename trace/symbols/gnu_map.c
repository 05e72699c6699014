/* What GNU ld writes for -Map. It lists only global names, each under the piece of an object file that holds it:
 *
 *     .bss            0x03000000       0x28
 *      .bss           0x03000000       0x24 main.o
 *                     0x03000000                health
 *      .bss.a_long_name
 *                     0x03000024        0x4 main.o */
#include "trace/symbols/table.h"

#include "trace/base/os/files.h"

#include <ctype.h>
#include <string.h>

enum { MAX_WORDS = 5 };

typedef struct map_reader {
    const rtr_symbols_desc *desc;
    rtr_symbols *symbols;
    char section[RTR_NAME_TEXT];
    bool is_loaded; /* the output section takes memory, unlike those for debuggers */
    uint32_t start; /* of the piece */
    uint32_t end;
    const char *file;
    uint32_t lowest;
    rtr_error *error;
} map_reader;

static bool is_hex(const char *word, uint32_t *number)
{
    uint64_t wide;
    if (strncmp(word, "0x", 2) != 0 || !rtr_text_to_u64(word, &wide))
        return false;
    /* A MIPS address in the upper half is printed with its sign extended. */
    *number = (uint32_t)wide;
    return true;
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool add(map_reader *map, const char *name, uint32_t address, bool is_static)
{
    rtr_symbol symbol = {.name = name,
                         .file = map->file,
                         .address = address,
                         .size = map->end - address,
                         .is_size_guessed = true,
                         .is_static = is_static,
                         .rom_offset = RTR_NO_ROM_OFFSET};
    if (begins_with(map->section, ".text"))
        symbol.kind = RTR_SYMBOL_FUNCTION;
    if (address < map->start || address >= map->end) {
        symbol.kind = RTR_SYMBOL_CONSTANT;
        symbol.size = 1;
    }
    return rtr_symbols_add(map->symbols, symbol, map->error);
}

/* With -fdata-sections or -ffunction-sections, a piece is named after the one thing in it, even a static one. */
static bool begin_piece(map_reader *map, uint32_t address, uint32_t size, const char *file)
{
    static const char *const prefixes[] = {".bss.", ".sbss.", ".data.", ".sdata.", ".text.", ".rodata."};
    map->start = address;
    map->end = address + size;
    map->file = rtr_symbols_keep(map->symbols, rtr_path_name(file), map->error);
    if (!map->file || !size)
        return map->file;
    map->lowest = RTR_MIN(map->lowest, address);
    for (size_t i = 0; i < RTR_COUNT(prefixes); i++) {
        if (!begins_with(map->section, prefixes[i]))
            continue;
        const char *name = map->section + strlen(prefixes[i]);
        if (*name && !strchr(name, '.') && strcmp(name, "startup") != 0 && strcmp(name, "rel") != 0)
            return add(map, name, address, true);
    }
    return true;
}

static bool read_line(map_reader *map, char *text)
{
    bool is_output_section = *text && !isspace((unsigned char)*text);
    char *words[MAX_WORDS];
    size_t count = 0;
    for (char *word; count < MAX_WORDS && (word = strsep(&text, " \t"));)
        if (*word)
            words[count++] = word;
    if (!count)
        return true;
    uint32_t address;
    uint32_t size;
    size_t first = !is_hex(words[0], &address);
    if (first)
        snprintf(map->section, sizeof map->section, "%s", words[0]);
    if (is_output_section) {
        map->is_loaded = !begins_with(words[0], ".debug") && !begins_with(words[0], ".comment") &&
                         !strstr(words[0], "attributes") && !begins_with(words[0], ".pdr") &&
                         !begins_with(words[0], ".stab") && !begins_with(words[0], "/DISCARD/");
        map->end = map->start;
        bool has_extent = count > 2 && is_hex(words[1], &address) && is_hex(words[2], &size);
        return !has_extent || rtr_symbols_check_section(map->desc, words[0], address, size, map->error);
    }
    if (!map->is_loaded || count < first + 2 || !is_hex(words[first], &address))
        return true;
    uint32_t word;
    if (count > 3 && strcmp(words[2], "LONG") == 0 && is_hex(words[3], &word))
        return rtr_symbols_check_word(map->desc, address, word, map->error);
    if (is_hex(words[first + 1], &size)) {
        bool is_piece = count > first + 2 && *map->section != '*' && strcmp(words[first + 2], "load") != 0;
        return !is_piece || begin_piece(map, address, size, words[count - 1]);
    }
    if (first || !(isalpha((unsigned char)*words[1]) || *words[1] == '_'))
        return true;
    if (count == 2)
        return add(map, words[1], address, false);
    if (strcmp(words[2], "=") != 0)
        return true;
    map->end = map->start;
    return add(map, words[1], address, false);
}

bool rtr_read_gnu_map(const rtr_symbols_desc *desc, rtr_lines *lines, rtr_symbols *symbols, rtr_error *error)
{
    map_reader map = {.desc = desc, .symbols = symbols, .lowest = UINT32_MAX, .error = error};
    while (rtr_lines_next(lines))
        if (!read_line(&map, lines->text))
            return false;
    uint32_t highest = 0;
    for (size_t i = 0; i < symbols->list.count; i++)
        if (symbols->list.items[i].kind != RTR_SYMBOL_CONSTANT)
            highest = RTR_MAX(highest, symbols->list.items[i].address);
    if (rtr_symbols_for_console(desc, "psp") && !map.lowest && highest < RTR_PSP_LOAD_ADDRESS)
        symbols->load_offset = RTR_PSP_LOAD_ADDRESS;
    for (size_t i = 0; i < symbols->list.count; i++)
        symbols->list.items[i].address += symbols->load_offset;
    return true;
}
