/* Sending bus cycles to a writer.
 *
 *     rtr_bus_recorder recorder = rtr_bus_recorder_begin(writer, 0);
 *     rtr_bus_record(&recorder, cycles, count, error);
 *     rtr_bus_recorder_set_clock(&recorder);
 *     rtr_writer_end_frame(writer, error);
 *     rtr_bus_recorder_end(&recorder, error);
 */
#ifndef RTR_TRACE_WRITE_BUS_RECORDER_H
#define RTR_TRACE_WRITE_BUS_RECORDER_H

#include "trace/codec/bus.h"

#include <retrace/writer.h>

/* Properties, for what a listing cannot tell from a bus's notes. */
#define RTR_KEY_BUS_CPU "bus.cpu"
#define RTR_KEY_BUS_REGISTERS "bus.registers"
#define RTR_BUS_CPU_2A03 "2a03"
#define RTR_BUS_REGISTERS_SAMPLED "sampled" /* of a CPU that is not ours, and so may not do what ours would */

/* The zero value has no writer, and can be ended or freed. */
typedef struct rtr_bus_recorder {
    rtr_writer *writer;
    rtr_column stream;
    rtr_column clock;
    uint64_t tick; /* of the next cycle; the owner may move it until the first is recorded */
    bool started;
    rtr_bus_encoder encoder;
    rtr_buffer contents;
} rtr_bus_recorder;

/* Adds the columns. The writer is borrowed. */
rtr_bus_recorder rtr_bus_recorder_begin(rtr_writer *writer, uint64_t first_tick);
bool rtr_bus_record(rtr_bus_recorder *recorder, const rtr_bus_cycle *cycles, size_t count, rtr_error *error);
/* Closes a tap that was opened on the encoder. Its cycles must fit what was left in the chunk. */
bool rtr_bus_record_tapped(rtr_bus_recorder *recorder, const rtr_bus_tap *tap, uint64_t end, rtr_error *error);
/* Call it before each frame ends: it is what ties cycles to frames. */
void rtr_bus_recorder_set_clock(const rtr_bus_recorder *recorder);
/* Sends the cycles that were held back, and frees the recorder even when it fails. */
bool rtr_bus_recorder_end(rtr_bus_recorder *recorder, rtr_error *error);
void rtr_bus_recorder_free(rtr_bus_recorder *recorder);

static inline size_t rtr_bus_recorder_left_in_chunk(const rtr_bus_recorder *recorder)
{
    return RTR_BUS_CHUNK_CYCLES - recorder->tick % RTR_BUS_CHUNK_CYCLES;
}

#endif
