/* What a set reads that a recording would lack. */
#include "tools/author/author.h"

#include <stdlib.h>
#include <string.h>

static uint32_t number_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

/* One reader's parts come one after another, so a repeat is of the last name. */
static void add_reader(json_t *names, const char *reader)
{
    json_t *name = rtr_json_string(reader);
    if (!json_equal(name, json_array_get(names, json_array_size(names) - 1)))
        json_array_append(names, name);
    json_decref(name);
}

static json_t *entry_for(const author_job *job, rtr_read read)
{
    size_t index = json_array_size(job->uncovered);
    while (index && number_at(json_array_get(job->uncovered, index - 1), "address") >= read.address)
        index--;
    json_t *entry = json_array_get(job->uncovered, index);
    if (!entry || number_at(entry, "address") != read.address) {
        const rtr_note *note = rtr_notes_find(&job->set->notes, read.address);
        json_int_t noted = note ? note->bytes - (read.address - note->address) : 0;
        entry = json_pack("{s:I, s:i, s:I, s:[]}", "address", (json_int_t)read.address, "bytes", 0, "note_bytes", noted,
                          "readers");
        json_array_insert_new(job->uncovered, index, entry);
    }
    json_integer_set(json_object_get(entry, "bytes"), RTR_MAX(read.bytes, number_at(entry, "bytes")));
    return entry;
}

static bool is_recorded(const author_watchlist *list, rtr_read read)
{
    for (uint64_t i = 0; i < read.bytes; i++)
        if (!author_watchlist_find(list, read.address + i))
            return false;
    return true;
}

static bool check_logic(const author_job *job, const rtr_logic *logic, const char *reader, rtr_error *error)
{
    rtr_reads reads = {0};
    bool ok = rtr_logic_list_reads(logic, &reads, error);
    for (size_t i = 0; ok && i < reads.count; i++)
        if (!is_recorded(&job->list, reads.items[i]))
            add_reader(json_object_get(entry_for(job, reads.items[i]), "readers"), reader);
    for (size_t i = 0; i < logic->conditions.count; i++)
        if (logic->conditions.items[i].flag == RTR_FLAG_ADD_ADDRESS)
            add_reader(job->through_pointers, reader);
    free(reads.items);
    return ok;
}

static bool check_asset(const author_job *job, const rtr_asset *asset, const rtr_logic *parts, size_t count,
                        rtr_error *error)
{
    char *reader = *asset->title ? strdup(asset->title) : rtr_format("#%u", asset->id);
    if (!reader)
        return rtr_fail_memory(error);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_logic(job, &parts[i], reader, error);
    free(reader);
    return ok;
}

bool author_check_coverage(author_job *job, rtr_error *error)
{
    static const char presence[] = "rich presence";
    const rtr_set *set = job->set;
    job->uncovered = json_array();
    job->through_pointers = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < set->achievements.count; i++)
        ok = check_asset(job, &set->achievements.items[i].asset, &set->achievements.items[i].trigger, 1, error);
    for (size_t i = 0; ok && i < set->leaderboards.count; i++)
        ok = check_asset(job, &set->leaderboards.items[i].asset, set->leaderboards.items[i].parts, RTR_BOARD_PART_COUNT,
                         error);
    for (size_t i = 0; ok && i < set->presence.displays.count; i++) {
        const rtr_display *display = &set->presence.displays.items[i];
        ok = check_logic(job, &display->condition, presence, error);
        for (size_t part = 0; ok && part < display->parts.count; part++)
            ok = check_logic(job, &display->parts.items[part].value, presence, error);
    }
    return ok;
}
