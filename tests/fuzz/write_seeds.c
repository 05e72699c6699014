/* write_seeds FOLDER FILE...: turns traces and ISOs into the forms that the targets take, in FOLDER/TARGET/. */
#include "tests/fuzz/targets.h"
#include "tests/psp/cso.h"
#include "tests/replay/zip_file.h"
#include "trace/base/file.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

#include <stdlib.h>
#include <string.h>

static bool save(const char *folder, const char *target, const char *name, const uint8_t *bytes, size_t size)
{
    char *path = rtr_format("%s/%s/%s.seed", folder, target, rtr_path_name(name));
    bool ok = path && rtr_file_write(path, true, bytes, size, &fuzz_error);
    free(path);
    return ok;
}

static bool write_cso(const char *folder, const char *path)
{
    rtr_buffer iso = {0};
    if (!rtr_file_read(path, SIZE_MAX / 2, &iso, &fuzz_error))
        return false;
    rtr_buffer cso = compress_iso(iso.data, iso.size);
    bool ok = save(folder, "discs", path, cso.data, cso.size);
    rtr_buffer_free(&iso);
    rtr_buffer_free(&cso);
    return ok;
}

static bool write_parts(const char *folder, const char *path)
{
    rtr_trace *trace;
    rtr_buffer bytes = {0};
    if (!rtr_trace_open(path, &trace, &fuzz_error))
        return false;
    bool ok = fuzz_unseal(trace, &bytes) && save(folder, "traces", path, bytes.data, bytes.size);
    if (ok &&
        rtr_trace_read_event(trace, "keyframe", rtr_trace_last_frame(trace), &(uint64_t){0}, &bytes, &fuzz_error)) {
        size_t start = bytes.size > fuzz_psp_memory_end() ? fuzz_psp_memory_end() : 0;
        ok = save(folder, "savestates", path, bytes.data + start, bytes.size - start);
    }
    rtr_buffer_free(&bytes);
    rtr_trace_close(trace);
    return ok;
}

static bool save_written(const char *folder, const char *name, rtr_writer *writer)
{
    rtr_trace *trace = NULL;
    rtr_buffer bytes = {0};
    bool ok = rtr_writer_finish_memory(writer, &trace, &fuzz_error) && fuzz_unseal(trace, &bytes) &&
              save(folder, "traces", name, bytes.data, bytes.size);
    rtr_buffer_free(&bytes);
    rtr_trace_close(trace);
    return ok;
}

static bool write_log(const char *folder)
{
    static const char *const lines[] = {"open(8804000, 1) waits", "open returns 3 to 104", "open(8804010, 1) waits"};
    rtr_writer *writer;
    if (!rtr_writer_create_memory("log", RTR_EFFORT_QUICK, &writer, &fuzz_error))
        return false;
    rtr_column calls = rtr_writer_add_events(writer, "calls");
    rtr_writer_flag(writer, calls, RTR_COLUMN_LOG);
    for (size_t i = 0; i < RTR_COUNT(lines); i++) {
        rtr_writer_emit(writer, calls, lines[i], strlen(lines[i]));
        rtr_writer_end_frame(writer, &fuzz_error);
    }
    return save_written(folder, "calls", writer);
}

/* One sheet and its pool, with a short last group, and a savestate that has part of that memory swapped. */
static bool write_rows(const char *folder)
{
    enum { SIZE = (64 << 10) + 300, USED = 600, FRAMES = 3 };
    static uint8_t memory[SIZE];
    static uint8_t state[4 * USED];
    rtr_writer *writer;
    if (!rtr_writer_create_memory("rows", RTR_EFFORT_SMALL, &writer, &fuzz_error))
        return false;
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    rtr_column keyframes = rtr_writer_add_events(writer, "keyframe");
    rtr_writer_flag(writer, keyframes, RTR_COLUMN_ASIDE);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = frame * 100; i < USED; i++)
            state[i ^ 1] = state[USED + i] = memory[SIZE - USED + i] = (uint8_t)(i * i / 7 + frame);
        rtr_writer_emit(writer, keyframes, state, sizeof state);
        rtr_writer_end_frame(writer, &fuzz_error);
    }
    return save_written(folder, "rows", writer);
}

static bool write_archive(const char *folder)
{
    static const char sheet[] = "FILE \"1.bin\" BINARY\n";
    const zip_member members[] = {
        {"a/game.cue", sheet, sizeof sheet - 1}, {"a/1.bin", "one", 3}, {"README.md", "#", 1}};
    char *path = rtr_format("%s/archives/disc.zip", folder);
    bool ok = path && write_zip(path, members, RTR_COUNT(members), true);
    free(path);
    return ok;
}

static bool write_nes_seeds(const char *folder)
{
    static const uint8_t mappers[] = {0, 1, 4, 9, 28, 30, 69};
    bool ok = true;
    for (size_t i = 0; ok && i < RTR_COUNT(mappers); i++) {
        char name[sizeof "255"];
        rtr_buffer file = {0};
        rtr_buffer state = {0};
        snprintf(name, sizeof name, "%u", mappers[i]);
        fuzz_nes_cartridge(mappers[i], &file);
        ok = save(folder, "cartridges", name, file.data, file.size) && fuzz_nes_state(mappers[i], &state) &&
             save(folder, "nes_states", name, state.data, state.size);
        rtr_buffer_free(&file);
        rtr_buffer_free(&state);
    }
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 2 || !write_archive(argv[1]))
        return 1;
    char folder[FILENAME_MAX];
    snprintf(folder, sizeof folder, "%s/", argv[1]);
    fuzz_use_folder(folder);
    if (!write_nes_seeds(argv[1]) || !write_log(argv[1]) || !write_rows(argv[1])) {
        fprintf(stderr, "%s\n", fuzz_error.message);
        return 1;
    }
    for (int i = 2; i < argc; i++) {
        if (!(rtr_path_has_extension(argv[i], "iso") ? write_cso : write_parts)(argv[1], argv[i])) {
            fprintf(stderr, "%s\n", fuzz_error.message);
            return 1;
        }
    }
    return 0;
}
