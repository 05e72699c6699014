/* Differences that the 16-bit check values miss. */
#include "replay/session.h"
#include "tests/replay/toy.h"
#include "trace/compare/running.h"
#include "trace/compare/verifier.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

static const rtr_choice everything;

enum { FRAMES = 600, NO_FRAME = FRAMES, SIDE = 16 };

/* Gives each frame a hash, which on the odd frames differs only in the bits that a check value drops. */
static rtr_trace *write_hashes(const uint64_t odd[2], uint64_t change, rtr_trace *against, rtr_desync *desync)
{
    rtr_writer *writer;
    rtr_verifier *verifier = NULL;
    assert_ok(rtr_writer_create_memory("hashes", RTR_EFFORT_QUICK, &writer, &test_error));
    rtr_column picture = rtr_writer_add_check(writer, "picture", 0);
    if (against)
        assert_ok(rtr_verifier_open(against, writer, &everything, (rtr_warnings){0}, &verifier, &test_error));
    uint64_t seed = 7;
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        uint64_t hash = random_next(&seed);
        rtr_writer_set_check(writer, picture, frame == odd[0] || frame == odd[1] ? hash ^ change << 16 : hash);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
        if (verifier && !desync->count)
            assert_ok(rtr_verifier_check(verifier, desync, &test_error));
    }
    rtr_verifier_close(verifier);
    rtr_trace *trace;
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    return trace;
}

Test(running_hash, any_one_frame_is_caught_and_nearly_always_named)
{
    rtr_trace *recorded = write_hashes((uint64_t[]){NO_FRAME, NO_FRAME}, 0, NULL, NULL);
    uint64_t seed = 1;
    unsigned named = 0;
    for (uint64_t frame = 0; frame <= NO_FRAME; frame += 3) {
        rtr_desync desync = {0};
        rtr_trace *odd = write_hashes((uint64_t[]){frame, frame}, random_next(&seed), recorded, &desync);
        rtr_running_difference found;
        assert_ok(rtr_running_compare(recorded, odd, "picture", 0, FRAMES, &found, &test_error));
        rtr_trace_close(odd);
        cr_assert_eq(desync.count, frame != NO_FRAME, "frame %" PRIu64, frame);
        cr_assert_eq(found.differs, frame != NO_FRAME);
        if (frame == NO_FRAME)
            break;
        cr_assert(desync.frame <= frame && frame <= desync.last_frame, "frame %" PRIu64, frame);
        cr_assert(found.first <= frame && frame <= found.last, "frame %" PRIu64, frame);
        named += desync.frame == desync.last_frame;
    }
    cr_assert_geq(named, FRAMES / 3 - 6);
    rtr_trace_close(recorded);
}

Test(running_hash, two_frames_of_one_span_give_the_span)
{
    rtr_trace *recorded = write_hashes((uint64_t[]){NO_FRAME, NO_FRAME}, 0, NULL, NULL);
    rtr_desync desync = {0};
    rtr_trace_close(write_hashes((uint64_t[]){270, 399}, 0x123456789abc, recorded, &desync));
    cr_assert(desync.count == 1 && desync.frame == 257 && desync.last_frame == 512);
    rtr_trace_close(recorded);
}

/* Two last pixels that leave the check value of the toy's picture, after its walk, as it was. */
static uint32_t find_unseen_speck(void)
{
    uint16_t pixels[SIDE * SIDE] = {[20] = 0x7fff};
    rtr_picture picture = {pixels, SIDE, SIDE, SIDE * sizeof *pixels, RTR_PIXELS_XRGB1555};
    int64_t check = rtr_session_picture_check(&picture);
    for (uint32_t speck = 1;; speck++) {
        pixels[SIDE * SIDE - 2] = (uint16_t)(speck >> 15);
        pixels[SIDE * SIDE - 1] = speck & 0x7fff;
        if (rtr_session_picture_check(&picture) == check)
            return speck;
    }
}

static void assert_speck_found(const char *trace, const char *start, unsigned frame)
{
    setenv("TOY_SPECK_FRAME", test_format("%u", frame), true);
    const char *out = retrace_gives(1, "replay", trace, "--at", start).out;
    assert_contains(out, test_format("desync at frame %u\n  picture (running hash)", frame));
}

Test(running_hash, a_speck_is_found_from_the_middle_and_at_the_ends_of_every_kind_of_trace, .init = record_toy)
{
    retrace_gives(0, "cut", "run.rtr", "--from", "1490", "--to", "1700", "-o", "cut.rtr");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    retrace_gives(0, "record", "game.toy", "--from", "run.rtr", "--at", "1490", "--frames", "99", "-o", "branch.rtr");
    setenv("TOY_SPECK", test_format("%u", find_unseen_speck()), true);
    assert_speck_found("run.rtr", "0", 777);
    assert_speck_found("run.rtr", "4100", 4101);
    assert_speck_found("run.rtr", "4900", TOY_FRAMES - 1);
    assert_speck_found("bare.rtr", "0", TOY_FRAMES - 1);
    assert_speck_found("cut.rtr", "1490", 1491);
    assert_speck_found("cut.rtr", "1490", 1600);
    assert_speck_found("cut.rtr", "1490", 1700);
    assert_speck_found("branch.rtr", "1490", 1491);
}
