#include "tests/fuzz/targets.h"
#include "trace/query/names.h"

enum { MOST_TRIED = 64 };

static void use_symbol(const rtr_symbols *symbols, const rtr_symbol *symbol)
{
    static const char *const forms[] = {"%s", "%s[1].x", "*%s", "%s->x+1:u16", "%sx"};
    char name[RTR_NAME_TEXT];
    char text[2 * RTR_NAME_TEXT];
    rtr_symbols_unique_name(symbols, symbol, name);
    for (size_t i = 0; i < RTR_COUNT(forms); i++) {
        snprintf(text, sizeof text, forms[i], name);
        rtr_name_parse_value(symbols, text, &(rtr_value){0}, &(rtr_error){0});
    }
    rtr_symbols_name_address(symbols, symbol->address + symbol->size / 2, 1, name);
    rtr_symbols_source(symbols, symbol->address + symbol->size / 2, symbol->rom_offset,
                       (rtr_source_line[RTR_MAX_INLINED]){0});
}

/* The bytes are read for several consoles, with and without content to check them against. */
bool fuzz_symbols(const uint8_t *bytes, size_t size)
{
    static const char *const consoles[] = {"psp", "nes", "gba", "gb"};
    static const uint8_t content[256] = {0xad, 1, 3};
    bool accepted = false;
    for (size_t i = 0; i < 2 * RTR_COUNT(consoles); i++) {
        rtr_symbols_desc desc = {"symbols", bytes, size, consoles[i / 2], "content", NULL, 0};
        if (i % 2) {
            desc.content = content;
            desc.content_size = sizeof content;
        }
        rtr_symbols *symbols;
        if (!rtr_symbols_read(&desc, &symbols, &fuzz_error))
            continue;
        size_t count;
        const rtr_symbol *all = rtr_symbols_all(symbols, &count);
        for (size_t j = 0; j < count; j += 1 + count / MOST_TRIED)
            use_symbol(symbols, &all[j]);
        rtr_symbols_free(symbols);
        accepted = true;
    }
    return accepted;
}
