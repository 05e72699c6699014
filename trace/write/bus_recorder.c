#include "trace/write/bus_recorder.h"

#include "trace/write/emit.h"

rtr_bus_recorder rtr_bus_recorder_begin(rtr_writer *writer, uint64_t first_tick)
{
    static const char *const names[RTR_BUS_FIELD_COUNT] = {RTR_BUS_FIRST_COLUMN, "bus.data", "bus.write", "bus.fetch"};
    rtr_bus_recorder recorder = {.writer = writer, .tick = first_tick};
    recorder.stream = rtr_writer_add_stream(writer, RTR_BUS_CLOCK, names, RTR_COUNT(names));
    recorder.clock = rtr_writer_add_signal(writer, RTR_BUS_CLOCK);
    /* It counts the cycles of the recording, which go on rising when an earlier state is loaded. */
    rtr_writer_flag(writer, recorder.clock, RTR_COLUMN_UNRESTORED);
    return recorder;
}

static bool send_chunk(rtr_bus_recorder *recorder, rtr_error *error)
{
    uint64_t first = recorder->tick - recorder->encoder.count;
    if (!rtr_bus_encoder_finish(&recorder->encoder, &recorder->contents, error))
        return false;
    rtr_writer_put_chunk(recorder->writer, recorder->stream, first, recorder->tick - 1, recorder->contents.data,
                         recorder->contents.size);
    return true;
}

static bool advance(rtr_bus_recorder *recorder, size_t count, rtr_error *error)
{
    recorder->started = true;
    recorder->tick += count;
    return recorder->tick % RTR_BUS_CHUNK_CYCLES || send_chunk(recorder, error);
}

bool rtr_bus_record(rtr_bus_recorder *recorder, const rtr_bus_cycle *cycles, size_t count, rtr_error *error)
{
    for (size_t part; count; cycles += part, count -= part) {
        part = RTR_MIN(count, rtr_bus_recorder_left_in_chunk(recorder));
        rtr_bus_encode(&recorder->encoder, cycles, part);
        if (!advance(recorder, part, error))
            return false;
    }
    return true;
}

bool rtr_bus_record_tapped(rtr_bus_recorder *recorder, const rtr_bus_tap *tap, uint64_t end, rtr_error *error)
{
    size_t before = recorder->encoder.count;
    rtr_bus_tap_close(tap, end);
    return recorder->encoder.count == before || advance(recorder, recorder->encoder.count - before, error);
}

void rtr_bus_recorder_set_clock(const rtr_bus_recorder *recorder)
{
    rtr_writer_set(recorder->writer, recorder->clock, (int64_t)recorder->tick);
}

bool rtr_bus_recorder_end(rtr_bus_recorder *recorder, rtr_error *error)
{
    bool ok = !recorder->encoder.count || send_chunk(recorder, error);
    rtr_bus_recorder_free(recorder);
    return ok;
}

void rtr_bus_recorder_free(rtr_bus_recorder *recorder)
{
    rtr_bus_encoder_free(&recorder->encoder);
    rtr_buffer_free(&recorder->contents);
    *recorder = (rtr_bus_recorder){0};
}
