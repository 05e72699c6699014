#include "tools/retroarch/sitting.h"

#include "engine/consoles.h"
#include "replay/content.h"
#include "replay/leave_out.h"
#include "replay/restore.h"
#include "tools/retroarch/files.h"
#include "tools/retroarch/watch.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/base/os/clock.h"
#include "trace/file/file_sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Rewinding loads a state for every frame. Each one that runs costs the trace a state, so most are passed over: all but
 * 10 a second, or 3 where states are large. */
enum { REWIND_STRIDE = 6, LARGE_REWIND_STRIDE = 20, LARGE_STATE = 64 << 10 };

#define NO_FRAME UINT64_MAX

typedef struct saved_state {
    uint64_t hash;
    uint64_t frame;
} saved_state;

struct wrapper_sitting {
    sitting_desc desc;
    char *content;
    char *trace;
    rtr_session *session;
    rtr_machine *machine;
    rtr_writer *writer; /* NULL while nothing is being recorded */
    bool has_begun;
    bool is_broken;

    /* For the next frame. */
    bool resets;
    wrapper_tray tray;
    json_t *settings;
    bool settings_changed;
    rtr_buffer loaded; /* the state; empty when there is none */
    bool load_is_new;  /* it has come since the frontend last asked for a frame */
    bool was_saved;

    /* The core's state as it is now, or empty. A core that saving disturbs is saved at most once between two frames,
     * and never after a load, which is all that a replay can repeat. */
    rtr_buffer present;
    uint64_t at_frame; /* the frame after which the machine was as it is now, or NO_FRAME */
    RTR_ARRAY(saved_state) saved;
    unsigned loads_in_a_row;
    wrapper_watch watch;
};

/* The Game Boy Advance's clock is a calendar, which a core sets from local time. The others count seconds. */
static int64_t date_for(const char *content)
{
    const rtr_console *console = rtr_console_find(content, NULL, NULL);
    if (!console || strcmp(console->name, "gba") != 0)
        return time(NULL);
    return rtr_local_date(&(struct tm){0});
}

static bool open_machine(wrapper_sitting *sitting, rtr_error *error)
{
    const rtr_frontend *frontend = sitting->desc.frontend;
    char date[sizeof "-9223372036854775807"];
    snprintf(date, sizeof date, "%" PRId64, date_for(sitting->content));
    const rtr_option options[] = {{RTR_OPTION_FRONTEND, "libretro"}, {RTR_OPTION_CLOCK, date}};
    rtr_machine_desc desc = {.content = sitting->content,
                             .core = sitting->desc.core,
                             .options = options,
                             .option_count = RTR_COUNT(options),
                             .warnings = sitting->desc.player,
                             .frontend = frontend};
    frontend->environment(RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY, &desc.system_dir);
    if (desc.system_dir && !rtr_file_is_folder(desc.system_dir))
        desc.system_dir = NULL;
    if (!rtr_session_open(&desc, NULL, &sitting->session, error))
        return false;
    sitting->machine = rtr_session_machine(sitting->session);
    rtr_content_remember(desc.content, desc.system_dir, rtr_session_content_hash(sitting->session));
    return true;
}

bool sitting_open(const sitting_desc *desc, const struct retro_game_info *game, wrapper_sitting **sitting,
                  rtr_error *error)
{
    wrapper_sitting *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->desc = *desc;
    made->at_frame = NO_FRAME;
    made->settings = json_pack("{s:{}, s:{}, s:{}}", RTR_SETTINGS_OPTIONS, RTR_SETTINGS_CHEATS, RTR_SETTINGS_DEVICES);
    made->content = made->settings ? wrapper_content_path(game, desc->traces, error) : NULL;
    if (!made->settings)
        rtr_fail_memory(error);
    if (!made->content || !open_machine(made, error)) {
        sitting_close(made);
        return false;
    }
    *sitting = made;
    return true;
}

static void finish_trace(wrapper_sitting *sitting)
{
    rtr_error error;
    if (!rtr_writer_frame(sitting->writer))
        rtr_writer_abandon(sitting->writer);
    else if (!rtr_writer_finish(sitting->writer, &error))
        rtr_warn(sitting->desc.player, "%s", error.message);
    sitting->writer = NULL;
}

void sitting_close(wrapper_sitting *sitting)
{
    if (!sitting)
        return;
    rtr_session_close(sitting->session, &(rtr_error){0});
    if (sitting->writer)
        finish_trace(sitting);
    json_decref(sitting->settings);
    rtr_buffer_free(&sitting->loaded);
    rtr_buffer_free(&sitting->present);
    wrapper_watch_free(&sitting->watch);
    free(sitting->saved.items);
    free(sitting->content);
    free(sitting->trace);
    free(sitting);
}

rtr_machine *sitting_machine(wrapper_sitting *sitting)
{
    return sitting->machine;
}

static void stop_recording(wrapper_sitting *sitting, const rtr_error *cause)
{
    if (!sitting->writer)
        return;
    uint64_t frame = rtr_writer_frame(sitting->writer);
    if (frame)
        rtr_warn(sitting->desc.player, "recording stopped after frame %" PRIu64 ": %s", frame - 1, cause->message);
    else
        rtr_warn(sitting->desc.player, "not recording: %s", cause->message);
    sitting->is_broken = !rtr_session_attach(sitting->session, NULL, frame, &(rtr_error){0});
    finish_trace(sitting);
}

static bool create_writer(wrapper_sitting *sitting, rtr_error *error)
{
    if (!rtr_frontend_check_recordable(sitting->machine, error))
        return false;
    const sitting_desc *desc = &sitting->desc;
    if (desc->leave_out &&
        !rtr_leave_out(sitting->session, desc->leave_out, sitting->content, NULL, desc->player, error))
        rtr_warn(desc->player, "all of memory is recorded: %s", error->message);
    sitting->trace = wrapper_trace_path(sitting->content, sitting->desc.traces, error);
    /* The smallest trace would take more of the player's processor than all else that we do. */
    return sitting->trace && rtr_writer_create_file(sitting->trace, false, RTR_EFFORT_QUICK, &sitting->writer, error);
}

static bool begin(wrapper_sitting *sitting, rtr_error *error)
{
    rtr_buffer battery = {0};
    bool ok = rtr_frontend_begin(sitting->machine, &battery, error);
    rtr_session_note_battery(sitting->session, &battery);
    if (!ok)
        return false;
    if (!create_writer(sitting, error))
        rtr_warn(sitting->desc.player, "not recording: %s", error->message);
    return rtr_session_attach(sitting->session, sitting->writer, 0, error) &&
           wrapper_watch_remember(&sitting->watch, sitting->machine, error);
}

bool sitting_begin(wrapper_sitting *sitting)
{
    rtr_error error;
    if (!sitting->has_begun && !begin(sitting, &error)) {
        rtr_warn(sitting->desc.player, "%s", error.message);
        sitting->is_broken = true;
    }
    sitting->has_begun = true;
    return !sitting->is_broken;
}

void sitting_reset(wrapper_sitting *sitting)
{
    sitting->resets = true;
}

wrapper_tray *sitting_tray(wrapper_sitting *sitting)
{
    return &sitting->tray;
}

/* Takes the value. NULL removes the entry. */
static void change_setting(wrapper_sitting *sitting, const char *kind, unsigned number, json_t *value)
{
    json_t *entries = json_object_get(sitting->settings, kind);
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", number);
    if (value)
        json_object_set_new(entries, key, value);
    else
        json_object_del(entries, key);
    sitting->settings_changed = true;
}

void sitting_plug_in(wrapper_sitting *sitting, unsigned port, unsigned device)
{
    change_setting(sitting, RTR_SETTINGS_DEVICES, port, json_integer(device));
}

void sitting_set_cheat(wrapper_sitting *sitting, unsigned number, const char *code)
{
    change_setting(sitting, RTR_SETTINGS_CHEATS, number, code ? json_string(code) : NULL);
}

void sitting_clear_cheats(wrapper_sitting *sitting)
{
    json_object_clear(json_object_get(sitting->settings, RTR_SETTINGS_CHEATS));
    sitting->settings_changed = true;
}

static bool check_devices(const wrapper_sitting *sitting, rtr_error *error)
{
    const char *port;
    json_t *device;
    json_object_foreach(json_object_get(sitting->settings, RTR_SETTINGS_DEVICES), port, device)
    {
        if (!rtr_device_is_recordable((unsigned)json_integer_value(device)))
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                            "port %lu has a mouse, keyboard, light gun or pointer, and a trace holds only pads",
                            strtoul(port, NULL, 10) + 1);
    }
    return true;
}

/* Gives NULL when they are as they were. */
static char *take_settings(wrapper_sitting *sitting)
{
    json_t *options = rtr_frontend_read_options(sitting->machine);
    if (options)
        json_object_set_new(sitting->settings, RTR_SETTINGS_OPTIONS, options);
    else if (!sitting->settings_changed)
        return NULL;
    sitting->settings_changed = false;
    rtr_error error;
    if (!check_devices(sitting, &error))
        stop_recording(sitting, &error);
    return json_dumps(sitting->settings, JSON_COMPACT);
}

/* Where pokes cannot say what the frontend wrote, a state can. */
static bool find_outside_writes(wrapper_sitting *sitting, rtr_error *error)
{
    if (!rtr_frontend_look_at_memory(sitting->machine, error))
        return false;
    if (wrapper_watch_find_pokes(&sitting->watch, sitting->session))
        return true;
    if (sitting->machine->saving_disturbs && sitting->present.size)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the frontend has rewritten much of the memory after a state");
    sitting->was_saved = true;
    return rtr_session_save_state(sitting->session, &sitting->loaded, error);
}

/* A frontend's menu can change the disc between two frames, and then the lid is open for one. */
static uint16_t disc_going_in(const wrapper_sitting *sitting)
{
    unsigned disc = sitting->tray.disc + 1;
    bool moves = sitting->tray.is_open || disc != sitting->machine->disc;
    return moves && sitting->machine->disc_count > 1 ? (uint16_t)disc : 0;
}

/* A player who loads a state and steps one frame, again and again, wants each of them. Not every frontend tells. */
static bool may_be_rewinding(const wrapper_sitting *sitting)
{
    struct retro_throttle_state throttle;
    return !sitting->desc.frontend->environment(RETRO_ENVIRONMENT_GET_THROTTLE_STATE, &throttle) ||
           throttle.mode == RETRO_THROTTLE_REWINDING;
}

static bool is_passed_over(wrapper_sitting *sitting)
{
    bool is_rewinding = sitting->load_is_new && may_be_rewinding(sitting);
    sitting->load_is_new = false;
    if (!is_rewinding || !sitting->writer) {
        sitting->loads_in_a_row = 0;
        return false;
    }
    unsigned stride = sitting->loaded.size < LARGE_STATE ? REWIND_STRIDE : LARGE_REWIND_STRIDE;
    return sitting->loads_in_a_row++ % stride != 0;
}

bool sitting_run(wrapper_sitting *sitting)
{
    if (is_passed_over(sitting))
        return false;
    rtr_error error;
    char *settings = take_settings(sitting);
    if (sitting->writer && !find_outside_writes(sitting, &error))
        stop_recording(sitting, &error);
    if (sitting->is_broken) {
        free(settings);
        return false;
    }
    rtr_move move = {.input = {.switches = sitting->resets ? RTR_SWITCH_RESET : 0, .disc = disc_going_in(sitting)},
                     .was_saved = sitting->was_saved,
                     .settings = settings,
                     .settings_size = settings ? strlen(settings) : 0};
    rtr_frontend_read_pads(sitting->machine, &move.input);
    if (sitting->writer) {
        move.state = sitting->loaded.size ? sitting->loaded.data : NULL;
        move.state_size = sitting->loaded.size;
        move.state_is_own = sitting->at_frame != NO_FRAME;
        move.state_frame = sitting->at_frame;
        move.pokes = sitting->watch.pokes.items;
        move.poke_count = sitting->watch.pokes.count;
    }
    sitting->at_frame = rtr_session_next_frame(sitting->session);
    if (!rtr_session_step(sitting->session, &move, &error))
        stop_recording(sitting, &error);
    if (sitting->writer && !sitting->at_frame)
        rtr_warn(sitting->desc.player, "recording to %s", rtr_path_name(sitting->trace));
    sitting->resets = false;
    sitting->was_saved = false;
    sitting->loaded.size = 0;
    sitting->present.size = 0;
    wrapper_watch_after_frame(&sitting->watch);
    free(settings);
    return true;
}

static bool memory_is_untouched(wrapper_sitting *sitting)
{
    return sitting->writer && rtr_frontend_look_at_memory(sitting->machine, &(rtr_error){0}) &&
           wrapper_watch_find_pokes(&sitting->watch, sitting->session) && !sitting->watch.pokes.count;
}

static bool take_present_state(wrapper_sitting *sitting)
{
    rtr_machine *machine = sitting->machine;
    if (machine->saving_disturbs && sitting->present.size)
        return true;
    bool was_untouched = machine->saving_disturbs && memory_is_untouched(sitting);
    sitting->present.size = 0;
    size_t size = rtr_frontend_state_size(machine);
    uint8_t *room = size ? rtr_buffer_room(&sitting->present, size) : NULL;
    if (!room || !rtr_frontend_save_state(machine, memset(room, 0, size), size))
        return false;
    sitting->present.size = size;
    sitting->was_saved = true;
    /* What the core writes as it runs on is no poke. */
    rtr_error error;
    if (was_untouched &&
        !(rtr_frontend_look_at_memory(machine, &error) && wrapper_watch_remember(&sitting->watch, machine, &error)))
        stop_recording(sitting, &error);
    return true;
}

size_t sitting_state_size(wrapper_sitting *sitting)
{
    if (sitting->machine->saving_disturbs && sitting->present.size)
        return sitting->present.size;
    return rtr_frontend_state_size(sitting->machine);
}

static bool copy_state(wrapper_sitting *sitting, uint8_t *state, size_t size)
{
    if (!sitting->writer || !sitting->machine->saving_disturbs)
        return rtr_frontend_save_state(sitting->machine, state, size);
    if (!take_present_state(sitting) || size < sitting->present.size)
        return false;
    memset(state, 0, size);
    memcpy(state, sitting->present.data, sitting->present.size);
    return true;
}

bool sitting_save_state(wrapper_sitting *sitting, void *state, size_t size)
{
    if (!copy_state(sitting, state, size))
        return false;
    if (!sitting->writer || sitting->at_frame == NO_FRAME)
        return true;
    rtr_error error;
    if (!RTR_ARRAY_PUSH(sitting->saved, (saved_state){rtr_hash(state, size), sitting->at_frame})) {
        rtr_fail_memory(&error);
        stop_recording(sitting, &error);
    }
    return true;
}

static uint64_t frame_of_state(const wrapper_sitting *sitting, const void *state, size_t size)
{
    uint64_t hash = rtr_hash(state, size);
    for (size_t i = sitting->saved.count; i-- > 0;)
        if (sitting->saved.items[i].hash == hash)
            return sitting->saved.items[i].frame;
    return NO_FRAME;
}

/* The frontend may look at the result at once, so the state is loaded now, and again by the session. */
static bool load_now(wrapper_sitting *sitting, const void *state, size_t size, rtr_error *error)
{
    rtr_machine *machine = sitting->machine;
    rtr_buffer *loaded = &sitting->loaded;
    machine->frame = rtr_session_next_frame(sitting->session);
    loaded->size = 0;
    if (!rtr_frontend_adopt_state(machine, state, size, loaded, error) ||
        !machine->type->load_state(machine, loaded->data, loaded->size, error))
        return false;
    if (!wrapper_watch_remember(&sitting->watch, machine, error))
        stop_recording(sitting, error);
    return true;
}

bool sitting_load_state(wrapper_sitting *sitting, const void *state, size_t size)
{
    if (!size)
        return false;
    rtr_error error;
    rtr_buffer *present = &sitting->present;
    uint64_t frame = frame_of_state(sitting, state, size);
    /* A core may have taken in half of a state before it refuses it. */
    bool can_undo = frame == NO_FRAME && take_present_state(sitting);
    if (!load_now(sitting, state, size, &error)) {
        if (!can_undo || !load_now(sitting, present->data, present->size, &error))
            stop_recording(sitting, &error);
        return false;
    }
    sitting->at_frame = frame;
    sitting->load_is_new = true;
    sitting->resets = false;
    present->size = 0;
    if (sitting->machine->saving_disturbs)
        rtr_buffer_put(present, state, size);
    return true;
}
