#include "tools/cli/author/coverage.h"

#include "tools/cli/cli.h"

#include <string.h>

enum { NAMES_SHOWN = 3 };

typedef struct coverage {
    const rtr_set *set;
    const cli_watchlist *list;
    json_t *uncovered;
    json_t *through_pointers;
    rtr_error *error;
} coverage;

static uint32_t number_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

/* One reader's parts come one after another, so a repeat is of the last name. */
static void add_reader(json_t *names, const char *reader)
{
    json_t *name = cli_json_string(reader);
    if (!json_equal(name, json_array_get(names, json_array_size(names) - 1)))
        json_array_append(names, name);
    json_decref(name);
}

static json_t *entry_for(const coverage *check, rtr_read read)
{
    size_t index = json_array_size(check->uncovered);
    while (index && number_at(json_array_get(check->uncovered, index - 1), "address") >= read.address)
        index--;
    json_t *entry = json_array_get(check->uncovered, index);
    if (!entry || number_at(entry, "address") != read.address) {
        const rtr_note *note = rtr_notes_find(&check->set->notes, read.address);
        json_int_t noted = note ? note->bytes - (read.address - note->address) : 0;
        entry = json_pack("{s:I, s:i, s:I, s:[]}", "address", (json_int_t)read.address, "bytes", 0, "note_bytes", noted,
                          "readers");
        json_array_insert_new(check->uncovered, index, entry);
    }
    json_integer_set(json_object_get(entry, "bytes"), RTR_MAX(read.bytes, number_at(entry, "bytes")));
    return entry;
}

static bool is_recorded(const cli_watchlist *list, rtr_read read)
{
    for (uint64_t i = 0; i < read.bytes; i++)
        if (!cli_watchlist_find(list, read.address + i))
            return false;
    return true;
}

static bool check_logic(const coverage *check, const rtr_logic *logic, const char *reader)
{
    rtr_reads reads = {0};
    bool ok = rtr_logic_list_reads(logic, &reads, check->error);
    for (size_t i = 0; ok && i < reads.count; i++)
        if (!is_recorded(check->list, reads.items[i]))
            add_reader(json_object_get(entry_for(check, reads.items[i]), "readers"), reader);
    for (size_t i = 0; i < logic->conditions.count; i++)
        if (logic->conditions.items[i].flag == RTR_FLAG_ADD_ADDRESS)
            add_reader(check->through_pointers, reader);
    free(reads.items);
    return ok;
}

static bool check_asset(const coverage *check, const rtr_asset *asset, const rtr_logic *parts, size_t count)
{
    char *reader = *asset->title ? strdup(asset->title) : rtr_format("#%u", asset->id);
    if (!reader)
        return rtr_fail_memory(check->error);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_logic(check, &parts[i], reader);
    free(reader);
    return ok;
}

bool cli_check_coverage(const rtr_set *set, const cli_watchlist *list, json_t *report, rtr_error *error)
{
    static const char presence[] = "rich presence";
    coverage check = {set, list, json_array(), json_array(), error};
    bool ok = true;
    for (size_t i = 0; ok && i < set->achievements.count; i++)
        ok = check_asset(&check, &set->achievements.items[i].asset, &set->achievements.items[i].trigger, 1);
    for (size_t i = 0; ok && i < set->leaderboards.count; i++)
        ok = check_asset(&check, &set->leaderboards.items[i].asset, set->leaderboards.items[i].parts,
                         RTR_BOARD_PART_COUNT);
    for (size_t i = 0; ok && i < set->presence.displays.count; i++) {
        const rtr_display *display = &set->presence.displays.items[i];
        ok = check_logic(&check, &display->condition, presence);
        for (size_t part = 0; ok && part < display->parts.count; part++)
            ok = check_logic(&check, &display->parts.items[part].value, presence);
    }
    json_object_set_new(report, "uncovered", check.uncovered);
    json_object_set_new(report, "through_pointers", check.through_pointers);
    return ok;
}

static void print_names(const json_t *names)
{
    size_t count = json_array_size(names);
    for (size_t i = 0; i < RTR_MIN(count, NAMES_SHOWN); i++)
        printf("%s%s", i ? "; " : "", json_string_value(json_array_get(names, i)));
    if (count > NAMES_SHOWN)
        printf("; and %zu more", count - NAMES_SHOWN);
    putchar('\n');
}

void cli_print_coverage(const json_t *report)
{
    const json_t *uncovered = json_object_get(report, "uncovered");
    puts(json_array_size(uncovered) ? "The set reads these addresses, which no note covers, so they are not recorded:"
                                    : "The notes cover every address that the set reads directly.");
    for (size_t i = 0; i < json_array_size(uncovered); i++) {
        const json_t *entry = json_array_get(uncovered, i);
        printf("  0x%04x  %2u-bit  ", number_at(entry, "address"), 8 * number_at(entry, "bytes"));
        if (number_at(entry, "note_bytes"))
            printf("(its note covers %u bits)  ", 8 * number_at(entry, "note_bytes"));
        print_names(json_object_get(entry, "readers"));
    }
    const json_t *pointers = json_object_get(report, "through_pointers");
    if (json_array_size(pointers)) {
        fputs("These read through pointers, whose targets need notes too: ", stdout);
        print_names(pointers);
    }
}
