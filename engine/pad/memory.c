#include "engine/pad/memory.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_WORD = RTR_NAME_TEXT };

static const struct {
    const char *sign;
    unsigned orders;
} comparisons[] = {
    {"==", RTR_EQUAL},
    {"=", RTR_EQUAL},
    {"!=", RTR_LESS | RTR_GREATER | RTR_UNORDERED},
    {"<", RTR_LESS},
    {">", RTR_GREATER},
    {"<=", RTR_LESS | RTR_EQUAL},
    {">=", RTR_GREATER | RTR_EQUAL},
};

static bool copy_word(rtr_pad_word word, char text[MAX_WORD], rtr_error *error)
{
    snprintf(text, MAX_WORD, "%.*s", (int)RTR_MIN(word.size, (size_t)MAX_WORD), word.text);
    return strlen(text) == word.size || rtr_fail(error, RTR_ERROR_INVALID, "'%s...' is no address or number", text);
}

static bool read_comparison(const char *sign, unsigned *orders, rtr_error *error)
{
    for (size_t i = 0; i < RTR_COUNT(comparisons); i++) {
        if (strcmp(sign, comparisons[i].sign) == 0) {
            *orders = comparisons[i].orders;
            return true;
        }
    }
    return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not one of ==, !=, <, <=, > and >=", sign);
}

static bool read_target(const char *text, const rtr_symbols *symbols, rtr_poke *poke, rtr_error *error)
{
    if (!symbols || !rtr_is_name(text))
        return rtr_poke_parse_target(text, poke, error);
    rtr_value value;
    if (!rtr_name_parse_value(symbols, text, &value, error))
        return false;
    poke->address = value.address;
    poke->size = value.size;
    return !value.pointer_count ||
           rtr_fail(error, RTR_ERROR_INVALID, "'%s' lies behind a pointer, and a script needs a fixed address", text);
}

bool rtr_memory_command_has_name(const rtr_pad_command *written)
{
    char start[sizeof "*::"];
    snprintf(start, sizeof start, "%.*s", (int)RTR_MIN(written->target.size, sizeof start), written->target.text);
    return rtr_is_name(start);
}

bool rtr_memory_command_read(const rtr_pad_command *written, const rtr_symbols *symbols, rtr_memory_command *command,
                             rtr_error *error)
{
    char target[MAX_WORD];
    char sign[MAX_WORD];
    char value[MAX_WORD];
    if (!copy_word(written->target, target, error) || !copy_word(written->sign, sign, error) ||
        !copy_word(written->value, value, error))
        return false;
    *command = (rtr_memory_command){.verb = written->verb,
                                    .poke.is_frozen = written->verb == RTR_PAD_FREEZE,
                                    .has_address = *target,
                                    .has_size = strchr(target, ':')};
    if (*target && !read_target(target, symbols, &command->poke, error))
        return false;
    if (*sign && !read_comparison(sign, &command->orders, error))
        return false;
    return !*value || rtr_poke_parse_value(value, &command->poke, error);
}

bool rtr_memory_command_parse(const char *line, rtr_memory_command *command, rtr_error *error)
{
    rtr_pad_parser parser;
    rtr_pad_command written;
    rtr_pad_problem unused;
    rtr_pad_parser_start(&parser, line, strlen(line));
    if (!rtr_pad_parser_next(&parser, &written, &unused) || !rtr_pad_verb_reaches_memory(written.verb) ||
        written.verb == RTR_PAD_UNTIL || parser.next != parser.end)
        return rtr_fail(error, RTR_ERROR_INVALID, "expected `poke ADDR VALUE`, `freeze ADDR VALUE` or `thaw`");
    return rtr_memory_command_read(&written, NULL, command, error);
}

bool rtr_memory_command_check(const rtr_memory_command *command, rtr_machine *machine, rtr_error *error)
{
    if (command->verb == RTR_PAD_UNTIL)
        return rtr_machine_peek(machine, &command->poke, &(rtr_pokes){0}, &(rtr_scalar){0}, error);
    return command->verb == RTR_PAD_THAW || rtr_machine_check_poke(machine, &command->poke, error);
}

static bool thaws(const rtr_memory_command *command, const rtr_poke *poke)
{
    if (!poke->is_frozen || !command->has_address)
        return poke->is_frozen;
    if (command->verb == RTR_PAD_THAW && !command->has_size)
        return poke->address == command->poke.address;
    return rtr_poke_has_same_target(poke, &command->poke);
}

/* Gives whether anything was frozen there. */
static bool thaw(const rtr_memory_command *command, rtr_pokes *pokes)
{
    size_t count = pokes->count;
    pokes->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!thaws(command, &pokes->items[i]))
            pokes->items[pokes->count++] = pokes->items[i];
    return pokes->count < count;
}

bool rtr_memory_command_obey(const rtr_memory_command *command, rtr_pokes *pokes, rtr_error *error)
{
    if (command->verb == RTR_PAD_UNTIL)
        return true;
    if (command->verb == RTR_PAD_THAW)
        return thaw(command, pokes) || !command->has_address ||
               rtr_fail(error, RTR_ERROR_INVALID, "there is no such freeze of 0x%04" PRIx32 " to thaw",
                        command->poke.address);
    if (command->verb == RTR_PAD_FREEZE)
        thaw(command, pokes);
    return rtr_pokes_add(pokes, &command->poke, error);
}
