#include "cheevos/display.h"

#include "cheevos/unknown/assets.h"

#include <stdlib.h>
#include <string.h>

typedef struct showing {
    const rtr_presence *presence;
    rtr_estimate_stepper *steppers;
    uint32_t end;
    /* For each stepper: its result, both as an estimate and as a number, and the next frame to work out. */
    rtr_estimate *estimates;
    rtr_number *values;
    uint32_t *due;
} showing;

static void update_stepper(showing *show, size_t index, bool is_value, uint32_t time, uint32_t *next)
{
    rtr_estimate_stepper *stepper = &show->steppers[index];
    if (show->due[index] <= time) {
        rtr_amount result = is_value ? rtr_estimate_stepper_value(stepper, time)
                                     : (rtr_amount){rtr_estimate_stepper_trigger(stepper, time), false};
        show->estimates[index] = result.bits;
        show->values[index] = rtr_amount_number(result);
        show->due[index] = rtr_estimate_stepper_coast(stepper, time, show->end);
    }
    *next = RTR_MIN(*next, show->due[index]);
}

/* Gives the next frame on which the text may change. Plain values are left alone while their display cannot be shown.
 */
static uint32_t update(showing *show, uint32_t time)
{
    uint32_t next = show->end;
    bool chosen = false;
    for (size_t display = 0, index = 0; display < show->presence->displays.count; display++) {
        update_stepper(show, index, false, time, &next);
        bool may_be_shown = !chosen && show->estimates[index].high;
        chosen |= show->estimates[index].low;
        size_t end = ++index + show->presence->displays.items[display].parts.count;
        for (; index < end; index++)
            if (may_be_shown || !show->steppers[index].plan->is_plain)
                update_stepper(show, index, true, time, &next);
    }
    return next;
}

/* The first of a display's values that is shown and not known, or NULL. */
static const rtr_estimate *find_unknown_part(const rtr_display *display, const rtr_estimate *values)
{
    for (size_t i = 0; i < display->parts.count; i++) {
        if (!rtr_is_known(values[i]))
            return &values[i];
        if (!values[i].low)
            i = rtr_display_end_of_string(display, i);
    }
    return NULL;
}

/* Appends the text that every display that may be shown gives. Otherwise it gives the estimate that is to blame. */
static const rtr_estimate *put_agreed_text(const showing *show, rtr_buffer *texts)
{
    const rtr_estimate *doubtful_condition = NULL;
    size_t start = texts->size;
    const rtr_display *display = show->presence->displays.items;
    for (size_t index = 0;; index += 1 + display++->parts.count) {
        const rtr_estimate *condition = &show->estimates[index];
        if (!condition->high)
            continue;
        if (!condition->low && !doubtful_condition)
            doubtful_condition = condition;
        const rtr_estimate *part = find_unknown_part(display, condition + 1);
        if (part)
            return part;
        size_t own = texts->size;
        rtr_display_put(display, show->values + index + 1, texts);
        rtr_buffer_put_byte(texts, 0);
        if (texts->failed)
            return NULL;
        if (strcmp((const char *)texts->data + start, (const char *)texts->data + own) != 0)
            return doubtful_condition;
        if (own > start)
            texts->size = own;
        /* The last display's always holds. */
        if (condition->low)
            return NULL;
    }
}

static bool add_text(const showing *show, uint64_t frame, rtr_results *results)
{
    size_t start = results->texts.size;
    const rtr_estimate *unknown = put_agreed_text(show, &results->texts);
    if (!unknown)
        return rtr_results_keep_presence(results, frame, start);
    results->texts.size = start;
    return rtr_series_add(&results->presence, frame, rtr_unknown_value(unknown->address, 0));
}

bool rtr_estimate_presence_run(const rtr_presence *presence, rtr_estimate_stepper *steppers, uint32_t time,
                               uint32_t end, rtr_results *results)
{
    size_t count = rtr_presence_stepper_count(presence);
    showing show = {presence,
                    steppers,
                    end,
                    calloc(count, sizeof(rtr_estimate)),
                    calloc(count, sizeof(rtr_number)),
                    calloc(count, sizeof(uint32_t))};
    bool ok = show.estimates && show.values && show.due;
    for (uint32_t next = 0; ok && time < end; time = next) {
        next = update(&show, time);
        ok = !results || add_text(&show, steppers->window->first_frame + time, results);
    }
    free(show.estimates);
    free(show.values);
    free(show.due);
    return ok;
}
