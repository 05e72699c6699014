/* The file is "PSPS", a version, the length of a JSON header, the header, and the sections that it lists, end to end,
 * each raw or gzipped. */
#include "trace/formats/pspstate/pspstate.h"

#include "trace/base/file.h"
#include "trace/base/reader.h"
#include "trace/model/names.h"

#include <jansson.h>
#include <string.h>
#include <zlib.h>

enum { LARGEST_FILE = 512 << 20, LARGEST_SECTION = 256 << 20, INFLATE_STEP = 1 << 20, GZIP_WINDOW = 16 + MAX_WBITS };
enum { KNOWN_VERSION = 1, WORD_SIZE = 4, BASE_RAM_SIZE = 32 << 20, FLOAT_REGISTERS = 32, VECTOR_REGISTERS = 128 };
enum { RAM, VRAM, SCRATCHPAD, REGISTERS, STATE, SECTION_COUNT };

static const char *const section_names[SECTION_COUNT] = {"ram", "vram", "scratchpad", "cpuregs", "state"};

static bool gunzip(rtr_reader packed, rtr_buffer *contents)
{
    z_stream stream = {.next_in = (Bytef *)packed.next, .avail_in = (uInt)packed.left};
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK && contents->size <= LARGEST_SECTION &&
           (stream.next_out = rtr_buffer_room(contents, INFLATE_STEP))) {
        stream.avail_out = INFLATE_STEP;
        status = inflate(&stream, Z_NO_FLUSH);
        contents->size = stream.total_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static bool read_header(rtr_reader *file, json_t **header, rtr_error *error)
{
    const uint8_t *magic = rtr_read_bytes(file, 4);
    if (!magic || memcmp(magic, "PSPS", 4) != 0)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "not a psp-js state: it does not begin with PSPS");
    uint64_t version = rtr_read_le(file, WORD_SIZE);
    rtr_reader text = rtr_read_section(file, rtr_read_le(file, WORD_SIZE));
    if (text.failed)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "cut short in its header");
    json_error_t problem;
    *header = json_loadb((const char *)text.next, text.left, 0, &problem);
    if (version != KNOWN_VERSION || json_integer_value(json_object_get(*header, "formatVersion")) > KNOWN_VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION, "from a newer psp-js: only version %d is known", KNOWN_VERSION);
    return *header || rtr_fail(error, RTR_ERROR_DAMAGED, "header, column %d: %s", problem.column, problem.text);
}

static bool read_sections(rtr_reader *file, json_t *header, rtr_buffer sections[SECTION_COUNT], rtr_error *error)
{
    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(header, "sections"), index, entry)
    {
        const char *name, *codec;
        json_int_t length;
        if (json_unpack(entry, "{s:s, s:s, s:I}", "name", &name, "codec", &codec, "len", &length) != 0)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "section %zu lacks a name, codec or length", index + 1);
        rtr_reader stored = rtr_read_section(file, (uint64_t)length);
        if (stored.failed)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "cut short in section '%s'", name);
        for (size_t i = 0; i < SECTION_COUNT; i++) {
            if (strcmp(name, section_names[i]) != 0 || sections[i].size)
                continue;
            if (strcmp(codec, "raw") == 0)
                rtr_buffer_put(&sections[i], stored.next, stored.left);
            else if (!gunzip(stored, &sections[i]) && !sections[i].failed)
                return rtr_fail(error, RTR_ERROR_DAMAGED,
                                "section '%s' is neither raw nor valid gzip of at most %d MiB", name,
                                LARGEST_SECTION >> 20);
            if (!rtr_buffer_check(&sections[i], error))
                return false;
        }
    }
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (!sections[i].size)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "section '%s' is missing", section_names[i]);
    return true;
}

/* RAM is where RetroAchievements and our own PSP have it. The others are at addresses that a program could use. */
static void add_memories(rtr_writer *writer, const rtr_buffer sections[SECTION_COUNT])
{
    const rtr_buffer *ram = &sections[RAM];
    rtr_writer_set_console(writer, "psp");
    rtr_writer_add_memory(writer, "ram", 0, ram->data, RTR_MIN(ram->size, BASE_RAM_SIZE));
    if (ram->size > BASE_RAM_SIZE)
        rtr_writer_add_memory(writer, "ram.extra", BASE_RAM_SIZE, ram->data + BASE_RAM_SIZE,
                              RTR_MIN(ram->size - BASE_RAM_SIZE, BASE_RAM_SIZE));
    else
        rtr_writer_add_area(writer, &(rtr_area){"ram.extra", RTR_AREA_NOTHING, BASE_RAM_SIZE, .size = BASE_RAM_SIZE});
    rtr_writer_add_memory(writer, "vram", 0x04000000, sections[VRAM].data, sections[VRAM].size);
    rtr_writer_add_memory(writer, "scratchpad", 0x40010000, sections[SCRATCHPAD].data, sections[SCRATCHPAD].size);
}

RTR_PRINTF(3) static void add_register(rtr_writer *writer, uint64_t value, const char *format, ...)
{
    char name[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    rtr_writer_set(writer, rtr_writer_add_signal(writer, name), (uint32_t)value);
}

static bool add_registers(rtr_writer *writer, const rtr_buffer sections[SECTION_COUNT], rtr_error *error)
{
    static const char *const general[] = {"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2",
                                          "t3",   "t4", "t5", "t6", "t7", "s0", "s1", "s2", "s3", "s4", "s5",
                                          "s6",   "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra"};
    static const char *const special[] = {"pc", "hi", "lo", "fcr31"};
    json_error_t problem;
    json_t *state = json_loadb((const char *)sections[STATE].data, sections[STATE].size, JSON_ALLOW_NUL, &problem);
    bool ok =
        state || rtr_fail(error, RTR_ERROR_DAMAGED, "section 'state', byte %d: %s", problem.position, problem.text);
    for (size_t i = 0; ok && i < RTR_COUNT(special); i++) {
        const json_t *value = json_object_get(json_object_get(state, "regs"), special[i]);
        ok = json_is_integer(value) || rtr_fail(error, RTR_ERROR_DAMAGED, "section 'state' has no %s", special[i]);
        add_register(writer, (uint64_t)json_integer_value(value), "cpu.%s", special[i]);
    }
    json_decref(state);
    rtr_reader words = rtr_reader_of(sections[REGISTERS].data, sections[REGISTERS].size);
    for (size_t i = 0; i < RTR_COUNT(general); i++)
        add_register(writer, rtr_read_le(&words, WORD_SIZE), "cpu.%s", general[i]);
    for (int i = 0; i < FLOAT_REGISTERS; i++)
        add_register(writer, rtr_read_le(&words, WORD_SIZE), "fpu.f%d", i);
    for (int i = 0; i < VECTOR_REGISTERS; i++)
        add_register(writer, rtr_read_le(&words, WORD_SIZE), "vfpu.%d", i);
    return ok && (!words.failed || rtr_fail(error, RTR_ERROR_DAMAGED, "section 'cpuregs' is too short"));
}

bool rtr_pspstate_read(const char *path, rtr_writer *writer, rtr_error *error)
{
    rtr_buffer contents = {0}, sections[SECTION_COUNT] = {0};
    json_t *header = NULL;
    bool ok = rtr_file_read(path, LARGEST_FILE, &contents, error);
    rtr_reader file = rtr_reader_of(contents.data, contents.size);
    ok = ok && ((read_header(&file, &header, error) && read_sections(&file, header, sections, error) &&
                 add_registers(writer, sections, error)) ||
                rtr_fail_in(error, "%s", path));
    if (ok) {
        const char *game = json_string_value(json_object_get(header, "gameId"));
        rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, "psp-js");
        rtr_writer_set_property(writer, RTR_PSPSTATE_KEY_NOTE, RTR_PSPSTATE_NOTE);
        if (game && *game)
            rtr_writer_set_property(writer, "psp.disc.id", game);
        add_memories(writer, sections);
        ok = rtr_writer_end_frame(writer, error);
    }
    json_decref(header);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        rtr_buffer_free(&sections[i]);
    rtr_buffer_free(&contents);
    return ok;
}
