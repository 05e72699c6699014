#include "cheevos/display.h"

#include <stdlib.h>

typedef struct showing {
    const rtr_presence *presence;
    rtr_stepper *steppers;
    uint32_t end;
    /* For each stepper: its result, and the next frame to work out. */
    rtr_number *values;
    uint32_t *due;
    size_t display; /* the one shown, and its first part's stepper */
    size_t first_part;
} showing;

size_t rtr_presence_stepper_count(const rtr_presence *presence)
{
    size_t count = presence->displays.count;
    for (size_t i = 0; i < presence->displays.count; i++)
        count += presence->displays.items[i].parts.count;
    return count;
}

static bool update_value(showing *show, size_t index, uint32_t time)
{
    rtr_stepper *stepper = &show->steppers[index];
    rtr_number before = show->values[index];
    rtr_number after = show->values[index] = rtr_stepper_value(stepper, time);
    show->due[index] = stepper->measure_grows ? time + 1 : rtr_stepper_coast(stepper, time, show->end);
    return before.bits != after.bits || before.is_float != after.is_float;
}

/* Tells whether the text may have changed. Plain values are left alone while their display is not shown. */
static bool update(showing *show, uint32_t time, uint32_t *next)
{
    bool changed = false;
    bool chosen = false;
    for (size_t display = 0, index = 0; display < show->presence->displays.count; display++) {
        rtr_stepper *condition = &show->steppers[index];
        if (show->due[index] <= time) {
            show->values[index].bits = rtr_stepper_trigger(condition, time);
            show->due[index] = rtr_stepper_coast(condition, time, show->end);
        }
        *next = RTR_MIN(*next, show->due[index]);
        bool shown = !chosen && show->values[index].bits;
        size_t end = ++index + show->presence->displays.items[display].parts.count;
        if (shown) {
            chosen = true;
            changed = show->first_part != index;
            show->display = display;
            show->first_part = index;
        }
        for (; index < end; index++) {
            if (!shown && show->steppers[index].is_plain)
                continue;
            if (show->due[index] <= time && update_value(show, index, time))
                changed |= shown;
            *next = RTR_MIN(*next, show->due[index]);
        }
    }
    return changed;
}

static bool add_text(const showing *show, uint64_t frame, rtr_results *results)
{
    rtr_buffer *texts = &results->texts;
    size_t start = texts->size;
    rtr_display_put(&show->presence->displays.items[show->display], show->values + show->first_part, texts);
    rtr_buffer_put_byte(texts, 0);
    return rtr_results_keep_presence(results, frame, start);
}

bool rtr_presence_run(const rtr_presence *presence, rtr_stepper *steppers, uint32_t time, uint32_t end,
                      rtr_results *results)
{
    size_t count = rtr_presence_stepper_count(presence);
    uint64_t window = steppers->graph->memory.first_frame;
    showing show = {presence, steppers, end, calloc(count, sizeof(rtr_number)), calloc(count, sizeof(uint32_t)), 0, 0};
    bool ok = show.values && show.due;
    for (uint32_t next = 0; ok && time < end; time = next) {
        next = end;
        if (update(&show, time, &next) && results)
            ok = add_text(&show, window + time, results);
    }
    free(show.values);
    free(show.due);
    return ok;
}
