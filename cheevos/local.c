/* <id>-User.txt, as RAIntegration and RATools write it. */
#include "cheevos/entries.h"
#include "trace/base/file.h"
#include "trace/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_LINES = 2 };

typedef struct reader {
    rtr_set *set;
    const char *file_text;
    const char *path;
    size_t line_number;
    char *line;
    char *next;
    const char *open_quote; /* one that is never closed */
    uint32_t last_given_id;
    RTR_ARRAY(uint64_t) seen; /* twice each id, plus one for a leaderboard */
} reader;

static char *take_quoted(reader *in)
{
    static const char escapes[] = "nrt";
    char *field = ++in->next;
    char *out = field;
    for (; *in->next && *in->next != '"'; in->next++) {
        bool escaped = in->next[0] == '\\' && in->next[1];
        in->next += escaped;
        const char *escape = escaped ? strchr(escapes, *in->next) : NULL;
        *out++ = *(escape ? &"\n\r\t"[escape - escapes] : in->next);
    }
    if (!*in->next)
        in->open_quote = field - 1;
    in->next += strcspn(in->next, ":");
    in->next += *in->next == ':';
    *out = 0;
    return field;
}

/* In bare logic, a colon after a lone letter at the start of a condition belongs to a flag. */
static bool ends_flag(const char *field, const char *colon)
{
    return colon > field && isalpha((unsigned char)colon[-1]) && (colon == field + 1 || strchr("_Ss$", colon[-2]));
}

/* Fields past the end of the line are empty. */
static char *take_field(reader *in, bool is_logic)
{
    if (*in->next == '"')
        return take_quoted(in);
    char *field = in->next;
    in->next += strcspn(in->next, ":");
    while (is_logic && *in->next && ends_flag(field, in->next))
        in->next += 1 + strcspn(in->next + 1, ":");
    if (*in->next)
        *in->next++ = 0;
    return field;
}

static rtr_source take_logic(reader *in)
{
    const char *text = take_field(in, true);
    return (rtr_source){text, {in->path, in->line_number, (size_t)(text - in->line) + 1}};
}

static void fail_at(const reader *in, const char *mistake, const char *cause, rtr_error *error)
{
    rtr_fail(error, RTR_ERROR_INVALID, "%s:%zu:%td: %s", in->path, in->line_number, mistake - in->line + 1, cause);
}

static bool refuse_at(reader *in, const char *mistake, const char *cause, rtr_error *error)
{
    fail_at(in, mistake, cause, error);
    return rtr_set_keep_problem(in->set, error);
}

static bool is_taken(const rtr_set *set, uint32_t id)
{
    return rtr_set_find(set, id) || rtr_set_find_leaderboard(set, id);
}

/* The next local id that neither the file nor one before it uses. */
static uint32_t give_id(reader *in)
{
    char digits[sizeof "4294967295"];
    do
        snprintf(digits, sizeof digits, "%u", ++in->last_given_id);
    while (strstr(in->file_text, digits) || is_taken(in->set, in->last_given_id));
    return in->last_given_id;
}

static bool read_asset(reader *in, bool is_board, rtr_error *error)
{
    char *id_text = take_field(in, false);
    uint64_t id;
    id_text[strcspn(id_text, "|")] = 0;
    if (!rtr_text_to_u64(id_text, &id) || id > UINT32_MAX)
        return refuse_at(in, id_text, "expected an id and ':'", error);
    if (!*in->next) {
        fail_at(in, in->next, "expected logic after the id", error);
        return rtr_set_keep_broken(in->set, &(rtr_entry){.id = (uint32_t)id}, is_board, error);
    }
    uint64_t key = id << 1 | is_board;
    for (size_t i = 0; id && i < in->seen.count; i++)
        if (in->seen.items[i] == key)
            return refuse_at(in, id_text, "an earlier line has this id", error);
    if (!RTR_ARRAY_PUSH(in->seen, key))
        return rtr_fail_memory(error);
    rtr_entry entry = {.id = id ? (uint32_t)id : give_id(in)};
    rtr_source sources[RTR_BOARD_PROGRESS];
    for (size_t i = 0; i < (is_board ? RTR_COUNT(sources) : 1); i++)
        sources[i] = take_logic(in);
    if (in->open_quote) {
        fail_at(in, in->open_quote, "this quote is never closed", error);
        return rtr_set_keep_broken(in->set, &entry, is_board, error);
    }
    entry.format = is_board ? take_field(in, false) : NULL;
    entry.title = take_field(in, false);
    entry.description = take_field(in, false);
    return is_board ? rtr_set_add_leaderboard(in->set, &entry, sources, RTR_COUNT(sources), error)
                    : rtr_set_add_achievement(in->set, &entry, sources[0], error);
}

static bool read_note(reader *in, rtr_error *error)
{
    uint64_t address;
    take_field(in, false);
    const char *address_text = take_field(in, false);
    if (!rtr_text_to_u64(address_text, &address) || address > UINT32_MAX)
        return refuse_at(in, address_text, "expected the note's address", error);
    return rtr_notes_set(&in->set->notes, (uint32_t)address, *in->next == '"' ? take_quoted(in) : in->next, error) ||
           rtr_fail_in(error, "%s:%zu", in->path, in->line_number);
}

/* Kinds of line that later editors add are skipped. */
static bool read_line(reader *in, rtr_error *error)
{
    char kind = *in->next;
    if (isdigit((unsigned char)kind))
        return read_asset(in, false, error);
    if (!kind || !isdigit((unsigned char)in->next[1]))
        return true;
    in->next++;
    return kind == 'L' ? read_asset(in, true, error) : kind != 'N' || read_note(in, error);
}

static bool looks_like_an_entry(const char *line)
{
    const char *id = line + (*line == 'L');
    size_t digits = strspn(id, "0123456789");
    return digits && id[digits] == ':' && strstr(id + digits, "0x");
}

bool rtr_set_read_local(rtr_set *set, const char *path, const rtr_buffer *text, rtr_error *error)
{
    rtr_lines lines;
    if (!rtr_lines_open_bytes(path, text->data, text->size, &lines, error))
        return false;
    reader in = {
        .set = set, .path = path, .file_text = (const char *)text->data, .last_given_id = RTR_FIRST_LOCAL_ID - 1};
    size_t header_lines = 0;
    bool ok = true;
    while (ok && rtr_lines_next(&lines)) {
        in.line = lines.text;
        in.next = rtr_text_trim(lines.text);
        in.open_quote = NULL;
        /* A file made by hand may have no title. */
        if (header_lines == 1 && looks_like_an_entry(in.next))
            header_lines++;
        if (header_lines < HEADER_LINES) {
            header_lines += header_lines || *in.next;
            continue;
        }
        in.line_number = lines.number;
        ok = read_line(&in, error);
    }
    free(in.seen.items);
    return rtr_lines_close(&lines, error) && ok;
}
