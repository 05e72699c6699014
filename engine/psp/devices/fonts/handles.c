/* Making and ending libraries and fonts, each of which takes a run of calls to the program's allocator. */
#include "engine/psp/devices/fonts/fonts.h"
#include "engine/psp/devices/fonts/pgf.h"
#include "engine/psp/io/files.h"
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_NO_MEMORY 0x80460001U
#define ERROR_NO_FILE 0x80460005U
#define ERROR_TOO_MANY 0x80460009U
#define ERROR_NOT_A_FONT 0x8046000aU

enum { MOST_FONTS = 9, WORK_SIZE = 560, READER_SIZE = 12, LIBRARY_BLOCKS = 4, FILE_MICROSECONDS = 1000 };
enum { MOST_BLOCKS = 2 * MOST_FONTS + LIBRARY_BLOCKS };

typedef enum errand_kind { RELEASE, NEW_LIBRARY, FONT_IN_MEMORY, FONT_FROM_FILE } errand_kind;

/* Each block is a size until it has been allocated, and an address from then on. */
typedef struct errand {
    psp_object object;
    errand_kind kind;
    uint32_t library; /* or the parameters of a new one */
    uint32_t font, error_address;
    uint32_t blocks[MOST_BLOCKS], count, done;
    char path[PSP_PATH_SIZE];
} errand;

static const psp_object_type errand_object = {
    .name = "font errand",
    .size = sizeof(errand),
    .fields = (const psp_field[]){PSP_NUMBER(errand, kind),
                                  PSP_NUMBER(errand, library),
                                  PSP_NUMBER(errand, font),
                                  PSP_NUMBER(errand, error_address),
                                  PSP_NUMBERS(errand, blocks),
                                  PSP_NUMBER(errand, count),
                                  PSP_NUMBER(errand, done),
                                  PSP_TEXT(errand, path),
                                  {0}},
};

static uint32_t capacity_of(const psp_font_library *library)
{
    return RTR_MIN(library->capacity, (uint32_t)MOST_FONTS);
}

static uint32_t set_up_library(psp_machine *psp, const errand *job)
{
    psp_font_library library = {.fonts = job->blocks[1],
                                .work = job->blocks[2],
                                .resolutions = {PSP_FONT_RESOLUTION, PSP_FONT_RESOLUTION},
                                .system_font_count = PSP_SYSTEM_FONT_COUNT,
                                .system_fonts = job->blocks[3],
                                .fallback = '_'};
    psp_read(psp, job->library, &library, offsetof(psp_font_library, fonts));
    library.capacity = capacity_of(&library);
    psp_write(psp, job->blocks[0], &library, sizeof library);
    psp_fill(psp, library.fonts, 0, library.capacity * (uint32_t)sizeof(psp_font));
    return psp_return_after(psp, FILE_MICROSECONDS, job->blocks[0]);
}

static uint32_t set_up_font(psp_machine *psp, const errand *job)
{
    psp_font font = psp_font_at(psp, job->font);
    font.is_open = true;
    memcpy(font.blocks, job->blocks, sizeof font.blocks);
    font.data = job->kind == FONT_FROM_FILE ? job->blocks[1] : font.data;
    psp_write(psp, job->font, &font, sizeof font);
    psp_path path;
    uint8_t *bytes = job->kind == FONT_FROM_FILE ? psp_writable(psp, font.data, font.size) : NULL;
    if (!bytes || psp_path_resolve(psp, job->path, &path))
        return job->font;
    psp_file_read(psp, &path, 0, bytes, font.size);
    return psp_return_after(psp, FILE_MICROSECONDS, job->font);
}

static void take_block(psp_machine *psp, uint32_t uid, uint32_t address);
static const psp_handler block_handler = {"font block", take_block};

/* Gives the system call's result once there is no more to do. */
static uint32_t go_on(psp_machine *psp, errand *job)
{
    if (job->done < RTR_MIN(job->count, (uint32_t)MOST_BLOCKS)) {
        psp_font_library library = {0};
        psp_read(psp, job->library, &library, offsetof(psp_font_library, file_callbacks));
        psp_call_guest(psp, &(psp_guest_call){.function = job->kind == RELEASE ? library.release : library.allocate,
                                              .arguments = {library.user, job->blocks[job->done]},
                                              .done = &block_handler,
                                              .done_argument = job->object.uid});
        return 0;
    }
    uint32_t result = job->kind == RELEASE       ? 0
                      : job->kind == NEW_LIBRARY ? set_up_library(psp, job)
                                                 : set_up_font(psp, job);
    psp_object_destroy(psp, &errand_object, job);
    return result;
}

static void take_block(psp_machine *psp, uint32_t uid, uint32_t address)
{
    errand *job = psp_object_find(psp, &errand_object, uid);
    if (!job || job->done >= MOST_BLOCKS)
        return;
    if (job->kind == RELEASE || address || !job->blocks[job->done]) {
        job->blocks[job->done++] = address;
    } else {
        psp_font_report(psp, job->error_address, ERROR_NO_MEMORY);
        job->kind = RELEASE;
        job->count = job->done;
        job->done = 0;
    }
    psp_set_result(psp, go_on(psp, job));
}

static uint32_t begin(psp_machine *psp, errand plan)
{
    errand *job = psp_object_create(psp, &errand_object, NULL);
    psp_font_report(psp, plan.error_address, job ? 0 : ERROR_NO_MEMORY);
    if (!job)
        return 0;
    plan.object = job->object;
    *job = plan;
    return go_on(psp, job);
}

static uint32_t new_library(psp_machine *psp, uint32_t parameters, uint32_t error_address)
{
    psp_font_library wanted = {0};
    psp_read(psp, parameters, &wanted, offsetof(psp_font_library, fonts));
    if (!wanted.allocate || !wanted.release)
        return psp_font_report(psp, error_address, PSP_FONT_ERROR_ARGUMENT);
    uint32_t fonts = capacity_of(&wanted);
    return begin(psp, (errand){.kind = NEW_LIBRARY,
                               .library = parameters,
                               .error_address = error_address,
                               .blocks = {sizeof wanted, fonts * (uint32_t)sizeof(psp_font), fonts * WORK_SIZE,
                                          PSP_SYSTEM_FONT_COUNT * sizeof(psp_font_style)},
                               .count = LIBRARY_BLOCKS});
}

/* The handle of an open font with this source, or with a source of 0, a free handle. 0 when there is none. */
static uint32_t find_handle(psp_machine *psp, uint32_t library_address, uint32_t source)
{
    psp_font_library library = psp_font_library_at(psp, library_address);
    for (uint32_t i = 0; i < capacity_of(&library); i++) {
        uint32_t handle = library.fonts + i * (uint32_t)sizeof(psp_font);
        psp_font font = psp_font_at(psp, handle);
        if (source ? font.is_open && font.source == source : !font.is_open)
            return handle;
    }
    return 0;
}

static uint32_t open_font(psp_machine *psp, psp_font font, errand plan)
{
    uint32_t twin = find_handle(psp, font.library, font.source);
    plan.library = font.library;
    plan.font = find_handle(psp, font.library, 0);
    if (!plan.font)
        return psp_font_report(psp, plan.error_address, ERROR_TOO_MANY);
    if (twin)
        font = psp_font_at(psp, twin);
    psp_write(psp, plan.font, &font, sizeof font);
    return twin ? psp_font_report(psp, plan.error_address, 0) + plan.font : begin(psp, plan);
}

static uint32_t open_in_memory(psp_machine *psp, uint32_t library, uint32_t data, uint32_t length,
                               uint32_t error_address)
{
    uint32_t size = RTR_MIN(length, psp_memory_extent(data));
    if (!library || !size)
        return psp_font_report(psp, error_address, library ? PSP_FONT_ERROR_ARGUMENT : PSP_FONT_ERROR_NO_LIBRARY);
    if (!psp_pgf_is_font((psp_pgf){psp_memory_read(psp->memory, data, size), size}))
        return psp_font_report(psp, error_address, ERROR_NOT_A_FONT);
    return open_font(
        psp, (psp_font){.library = library, .source = data, .data = data, .size = size},
        (errand){.kind = FONT_IN_MEMORY, .error_address = error_address, .blocks = {READER_SIZE}, .count = 1});
}

/* Whatever the mode, the whole file is read at once, and not through the program's callbacks. */
static uint32_t open_named(psp_machine *psp, uint32_t library, const char *name, uint32_t error_address)
{
    psp_path path;
    psp_file_info info;
    if (!library || !name)
        return psp_font_report(psp, error_address, library ? PSP_FONT_ERROR_ARGUMENT : PSP_FONT_ERROR_NO_LIBRARY);
    if (psp_path_resolve(psp, name, &path) || psp_file_stat(psp, &path, &info) || !info.size ||
        info.size > PSP_RAM_SIZE)
        return psp_return_after(psp, FILE_MICROSECONDS, psp_font_report(psp, error_address, ERROR_NO_FILE));
    errand plan = {.kind = FONT_FROM_FILE,
                   .error_address = error_address,
                   .blocks = {READER_SIZE, (uint32_t)info.size},
                   .count = 2};
    snprintf(plan.path, sizeof plan.path, "%s", name);
    return open_font(psp, (psp_font){.library = library, .source = psp_nid(name) | 1, .size = (uint32_t)info.size},
                     plan);
}

PSP_ANSWER_TO(open_file, (library, name, mode, error_address),
              open_named(psp, library, psp_text(psp, name), error_address))

static uint32_t open_system_font(psp_machine *psp, uint32_t library, uint32_t index, uint32_t mode PSP_UNUSED,
                                 uint32_t error_address)
{
    if (!library || index >= PSP_SYSTEM_FONT_COUNT)
        return psp_font_report(psp, error_address, library ? PSP_FONT_ERROR_ARGUMENT : PSP_FONT_ERROR_NO_LIBRARY);
    if (psp->revision < PSP_REVISION_2) {
        psp_unimplemented(psp, "a font of the firmware");
        return psp_font_report(psp, error_address, ERROR_NO_FILE);
    }
    char name[PSP_PATH_SIZE];
    snprintf(name, sizeof name, "flash0:/font/%s", psp_system_font(index).file);
    return open_named(psp, library, name, error_address);
}

/* Adds the font's blocks to the plan, unless another handle still uses them. */
static void close_handle(psp_machine *psp, uint32_t handle, errand *plan)
{
    psp_font font = psp_font_at(psp, handle);
    psp_write32(psp, handle + (uint32_t)offsetof(psp_font, is_open), false);
    for (size_t i = 0; i < RTR_COUNT(font.blocks); i++)
        if (font.is_open && font.blocks[i] && !find_handle(psp, font.library, font.source))
            plan->blocks[plan->count++] = font.blocks[i];
}

static uint32_t close_font(psp_machine *psp, uint32_t font)
{
    if (!font)
        return PSP_FONT_ERROR_ARGUMENT;
    errand plan = {.kind = RELEASE, .library = psp_font_at(psp, font).library};
    close_handle(psp, font, &plan);
    return begin(psp, plan);
}

static uint32_t end_library(psp_machine *psp, uint32_t address)
{
    if (!address)
        return PSP_FONT_ERROR_NO_LIBRARY;
    psp_font_library library = psp_font_library_at(psp, address);
    errand plan = {.kind = RELEASE, .library = address};
    for (uint32_t i = 0; i < capacity_of(&library); i++)
        close_handle(psp, library.fonts + i * (uint32_t)sizeof(psp_font), &plan);
    uint32_t own[LIBRARY_BLOCKS] = {library.system_fonts, library.fonts, library.work, address};
    memcpy(plan.blocks + plan.count, own, sizeof own);
    plan.count += LIBRARY_BLOCKS;
    psp_write32(psp, address + (uint32_t)offsetof(psp_font_library, system_font_count), 0);
    return begin(psp, plan);
}

static const psp_function functions[] = {
    {"sceFontNewLib", PSP_RUN(new_library), 2, PSP_IN_THREAD, 0},
    {"sceFontDoneLib", PSP_RUN(end_library), 1, PSP_IN_THREAD, 0},
    {"sceFontOpen", PSP_RUN(open_system_font), 4, PSP_IN_THREAD, 0},
    {"sceFontOpenUserMemory", PSP_RUN(open_in_memory), 4, PSP_IN_THREAD, 0},
    {"sceFontOpenUserFile", PSP_RUN(open_file), 4, PSP_IN_THREAD, 0},
    {"sceFontClose", PSP_RUN(close_font), 1, PSP_IN_THREAD, 0},
    {0},
};

const psp_library psp_font_handles_library = {
    .name = "font_handles",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&errand_object, NULL},
    .handlers = (const psp_handler *const[]){&block_handler, NULL},
};
