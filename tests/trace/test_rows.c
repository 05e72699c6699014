/* Memory that is stored as rows, and savestates that lean on it. */
#include "tests/trace/bulk.h"
#include "trace/base/file.h"
#include "trace/codec/pool.h"
#include "trace/file/salvage.h"
#include "trace/model/series.h"
#include "trace/query/search.h"

#include <retrace/store.h>
#include <stdlib.h>

/* It crosses the edge of a span, and has keyframes with each swap. */
static const bulk_desc usual = {.seed = 3, .first = RTR_SPAN_FRAMES - 60, .frames = 100};

static bool is_in_rows(const rtr_trace *trace, uint32_t address)
{
    return rtr_chunk_is_in_sheet(rtr_trace_chunk_at(trace, 0, address / RTR_MAX_GROUP, usual.first + 50));
}

Test(pools, every_filter_gives_back_the_bytes)
{
    enum { MOST = 3 * RTR_POOL_SEGMENT };
    static uint8_t bytes[MOST];
    uint64_t seed = 1;
    rtr_buffer contents = {0};
    rtr_buffer decoded = {0};
    for (unsigned round = 0; round < 4 * RTR_FILTER_COUNT; round++) {
        size_t size = 1 + random_below(&seed, round % 4 ? MOST : 40);
        for (size_t i = 0; i < size; i++)
            bytes[i] = i < 2 || random_below(&seed, 2) ? (uint8_t)random_next(&seed) : bytes[i - 2];
        const uint8_t filters[] = {(uint8_t)(round / 4), (uint8_t)(round / 4), (uint8_t)(round % RTR_FILTER_COUNT)};
        rtr_chunk_parts parts;
        rtr_pool_encode(bytes, size, filters, &contents, &parts);
        assert_ok(rtr_pool_decode(&contents, &decoded, &test_error));
        cr_assert(decoded.size == size && !memcmp(decoded.data, bytes, size), "round %u", round);
        contents.size--;
        assert_fails(rtr_pool_decode(&contents, &decoded, &test_error), "malformed");
    }
    rtr_buffer_free(&contents);
    rtr_buffer_free(&decoded);
}

Test(rows, give_back_every_frame_and_savestate)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        bulk_desc desc = {.seed = seed + 10, .first = usual.first * seed, .frames = usual.frames};
        rtr_trace *trace = bulk_trace(&desc, seed == 1 ? RTR_EFFORT_QUICK : RTR_EFFORT_SMALL);
        cr_assert_geq(bulk_assert_equal(&desc, trace), 3);
        assert_ok(rtr_trace_check(trace, (rtr_warnings){0}, &test_error));
        rtr_trace_close(trace);
    }
}

Test(rows, are_chosen_only_where_they_are_smaller)
{
    rtr_trace *trace = bulk_trace(&usual, RTR_EFFORT_SMALL);
    cr_assert(is_in_rows(trace, 0) && is_in_rows(trace, BULK_SCREEN));
    cr_assert(!is_in_rows(trace, BULK_COUNTERS) && !is_in_rows(trace, BULK_VARIABLES));
    /* Three states of over a MiB share 3,001 bytes of noise, and the rest is memory. */
    cr_assert_lt(rtr_trace_column_bytes(trace, 1), 6000);
    rtr_trace_close(trace);
}

Test(rows, a_copy_of_what_was_stored_long_ago_costs_next_to_nothing)
{
    enum { FILE_SIZE = 600000, FRAMES = 3 };
    static uint8_t memory[4 * FILE_SIZE];
    uint64_t seed = 2;
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_writer_create_memory("copies", RTR_EFFORT_SMALL, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    for (size_t i = 0; i < FILE_SIZE; i++)
        memory[i] = (uint8_t)random_next(&seed);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        rtr_writer_skip_to(writer, frame * RTR_SPAN_FRAMES);
        memmove(memory + frame * (FILE_SIZE + 100), memory, FILE_SIZE);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish_memory(writer, &trace, &test_error));
    cr_assert_lt(rtr_trace_column_bytes(trace, 0), FILE_SIZE + FILE_SIZE / 50);
    static uint8_t found[sizeof memory];
    assert_ok(rtr_trace_read_memory(trace, rtr_trace_last_frame(trace), 0, found, sizeof found, &test_error));
    cr_assert(!memcmp(found, memory, sizeof memory));
    rtr_trace_close(trace);
}

Test(rows, reads_in_any_order_and_histories_agree_with_the_run)
{
    enum { FRAMES = 100, WIDTH = 1500 };
    static const uint32_t addresses[] = {BULK_SCREEN + RTR_MAX_GROUP - 2, BULK_COUNTERS, BULK_BYTES - WIDTH};
    static uint8_t seen[FRAMES][RTR_COUNT(addresses)][WIDTH];
    bulk_run run = bulk_begin(usual.seed, usual.first);
    for (size_t frame = 0; frame < FRAMES; frame++, bulk_step(&run))
        for (size_t i = 0; i < RTR_COUNT(addresses); i++)
            memcpy(seen[frame][i], run.memory + addresses[i], WIDTH);
    rtr_trace *trace = bulk_trace(&usual, RTR_EFFORT_SMALL);
    rtr_series series = {0};
    for (size_t round = 0; round < 600; round++) {
        size_t frame = random_below(&run.seed, FRAMES);
        size_t i = round % RTR_COUNT(addresses);
        uint32_t skipped = round % 2 ? (uint32_t)random_below(&run.seed, WIDTH - 4) : 0;
        uint8_t bytes[WIDTH];
        assert_ok(rtr_trace_read_memory(trace, usual.first + frame, addresses[i] + skipped, bytes, WIDTH - skipped,
                                        &test_error));
        cr_assert(!memcmp(bytes, seen[frame][i] + skipped, WIDTH - skipped));
        assert_ok(rtr_series_load_memory(trace, addresses[i] + skipped, 4, usual.first + frame / 2,
                                         usual.first + FRAMES - 1, &series, &test_error));
        int64_t value = series.values[rtr_series_find(&series, usual.first + frame)];
        cr_assert_eq((uint64_t)value, rtr_load_le(bytes, 4));
    }
    rtr_series_free(&series);
    rtr_trace_close(trace);
    free(run.memory);
}

Test(rows, search_finds_just_the_bits_that_stay_still)
{
    enum { FROM = 20, TO = 70 };
    bulk_run run = bulk_begin(usual.seed, usual.first);
    static uint8_t start[BULK_BYTES];
    static uint8_t changed[BULK_BYTES + 1];
    while (run.frame < usual.first + FROM)
        bulk_step(&run);
    memcpy(start, run.memory, BULK_BYTES);
    while (run.frame < usual.first + TO) {
        bulk_step(&run);
        for (size_t i = BULK_SCREEN; i < BULK_BYTES; i++)
            changed[i] |= start[i] ^ run.memory[i];
    }
    uint64_t bits = 0;
    uint64_t words = 0;
    for (size_t i = 0; i < BULK_BYTES; i++) {
        bits += 8 - (unsigned)__builtin_popcount(changed[i]);
        words += i + 1 < BULK_BYTES && !changed[i] && !changed[i + 1];
    }
    rtr_trace *trace = bulk_trace(&usual, RTR_EFFORT_SMALL);
    const char *span = test_format("%d..%d", (int)usual.first + FROM, (int)usual.first + TO);
    rtr_search_desc desc = {.conditions = {{RTR_SEARCH_STILL, span}}, .condition_count = 1};
    for (int round = 0; round < 2; round++) {
        desc.size = round ? (rtr_value_size){.bytes = 1, .kind = 'b'} : (rtr_value_size){.bytes = 2, .kind = 'u'};
        desc.tries_each_part = round;
        rtr_search_result result;
        assert_ok(rtr_search(trace, &desc, &result, &test_error));
        cr_assert_eq(result.count, round ? bits : words);
    }
    rtr_trace_close(trace);
    free(run.memory);
}

/* The two efforts choose differently, so rows meet lists too. */
Test(rows, diff_sees_through_the_encoding_to_one_bit)
{
    static const uint32_t addresses[] = {0, 5000, BULK_SCREEN + 4100, BULK_COUNTERS + 3, BULK_BYTES - 1};
    rtr_trace *plain = bulk_trace(&usual, RTR_EFFORT_SMALL);
    for (size_t i = 0; i < RTR_COUNT(addresses); i++) {
        bulk_desc desc = usual;
        desc.flipped = addresses[i];
        desc.flip_frame = usual.first + 19 * i;
        rtr_trace *other = bulk_trace(&desc, RTR_EFFORT_QUICK);
        cr_assert(is_in_rows(other, BULK_COUNTERS));
        bool differs;
        uint64_t frame;
        assert_ok(rtr_trace_diff(plain, other, &differs, &frame, &test_error));
        cr_assert(i ? differs && frame == desc.flip_frame : !differs, "address %x", addresses[i]);
        rtr_trace_close(other);
    }
    rtr_trace_close(plain);
}

Test(rows, survive_an_interruption_a_store_and_a_file)
{
    rtr_store *store;
    rtr_writer *writer;
    rtr_trace *trace;
    assert_ok(rtr_store_open(scratch_path("store"), true, &store, &test_error));
    assert_ok(rtr_store_create_writer(store, "killed", false, &writer, &test_error));
    bulk_write(&usual, writer);
    rtr_writer_abandon(writer);
    assert_ok(rtr_store_open_trace(store, "killed", &trace, &test_error));
    cr_assert_eq(rtr_trace_get_state(trace), RTR_TRACE_INTERRUPTED);
    assert_ok(rtr_store_put_trace(store, "kept", false, trace, &test_error));
    rtr_trace_close(trace);
    assert_ok(rtr_store_remove(store, "killed", &test_error));
    assert_ok(rtr_store_open_trace(store, "kept", &trace, &test_error));
    assert_ok(rtr_trace_save(trace, scratch_path("kept.rtr"), RTR_REPLACE_NOTHING, &test_error));
    rtr_trace_close(trace);
    assert_ok(rtr_store_remove(store, "kept", &test_error));
    rtr_store_listing *listing;
    assert_ok(rtr_store_list(store, &listing, &test_error));
    cr_assert_eq(rtr_store_listing_bytes(listing), 0);
    rtr_store_listing_free(listing);
    rtr_store_close(store);
    assert_ok(rtr_trace_open(scratch_path("kept.rtr"), &trace, &test_error));
    cr_assert_eq(rtr_trace_last_frame(trace), usual.first + usual.frames - 1);
    cr_assert_eq(bulk_assert_equal(&usual, trace), 3);
    rtr_trace_close(trace);
}

/* Spoils the last chunk of a column and group, and salvages the file. */
static rtr_trace *salvage_without(rtr_column column, uint32_t group)
{
    rtr_trace *trace;
    rtr_buffer file = {0};
    assert_ok(rtr_trace_open(scratch_path("whole.rtr"), &trace, &test_error));
    assert_ok(rtr_file_read(scratch_path("whole.rtr"), 1 << 24, &file, &test_error));
    const rtr_chunk *chunk = rtr_trace_chunk_at(trace, column, group, UINT64_MAX);
    memset(file.data + chunk->offset, 0xee, 4);
    rtr_trace_close(trace);
    const char *path = scratch_path(test_format("spoilt%u-%u.rtr", column, group));
    assert_ok(rtr_file_write(path, true, file.data, file.size, &test_error));
    rtr_buffer_free(&file);
    assert_ok(rtr_trace_salvage(path, (rtr_warnings){0}, &trace, &test_error));
    assert_ok(rtr_trace_check(trace, (rtr_warnings){0}, &test_error));
    return trace;
}

Test(rows, salvage_keeps_only_what_is_still_true)
{
    static const uint32_t groups[] = {RTR_GROUP_POOLS, RTR_GROUP_SHEETS, BULK_VARIABLES / RTR_MAX_GROUP};
    rtr_trace *trace = bulk_trace(&usual, RTR_EFFORT_SMALL);
    assert_ok(rtr_trace_save(trace, scratch_path("whole.rtr"), RTR_REPLACE_NOTHING, &test_error));
    rtr_trace_close(trace);
    for (size_t i = 0; i < RTR_COUNT(groups); i++) {
        trace = salvage_without(0, groups[i]);
        cr_assert_eq(rtr_trace_last_frame(trace), RTR_SPAN_FRAMES - 1);
        cr_assert_eq(bulk_assert_equal(&usual, trace), 1);
        rtr_trace_close(trace);
    }
    trace = salvage_without(1, RTR_GROUP_POOLS);
    cr_assert_eq(rtr_trace_last_frame(trace), usual.first + usual.frames - 1);
    cr_assert_eq(bulk_assert_equal(&usual, trace), 2);
    rtr_trace_close(trace);
}
