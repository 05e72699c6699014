#include "engine/psp/devices/media/track.h"

#include "trace/base/reader.h"

enum { NOTHING_TO_ADD = -1, STREAM_COMPLETE = -2, LOOP_COMPLETE = -3 };

uint32_t psp_track_frame_samples(const psp_track *track)
{
    return track->codec == PSP_ATRAC3 ? 1024 : 2048;
}

/* The samples by which the decoder lags. */
static uint32_t delay_of(const psp_track *track)
{
    return track->codec == PSP_ATRAC3 ? 69 : 368;
}

static uint32_t whole_frames(const psp_track *track, uint32_t size)
{
    return size - size % track->frame_size;
}

/* Before the first sample, the firmware's signed division rounds up. */
static uint32_t offset_after(const psp_track *track, uint32_t position)
{
    uint32_t samples = psp_track_frame_samples(track);
    bool rounds_up = position < track->first && position % samples < delay_of(track);
    return track->data_offset + (position / samples + 1 + rounds_up) * track->frame_size;
}

/* To start at a position, the decoder must first be run over the frames before it. */
static uint8_t lead_in(const psp_track *track, uint32_t position)
{
    return position % psp_track_frame_samples(track) < delay_of(track) ? 2 : 1;
}

static uint32_t offset_for(const psp_track *track, uint32_t position)
{
    return offset_after(track, position) - (lead_in(track, position) + 1U) * track->frame_size;
}

uint32_t psp_track_trailer(const psp_track *track)
{
    return offset_after(track, track->loop_end);
}

static bool is_streamed(const psp_track *track)
{
    return track->state >= PSP_TRACK_STREAMED;
}

static bool will_loop(const psp_track *track)
{
    return track->loop_end && track->loops && track->position <= track->loop_end;
}

uint32_t psp_track_next_samples(const psp_track *track)
{
    uint32_t last = track->last, frame = psp_track_frame_samples(track);
    return track->position > last ? 0 : RTR_MIN(frame - track->position % frame, last + 1 - track->position);
}

static uint32_t bytes_ahead(const psp_track *track)
{
    if (is_streamed(track))
        return track->held;
    return (uint32_t)RTR_MAX((int32_t)(track->data_offset + track->held - track->offset), 0);
}

static void pass_frame(psp_track *track)
{
    track->offset += track->frame_size;
    if (!is_streamed(track))
        return;
    track->held -= track->frame_size;
    if (track->source != PSP_TRACK_IN_SECOND) {
        track->ring_offset += track->frame_size;
        if (track->ring_offset + track->frame_size > track->buffer_size)
            track->ring_offset = 0;
    } else if ((track->second_offset += track->frame_size) + track->frame_size > track->second_size) {
        track->source = PSP_TRACK_PAST_SECOND;
        track->ring_offset = track->second_offset = 0;
    }
}

static void skip_lead_in(psp_track *track)
{
    for (; track->frames_to_skip && bytes_ahead(track) >= track->frame_size; track->frames_to_skip--)
        pass_frame(track);
}

static void move_to(psp_track *track, uint32_t position)
{
    track->position = position;
    track->offset = offset_for(track, position);
    track->frames_to_skip = lead_in(track, position);
}

static uint32_t second_held(const psp_track *track)
{
    return RTR_MIN(whole_frames(track, track->second_size), track->data_end - psp_track_trailer(track));
}

uint32_t psp_track_advance(psp_track *track)
{
    if (track->position > track->last)
        return PSP_TRACK_ERROR_ENDED;
    skip_lead_in(track);
    if (bytes_ahead(track) < track->frame_size)
        return PSP_TRACK_ERROR_STARVED;
    bool looping = will_loop(track);
    track->position += psp_track_next_samples(track);
    pass_frame(track);
    if (looping && track->position > track->loop_end) {
        track->loops -= track->loops > 0;
        move_to(track, track->loop_start);
    } else if (track->state == PSP_TRACK_TRAILED && track->position > track->loop_end && !track->source) {
        track->source = PSP_TRACK_IN_SECOND;
        track->held = second_held(track);
        track->second_offset = 0;
    }
    return 0;
}

static bool is_in_loop(const psp_track *track)
{
    return track->state == PSP_TRACK_LOOPED || (track->state == PSP_TRACK_TRAILED && !track->source);
}

/* The offset at which a program that streams has to stop, or to go back to the loop's start. */
static uint32_t stream_end(const psp_track *track)
{
    return is_in_loop(track) && track->state == PSP_TRACK_TRAILED ? psp_track_trailer(track) : track->data_end;
}

static uint32_t loop_size(const psp_track *track)
{
    return RTR_MAX(stream_end(track) - offset_for(track, track->loop_start), 1);
}

int32_t psp_track_frames_held(const psp_track *track)
{
    if (track->state == PSP_TRACK_WHOLE)
        return NOTHING_TO_ADD;
    uint32_t next = track->offset + track->held, skipped = track->frames_to_skip;
    if (is_streamed(track) && next >= stream_end(track)) {
        if (!is_in_loop(track))
            return STREAM_COMPLETE;
        uint32_t beyond = next - stream_end(track), rounds = beyond / loop_size(track);
        if (track->loops >= 0 && rounds >= (uint32_t)track->loops)
            return LOOP_COMPLETE;
        skipped += (rounds + (beyond % loop_size(track) > 0)) * lead_in(track, track->loop_start);
    }
    return RTR_MAX((int32_t)(bytes_ahead(track) / track->frame_size - skipped), 0);
}

static psp_track_request rest_of_file(const psp_track *track)
{
    uint32_t next = track->data_offset + track->held;
    return (psp_track_request){track->buffer + next, track->data_end - next, 0, next};
}

/* The ring ends where the last whole frame does. */
static uint32_t ring_end(const psp_track *track)
{
    return track->ring_offset + whole_frames(track, track->buffer_size - track->ring_offset);
}

psp_track_request psp_track_wanted(const psp_track *track)
{
    if (track->state == PSP_TRACK_FILLING)
        return rest_of_file(track);
    uint32_t next = track->offset + track->held;
    if (!is_streamed(track) || (next >= stream_end(track) && !is_in_loop(track)))
        return (psp_track_request){.address = track->buffer};
    if (next >= stream_end(track))
        next = offset_for(track, track->loop_start) + (next - stream_end(track)) % loop_size(track);
    uint32_t place = track->ring_offset + track->held, limit = ring_end(track);
    if (track->source == PSP_TRACK_IN_SECOND) {
        place = track->held - (second_held(track) - track->second_offset);
        limit = whole_frames(track, track->buffer_size);
    } else if (place >= limit) {
        place -= limit;
        limit = track->ring_offset;
    }
    return (psp_track_request){track->buffer + place, RTR_MIN(limit - RTR_MIN(place, limit), stream_end(track) - next),
                               0, next};
}

/* How much of the second buffer lies at or after this offset; 0 when the offset is not in it. */
static uint32_t second_from(const psp_track *track, uint32_t offset)
{
    uint32_t into = offset - psp_track_trailer(track);
    return track->state == PSP_TRACK_TRAILED && into < second_held(track) ? second_held(track) - into : 0;
}

static bool is_before_trailer(const psp_track *track, uint32_t offset)
{
    return track->state == PSP_TRACK_TRAILED && (int32_t)offset < (int32_t)psp_track_trailer(track);
}

psp_track_request psp_track_wanted_at(const psp_track *track, uint32_t position)
{
    psp_track_request request = {.address = track->buffer};
    if (track->state == PSP_TRACK_FILLING)
        request = rest_of_file(track);
    if (is_streamed(track)) {
        request.offset = offset_for(track, position);
        request.offset += second_from(track, request.offset);
        uint32_t end = is_before_trailer(track, request.offset) ? psp_track_trailer(track) : track->data_end;
        request.size = RTR_MIN(whole_frames(track, track->buffer_size), end - request.offset);
    }
    uint32_t needed = (uint32_t)RTR_MAX((int32_t)(offset_after(track, position) - request.offset), 0);
    request.least_size = RTR_MIN(needed, request.size);
    return request.offset == track->data_end ? (psp_track_request){.address = track->buffer} : request;
}

void psp_track_add(psp_track *track, uint32_t size)
{
    track->held += size;
    if (track->state == PSP_TRACK_FILLING && track->data_offset + track->held >= track->data_end)
        track->state = PSP_TRACK_WHOLE;
}

void psp_track_seek(psp_track *track, uint32_t position, uint32_t added)
{
    move_to(track, position);
    if (is_streamed(track)) {
        track->held = second_from(track, track->offset);
        track->ring_offset = 0;
        track->second_offset = track->held ? track->offset - psp_track_trailer(track) : 0;
        bool in_ring = track->state != PSP_TRACK_TRAILED || is_before_trailer(track, track->offset);
        track->source = in_ring ? PSP_TRACK_IN_RING : track->held ? PSP_TRACK_IN_SECOND : PSP_TRACK_PAST_SECOND;
    }
    psp_track_add(track, added);
    skip_lead_in(track);
}

static uint32_t field(rtr_reader chunk, uint32_t offset, size_t size)
{
    rtr_read_bytes(&chunk, offset);
    return (uint32_t)rtr_read_le(&chunk, size);
}

static uint32_t read_chunks(rtr_reader file, psp_track *track)
{
    enum { TAG_ATRAC3 = 0x270, TAG_EXTENSIBLE = 0xfffe, LOOP_COUNT = 28, LOOP_START = 44, LOOP_END = 48 };
    const uint8_t *start = rtr_read_bytes(&file, 12);
    if (!start)
        return PSP_TRACK_ERROR_TOO_SMALL;
    if (memcmp(start, "RIFF", 4) != 0 || memcmp(start + 8, "WAVE", 4) != 0)
        return PSP_TRACK_ERROR_FORMAT;
    rtr_reader format = {0}, facts = {0}, loops = {0};
    const uint8_t *header;
    while ((header = rtr_read_bytes(&file, 8)) && memcmp(header, "data", 4) != 0) {
        rtr_reader chunk = rtr_read_section(&file, (rtr_load_le(header + 4, 4) + 1) / 2 * 2);
        format = memcmp(header, "fmt ", 4) == 0 ? chunk : format;
        facts = memcmp(header, "fact", 4) == 0 ? chunk : facts;
        loops = memcmp(header, "smpl", 4) == 0 ? chunk : loops;
    }
    if (!header)
        return PSP_TRACK_ERROR_TOO_SMALL;
    uint32_t tag = field(format, 0, 2), data_size = (uint32_t)rtr_load_le(header + 4, 4);
    track->codec = tag == TAG_ATRAC3 ? PSP_ATRAC3 : PSP_ATRAC3_PLUS;
    track->channels = (uint8_t)field(format, 2, 2);
    track->frame_size = (uint16_t)field(format, 12, 2);
    if ((tag != TAG_ATRAC3 && tag != TAG_EXTENSIBLE) || !psp_is_within(track->channels, 1, 2) || !track->frame_size)
        return PSP_TRACK_ERROR_FORMAT;
    track->data_offset = (uint32_t)(file.next - start);
    track->data_end = track->data_offset + data_size;
    uint32_t skipped = facts.left >= 8 ? field(facts, 4, 4) : psp_track_frame_samples(track);
    track->first = skipped + delay_of(track);
    track->last = field(facts, 0, 4) ? track->first + field(facts, 0, 4) - 1
                                     : data_size / track->frame_size * psp_track_frame_samples(track) - 1;
    /* A longer fact chunk says from where the loop's samples are counted. */
    uint32_t loop_origin = track->first - (facts.left >= 12 ? field(facts, 8, 4) : skipped);
    if (field(loops, LOOP_COUNT, 4)) {
        track->loop_start = loop_origin + field(loops, LOOP_START, 4);
        track->loop_end = loop_origin + field(loops, LOOP_END, 4);
    }
    return track->loop_start > track->loop_end || track->loop_end > track->last ? PSP_TRACK_ERROR_FORMAT : 0;
}

uint32_t psp_track_open(psp_machine *psp, psp_track *track, uint32_t buffer, uint32_t filled, uint32_t size)
{
    *track = (psp_track){.buffer = buffer, .buffer_size = size};
    uint32_t readable = RTR_MIN(filled, psp_memory_extent(buffer));
    uint32_t problem = read_chunks(rtr_reader_of(psp_memory_read(psp->memory, buffer, readable), readable), track);
    if (problem)
        return problem;
    if (size >= track->data_end)
        track->state = filled >= track->data_end ? PSP_TRACK_WHOLE : PSP_TRACK_FILLING;
    else if (!track->loop_end)
        track->state = PSP_TRACK_STREAMED;
    else
        track->state = track->loop_end == track->last ? PSP_TRACK_LOOPED : PSP_TRACK_TRAILED;
    track->position = track->first;
    track->offset = track->ring_offset = track->data_offset;
    track->held = RTR_MIN(filled, track->data_end) - track->data_offset;
    track->frames_to_skip = (uint8_t)(track->first / psp_track_frame_samples(track));
    skip_lead_in(track);
    /* The part of a frame at the buffer's end moves to its start, where the rest will follow. */
    if (is_streamed(track) && ring_end(track) < size)
        psp_copy(psp, buffer, buffer + ring_end(track), size - ring_end(track));
    return 0;
}
