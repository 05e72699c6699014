/* sceGe_user: the calls that feed and question the queue of display lists. */
#include "engine/psp/devices/columns.h"
#include "engine/psp/devices/ge_memory.h"
#include "engine/psp/devices/ge_queue.h"

enum { SYNC_WAIT, SYNC_PEEK };
enum { REPORT_DONE, REPORT_QUEUED, REPORT_DRAWING, REPORT_STALLED, REPORT_PAUSED };
enum { BREAK_PAUSE, BREAK_DISCARD };
enum { STRICT_SDK = 0x02000000, STACK_LIMIT = 256, BREAK_PARAMETER_SIZE = 16, DEFAULT_TRANSLATION = 0x400 };

/* PspGeListArgs. */
typedef struct list_options {
    uint32_t size, context, stack_count, stack_address;
} list_options;

static const psp_field cursor_fields[] = {PSP_NUMBER(ge_cursor, next),
                                          PSP_NUMBER(ge_cursor, stall),
                                          PSP_NUMBER(ge_cursor, offset),
                                          PSP_NUMBER(ge_cursor, depth),
                                          PSP_NUMBERS(ge_cursor, returns),
                                          PSP_NUMBERS(ge_cursor, return_offsets),
                                          {0}};
static const psp_field frame_fields[] = {
    PSP_NUMBER(psp_list_frame, next), PSP_NUMBER(psp_list_frame, offset), PSP_NUMBER(psp_list_frame, base), {0}};
static const psp_field list_fields[] = {PSP_NUMBER(psp_list, status),
                                        PSP_STRUCT(psp_list, cursor, cursor_fields),
                                        PSP_NUMBER(psp_list, callbacks),
                                        PSP_NUMBER(psp_list, context),
                                        PSP_NUMBER(psp_list, stack_address),
                                        PSP_NUMBER(psp_list, signal),
                                        PSP_NUMBER(psp_list, depth),
                                        PSP_STRUCTS(psp_list, stack, frame_fields),
                                        PSP_BOOL(psp_list, started),
                                        PSP_NUMBER(psp_list, entry),
                                        {0}};
static const psp_field callback_fields[] = {PSP_NUMBER(psp_ge_callbacks, signal),
                                            PSP_NUMBER(psp_ge_callbacks, signal_argument),
                                            PSP_NUMBER(psp_ge_callbacks, finish),
                                            PSP_NUMBER(psp_ge_callbacks, finish_argument),
                                            PSP_NUMBER(psp_ge_callbacks, gp),
                                            PSP_BOOL(psp_ge_callbacks, used),
                                            {0}};
static const psp_field fields[] = {PSP_STRUCTS(psp_ge, lists, list_fields),
                                   PSP_BYTES(psp_ge, order),
                                   PSP_NUMBER(psp_ge, queued),
                                   PSP_NUMBER(psp_ge, next_index),
                                   PSP_STRUCTS(psp_ge, callbacks, callback_fields),
                                   PSP_NUMBER(psp_ge, position),
                                   PSP_NUMBER(psp_ge, offset),
                                   PSP_NUMBER(psp_ge, busy_until),
                                   PSP_BOOL(psp_ge, held),
                                   PSP_BOOL(psp_ge, in_old_handler),
                                   PSP_NUMBER(psp_ge, translation),
                                   PSP_NUMBER(psp_ge, list_total),
                                   PSP_NUMBER(psp_ge, primitive_total),
                                   {0}};

static psp_list *find_list(psp_ge *ge, uint32_t id)
{
    uint32_t index = id - PSP_GE_FIRST_ID;
    return index < PSP_GE_LIST_COUNT && ge->lists[index].status != PSP_LIST_FREE ? &ge->lists[index] : NULL;
}

/* Ids are given in rotation. A finished list keeps its own until drawing is synced, unless no other is left. */
static psp_list *take_free_list(psp_ge *ge)
{
    for (uint32_t i = 0; i < 2 * PSP_GE_LIST_COUNT && ge->queued < PSP_GE_LIST_COUNT; i++) {
        psp_list *list = &ge->lists[ge->next_index++ % PSP_GE_LIST_COUNT];
        if (list->status == (i < PSP_GE_LIST_COUNT ? PSP_LIST_FREE : PSP_LIST_DONE))
            return list;
    }
    return NULL;
}

static bool shares_with_queued(const psp_ge *ge, uint32_t address, uint32_t stack_address)
{
    for (uint32_t i = 0; i < ge->queued; i++) {
        const psp_list *other = &ge->lists[ge->order[i]];
        if (other->entry == address || (stack_address && other->stack_address == stack_address))
            return true;
    }
    return false;
}

static uint32_t enqueue(psp_machine *psp, uint32_t commands, uint32_t stall, uint32_t callbacks,
                        uint32_t options_address, bool at_head)
{
    psp_ge *ge = psp_ge_of(psp);
    uint32_t address = commands & GE_ADDRESS_MASK;
    if ((commands | stall) % 4 || !psp_is_mapped(address, 4))
        return PSP_ERROR_INVALID_POINTER;
    list_options options = {0};
    if (options_address)
        psp_read(psp, options_address, &options, sizeof options);
    if (options.size < sizeof options)
        options.stack_count = options.stack_address = 0;
    if (options.stack_count >= STACK_LIMIT)
        return PSP_ERROR_INVALID_SIZE;
    if (psp->sdk_version >= STRICT_SDK && shares_with_queued(ge, address, options.stack_address))
        return PSP_ERROR_BUSY;
    psp_list *head = psp_ge_head(ge);
    if (at_head && head && head->status != PSP_LIST_PAUSED)
        return PSP_ERROR_INVALID_VALUE;
    psp_list *list = take_free_list(ge);
    if (!list)
        return PSP_ERROR_EXHAUSTED;
    *list = (psp_list){.status = at_head ? PSP_LIST_PAUSED : PSP_LIST_QUEUED,
                       .cursor = {.next = address, .stall = stall & GE_ADDRESS_MASK},
                       .entry = address,
                       .callbacks = callbacks,
                       .context = options.context,
                       .stack_address = options.stack_address};
    if (at_head && head && !head->started)
        head->status = PSP_LIST_QUEUED;
    if (at_head)
        memmove(ge->order + 1, ge->order, ge->queued);
    ge->order[at_head ? 0 : ge->queued] = (uint8_t)(list - ge->lists);
    ge->queued++;
    ge->list_total++;
    if (!head && !at_head)
        psp_ge_start(psp);
    return psp_list_id(ge, list);
}

static uint32_t enqueue_last(psp_machine *psp, uint32_t commands, uint32_t stall, uint32_t callbacks,
                             uint32_t options_address)
{
    return enqueue(psp, commands, stall, callbacks, options_address, false);
}

static uint32_t enqueue_first(psp_machine *psp, uint32_t commands, uint32_t stall, uint32_t callbacks,
                              uint32_t options_address)
{
    return enqueue(psp, commands, stall, callbacks, options_address, true);
}

static uint32_t dequeue(psp_machine *psp, uint32_t id)
{
    psp_list *list = find_list(psp_ge_of(psp), id);
    if (!list)
        return PSP_ERROR_INVALID_ID;
    if (list->started)
        return PSP_ERROR_BUSY;
    psp_ge_remove(psp, list, PSP_LIST_FREE);
    return 0;
}

static uint32_t update_stall(psp_machine *psp, uint32_t id, uint32_t stall)
{
    psp_list *list = find_list(psp_ge_of(psp), id);
    if (!list)
        return PSP_ERROR_INVALID_ID;
    if (list->status == PSP_LIST_DONE)
        return PSP_ERROR_ALREADY;
    list->cursor.stall = stall & GE_ADDRESS_MASK;
    psp_ge_advance(psp);
    return 0;
}

static uint32_t report_progress(const psp_ge *ge, const psp_list *list)
{
    return list->cursor.stall == ge->position && !ge->held ? REPORT_STALLED : REPORT_DRAWING;
}

static uint32_t sync_list(psp_machine *psp, uint32_t id, uint32_t mode)
{
    psp_ge *ge = psp_ge_of(psp);
    psp_list *list = find_list(ge, id);
    if (id - PSP_GE_FIRST_ID >= PSP_GE_LIST_COUNT)
        return PSP_ERROR_INVALID_ID;
    if (mode > SYNC_PEEK)
        return PSP_ERROR_INVALID_MODE;
    if (mode == SYNC_WAIT && (psp_check_can_wait(psp) || (list && list->status != PSP_LIST_DONE)))
        return psp_block(psp, &(psp_wait){.type = &psp_list_wait, .id = id});
    if (!list)
        return mode == SYNC_WAIT ? 0 : PSP_ERROR_INVALID_ID;
    if (list->status == PSP_LIST_RUNNING)
        return ge->in_old_handler ? REPORT_PAUSED : report_progress(ge, list);
    return list->status == PSP_LIST_QUEUED   ? REPORT_QUEUED
           : list->status == PSP_LIST_PAUSED ? REPORT_PAUSED
                                             : REPORT_DONE;
}

static uint32_t sync_drawing(psp_machine *psp, uint32_t mode)
{
    psp_ge *ge = psp_ge_of(psp);
    if (mode > SYNC_PEEK)
        return PSP_ERROR_INVALID_MODE;
    if (mode == SYNC_PEEK)
        return ge->queued ? report_progress(ge, psp_ge_head(ge)) : REPORT_DONE;
    if (ge->queued || psp_check_can_wait(psp))
        return psp_block(psp, &(psp_wait){.type = &psp_drawing_wait});
    psp_ge_free_finished(ge);
    return 0;
}

static uint32_t break_drawing(psp_machine *psp, uint32_t mode, uint32_t parameters)
{
    psp_ge *ge = psp_ge_of(psp);
    psp_list *list = psp_ge_head(ge);
    if (mode > BREAK_DISCARD)
        return PSP_ERROR_INVALID_MODE;
    if (!psp_is_user_range(parameters, BREAK_PARAMETER_SIZE))
        return PSP_ERROR_PRIVILEGED;
    if (!list)
        return PSP_ERROR_ALREADY;
    if (mode == BREAK_DISCARD) {
        psp_ge_release(psp);
        while (ge->queued)
            psp_ge_remove(psp, psp_ge_head(ge), PSP_LIST_FREE);
        psp_ge_free_finished(ge);
        return 0;
    }
    if (list->status != PSP_LIST_RUNNING)
        return PSP_ERROR_BUSY;
    /* A list that has been drawn up to an END takes it again when it goes on. */
    if (ge->held && psp_read32(psp, list->cursor.next - 4) >> GE_COMMAND_SHIFT == GE_END)
        list->cursor.next -= 4;
    psp_ge_release(psp);
    list->status = PSP_LIST_PAUSED;
    list->entry = list->cursor.next;
    ge->position = 0;
    return psp_list_id(ge, list);
}

static uint32_t continue_drawing(psp_machine *psp)
{
    const psp_list *list = psp_ge_head(psp_ge_of(psp));
    if (list && list->status == PSP_LIST_RUNNING)
        return psp->sdk_version >= STRICT_SDK ? PSP_ERROR_ALREADY : UINT32_MAX;
    psp_ge_start(psp);
    return 0;
}

static uint32_t set_callbacks(psp_machine *psp, uint32_t address)
{
    for (uint32_t index = 0; index < PSP_GE_CALLBACK_COUNT; index++) {
        psp_ge_callbacks *callbacks = &psp_ge_of(psp)->callbacks[index];
        if (callbacks->used)
            continue;
        *callbacks = (psp_ge_callbacks){.gp = psp->cpu.context.r[PSP_GP], .used = true};
        psp_read(psp, address, callbacks, offsetof(psp_ge_callbacks, gp));
        return index;
    }
    return PSP_ERROR_EXHAUSTED;
}

static uint32_t unset_callbacks(psp_machine *psp, uint32_t id)
{
    if (id >= PSP_GE_CALLBACK_COUNT)
        return PSP_ERROR_INVALID_ID;
    psp_ge_of(psp)->callbacks[id] = (psp_ge_callbacks){0};
    return 0;
}

static bool is_running(psp_machine *psp)
{
    const psp_list *list = psp_ge_head(psp_ge_of(psp));
    return list && list->status == PSP_LIST_RUNNING;
}

static uint32_t save_context(psp_machine *psp, uint32_t address)
{
    if (is_running(psp))
        return UINT32_MAX;
    psp_ge_save_context(psp, address);
    return 0;
}

static uint32_t restore_context(psp_machine *psp, uint32_t address)
{
    if (is_running(psp))
        return PSP_ERROR_BUSY;
    psp_ge_restore_context(psp, address);
    return 0;
}

static uint32_t get_command(psp_machine *psp, uint32_t command)
{
    if (command >= GE_COMMAND_COUNT)
        return PSP_ERROR_INVALID_INDEX;
    return ge_get_command(psp_ge_of(psp)->engine, (uint8_t)command);
}

static uint32_t get_matrix(psp_machine *psp, uint32_t matrix, uint32_t address)
{
    if (matrix >= GE_MATRIX_COUNT)
        return PSP_ERROR_INVALID_INDEX;
    uint32_t values[GE_MATRIX_MAX_SIZE];
    size_t count = ge_get_matrix(psp_ge_of(psp)->engine, matrix, values);
    psp_write(psp, address, values, (uint32_t)(count * sizeof *values));
    return 0;
}

static uint32_t get_stack(psp_machine *psp, uint32_t level, uint32_t address)
{
    const psp_list *list = psp_ge_head(psp_ge_of(psp));
    if (!list)
        return 0;
    uint32_t depth = RTR_MIN(list->depth, (uint32_t)PSP_GE_STACK_DEPTH);
    if ((int32_t)level >= (int32_t)depth)
        return PSP_ERROR_INVALID_INDEX;
    if (level < depth && address) {
        const psp_list_frame *frame = &list->stack[level];
        uint32_t words[] = {0, frame->next, frame->offset, 0, 0, 0, 0, frame->base};
        psp_write(psp, address, words, sizeof words);
    }
    return depth;
}

PSP_ANSWER(get_vram_address, PSP_VRAM_BASE)
PSP_ANSWER(get_vram_size, PSP_VRAM_SIZE)

static uint32_t set_translation(psp_machine *psp, uint32_t width)
{
    uint32_t previous = psp_ge_of(psp)->translation;
    if (width && (!psp_is_within(width, 0x200, 0x1000) || width & (width - 1)))
        return PSP_ERROR_INVALID_VALUE;
    psp_ge_of(psp)->translation = width;
    return previous;
}

static bool open_ge(psp_machine *psp, const rtr_machine_desc *desc PSP_UNUSED, rtr_error *error)
{
    psp_ge_of(psp)->translation = DEFAULT_TRANSLATION;
    return psp_ge_create_engine(psp, &psp_ge_of(psp)->engine, error);
}

static void close_ge(psp_machine *psp)
{
    ge_destroy(psp_ge_of(psp)->engine);
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    psp_ge_of(psp)->list_column = rtr_writer_add_signal(writer, PSP_COLUMN_LISTS);
    psp_ge_of(psp)->primitive_column = rtr_writer_add_signal(writer, PSP_COLUMN_PRIMITIVES);
}

static void end_frame(psp_machine *psp)
{
    const psp_ge *ge = psp_ge_of(psp);
    ge_flush(ge->engine);
    psp_ge_note_writes(psp);
    if (!psp->writer)
        return;
    rtr_writer_set(psp->writer, ge->list_column, ge->list_total);
    rtr_writer_set(psp->writer, ge->primitive_column, ge->primitive_total);
}

static void save(psp_machine *psp, msgpack_packer *packer)
{
    ge_save(psp_ge_of(psp)->engine, packer);
}

static bool load(psp_machine *psp, const msgpack_object *saved, rtr_error *error)
{
    psp_ge *ge = psp_ge_of(psp);
    bool sound = ge->queued <= PSP_GE_LIST_COUNT;
    for (uint32_t i = 0; sound && i < ge->queued; i++)
        sound = ge->order[i] < PSP_GE_LIST_COUNT;
    if (!sound)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the queue of display lists is out of range");
    psp_ge_note_writes(psp);
    return ge_load(ge->engine, saved, error);
}

static const psp_function functions[] = {
    {"sceGeListEnQueue", PSP_RUN(enqueue_last), 4, 0, 0},
    {"sceGeListEnQueueHead", PSP_RUN(enqueue_first), 4, 0, 0},
    {"sceGeListDeQueue", PSP_RUN(dequeue), 1, 0, 0},
    {"sceGeListUpdateStallAddr", PSP_RUN(update_stall), 2, 0, 0},
    {"sceGeListSync", PSP_RUN(sync_list), 2, 0, 0},
    {"sceGeDrawSync", PSP_RUN(sync_drawing), 1, 0, 0},
    {"sceGeBreak", PSP_RUN(break_drawing), 2, 0, 0},
    {"sceGeContinue", PSP_RUN(continue_drawing), 0, 0, 0},
    {"sceGeSetCallback", PSP_RUN(set_callbacks), 1, 0, 0},
    {"sceGeUnsetCallback", PSP_RUN(unset_callbacks), 1, 0, 0},
    {"sceGeSaveContext", PSP_RUN(save_context), 1, 0, 0},
    {"sceGeRestoreContext", PSP_RUN(restore_context), 1, 0, 0},
    {"sceGeGetCmd", PSP_RUN(get_command), 1, 0, 0},
    {"sceGeGetMtx", PSP_RUN(get_matrix), 2, 0, 0},
    {"sceGeGetStack", PSP_RUN(get_stack), 2, 0, 0},
    {"sceGeEdramGetAddr", PSP_RUN(get_vram_address), 0, 0, 0},
    {"sceGeEdramGetSize", PSP_RUN(get_vram_size), 0, 0, 0},
    {"sceGeEdramSetAddrTranslation", PSP_RUN(set_translation), 1, 0, 0},
    {0},
};

const psp_library psp_ge_library = {
    .name = "ge",
    .functions = functions,
    .state_size = sizeof(psp_ge),
    .state_fields = fields,
    .wait_types = (const psp_wait_type *const[]){&psp_list_wait, &psp_drawing_wait, NULL},
    .handlers = (const psp_handler *const[]){&psp_ge_timer, &psp_ge_interrupt, &psp_ge_resume, NULL},
    .open = open_ge,
    .close = close_ge,
    .attach = attach,
    .end_frame = end_frame,
    .save = save,
    .load = load,
};
