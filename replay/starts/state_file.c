#include "replay/starts/state_file.h"

#include "engine/program_match.h"
#include "engine/tracks.h"
#include "replay/starts/retroarch.h"
#include "replay/starts/state_makers.h"
#include "trace/base/pack.h"

#include <stdlib.h>
#include <string.h>

#define CONTENT_KEY "content"
/* It ends a state, after the content's hash. */
#define CONTENT_MARK "RTRGAME."

enum { MAX_STATE_SIZE = 512 << 20, NANOSECONDS = 1000000000 };
/* A MessagePack map has a count of up to 15 in its first byte, and a larger one in the two bytes after this. */
enum { SMALL_MAP_MOST = 15, MAP_16 = 0xde };

static void read_content_key(rtr_state_file *file)
{
    msgpack_unpacked message;
    if (!rtr_unpack(file->state.data, file->state.size, &message, &(rtr_error){0}))
        return;
    char *hash = rtr_unpack_text(rtr_unpack_field(&message.data, CONTENT_KEY));
    if (hash)
        snprintf(file->content_hash, sizeof file->content_hash, "%s", hash);
    free(hash);
    msgpack_unpacked_destroy(&message);
}

static void take_content_mark(rtr_state_file *file)
{
    enum { HASH_SIZE = RTR_SHA256_TEXT - 1, MARK_SIZE = sizeof CONTENT_MARK - 1 };
    rtr_buffer *state = &file->state;
    if (state->size < HASH_SIZE + MARK_SIZE ||
        memcmp(state->data + state->size - MARK_SIZE, CONTENT_MARK, MARK_SIZE) != 0)
        return;
    state->size -= HASH_SIZE + MARK_SIZE;
    snprintf(file->content_hash, sizeof file->content_hash, "%.*s", HASH_SIZE, (const char *)state->data + state->size);
}

bool rtr_state_file_unwrap(rtr_state_file *file, rtr_error *error)
{
    size_t wrapped_size = file->state.size;
    if (!rtr_rzip_unwrap(&file->state, MAX_STATE_SIZE, error) ||
        !rtr_rastate_unwrap(&file->state, file->content_hash, error))
        return rtr_fail_in(error, "%s", file->path);
    file->was_wrapped = file->state.size != wrapped_size;
    if (rtr_state_maker_of(&file->state).is_ours)
        read_content_key(file);
    else
        take_content_mark(file);
    return file->state.size || rtr_fail(error, RTR_ERROR_INVALID, "%s: the state is empty", file->path);
}

bool rtr_state_file_read(const char *path, rtr_state_file *file, rtr_error *error)
{
    *file = (rtr_state_file){.path = path};
    return rtr_file_read(path, MAX_STATE_SIZE, &file->state, error) && rtr_state_file_unwrap(file, error);
}

static void add_content_key(const rtr_buffer *state, const char *content_hash, rtr_buffer *named)
{
    bool is_small = state->data[0] != MAP_16;
    size_t header_size = is_small ? 1 : 3;
    size_t count = is_small ? state->data[0] & SMALL_MAP_MOST : (size_t)state->data[1] << 8 | state->data[2];
    msgpack_packer packer = rtr_packer(named);
    msgpack_pack_map(&packer, count + 1);
    rtr_buffer_put(named, state->data + header_size, state->size - header_size);
    rtr_pack_text(&packer, CONTENT_KEY);
    rtr_pack_text(&packer, content_hash);
}

void rtr_state_name_content(rtr_buffer *state, const char *content_hash)
{
    rtr_state_maker maker = rtr_state_maker_of(state);
    if (!*maker.name || maker.names_game)
        return;
    if (maker.ignores_tail) {
        rtr_buffer_printf(state, "%s" CONTENT_MARK, content_hash);
        return;
    }
    rtr_buffer named = {0};
    if (maker.is_ours)
        add_content_key(state, content_hash, &named);
    else
        rtr_rastate_wrap(state, content_hash, &named);
    rtr_buffer_free(state);
    *state = named;
}

static bool check_maker(const rtr_buffer *state, const rtr_buffer *own, const char *core, rtr_error *error)
{
    rtr_state_maker maker = rtr_state_maker_of(state);
    rtr_state_maker own_maker = rtr_state_maker_of(own);
    /* A state with no mark of its own may begin with any bytes. */
    if (!*own_maker.name && state->size == own->size)
        return true;
    bool same = strcmp(maker.name, own_maker.name) == 0;
    if (!same && *maker.name)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "it is a state of another core: %s made it, and this is %s",
                        maker.name, *own_maker.name ? own_maker.name : core);
    if (!same)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "it is not a state of this core, %s", own_maker.name);
    /* Many cores read on past the end of a short state. */
    size_t least = maker.varies ? maker.least_size : own->size;
    return state->size >= least ||
           rtr_fail(error, RTR_ERROR_DAMAGED,
                    "it has %zu bytes where %zu are needed, so it is cut short, or of another core, game or version",
                    state->size, least);
}

static bool load(const rtr_state_file *file, rtr_machine *machine, rtr_state_facts *facts, rtr_error *error)
{
    const rtr_buffer *state = &file->state;
    rtr_buffer loaded = {0};
    if (rtr_state_maker_of(state).is_ours && !machine->runs_from_rom && machine->region_count)
        rtr_buffer_put(&loaded, machine->regions[0].bytes, machine->regions[0].size);
    bool ok = rtr_buffer_check(&loaded, error) && machine->type->load_state(machine, state->data, state->size, error);
    if (ok && loaded.size && facts->game == RTR_GAME_UNKNOWN) {
        rtr_program_match match = {0};
        rtr_program_match_add(&match, loaded.data, machine->regions[0].bytes, loaded.size);
        facts->game = rtr_program_match_verdict(&match);
    }
    if (ok && machine->type->inspect_state)
        machine->type->inspect_state(machine, state->data, state->size, facts);
    rtr_buffer_free(&loaded);
    return ok;
}

static size_t stem_length(const char *name, const char *extension_begins)
{
    size_t length = strlen(name);
    for (const char *found = name; (found = strstr(found, extension_begins)); found++)
        length = (size_t)(found - name);
    return length;
}

/* RetroArch names a state after its game: NAME.state, NAME.state2 or NAME.state.auto. */
static rtr_state_game judge_by_name(const char *state_path, const char *content)
{
    const char *state_name = rtr_path_name(state_path);
    const char *content_name = rtr_path_name(content);
    size_t stem = stem_length(state_name, ".state");
    size_t content_stem = stem_length(content_name, ".");
    if (stem == content_stem && strncmp(state_name, content_name, stem) == 0)
        return RTR_GAME_SAME;
    char *namesake = rtr_format("%.*s%.*s%s", (int)(content_name - content), content, (int)stem, state_name,
                                content_name + content_stem);
    bool exists = namesake && rtr_file_status_of(namesake).kind == RTR_FILE_REGULAR;
    free(namesake);
    return exists ? RTR_GAME_OTHER : RTR_GAME_UNKNOWN;
}

/* A state that holds another program would run that, under this one's name. */
static bool refuse_other_game(const rtr_machine *machine, const char *content, bool allowed, rtr_error *error)
{
    if (allowed && machine->runs_from_rom)
        return true;
    return rtr_fail(error, machine->runs_from_rom ? RTR_ERROR_OTHER_STATE : RTR_ERROR_INVALID,
                    "it is a state of another game, or another build, than %s", content);
}

static bool check_against_own(const rtr_state_file *file, rtr_machine *machine, const rtr_machine_desc *desc,
                              rtr_state_facts *facts, rtr_error *error)
{
    rtr_buffer own = {0};
    /* A core that cannot save before it has run is left to judge the state itself. */
    bool has_own = machine->type->save_state(machine, &own, error);
    if (has_own && facts->game == RTR_GAME_UNKNOWN)
        facts->game = rtr_state_compare_games(&file->state, &own);
    bool fits = !has_own || check_maker(&file->state, &own, desc->core ? desc->core : machine->type->name, error);
    rtr_buffer_free(&own);
    return fits;
}

/* For a state that does not say whose it is. Such evidence can mislead, so the user may overrule it. */
static bool weigh_evidence(const rtr_state_file *file, const rtr_machine_desc *desc, rtr_state_game game,
                           bool overruled, rtr_error *error)
{
    rtr_state_game by_name = game == RTR_GAME_UNKNOWN ? judge_by_name(file->path, desc->content) : RTR_GAME_SAME;
    if (game == RTR_GAME_UNLIKE && !overruled)
        return rtr_fail(error, RTR_ERROR_OTHER_STATE,
                        "it is a state of another game, or another build: its memory does not hold %s", desc->content);
    if (by_name == RTR_GAME_OTHER && !overruled)
        return rtr_fail(error, RTR_ERROR_OTHER_STATE, "by its name it is a state of another game than %s",
                        desc->content);
    if (by_name == RTR_GAME_UNKNOWN && file->was_wrapped && !overruled)
        return rtr_fail(error, RTR_ERROR_OTHER_STATE,
                        "it may be another game's: RetroArch would have named it after %s, and nothing else in this "
                        "core's states tells",
                        desc->content);
    if (by_name == RTR_GAME_UNKNOWN && !overruled)
        rtr_warn(desc->warnings, "%s: cannot tell whether it is a state of %s: nothing in this core's states says",
                 file->path, desc->content);
    if (game == RTR_GAME_ALTERED)
        rtr_warn(desc->warnings,
                 "%s: cannot tell whether it is a state of this build of %s: some of its code differs, and the "
                 "state's is what runs",
                 file->path, desc->content);
    return true;
}

static bool try_state(const rtr_state_file *file, rtr_machine *machine, const rtr_machine_desc *desc, bool other_game,
                      rtr_state_facts *facts, rtr_error *error)
{
    bool fits = check_against_own(file, machine, desc, facts, error);
    /* Another game is the likelier cause of another size. */
    if (!fits && error->code == RTR_ERROR_FOREIGN)
        return false;
    if (facts->game == RTR_GAME_OTHER && !refuse_other_game(machine, desc->content, other_game, error))
        return false;
    return fits && load(file, machine, facts, error) && weigh_evidence(file, desc, facts->game, other_game, error);
}

static rtr_state_game judge_by_hash(const rtr_state_file *file, const char *content, const char *content_hash)
{
    if (!*file->content_hash)
        return RTR_GAME_UNKNOWN;
    char build[RTR_SHA256_TEXT];
    snprintf(build, sizeof build, "%s", content_hash);
    rtr_tracks_identify_build(rtr_tracks_hash(content, (rtr_warnings){0}), build);
    return strcmp(file->content_hash, build) == 0 ? RTR_GAME_SAME : RTR_GAME_OTHER;
}

bool rtr_state_file_try(const rtr_state_file *file, rtr_machine *machine, const rtr_machine_desc *desc,
                        const char *content_hash, bool other_game, int64_t *date, rtr_error *error)
{
    rtr_state_facts facts = {.written = rtr_file_status_of(file->path).modified / NANOSECONDS};
    facts.game = judge_by_hash(file, desc->content, content_hash);
    if (!try_state(file, machine, desc, other_game, &facts, error))
        return rtr_fail_in(error, "%s", file->path);
    if (machine->status != RTR_MACHINE_RUNNING)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it was saved after the machine had stopped", file->path);
    *date = facts.date;
    return true;
}
