/* The targets for what our machines load. What loads is also run, since a bad value may do its harm only then. */
#include "engine/consoles.h"
#include "engine/libretro/psx_printf.h"
#include "engine/machine.h"
#include "engine/psp/devices/disc/catalog.h"
#include "engine/psp/devices/media/mp3_decoder.h"
#include "engine/psp/devices/media/mp3_frames.h"
#include "engine/psp/loader/loader.h"
#include "engine/psp/loader/packed.h"
#include "replay/archives/unpack.h"
#include "replay/game_hash/game_hash.h"
#include "tests/fuzz/targets.h"
#include "trace/base/hash.h"
#include "trace/read/inspect.h"

enum { STATE_FRAMES = 3, CYCLES_PER_FRAME = 20000, RUN_ONE_IN = 16 };

#define GOLDEN SOURCE_FOLDER "/tests/golden/1/"

/* A PSP runs only the end of each frame, since a whole one can take most of a second here. */
static bool run_frames(rtr_machine *machine, int frames)
{
    psp_machine *psp = strcmp(machine->type->name, "psp") == 0 ? (psp_machine *)machine : NULL;
    rtr_writer *writer;
    bool ok = rtr_writer_create_blank(&writer, &fuzz_error) && machine->type->attach(machine, writer, &fuzz_error);
    for (int frame = 0; ok && frame < frames; frame++) {
        if (psp)
            psp->cycles = RTR_MAX(psp->cycles, (psp->frame + 1) * PSP_FRAME_CYCLES - CYCLES_PER_FRAME);
        ok = machine->type->run_frame(machine, &(rtr_input){.ports[0].buttons = RTR_BUTTON_RIGHT}, &fuzz_error);
    }
    machine->type->attach(machine, NULL, &fuzz_error);
    rtr_writer_abandon(writer);
    return ok;
}

size_t fuzz_psp_memory_end(void)
{
    return sizeof "\x85\xa3psp\x01\xa6memory\xc6SIZE" - 1 + PSP_MEMORY_SIZE;
}

/* The input takes the place of all but the memory in the golden PSP state. */
static const rtr_buffer *with_psp_memory(const uint8_t *bytes, size_t size)
{
    static rtr_buffer state;
    rtr_trace *trace;
    if (!state.size && rtr_trace_open(GOLDEN "square-cut.rtr", &trace, &fuzz_error)) {
        rtr_trace_read_event(trace, "keyframe", rtr_trace_first_frame(trace), &(uint64_t){0}, &state, &fuzz_error);
        rtr_trace_close(trace);
    }
    state.size = fuzz_psp_memory_end();
    rtr_buffer_put(&state, bytes, size);
    return &state;
}

bool fuzz_savestates(const uint8_t *bytes, size_t size)
{
    bool is_psp = size && *bytes == (0xa0 | strlen("machine"));
    const rtr_buffer *state =
        is_psp ? with_psp_memory(bytes, size) : &(rtr_buffer){.data = (uint8_t *)bytes, .size = size};
    rtr_machine *machine;
    if (!rtr_machine_open(&(rtr_machine_desc){.content = is_psp ? GOLDEN "square.elf" : GOLDEN "bricks.bin"}, &machine,
                          &fuzz_error))
        return false;
    bool accepted =
        machine->type->load_state(machine, state->data, state->size, &fuzz_error) && run_frames(machine, STATE_FRAMES);
    machine->type->close(machine);
    return accepted;
}

/* A fresh PSP is slow to make, so most programs are only loaded, into one that is kept. */
bool fuzz_executables(const uint8_t *bytes, size_t size)
{
    static rtr_machine *kept;
    psp_module *module;
    if (!kept && rtr_machine_open(&(rtr_machine_desc){.content = GOLDEN "square.elf"}, &kept, &fuzz_error))
        psp_module_unload((psp_machine *)kept, psp_object_at((psp_machine *)kept, &psp_module_object, 0));
    if (!psp_module_load((psp_machine *)kept, bytes, size, PSP_PARTITION_USER, PSP_PLACE_LOW, &module, &fuzz_error))
        return false;
    psp_module_unload((psp_machine *)kept, module);
    if (rtr_hash(bytes, size) % RUN_ONE_IN)
        return true;
    rtr_machine *machine;
    if (!rtr_machine_open(&(rtr_machine_desc){.content = fuzz_file("input.prx", bytes, size), .core = "psp"}, &machine,
                          &fuzz_error))
        return false;
    bool accepted = run_frames(machine, 2);
    machine->type->close(machine);
    return accepted;
}

/* The first byte is the count of segments. */
bool fuzz_packed_relocations(const uint8_t *bytes, size_t size)
{
    if (!size)
        return false;
    psp_packed_table table = psp_packed_open(bytes + 1, size - 1, *bytes);
    for (psp_packed_relocation each; psp_packed_next(&table, &each);)
        if (each.kind > PSP_PACKED_CALL || each.place_segment >= *bytes || each.value_segment >= *bytes)
            abort();
    return !table.stream.failed;
}

/* Whatever the frames are, what they leave must be something that a savestate may hold. */
bool fuzz_mp3(const uint8_t *bytes, size_t size)
{
    psp_mp3_history history = {0};
    while (size >= PSP_MP3_HEADER_SIZE) {
        psp_mp3_frame frame = psp_mp3_parse_header(__builtin_bswap32((uint32_t)rtr_load_le(bytes, 4)));
        if (!frame.size || frame.size > size)
            return false;
        int16_t samples[2 * PSP_MP3_FRAME_SAMPLES];
        psp_mp3_decode_frame(&history, bytes, frame.size, samples);
        if (!psp_mp3_history_is_possible(&history))
            abort();
        bytes += frame.size;
        size -= frame.size;
    }
    return true;
}

bool fuzz_discs(const uint8_t *bytes, size_t size)
{
    psp_image *image;
    psp_catalog catalog = {0};
    if (!psp_image_open(fuzz_file("input.cso", bytes, size), &image, &fuzz_error))
        return false;
    bool accepted = psp_catalog_read(image, &catalog, &fuzz_error);
    for (size_t i = 0; accepted && i < catalog.count; i++) {
        uint8_t start[3 * RTR_ISO_SECTOR_SIZE];
        const psp_disc_entry *entry = &catalog.items[i];
        psp_catalog_find(&catalog, entry->path);
        psp_image_read(image, (uint64_t)entry->sector * RTR_ISO_SECTOR_SIZE, start, RTR_MIN(entry->size, sizeof start),
                       &fuzz_error);
    }
    psp_catalog_free(&catalog);
    psp_image_close(image);
    return accepted;
}

bool fuzz_archives(const uint8_t *bytes, size_t size)
{
    rtr_unpacked content;
    bool accepted = rtr_content_unpack(fuzz_file("input.zip", bytes, size), NULL, &content, &fuzz_error);
    rtr_unpacked_free(&content);
    return accepted;
}

bool fuzz_headers(const uint8_t *bytes, size_t size)
{
    static const char *const consoles[] = {"nds", "arduboy", "ps1", "pcecd", "pcfx", "neogeocd", "3do", "jaguarcd"};
    static const char *const names[] = {"input.bin", "input.cue"};
    char hash[RTR_GAME_HASH_TEXT];
    for (size_t name = 0; name < RTR_COUNT(names); name++) {
        const char *path = fuzz_file(names[name], bytes, size);
        for (size_t i = 0; i < RTR_COUNT(consoles); i++)
            rtr_game_hash(rtr_console_map_find(consoles[i]), path, hash, &fuzz_error);
    }
    return rtr_console_find(fuzz_file("input.bin", bytes, size), NULL, NULL) != NULL;
}

/* The bytes are the format, and the stack with its arguments as well. */
bool fuzz_ps1_printf(const uint8_t *bytes, size_t size)
{
    static uint8_t ram[PSX_RAM_SIZE];
    static const uint32_t registers[R_COUNT];
    size = RTR_MIN(size, sizeof ram);
    memcpy(ram, bytes, size);
    rtr_buffer text = {0};
    rtr_psx_print(&(rtr_psx_caller){registers, ram, ram}, PSX_CALL_PRINTF, &text);
    memset(ram, 0, size);
    bool printed = text.size != 0;
    rtr_buffer_free(&text);
    return printed;
}
