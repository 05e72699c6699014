/* What comes with content and cores: sheets that name a disc's files, and the RetroArch wrapper's settings. */
#include "engine/frontend.h"
#include "engine/tracks.h"
#include "replay/session.h"
#include "tests/fuzz/targets.h"
#include "tools/retroarch/setup.h"
#include "trace/model/names.h"
#include "trace/read/settings.h"

/* The files are listed and not hashed, since an input can name any on the machine. */
bool fuzz_tracks(const uint8_t *bytes, size_t size)
{
    static const char *const sheets[] = {"input.cue", "input.m3u"};
    rtr_words files = {0};
    for (size_t i = 0; i < RTR_COUNT(sheets); i++)
        rtr_tracks_list(fuzz_file(sheets[i], bytes, size), (rtr_warnings){0}, &files, &fuzz_error);
    bool names_files = files.count != 0;
    rtr_words_free(&files);
    return names_files;
}

/* Two frames, the second of which takes them back. */
static bool play_with_settings(const uint8_t *bytes, size_t size)
{
    rtr_machine_desc desc = {.content = fuzz_file("input.toy", "\1", 1),
                             .core = CART_CORE,
                             .options = &(rtr_option){RTR_OPTION_FRONTEND, "libretro"},
                             .option_count = 1};
    rtr_session *session;
    if (!rtr_session_power_on(&desc, NULL, &session, &fuzz_error))
        return false;
    bool accepted =
        rtr_session_step(session, &(rtr_move){.settings = (const char *)bytes, .settings_size = size}, &fuzz_error) &&
        rtr_session_step(session, &(rtr_move){.settings = "{}", .settings_size = 2}, &fuzz_error);
    return rtr_session_close(session, &fuzz_error) && accepted;
}

static bool list_settings(const uint8_t *bytes, size_t size)
{
    rtr_writer *writer;
    rtr_trace *trace;
    if (!rtr_writer_create_memory("input", RTR_EFFORT_QUICK, &writer, &fuzz_error))
        return false;
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, "cart");
    rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_NAME_SETTINGS), bytes, size);
    if (!rtr_writer_end_frame(writer, &fuzz_error)) {
        rtr_writer_abandon(writer);
        return false;
    }
    if (!rtr_writer_finish_memory(writer, &trace, &fuzz_error))
        return false;
    bool accepted = rtr_trace_find_settings(trace, &(uint64_t){0}, &fuzz_error);
    rtr_trace_close(trace);
    return accepted;
}

/* The bytes are tried as the file beside a wrapper, and as a `settings` event. */
bool fuzz_settings(const uint8_t *bytes, size_t size)
{
    wrapper_setup setup = {0};
    bool is_setup = wrapper_setup_read(fuzz_file("input.json", bytes, size), &setup, &fuzz_error);
    wrapper_setup_free(&setup);
    bool is_listed = list_settings(bytes, size);
    bool is_played = play_with_settings(bytes, size);
    return is_setup || (is_listed && is_played);
}
