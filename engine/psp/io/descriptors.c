/* Open files: each operation once, and its synchronous and asynchronous calls. */
#include "engine/psp/io/descriptors.h"

#include "engine/psp/call_log.h"
#include "engine/psp/io/host.h"
#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/kernel/waits.h"

enum { READ = 1, WRITE = 2, APPEND = 0x100, CREATE = 0x200, TRUNCATE = 0x400, EXCLUSIVE = 0x800 };

enum { FIRST_NUMBER = 3, MAX_DESCRIPTORS = 64, BYTES_PER_MICROSECOND = 16, LEAST_ASYNC_MICROSECONDS = 500 };

static const psp_field descriptor_fields[] = {
    PSP_NUMBER(psp_descriptor, number),
    PSP_TEXT(psp_descriptor, path),
    PSP_NUMBER(psp_descriptor, flags),
    PSP_NUMBER(psp_descriptor, position),
    PSP_BOOL(psp_descriptor, is_folder),
    PSP_BUFFER(psp_descriptor, names),
    PSP_BOOL(psp_descriptor, busy),
    PSP_BOOL(psp_descriptor, has_result),
    PSP_BOOL(psp_descriptor, closes),
    PSP_NUMBER(psp_descriptor, result),
    PSP_NUMBER(psp_descriptor, callback),
    PSP_NUMBER(psp_descriptor, callback_argument),
    {0},
};

const psp_object_type psp_descriptor_object = {"descriptor", sizeof(psp_descriptor), descriptor_fields, 0};
static const psp_wait_type async_wait = {.name = "a file operation"};

/* One call on an open file. */
typedef struct request {
    uint32_t name, flags; /* of a file to open */
    uint32_t number;      /* of a file that is open */
    uint32_t address, size;
    uint64_t offset;
    uint32_t whence;
    psp_control control;
    bool has_wide_result;

    psp_descriptor *file;
    psp_path path;
    uint32_t moved; /* bytes, which take time */
} request;

typedef int64_t operation(psp_machine *psp, request *call);

psp_descriptor *psp_descriptor_find(psp_machine *psp, uint32_t number, psp_path *path)
{
    psp_descriptor *file;
    for (size_t i = 0; (file = psp_object_at(psp, &psp_descriptor_object, i)) && file->number != number; i++)
        continue;
    if (!file)
        return NULL;
    /* Joined afresh, because a savestate could hold a path that climbs out of its device. */
    *path = (psp_path){.device = psp_device_find(file->object.name, strlen(file->object.name))};
    return path->device && !psp_path_join(path, file->path, path) ? file : NULL;
}

static psp_descriptor *create_numbered(psp_machine *psp, const psp_path *path, uint32_t number)
{
    psp_descriptor *file = psp_object_create(psp, &psp_descriptor_object, path->device->name);
    if (file) {
        file->number = number;
        memcpy(file->path, path->text, strlen(path->text));
    }
    return file;
}

psp_descriptor *psp_descriptor_create(psp_machine *psp, const psp_path *path)
{
    for (uint32_t number = FIRST_NUMBER; number < MAX_DESCRIPTORS; number++)
        if (!psp_descriptor_find(psp, number, &(psp_path){0}))
            return create_numbered(psp, path, number);
    return NULL;
}

uint32_t psp_descriptor_path(psp_machine *psp, uint32_t descriptor, psp_path *path, uint64_t *position)
{
    const psp_descriptor *file = psp_descriptor_find(psp, descriptor, path);
    *position = file ? file->position : 0;
    return file ? 0 : PSP_ERROR_BAD_FILE;
}

uint32_t psp_device_check(const psp_machine *psp, const psp_device *device)
{
    uint32_t refusal = device->microseconds ? psp_check_can_wait(psp) : 0;
    /* The USB host driver does not pass the kernel's code on. */
    return refusal == PSP_ERROR_CAN_NOT_WAIT && device == &psp_host_device ? UINT32_MAX : refusal;
}

uint32_t psp_device_finish(psp_machine *psp, const psp_device *device, uint32_t result)
{
    return device->microseconds ? psp_return_after(psp, device->microseconds, result) : result;
}

static uint32_t prepare_file(psp_machine *psp, const psp_path *path, uint32_t flags)
{
    psp_file_info info;
    if (path->device == &psp_terminal_device)
        return 0;
    uint32_t result = psp_file_stat(psp, path, &info);
    if (result)
        return result == PSP_ERROR_NO_FILE && flags & CREATE ? psp_file_create(psp, path) : result;
    if (info.is_folder && !path->device->block_size)
        return PSP_ERROR_NO_FILE;
    if (flags & CREATE && flags & EXCLUSIVE)
        return PSP_ERROR_EXISTS;
    if (flags & WRITE && !path->device->writable)
        return PSP_ERROR_READ_ONLY;
    return flags & WRITE && flags & TRUNCATE ? psp_file_create(psp, path) : 0;
}

static int64_t do_open(psp_machine *psp, request *call)
{
    uint32_t result = prepare_file(psp, &call->path, call->flags);
    call->file->flags = call->flags;
    call->file->closes = result;
    return (int32_t)(result ? result : call->file->number);
}

static int64_t do_close(psp_machine *psp, request *call)
{
    (void)psp;
    call->file->closes = true;
    return 0;
}

static uint32_t unit_of(const request *call)
{
    return RTR_MAX(call->path.device->block_size, 1);
}

static int64_t do_read(psp_machine *psp, request *call)
{
    psp_file_info info;
    uint64_t size = (uint64_t)call->size * unit_of(call);
    if (!(call->file->flags & READ))
        return (int32_t)PSP_ERROR_BAD_FILE;
    if (!psp_is_user_range(call->address, call->size))
        return (int32_t)PSP_ERROR_ILLEGAL_ADDRESS;
    /* A buffer need only be as long as what is left to read. */
    if (psp_file_stat(psp, &call->path, &info) || call->file->position >= info.size)
        return 0;
    size = RTR_MIN(size, info.size - call->file->position);
    if (size > psp_memory_extent(call->address))
        return (int32_t)PSP_ERROR_ILLEGAL_ADDRESS;
    uint8_t *bytes = psp_writable(psp, call->address, (uint32_t)size);
    uint32_t count = psp_file_read(psp, &call->path, call->file->position, bytes, (uint32_t)size);
    if (psp_failed(count))
        return (int32_t)count;
    call->file->position += count;
    call->moved = count;
    return count / unit_of(call);
}

static int64_t do_write(psp_machine *psp, request *call)
{
    uint32_t size = call->size;
    psp_file_info info;
    if (!(call->file->flags & WRITE))
        return (int32_t)PSP_ERROR_BAD_FILE;
    if (size > psp_memory_extent(call->address))
        return (int32_t)PSP_ERROR_ILLEGAL_ADDRESS;
    const uint8_t *bytes = psp_readable(psp, call->address, size);
    if (call->path.device == &psp_terminal_device) {
        psp_terminal_write(psp, call->file->number, bytes, size);
        return size;
    }
    if (call->file->flags & APPEND && !psp_file_stat(psp, &call->path, &info))
        call->file->position = info.size;
    uint32_t count = psp_file_write(psp, &call->path, call->file->position, bytes, size);
    call->moved = psp_failed(count) ? 0 : count;
    call->file->position += call->moved;
    return (int32_t)count;
}

static int64_t do_seek(psp_machine *psp, request *call)
{
    enum { FROM_START, FROM_HERE, FROM_END };
    psp_file_info info = {0};
    if (call->whence > FROM_END)
        return (int32_t)PSP_ERROR_BAD_IO_ARGUMENT;
    if (call->whence == FROM_END)
        psp_file_stat(psp, &call->path, &info);
    uint64_t position = call->offset * unit_of(call) + (call->whence == FROM_HERE ? call->file->position : info.size);
    if (position > INT64_MAX)
        return call->path.device == &psp_host_device ? -1 : (int32_t)PSP_ERROR_INVALID_ARGUMENT;
    call->file->position = position;
    return (int64_t)(position / unit_of(call));
}

static int64_t do_ioctl(psp_machine *psp, request *call)
{
    psp_open_file file = {call->path.text, call->file->position};
    if (!call->path.device->ioctl)
        return (int32_t)psp_unimplemented(psp, "ioctl %08x on %s:", call->control.command, call->path.device->name);
    uint32_t result = call->path.device->ioctl(psp, &file, &call->control);
    call->file->position = file.position;
    return (int32_t)result;
}

static uint32_t take_result(psp_machine *psp, psp_descriptor *file, uint32_t address)
{
    if (address)
        psp_write64(psp, address, file->result);
    file->has_result = false;
    if (file->closes)
        psp_object_destroy(psp, &psp_descriptor_object, file);
    return 0;
}

static void finish_async(psp_machine *psp, uint32_t uid, uint32_t unused)
{
    (void)unused;
    psp_descriptor *file = psp_object_find(psp, &psp_descriptor_object, uid);
    if (!file)
        return;
    file->busy = false;
    file->has_result = true;
    if (file->callback)
        psp_callback_notify(psp, file->callback, file->callback_argument);
    const psp_wait *wait = psp_first_waiter(psp, &async_wait, uid, false);
    if (wait)
        take_result(psp, file, wait->data[0]);
    psp_wake_all(psp, &async_wait, uid, 0);
}

static const psp_handler async_handler = {"file operation ends", finish_async};

static uint32_t begin_request(psp_machine *psp, operation *run, bool waits, request *call)
{
    if (run == do_open) {
        uint32_t refusal = psp_path_resolve(psp, psp_text(psp, call->name), &call->path);
        if (refusal || (waits && (refusal = psp_device_check(psp, call->path.device))))
            return refusal;
        call->file = psp_descriptor_create(psp, &call->path);
        return call->file ? 0 : PSP_ERROR_TOO_MANY_FILES;
    }
    call->file = psp_descriptor_find(psp, call->number, &call->path);
    if (!call->file || call->file->is_folder)
        return PSP_ERROR_BAD_FILE;
    if (call->file->busy)
        return PSP_ERROR_ASYNC_BUSY;
    return waits ? psp_device_check(psp, call->path.device) : 0;
}

static uint32_t perform(psp_machine *psp, request call, operation *run)
{
    uint32_t refusal = begin_request(psp, run, true, &call);
    if (refusal)
        return refusal;
    int64_t value = run(psp, &call);
    uint32_t result = call.has_wide_result ? psp_wide_result(psp, (uint64_t)value) : (uint32_t)value;
    if (call.file->closes)
        psp_object_destroy(psp, &psp_descriptor_object, call.file);
    uint32_t microseconds = call.path.device->microseconds;
    return microseconds ? psp_return_after(psp, microseconds + call.moved / BYTES_PER_MICROSECOND, result) : result;
}

static uint32_t perform_async(psp_machine *psp, request call, operation *run)
{
    uint32_t refusal = begin_request(psp, run, false, &call);
    if (refusal)
        return refusal;
    call.file->result = (uint64_t)run(psp, &call);
    if ((int64_t)call.file->result < 0)
        psp_log_error(psp, (uint32_t)call.file->result);
    call.file->busy = true;
    call.file->has_result = false;
    uint32_t microseconds = RTR_MAX(call.path.device->microseconds, LEAST_ASYNC_MICROSECONDS);
    psp_timer_set(psp, &async_handler, call.file->object.uid,
                  psp_after(psp, microseconds + call.moved / BYTES_PER_MICROSECOND));
    if (run != do_open)
        return 0;
    /* The firmware creates a thread for the file, and that turns dispatching on. */
    if (psp->cpu.interrupts_enabled)
        psp->scheduler.dispatch_suspended = false;
    return call.file->number;
}

/* The rest of the arguments fill in the request. */
#define BOTH_FORMS(name, run, parameters, ...) \
    PSP_ANSWER_TO(name##_now, parameters, perform(psp, (request){__VA_ARGS__}, run)) \
    PSP_ANSWER_TO(name##_async, parameters, perform_async(psp, (request){__VA_ARGS__}, run))

BOTH_FORMS(open, do_open, (name, flags), .name = name, .flags = flags)
BOTH_FORMS(close, do_close, (number), .number = number)
BOTH_FORMS(read, do_read, (number, address, size), .number = number, .address = address, .size = size)
BOTH_FORMS(write, do_write, (number, address, size), .number = number, .address = address, .size = size)
BOTH_FORMS(seek, do_seek, (number, gap, low, high, whence), .number = number, .offset = psp_wide(low, high),
           .whence = whence, .has_wide_result = true)
BOTH_FORMS(seek32, do_seek, (number, offset, whence), .number = number, .offset = (uint64_t)(int32_t)offset,
           .whence = whence)
BOTH_FORMS(ioctl, do_ioctl, (number, command, input, input_size, output, output_size), .number = number,
           .control = {command, input, input_size, output, output_size})

static uint32_t collect(psp_machine *psp, uint32_t number, bool polls, uint32_t address)
{
    psp_descriptor *file = psp_descriptor_find(psp, number, &(psp_path){0});
    if (!file)
        return PSP_ERROR_BAD_FILE;
    if (file->busy)
        return polls ? 1 : psp_block(psp, &(psp_wait){.type = &async_wait, .id = file->object.uid, .data = {address}});
    return file->has_result ? take_result(psp, file, address) : PSP_ERROR_NO_ASYNC;
}

PSP_ANSWER_TO(wait_async, (number, address), collect(psp, number, false, address))
PSP_ANSWER_TO(poll_async, (number, address), collect(psp, number, true, address))
PSP_ANSWER_TO(get_async_status, (number, polls, address), collect(psp, number, polls, address))

static uint32_t set_async_callback(psp_machine *psp, uint32_t number, uint32_t callback, uint32_t argument)
{
    psp_descriptor *file = psp_descriptor_find(psp, number, &(psp_path){0});
    if (!file)
        return PSP_ERROR_BAD_FILE;
    file->callback = callback;
    file->callback_argument = argument;
    return 0;
}

/* No thread does the work here, so a valid priority changes nothing. -1 stands for every file, and for the caller's. */
static uint32_t change_async_priority(psp_machine *psp, uint32_t number, uint32_t priority)
{
    if (priority != UINT32_MAX && !psp_is_user_priority(priority))
        return PSP_ERROR_ILLEGAL_PRIORITY;
    return number == UINT32_MAX || psp_descriptor_find(psp, number, &(psp_path){0}) ? 0 : PSP_ERROR_BAD_FILE;
}

static bool open_standard_files(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    (void)desc;
    for (uint32_t number = PSP_STDIN; number <= PSP_STDERR; number++) {
        psp_descriptor *file = create_numbered(psp, &(psp_path){.device = &psp_terminal_device}, number);
        if (!file)
            return rtr_fail_memory(error);
        file->flags = number == PSP_STDIN ? READ : WRITE;
    }
    return true;
}

static uint32_t close_file(psp_machine *psp, uint32_t number)
{
    return number < FIRST_NUMBER ? PSP_ERROR_ILLEGAL_PERMISSION : close_now(psp, number);
}

static const psp_function functions[] = {
    {"sceIoOpen", PSP_RUN(open_now), 3, PSP_IN_THREAD, 0},
    {"sceIoOpenAsync", PSP_RUN(open_async), 3, PSP_IN_THREAD, 0},
    {"sceIoClose", PSP_RUN(close_file), 1, 0, 0},
    {"sceIoCloseAsync", PSP_RUN(close_async), 1, 0, 0},
    {"sceIoRead", PSP_RUN(read_now), 3, 0, 0},
    {"sceIoReadAsync", PSP_RUN(read_async), 3, 0, 0},
    {"sceIoWrite", PSP_RUN(write_now), 3, 0, 0},
    {"sceIoWriteAsync", PSP_RUN(write_async), 3, 0, 0},
    {"sceIoLseek", PSP_RUN(seek_now), 5, 0, 0},
    {"sceIoLseekAsync", PSP_RUN(seek_async), 5, 0, 0},
    {"sceIoLseek32", PSP_RUN(seek32_now), 3, 0, 0},
    {"sceIoLseek32Async", PSP_RUN(seek32_async), 3, 0, 0},
    {"sceIoIoctl", PSP_RUN(ioctl_now), 6, 0, 0},
    {"sceIoIoctlAsync", PSP_RUN(ioctl_async), 6, 0, 0},
    {"sceIoWaitAsync", PSP_RUN(wait_async), 2, 0, 0},
    {"sceIoWaitAsyncCB", PSP_RUN(wait_async), 2, PSP_CALLBACKS, 0},
    {"sceIoPollAsync", PSP_RUN(poll_async), 2, 0, 0},
    {"sceIoGetAsyncStat", PSP_RUN(get_async_status), 3, 0, 0},
    {"sceIoSetAsyncCallback", PSP_RUN(set_async_callback), 3, 0, 0},
    {"sceIoChangeAsyncPriority", PSP_RUN(change_async_priority), 2, 0, 0},
    {0},
};

const psp_library psp_descriptors_library = {
    .name = "descriptors",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&psp_descriptor_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&async_wait, NULL},
    .handlers = (const psp_handler *const[]){&async_handler, NULL},
    .open = open_standard_files,
};
