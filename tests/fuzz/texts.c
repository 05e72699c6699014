/* The targets for what authors write. */
#include "cheevos/evaluator.h"
#include "cheevos/lint/lint.h"
#include "replay/movies/movie.h"
#include "tests/fuzz/targets.h"
#include "tests/replay/zip_file.h"
#include "tools/checks/singlestep/harness.h"
#include "trace/base/file.h"
#include "trace/write/emit.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES = 300, MOST_SCRIPT_FRAMES = 2000 };

static rtr_trace *busy_trace(void)
{
    static rtr_trace *trace;
    uint8_t ram[256] = {0};
    rtr_writer *writer;
    if (trace || !rtr_writer_create_memory("busy", RTR_EFFORT_QUICK, &writer, &fuzz_error))
        return trace;
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        for (unsigned address = 0; address < sizeof ram; address++)
            ram[address] = (uint8_t)(frame / (address % 16 * 7 + 1) * (address / 16 * 37 + 1));
        rtr_writer_end_frame(writer, &fuzz_error);
    }
    rtr_writer_finish_memory(writer, &trace, &fuzz_error);
    return trace;
}

static bool evaluate(rtr_set *set)
{
    rtr_evaluator *evaluator = NULL;
    bool ok = rtr_evaluator_open(set, &(rtr_evaluator_desc){true, true, .presence = true}, &evaluator, &fuzz_error) &&
              rtr_evaluator_run(evaluator, busy_trace(), NULL, &fuzz_error);
    rtr_evaluator_close(evaluator);
    rtr_findings findings = {0};
    ok = rtr_lint_set(set, rtr_console_map_find("nes"), &findings, &fuzz_error) && ok;
    rtr_findings_free(&findings);
    rtr_set_free(set);
    return ok;
}

bool fuzz_sets(const uint8_t *bytes, size_t size)
{
    const char *name = memmem(bytes, size, "Display:", strlen("Display:")) ? "1-Rich.txt" : "1-User.txt";
    rtr_set *set;
    char *logic = strndup((const char *)bytes, size);
    bool accepted = rtr_set_from_trigger(logic, &set, &fuzz_error) && evaluate(set);
    free(logic);
    return accepted ||
           (rtr_set_load(fuzz_file(size && *bytes == '{' ? "1.json" : name, bytes, size), &set, &fuzz_error) &&
            evaluate(set));
}

bool fuzz_notes(const uint8_t *bytes, size_t size)
{
    rtr_notes notes = {0};
    char *text = strndup((const char *)bytes, size);
    rtr_notes_set(&notes, UINT32_MAX - 1, text, &fuzz_error);
    free(text);
    bool accepted = rtr_notes_load(&notes, fuzz_file("1-Notes.json", bytes, size), (rtr_warnings){0}, &fuzz_error);
    rtr_notes_find(&notes, UINT32_MAX);
    rtr_notes_free(&notes);
    return accepted;
}

static bool play(rtr_script *script)
{
    for (uint64_t frame = 0; frame <= RTR_MIN(rtr_script_length(script), (uint64_t)MOST_SCRIPT_FRAMES); frame++)
        rtr_script_next(script);
    rtr_script_free(script);
    return true;
}

bool fuzz_scripts(const uint8_t *bytes, size_t size)
{
    rtr_script *script;
    return rtr_script_parse("input", (const char *)bytes, size, (rtr_warnings){0}, &script, &fuzz_error) &&
           play(script);
}

/* A zip's checksums would turn every mutation away, so the members of a .bk2 come loose: the header, which is
 * also the settings, and then the log. */
static void zip_members(const uint8_t *bytes, size_t size, const uint8_t *log, rtr_buffer *archive)
{
    size_t header_size = (size_t)(log - bytes);
    zip_member members[] = {{"Header.txt", bytes, header_size},
                            {"SyncSettings.json", bytes, header_size},
                            {"Input Log.txt", log, size - header_size}};
    const char *path = fuzz_file("input.bk2", "", 0);
    if (!write_zip(path, members, RTR_COUNT(members), false) || !rtr_file_read(path, SIZE_MAX, archive, &fuzz_error))
        abort();
}

bool fuzz_movies(const uint8_t *bytes, size_t size)
{
    rtr_buffer archive = {0};
    const uint8_t *log = memmem(bytes, size, "[Input]", strlen("[Input]"));
    if (log)
        zip_members(bytes, size, log, &archive);
    rtr_movie movie;
    rtr_script *script;
    bool accepted = rtr_movie_parse("input", log ? archive.data : bytes, log ? archive.size : size, (rtr_warnings){0},
                                    &movie, &fuzz_error) &&
                    rtr_movie_to_script(&movie, -1, &script, &fuzz_error) && play(script);
    rtr_movie_free(&movie);
    rtr_buffer_free(&archive);
    return accepted;
}

bool fuzz_answers(const uint8_t *bytes, size_t size)
{
    const step_cpu cpu = {.counts_cycles = size % 2};
    step_case item = {.expected.memory = {{rtr_bus_cycle_of(16, 1, RTR_BUS_READ)}, 1}};
    bool ok = step_read_answer(bytes, size, &cpu, &item, &fuzz_error);
    step_passed(&cpu, &item);
    return ok;
}
