/* The registered libraries: their states, their object lists, and their functions by NID. */
#include "engine/psp/kernel/objects.h"
#include "trace/base/reader.h"

#include <assert.h>
#include <sha1.h>

extern const psp_library psp_call_log_library;
extern const psp_library psp_revision_library, psp_report_library, psp_threads_library, psp_timers_library,
    psp_waits_library, psp_guest_calls_library, psp_callbacks_library, psp_syscalls_library, psp_thread_control_library,
    psp_thread_status_library, psp_partitions_library, psp_clock_library, psp_system_library,
    psp_custom_firmware_library, psp_copies_library, psp_semaphores_library, psp_event_flags_library,
    psp_mutexes_library, psp_light_mutexes_library, psp_mailboxes_library, psp_pipes_library, psp_fixed_pools_library,
    psp_variable_pools_library, psp_tls_pools_library, psp_alarms_library, psp_virtual_timers_library, psp_rtc_library,
    psp_date_text_library, psp_digests_library, psp_random_numbers_library, psp_loader_library, psp_modules_library,
    psp_paths_library, psp_files_library, psp_descriptors_library, psp_folders_library, psp_terminal_library,
    psp_host_library, psp_flash_library, psp_display_library, psp_interrupts_library, psp_controller_library,
    psp_ge_library, psp_power_library, psp_utility_library, psp_connections_library, psp_dialogs_library,
    psp_disc_library, psp_drive_library, psp_font_handles_library, psp_font_styles_library, psp_glyphs_library,
    psp_channels_library, psp_resampler_library, psp_mixer_library, psp_synthesizer_library, psp_atrac_library,
    psp_jpeg_library, psp_mp3_library, psp_codec_library, psp_mp3_frames_library, psp_mpeg_library, psp_player_library;

/* Hooks run in this order, so the mixer, which closes a frame's sound, follows the channels. Objects are looked up in
 * it too, so the busiest kinds come first. */
// clang-format off
const psp_library *const psp_libraries[] = {
    &psp_call_log_library,
    &psp_revision_library, &psp_report_library, &psp_threads_library, &psp_timers_library, &psp_waits_library,
    &psp_guest_calls_library, &psp_callbacks_library, &psp_syscalls_library, &psp_thread_control_library,
    &psp_thread_status_library, &psp_partitions_library, &psp_clock_library, &psp_system_library,
    &psp_custom_firmware_library, &psp_copies_library, &psp_semaphores_library, &psp_event_flags_library,
    &psp_mutexes_library, &psp_light_mutexes_library, &psp_mailboxes_library, &psp_pipes_library,
    &psp_fixed_pools_library, &psp_variable_pools_library, &psp_tls_pools_library, &psp_alarms_library,
    &psp_virtual_timers_library, &psp_rtc_library, &psp_date_text_library, &psp_digests_library,
    &psp_random_numbers_library, &psp_loader_library, &psp_modules_library, &psp_paths_library, &psp_files_library,
    &psp_descriptors_library, &psp_folders_library, &psp_terminal_library, &psp_host_library, &psp_flash_library,
    &psp_display_library, &psp_interrupts_library, &psp_controller_library, &psp_ge_library, &psp_power_library,
    &psp_utility_library, &psp_connections_library, &psp_dialogs_library, &psp_disc_library, &psp_drive_library,
    &psp_font_handles_library, &psp_font_styles_library, &psp_glyphs_library, &psp_channels_library,
    &psp_resampler_library, &psp_mixer_library, &psp_synthesizer_library, &psp_atrac_library, &psp_jpeg_library,
    &psp_mp3_library, &psp_codec_library, &psp_mp3_frames_library, &psp_mpeg_library, &psp_player_library, NULL,
};
// clang-format on

enum { LIBRARY_COUNT = RTR_COUNT(psp_libraries) - 1 };

enum { STATE_SLOTS = 256, FUNCTION_SLOTS = 4096 };

_Static_assert((int)LIBRARY_COUNT < STATE_SLOTS / 2, "a search ends soon at a free slot");

typedef struct state_slot {
    const psp_library *library;
    void *state;
} state_slot;

typedef struct function_slot {
    uint32_t nid;
    const psp_function *function;
} function_slot;

/* Two hash tables, since a game may make a million calls in a few seconds. */
typedef struct psp_directory {
    state_slot states[STATE_SLOTS];
    function_slot functions[FUNCTION_SLOTS];
    size_t function_count;
} psp_directory;

/* Its slot, or the free one where it belongs. */
static state_slot *find_state(psp_directory *directory, const psp_library *library)
{
    size_t index = (uintptr_t)library / sizeof *library % STATE_SLOTS;
    while (directory->states[index].library != library && directory->states[index].library)
        index = (index + 1) % STATE_SLOTS;
    return &directory->states[index];
}

/* The same. A NID is a hash already. */
static function_slot *find_function(psp_directory *directory, uint32_t nid)
{
    size_t index = nid % FUNCTION_SLOTS;
    while (directory->functions[index].nid != nid && directory->functions[index].function)
        index = (index + 1) % FUNCTION_SLOTS;
    return &directory->functions[index];
}

void *psp_state(psp_machine *psp, const psp_library *library)
{
    const state_slot *slot = find_state(psp->directory, library);
    assert(slot->library);
    return slot->state;
}

uint32_t psp_nid(const char *name)
{
    SHA1_CTX context;
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1Init(&context);
    SHA1Update(&context, (const uint8_t *)name, strlen(name));
    SHA1Final(digest, &context);
    return (uint32_t)rtr_load_le(digest, 4);
}

const psp_function *psp_function_find(const psp_machine *psp, uint32_t nid)
{
    const psp_function *function = find_function(psp->directory, nid)->function;
    if (!function || (function->flags & PSP_SINCE_2 && psp->revision < PSP_REVISION_2))
        return NULL;
    return function;
}

static bool register_function(psp_directory *directory, const psp_function *function, rtr_error *error)
{
    uint32_t nid = function->nid ? function->nid : psp_nid(function->name);
    function_slot *slot = find_function(directory, nid);
    if (slot->function)
        return rtr_fail(error, RTR_ERROR_INVALID, "two libraries define %s", function->name);
    *slot = (function_slot){nid, function};
    directory->function_count++;
    assert(directory->function_count < FUNCTION_SLOTS / 2);
    return true;
}

static bool register_library(psp_machine *psp, size_t index, rtr_error *error)
{
    const psp_library *library = psp_libraries[index];
    for (const psp_function *function = library->functions; function && function->name; function++)
        if (!register_function(psp->directory, function, error))
            return false;
    for (const psp_object_type *const *type = library->object_types; type && *type; type++)
        if (!RTR_ARRAY_PUSH(psp->object_lists, (psp_object_list){.type = *type}))
            return rtr_fail_memory(error);
    psp->states[index] = calloc(1, RTR_MAX(library->state_size, 1));
    *find_state(psp->directory, library) = (state_slot){library, psp->states[index]};
    return psp->states[index] || rtr_fail_memory(error);
}

static bool check_options(const rtr_machine_desc *desc, rtr_error *error)
{
    RTR_ARRAY(const char *) known = {0};
    bool ok = true;
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        for (const char *const *key = psp_libraries[i]->options; key && *key; key++)
            ok = ok && RTR_ARRAY_PUSH(known, *key);
    ok = ok && RTR_ARRAY_PUSH(known, NULL) ? rtr_machine_check_options(desc, known.items, error)
                                           : rtr_fail_memory(error);
    free(known.items);
    return ok;
}

bool psp_libraries_open(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    psp->states = calloc(LIBRARY_COUNT, sizeof *psp->states);
    psp->directory = calloc(1, sizeof *psp->directory);
    if (!psp->states || !psp->directory)
        return rtr_fail_memory(error);
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (!register_library(psp, i, error))
            return false;
    if (!check_options(desc, error))
        return false;
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (psp_libraries[i]->open && !psp_libraries[i]->open(psp, desc, error))
            return false;
    return true;
}

void psp_libraries_close(psp_machine *psp)
{
    for (size_t i = LIBRARY_COUNT; psp->states && i-- > 0;) {
        if (!psp->states[i])
            continue;
        if (psp_libraries[i]->close)
            psp_libraries[i]->close(psp);
        psp_fields_free(psp_libraries[i]->state_fields, psp->states[i]);
        free(psp->states[i]);
    }
    for (size_t i = 0; i < psp->object_lists.count; i++)
        psp_objects_clear(&psp->object_lists.items[i]);
    free(psp->states);
    free(psp->object_lists.items);
    free(psp->directory);
}
