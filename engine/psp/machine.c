/* The PSP behind the machine interface: booting, and running a frame. */
#include "engine/psp/debug.h"
#include "engine/psp/devices/ge_memory.h"
#include "engine/psp/io/battery.h"
#include "engine/psp/io/game_folder.h"
#include "engine/psp/kernel/run.h"
#include "engine/psp/loader/loader.h"
#include "engine/psp/report.h"
#include "engine/psp/state.h"
#include "trace/base/file.h"
#include "trace/model/names.h"

enum { MAX_PROGRAM_SIZE = 256 << 20, HEAD_SIZE = 4096 };

extern const rtr_machine_type rtr_psp_type;

static const psp_library *library_that_boots(const char *path, const uint8_t *head, size_t size)
{
    const psp_library *const *library = psp_libraries;
    while (*library && !((*library)->accepts && (*library)->accepts(path, head, size)))
        library++;
    return *library;
}

static bool accepts(const char *path, const uint8_t *head, size_t size)
{
    return psp_is_program(head, size) || rtr_path_has_extension(path, "prx") || library_that_boots(path, head, size);
}

static bool find_program(psp_machine *psp, const char *path, psp_boot *boot, rtr_error *error)
{
    uint8_t head[HEAD_SIZE];
    size_t size = sizeof head;
    if (!rtr_file_read_head(path, head, &size, error))
        return false;
    const psp_library *library = library_that_boots(path, head, size);
    if (library)
        return library->boot(psp, path, boot, error);
    if (!rtr_file_read(path, MAX_PROGRAM_SIZE, &boot->executable, error))
        return false;
    psp_choose_program_path(psp, boot);
    return true;
}

static bool start_program(psp_machine *psp, psp_boot *boot, rtr_error *error)
{
    psp_module *module;
    if (!psp_module_load(psp, boot->executable.data, boot->executable.size, PSP_PARTITION_USER, PSP_PLACE_LOW, &module,
                         error))
        return false;
    if (!psp_module_run(psp, module, module->entry, boot->path, (uint32_t)strlen(boot->path) + 1))
        return rtr_fail(error, RTR_ERROR_LIMIT, "the program leaves no memory for its first thread");
    memcpy(psp->program_path, boot->path, sizeof boot->path);
    char *name = strrchr(boot->path, '/');
    if (name)
        *name = '\0';
    psp_change_folder(psp, boot->path);
    return true;
}

static void close_machine(rtr_machine *machine)
{
    psp_machine *psp = (psp_machine *)machine;
    psp_libraries_close(psp);
    psp_run_close(psp);
    free(psp->memory);
    free(psp);
}

static bool open_machine(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    psp_machine *psp = calloc(1, sizeof *psp);
    psp_memory *memory = calloc(1, sizeof *memory);
    if (!psp || !memory) {
        free(psp);
        free(memory);
        return rtr_fail_memory(error);
    }
    psp->memory = memory;
    psp->region = (rtr_region){.name = "ram", .size = PSP_RAM_SIZE, .bytes = memory->bytes, .dirty = memory->dirty};
    psp->machine = (rtr_machine){.type = &rtr_psp_type,
                                 .regions = &psp->region,
                                 .region_count = 1,
                                 .frame_rate = PSP_FRAME_RATE,
                                 .console = rtr_console_map_find("psp"),
                                 .has_sticks = {true},
                                 .pad_count = 1};
    psp->machine.debugger = &psp_debugger;
    psp->warnings = desc->warnings;
    psp_run_open(psp);
    psp_boot boot = {0};
    bool ok = psp_libraries_open(psp, desc, error) && find_program(psp, desc->content, &boot, error) &&
              (start_program(psp, &boot, error) || rtr_fail_in(error, "%s", desc->content));
    ok = ok && psp_load_battery(psp, &desc->battery, error);
    rtr_buffer_free(&boot.executable);
    if (ok)
        *machine = &psp->machine;
    else
        close_machine(&psp->machine);
    return ok;
}

static bool attach(rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    (void)error;
    psp_machine *psp = (psp_machine *)machine;
    psp->writer = writer;
    if (!writer)
        return true;
    rtr_writer_set_console(writer, "psp");
    rtr_writer_add_area(writer, &(rtr_area){"ram.extra", RTR_AREA_NOTHING, PSP_RAM_SIZE, .size = PSP_RAM_SIZE});
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, rtr_psp_type.name);
    rtr_writer_set_property(writer, RTR_KEY_CORE_VERSION, RTR_VERSION);
    for (const psp_library *const *library = psp_libraries; *library; library++)
        if ((*library)->attach)
            (*library)->attach(psp, writer);
    return true;
}

static bool run_frame(rtr_machine *machine, const rtr_input *input, rtr_error *error)
{
    psp_machine *psp = (psp_machine *)machine;
    machine->audio.pair_count = 0;
    if (machine->observer)
        machine->observer->steps = 0;
    if (machine->status != RTR_MACHINE_RUNNING)
        return true;
    psp->input = *input;
    for (const psp_library *const *library = psp_libraries; *library; library++)
        if ((*library)->begin_frame)
            (*library)->begin_frame(psp);
    uint64_t end = (psp->frame + 1) * PSP_FRAME_CYCLES;
    psp_run_until(psp, end);
    psp->cycles = RTR_MAX(psp->cycles, end);
    for (const psp_library *const *library = psp_libraries; *library; library++)
        if ((*library)->end_frame)
            (*library)->end_frame(psp);
    psp_report_frame(psp);
    psp->frame++;
    if (psp->host_failed)
        *error = psp->host_error;
    return !psp->host_failed;
}

static rtr_picture picture(rtr_machine *machine)
{
    for (const psp_library *const *library = psp_libraries; *library; library++)
        if ((*library)->picture)
            return (*library)->picture((psp_machine *)machine);
    return (rtr_picture){0};
}

/* As the guest's own writes do, this has the CPU decode the word afresh. */
static bool poke(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error)
{
    (void)error;
    psp_machine *psp = (psp_machine *)machine;
    *psp_memory_write(psp->memory, PSP_RAM_BASE + address, 1) = value;
    psp_ge_note_writes(psp);
    return true;
}

const rtr_machine_type rtr_psp_type = {
    .name = "psp",
    .exits = true,
    .accepts = accepts,
    .open = open_machine,
    .close = close_machine,
    .attach = attach,
    .run_frame = run_frame,
    .picture = picture,
    .save_state = psp_save_state,
    .load_state = psp_load_state,
    .save_battery = psp_save_battery,
    .battery_is_folder = true,
    .poke = poke,
};
