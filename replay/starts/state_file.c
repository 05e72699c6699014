#include "replay/starts/state_file.h"

#include "replay/starts/retroarch.h"
#include "replay/starts/state_makers.h"
#include "trace/base/pack.h"

#include <stdlib.h>
#include <string.h>

#define CONTENT_KEY "content"

enum { MAX_STATE_SIZE = 512 << 20, NANOSECONDS = 1000000000 };
/* A MessagePack map has a count of up to 15 in its first byte, and a larger one in the two bytes after this. */
enum { SMALL_MAP_MOST = 15, MAP_16 = 0xde };

static void read_content_name(rtr_state_file *file)
{
    msgpack_unpacked message;
    if (!rtr_state_maker_of(&file->state).is_ours ||
        !rtr_unpack(file->state.data, file->state.size, &message, &(rtr_error){0}))
        return;
    char *hash = rtr_unpack_text(rtr_unpack_field(&message.data, CONTENT_KEY));
    if (hash)
        snprintf(file->content_hash, sizeof file->content_hash, "%s", hash);
    free(hash);
    msgpack_unpacked_destroy(&message);
}

bool rtr_state_file_unwrap(rtr_state_file *file, rtr_error *error)
{
    if (!rtr_rzip_unwrap(&file->state, MAX_STATE_SIZE, error) ||
        !rtr_rastate_unwrap(&file->state, file->content_hash, error))
        return rtr_fail_in(error, "%s", file->path);
    read_content_name(file);
    return file->state.size || rtr_fail(error, RTR_ERROR_INVALID, "%s: the state is empty", file->path);
}

bool rtr_state_file_read(const char *path, rtr_state_file *file, rtr_error *error)
{
    *file = (rtr_state_file){.path = path};
    return rtr_file_read(path, MAX_STATE_SIZE, &file->state, error) && rtr_state_file_unwrap(file, error);
}

void rtr_state_name_content(rtr_buffer *state, const char *content_hash)
{
    if (!rtr_state_maker_of(state).is_ours)
        return;
    bool is_small = state->data[0] != MAP_16;
    size_t header_size = is_small ? 1 : 3;
    size_t count = is_small ? state->data[0] & SMALL_MAP_MOST : (size_t)state->data[1] << 8 | state->data[2];
    rtr_buffer named = {0};
    msgpack_packer packer = rtr_packer(&named);
    msgpack_pack_map(&packer, count + 1);
    rtr_buffer_put(&named, state->data + header_size, state->size - header_size);
    rtr_pack_text(&packer, CONTENT_KEY);
    rtr_pack_text(&packer, content_hash);
    rtr_buffer_free(state);
    *state = named;
}

static bool check_maker(const rtr_buffer *state, const rtr_buffer *own, const char *core, rtr_error *error)
{
    rtr_state_maker maker = rtr_state_maker_of(state);
    rtr_state_maker own_maker = rtr_state_maker_of(own);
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

/* A program that runs from RAM is in its states. Its variables change, but most of what was loaded stays. */
static rtr_state_game compare_programs(const rtr_buffer *loaded, const rtr_region *memory)
{
    size_t used = 0;
    size_t kept = 0;
    for (size_t at = 0; at + sizeof(uint32_t) <= loaded->size; at += sizeof(uint32_t)) {
        uint64_t word = rtr_load_le(loaded->data + at, sizeof(uint32_t));
        bool is_used = word && word != UINT32_MAX;
        used += is_used;
        kept += is_used && word == rtr_load_le(memory->bytes + at, sizeof(uint32_t));
    }
    if (!used)
        return RTR_GAME_UNKNOWN;
    return 2 * kept > used ? RTR_GAME_SAME : RTR_GAME_OTHER;
}

static bool load(const rtr_state_file *file, rtr_machine *machine, rtr_state_facts *facts, rtr_error *error)
{
    const rtr_buffer *state = &file->state;
    rtr_buffer loaded = {0};
    if (rtr_state_maker_of(state).is_ours && !machine->runs_from_rom && machine->region_count)
        rtr_buffer_put(&loaded, machine->regions[0].bytes, machine->regions[0].size);
    bool ok = rtr_buffer_check(&loaded, error) && machine->type->load_state(machine, state->data, state->size, error);
    if (ok && facts->game == RTR_GAME_UNKNOWN)
        facts->game = compare_programs(&loaded, machine->regions);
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

static bool refuse_other_game(const rtr_machine *machine, const char *content, const char *evidence, bool allowed,
                              rtr_error *error)
{
    if (allowed && machine->runs_from_rom)
        return true;
    return rtr_fail(error, machine->runs_from_rom ? RTR_ERROR_OTHER_STATE : RTR_ERROR_INVALID,
                    "%s a state of another game, or another build, than %s", evidence, content);
}

static bool try_state(const rtr_state_file *file, rtr_machine *machine, const rtr_machine_desc *desc, bool other_game,
                      rtr_state_facts *facts, rtr_error *error)
{
    rtr_buffer own = {0};
    const char *core = desc->core ? desc->core : machine->type->name;
    /* A core that cannot save before it has run can still judge the state itself. */
    bool has_own = machine->type->save_state(machine, &own, error);
    if (has_own && facts->game == RTR_GAME_UNKNOWN)
        facts->game = rtr_state_compare_games(&file->state, &own);
    bool ok = facts->game != RTR_GAME_OTHER || refuse_other_game(machine, desc->content, "it is", other_game, error);
    ok = ok && (!has_own || check_maker(&file->state, &own, core, error));
    rtr_buffer_free(&own);
    if (!ok || !load(file, machine, facts, error))
        return false;
    if (facts->game == RTR_GAME_OTHER)
        return refuse_other_game(machine, desc->content, "it is", other_game, error);
    if (facts->game == RTR_GAME_UNKNOWN)
        facts->game = judge_by_name(file->path, desc->content);
    return facts->game != RTR_GAME_OTHER ||
           refuse_other_game(machine, desc->content, "by its name it is", other_game, error);
}

bool rtr_state_file_try(const rtr_state_file *file, rtr_machine *machine, const rtr_machine_desc *desc,
                        const char *content_hash, bool other_game, int64_t *date, rtr_error *error)
{
    rtr_state_facts facts = {.written = rtr_file_status_of(file->path).modified / NANOSECONDS};
    if (*file->content_hash)
        facts.game = strcmp(file->content_hash, content_hash) == 0 ? RTR_GAME_SAME : RTR_GAME_OTHER;
    if (!try_state(file, machine, desc, other_game, &facts, error))
        return rtr_fail_in(error, "%s", file->path);
    if (machine->status != RTR_MACHINE_RUNNING)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it was saved after the machine had stopped", file->path);
    if (facts.game == RTR_GAME_UNKNOWN)
        rtr_warn(desc->warnings,
                 "%s: cannot tell whether it is a state of %s: this core's states do not name their game", file->path,
                 desc->content);
    *date = facts.date;
    return true;
}
