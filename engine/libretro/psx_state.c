/* A PS1 state does not name its game, but its RAM holds one of the programs on the disc. */
#include "engine/libretro/host.h"
#include "engine/program_match.h"
#include "engine/tracks.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

#define EXE_MAGIC "PS-X EXE"

enum { DATA_SIZE = 2048, RAW_SIZE = 2352, MODE_AT = 15, MODE_1_DATA_AT = 16, MODE_2_DATA_AT = 24 };
enum { TEXT_ADDRESS_AT = 0x18, TEXT_SIZE_AT = 0x1c };

typedef struct search {
    const rtr_region *ram;
    rtr_state_game best;
    /* The program that is being read. */
    size_t address;
    size_t left;
    rtr_program_match match;
} search;

static void end_program(search *self)
{
    rtr_state_game verdict = rtr_program_match_verdict(&self->match);
    if (verdict != RTR_GAME_UNKNOWN && (self->best == RTR_GAME_UNKNOWN || verdict < self->best))
        self->best = verdict;
    self->match = (rtr_program_match){0};
    self->left = 0;
}

static void take_sector(search *self, const uint8_t *data, size_t size)
{
    if (self->left) {
        size = RTR_MIN(size, self->left);
        rtr_program_match_add(&self->match, data, self->ram->bytes + self->address, size);
        self->address += size;
        self->left -= size;
    } else if (size == DATA_SIZE && memcmp(data, EXE_MAGIC, strlen(EXE_MAGIC)) == 0) {
        end_program(self);
        self->address = rtr_load_le(data + TEXT_ADDRESS_AT, sizeof(uint32_t)) % self->ram->size;
        self->left = RTR_MIN(rtr_load_le(data + TEXT_SIZE_AT, sizeof(uint32_t)), self->ram->size - self->address);
    }
}

/* A file on a disc begins at a sector and runs on through the next, so its folder need not be read. */
static void search_image(search *self, const char *path)
{
    static const uint8_t sync[] = {0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0};
    uint8_t sector[RAW_SIZE] = {0};
    size_t size = sizeof sync;
    FILE *file = rtr_file_open(path, "r");
    if (!file)
        return;
    bool is_raw = rtr_stream_read_at(file, 0, sector, &size) && memcmp(sector, sync, sizeof sync) == 0;
    while (self->best != RTR_GAME_SAME && (size = fread(sector, 1, is_raw ? RAW_SIZE : DATA_SIZE, file))) {
        if (!is_raw)
            take_sector(self, sector, size);
        else if (size == RAW_SIZE)
            take_sector(self, sector + (sector[MODE_AT] == 1 ? MODE_1_DATA_AT : MODE_2_DATA_AT), DATA_SIZE);
        if (!self->left)
            end_program(self);
    }
    end_program(self);
    fclose(file);
}

static void search_track(void *self, const char *sheet, char *line)
{
    if (!rtr_tracks_names_file(rtr_tracks_take_word(&line)))
        return;
    char *path = rtr_tracks_path(sheet, rtr_tracks_take_word(&line));
    if (path)
        search_image(self, path);
    free(path);
}

static void search_disc(search *self, const char *path)
{
    char *clone = rtr_path_has_extension(path, "ccd") ? rtr_tracks_clone_path(path, false) : NULL;
    if (rtr_path_has_extension(path, "cue") || rtr_path_has_extension(path, "toc"))
        rtr_tracks_read_sheet(path, search_track, self, &(rtr_error){0});
    else if (!rtr_path_has_extension(path, "chd") && !rtr_path_has_extension(path, "pbp"))
        search_image(self, clone ? clone : path);
    free(clone);
}

static void search_listed_disc(void *self, const char *playlist, char *line)
{
    char *path = rtr_tracks_path(playlist, rtr_text_trim(line));
    if (path && rtr_file_status_of(path).kind == RTR_FILE_REGULAR)
        search_disc(self, path);
    free(path);
}

void rtr_psx_inspect_state(rtr_host *host, const uint8_t *state, size_t size, rtr_state_facts *facts)
{
    (void)state;
    (void)size;
    if (facts->game != RTR_GAME_UNKNOWN || !host->machine.region_count)
        return;
    search self = {.ram = &host->machine.regions[0]};
    if (rtr_path_has_extension(host->content_path, "m3u"))
        rtr_tracks_read_sheet(host->content_path, search_listed_disc, &self, &(rtr_error){0});
    else
        search_disc(&self, host->content_path);
    /* A disc's game may load other code over its own. A lone program has none to load. */
    facts->game = self.best == RTR_GAME_ALTERED && !host->disc_hash ? RTR_GAME_UNLIKE : self.best;
}
