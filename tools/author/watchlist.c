#include "tools/author/watchlist.h"

#include "tools/author/author.h"
#include "tools/author/source_text.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST = 4 };

#define ADDRESS_END ((uint64_t)UINT32_MAX + 1)

static size_t count_up_to(const author_watchlist *list, uint64_t address)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const author_watch *author_watchlist_find(const author_watchlist *list, uint64_t address)
{
    for (size_t i = count_up_to(list, address); i-- && address - list->items[i].address < WIDEST;)
        if (address - list->items[i].address < list->items[i].bytes)
            return &list->items[i];
    return NULL;
}

static bool insert(author_watchlist *list, author_watch watch)
{
    size_t index = count_up_to(list, watch.address);
    if (!RTR_ARRAY_RESERVE(*list, list->count + 1))
        return false;
    memmove(&list->items[index + 1], &list->items[index], (list->count++ - index) * sizeof watch);
    list->items[index] = watch;
    return true;
}

/* Gives the widest columns that fit, aligned within their note, to those of the bytes that have a note and no column
 * yet. */
static bool fill(author_watchlist *list, const rtr_notes *notes, uint32_t from, uint32_t bytes)
{
    uint64_t end = RTR_MIN((uint64_t)from + bytes, ADDRESS_END);
    for (uint64_t address = from; address < end; address++) {
        const rtr_note *note = author_watchlist_find(list, address) ? NULL : rtr_notes_find(notes, (uint32_t)address);
        if (!note)
            continue;
        uint32_t width = 1;
        while (width < WIDEST && address + width < end && !author_watchlist_find(list, address + width) &&
               rtr_notes_find(notes, (uint32_t)(address + width)) == note)
            width++;
        while (width == 3 || (address - note->address) % width)
            width--;
        if (!insert(list, (author_watch){(uint32_t)address, width, note}))
            return false;
    }
    return true;
}

/* A bit size decides, as in playtest, even where the note goes on to give an array's length. 0 for an array alone. */
static uint32_t first_column_bytes(const rtr_note *note)
{
    uint32_t bytes = note->value_bytes ? note->value_bytes : note->bytes;
    bytes = bytes == 3 ? WIDEST : bytes;
    return bytes <= WIDEST && (uint64_t)note->address + bytes <= ADDRESS_END ? bytes : 0;
}

bool author_watchlist_make(const rtr_notes *notes, const rtr_reads *reads, uint32_t longest, author_watchlist *list,
                           rtr_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < notes->count; i++) {
        const rtr_note *note = &notes->items[i];
        uint32_t bytes = first_column_bytes(note);
        ok = !bytes || insert(list, (author_watch){note->address, bytes, note});
    }
    for (size_t i = 0; ok && i < notes->count; i++)
        ok = fill(list, notes, notes->items[i].address, RTR_MIN(notes->items[i].bytes, longest));
    for (size_t i = 0; ok && i < reads->count; i++)
        ok = fill(list, notes, reads->items[i].address, reads->items[i].bytes);
    return ok || rtr_fail_memory(error);
}

char *author_watch_label(const author_watch *watch)
{
    uint32_t offset = watch->address - watch->note->address;
    const char *label = watch->note->label;
    const char *remark = strstr(label, " (");
    int length = (int)(remark ? (size_t)(remark - label) : strlen(label));
    return offset ? rtr_format("%.*s +0x%x", length, label, offset) : strdup(label);
}

bool author_watchlist_to_lua(const author_watchlist *list, bool marks_guesses, rtr_buffer *lua, rtr_error *error)
{
    rtr_buffer_printf(lua, "return {\n");
    for (size_t i = 0; i < list->count; i++) {
        const author_watch *watch = &list->items[i];
        char *label = author_watch_label(watch);
        if (!label)
            return rtr_fail_memory(error);
        rtr_buffer_printf(lua, "    { address = 0x%04x, size = \"u%u\", label = ", watch->address, 8 * watch->bytes);
        author_put_lua_text(lua, label);
        rtr_buffer_printf(lua, " },%s\n", marks_guesses && watch->note->is_guessed ? AUTHOR_GUESS_MARK : "");
        free(label);
    }
    rtr_buffer_printf(lua, "}\n");
    return rtr_buffer_check(lua, error);
}
