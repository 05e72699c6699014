/* ModuleMgrForUser: loading, starting, stopping and unloading further modules. */
#include "engine/psp/io/files.h"
#include "engine/psp/kernel/waits.h"
#include "engine/psp/loader/loader.h"

#include <string.h>

#define ERROR_BAD_OBJECT 0x8002012dU
#define ERROR_ALREADY_STARTED 0x80020133U
#define ERROR_NOT_STARTED 0x80020134U
#define ERROR_ALREADY_STOPPED 0x80020135U
#define ERROR_NOT_STOPPED 0x80020137U

enum { LOAD_MICROSECONDS = 500, OPTION_PLACEMENT_OFFSET = 16 };

/* The program itself is running from the first. */
enum { STATUS_STARTED, STATUS_LOADED, STATUS_STOPPED };

/* Its id is the module, and its data the address for the function's exit status. */
static const psp_wait_type function_wait = {.name = "a module to start or stop"};

/* Stands for a module whose code cannot be run. What it would export is either built in or reported when called. */
static uint32_t load_placeholder(psp_machine *psp, const char *name)
{
    psp_module *module = psp_object_create(psp, &psp_module_object, name);
    if (!module)
        return PSP_ERROR_NO_MEMORY;
    module->status = STATUS_LOADED;
    return module->object.uid;
}

static uint32_t load_from(psp_machine *psp, const psp_path *path, uint64_t offset, uint32_t partition, uint32_t options)
{
    rtr_buffer contents = {0};
    uint32_t result = psp_file_read_all(psp, path, &contents);
    if (!psp_failed(result) && offset >= contents.size)
        result = ERROR_BAD_OBJECT;
    if (!psp_failed(result)) {
        bool high = options && (psp_read32(psp, options + OPTION_PLACEMENT_OFFSET) & UINT8_MAX) == PSP_PLACE_HIGH;
        psp_module *module;
        rtr_error error;
        if (psp_module_load(psp, contents.data + offset, contents.size - offset, partition,
                            high ? PSP_PLACE_HIGH : PSP_PLACE_LOW, &module, &error)) {
            module->status = STATUS_LOADED;
            result = module->object.uid;
        } else if (psp_is_encrypted(contents.data + offset, contents.size - offset)) {
            psp_unimplemented(psp, "the encrypted module %s", path->text);
            result = load_placeholder(psp, "encrypted");
        } else {
            if (error.code == RTR_ERROR_UNSUPPORTED)
                psp_unimplemented(psp, "the module %s, where %s", path->text, error.message);
            result = error.code == RTR_ERROR_LIMIT ? PSP_ERROR_NO_MEMORY : ERROR_BAD_OBJECT;
        }
    }
    rtr_buffer_free(&contents);
    return psp_return_after(psp, LOAD_MICROSECONDS, result);
}

static uint32_t load_named(psp_machine *psp, uint32_t name_address, uint32_t partition, uint32_t options)
{
    static const char firmware[] = "flash0:/kd/";
    const char *name = psp_text(psp, name_address);
    if (name && strncasecmp(name, firmware, strlen(firmware)) == 0) {
        psp_unimplemented(psp, "the firmware's module %.64s", name + strlen(firmware));
        return load_placeholder(psp, name + strlen(firmware));
    }
    psp_path path;
    uint32_t result = psp_path_resolve(psp, name, &path);
    return psp_failed(result) ? result : load_from(psp, &path, 0, partition, options);
}

PSP_ANSWER_TO(load_by_name, (name, flags, options), load_named(psp, name, PSP_PARTITION_USER, options))
/* Homebrew brings drivers of its own, and loads them when its heap has taken the user's memory. */
PSP_ANSWER_TO(load_as_kernel, (name, flags, options), load_named(psp, name, PSP_PARTITION_KERNEL, options))

static uint32_t load_by_descriptor(psp_machine *psp, uint32_t descriptor, uint32_t flags PSP_UNUSED, uint32_t options)
{
    psp_path path;
    uint64_t position;
    uint32_t result = psp_descriptor_path(psp, descriptor, &path, &position);
    return psp_failed(result) ? result : load_from(psp, &path, position, PSP_PARTITION_USER, options);
}

static void function_ended(psp_machine *psp, uint32_t uid, uint32_t exit_status)
{
    const psp_module *module = psp_object_find(psp, &psp_module_object, uid);
    psp_wait *wait = psp_first_waiter(psp, &function_wait, uid, false);
    if (!wait)
        return;
    psp_write_optional(psp, wait->data[0], exit_status);
    psp_wake(psp, wait, module && module->status == STATUS_STARTED ? uid : 0);
}

static const psp_handler ended_handler = {"module function ended", function_ended};

static uint32_t run_function(psp_machine *psp, psp_module *module, uint32_t function, uint32_t status, uint32_t size,
                             uint32_t argument, uint32_t status_address)
{
    module->status = status;
    if (!function) {
        psp_write_optional(psp, status_address, 0);
        return status == STATUS_STARTED ? module->object.uid : 0;
    }
    const uint8_t *bytes = size && argument ? psp_readable(psp, argument, size) : NULL;
    psp_thread *thread = psp_module_run(psp, module, function, bytes, bytes ? size : 0);
    if (!thread)
        return PSP_ERROR_NO_MEMORY;
    thread->ended = &ended_handler;
    thread->ended_argument = module->object.uid;
    return psp_block(psp, &(psp_wait){.type = &function_wait, .id = module->object.uid, .data = {status_address}});
}

static uint32_t start(psp_machine *psp, uint32_t uid, uint32_t size, uint32_t argument, uint32_t status_address)
{
    psp_module *module = psp_object_find(psp, &psp_module_object, uid);
    if (!module)
        return PSP_ERROR_UNKNOWN_MODULE;
    if (module->status != STATUS_LOADED)
        return ERROR_ALREADY_STARTED;
    uint32_t entry = psp_module_at(psp, module->entry) == module ? module->entry : 0;
    return run_function(psp, module, module->start ? module->start : entry, STATUS_STARTED, size, argument,
                        status_address);
}

static uint32_t stop(psp_machine *psp, uint32_t uid, uint32_t size, uint32_t argument, uint32_t status_address)
{
    psp_module *module = psp_object_find(psp, &psp_module_object, uid);
    if (!module)
        return PSP_ERROR_UNKNOWN_MODULE;
    if (module->status != STATUS_STARTED)
        return module->status == STATUS_LOADED ? ERROR_NOT_STARTED : ERROR_ALREADY_STOPPED;
    return run_function(psp, module, module->stop, STATUS_STOPPED, size, argument, status_address);
}

static uint32_t unload(psp_machine *psp, uint32_t uid)
{
    psp_module *module = psp_object_find(psp, &psp_module_object, uid);
    if (!module)
        return PSP_ERROR_UNKNOWN_MODULE;
    if (module->status == STATUS_STARTED)
        return ERROR_NOT_STOPPED;
    psp_module_unload(psp, module);
    return psp_return_after(psp, LOAD_MICROSECONDS, uid);
}

static psp_module *calling_module(psp_machine *psp)
{
    return psp_module_at(psp, psp->cpu.context.r[PSP_RA]);
}

static uint32_t unload_self(psp_machine *psp)
{
    psp_module *module = calling_module(psp);
    if (!module || !psp_object_at(psp, &psp_module_object, 1) || module == psp_object_at(psp, &psp_module_object, 0)) {
        psp_exit(psp, "the program unloaded itself");
        return 0;
    }
    if (module->stop)
        psp_unimplemented(psp, "module_stop for a module that unloads itself");
    psp_module_unload(psp, module);
    psp_thread_end(psp, psp_current_thread(psp), 0);
    return 0;
}

static uint32_t id_of(const psp_module *module)
{
    return module ? module->object.uid : PSP_ERROR_UNKNOWN_MODULE;
}

PSP_ANSWER(get_own_id, id_of(calling_module(psp)))
PSP_ANSWER_TO(get_id_by_address, (address), id_of(psp_module_at(psp, address)))

static uint32_t list_ids(psp_machine *psp, uint32_t list_address, uint32_t size, uint32_t count_address)
{
    uint32_t count = 0;
    for (const psp_module *module; (module = psp_object_at(psp, &psp_module_object, count)); count++)
        if (count < size / sizeof count)
            psp_write32(psp, list_address + count * (uint32_t)sizeof count, module->object.uid);
    psp_write_optional(psp, count_address, count);
    return 0;
}

static uint32_t query(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const psp_module *module = psp_object_find(psp, &psp_module_object, uid);
    if (!module)
        return PSP_ERROR_UNKNOWN_MODULE;
    struct {
        uint32_t size, segment_count, addresses[PSP_MAX_SEGMENTS], sizes[PSP_MAX_SEGMENTS];
        uint32_t entry, gp, text_address, text_size, data_size, bss_size;
        uint16_t attributes, version;
        char name[28];
    } info = {.size = sizeof info,
              .segment_count = module->segment_count,
              .entry = module->entry,
              .gp = module->gp,
              .text_address = module->address,
              .text_size = module->size - module->bss_size,
              .bss_size = module->bss_size,
              .attributes = (uint16_t)module->object.attributes,
              .version = (uint16_t)module->version};
    memcpy(info.addresses, module->segment_addresses, sizeof info.addresses);
    memcpy(info.sizes, module->segment_sizes, sizeof info.sizes);
    memcpy(info.name, module->object.name, sizeof info.name - 1);
    psp_write_sized(psp, address, &info, sizeof info);
    return 0;
}

/* The SDK's start-up code for the kernel's mode patches the firmware if it finds it, and takes an error for an address.
 */
static uint32_t find_record(psp_machine *psp)
{
    psp_unimplemented(psp, "the kernel's record of a module");
    return 0;
}

static const psp_function functions[] = {
    {"sceKernelLoadModule", PSP_RUN(load_by_name), 3, PSP_IN_THREAD, 0},
    {"sceKernelLoadModuleByID", PSP_RUN(load_by_descriptor), 3, PSP_IN_THREAD, 0},
    {"sceKernelLoadModuleMs", PSP_RUN(load_by_name), 3, PSP_IN_THREAD | PSP_SINCE_2, 0},
    {"sceKernelFindModuleByName", PSP_RUN(find_record), 1, PSP_SINCE_2, 0},
    {"sceKernelFindModuleByUID", PSP_RUN(find_record), 1, PSP_SINCE_2, 0},
    {"sceKernelFindModuleByAddress", PSP_RUN(find_record), 1, PSP_SINCE_2, 0},
    {"kuKernelLoadModule", PSP_RUN(load_as_kernel), 3, PSP_IN_THREAD | PSP_SINCE_2, 0},
    {"sceKernelStartModule", PSP_RUN(start), 5, PSP_WAITS, 0},
    {"sceKernelStopModule", PSP_RUN(stop), 5, PSP_WAITS, 0},
    {"sceKernelUnloadModule", PSP_RUN(unload), 1, PSP_IN_THREAD, 0},
    {"sceKernelSelfStopUnloadModule", PSP_RUN(unload_self), 3, PSP_IN_THREAD, 0},
    {"sceKernelStopUnloadSelfModule", PSP_RUN(unload_self), 4, PSP_IN_THREAD, 0},
    {"sceKernelStopUnloadSelfModuleWithStatus", PSP_RUN(unload_self), 5, PSP_IN_THREAD, 0x8f2df740},
    {"sceKernelGetModuleId", PSP_RUN(get_own_id), 0, 0, 0xf0a26395},
    {"sceKernelGetModuleIdByAddress", PSP_RUN(get_id_by_address), 1, 0, 0},
    {"sceKernelGetModuleIdList", PSP_RUN(list_ids), 3, 0, 0},
    {"sceKernelQueryModuleInfo", PSP_RUN(query), 2, 0, 0},
    {0},
};

const psp_library psp_modules_library = {
    .name = "modules",
    .functions = functions,
    .wait_types = (const psp_wait_type *const[]){&function_wait, NULL},
    .handlers = (const psp_handler *const[]){&ended_handler, NULL},
};
