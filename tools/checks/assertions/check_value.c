/* Assertions about a value in memory or in a column. */
#include "tools/checks/assertions/check.h"
#include "trace/query/value.h"

#include <math.h>
#include <stdlib.h>

static rtr_order order_of(const checker *check, uint64_t raw)
{
    return rtr_scalar_compare(rtr_scalar_of(check->size, raw), check->value);
}

/* Too high and too low are two failures, but `< 200` fails alike at 200 and at 201. */
static void note_way(checker *check, uint64_t raw)
{
    int failing = check->claim->scope == SCOPE_NEVER ? check->claim->detail : ~check->claim->detail;
    if (failing & RTR_LESS && failing & RTR_GREATER)
        check->witness.way = order_of(check, raw);
}

static rtr_answer is_value(const checker *check, int64_t raw)
{
    return answer_of(order_of(check, (uint64_t)raw) & check->claim->detail);
}

static void put_value(const checker *check, int64_t raw, rtr_buffer *text)
{
    char shown[RTR_SCALAR_TEXT];
    rtr_buffer_printf(text, "%s", rtr_scalar_text(rtr_scalar_of(check->size, (uint64_t)raw), shown));
}

/* Refuses a comparison whose outcome is known without looking at the run. */
static bool check_range(checker *check)
{
    rtr_value_size size = check->size;
    rtr_scalar least;
    rtr_scalar most;
    rtr_value_size_bounds(size, &least, &most);
    int possible = (int)(rtr_scalar_compare(least, check->value) | rtr_scalar_compare(most, check->value));
    if (possible == (RTR_LESS | RTR_GREATER))
        possible |= RTR_EQUAL;
    bool may_hold = possible & check->claim->detail;
    bool may_fail = possible & ~check->claim->detail;
    if (may_hold && may_fail)
        return true;
    char texts[2][RTR_SCALAR_TEXT];
    return rtr_fail(&check->error, RTR_ERROR_INVALID, "the value at %s is from %s to %s, so this comparison is %s true",
                    check->claim->subject, rtr_scalar_text(least, texts[0]), rtr_scalar_text(most, texts[1]),
                    may_hold ? "always" : "never");
}

static bool parse_number(checker *check)
{
    const char *text = check->claim->text;
    bool is_float = check->size.kind == 'f';
    if (!rtr_scalar_parse(text, check->size, &check->value) || !isfinite(check->value.real))
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "expected a %s, not '%s'",
                        is_float ? "number that a float can hold" : "whole number of up to 64 bits", text);
    return is_float || check_range(check);
}

/* Behind pointers there may be no value, so the series holds places in the checker's readings, or else unknowns. */
static rtr_answer is_reading(const checker *check, int64_t index)
{
    if (rtr_is_unknown(index))
        return RTR_ANSWER_UNKNOWN;
    rtr_reading reading = check->readings[index];
    return reading.kind == RTR_READING_NULL ? RTR_ANSWER_NO : is_value(check, (int64_t)reading.raw);
}

static void put_reading(const checker *check, int64_t index, rtr_buffer *text)
{
    if (rtr_is_unknown(index))
        rtr_buffer_printf(text, "unknown");
    else if (check->readings[index].kind == RTR_READING_NULL)
        rtr_buffer_printf(text, "behind a null pointer");
    else
        put_value(check, (int64_t)check->readings[index].raw, text);
}

static bool list_readings(checker *check, const rtr_value *value, const rtr_readings *readings, rtr_series *series)
{
    for (size_t i = 0; i < readings->count; i++) {
        rtr_reading reading = readings->items[i];
        int64_t index = reading.kind == RTR_READING_UNKNOWN ? rtr_unknown_value(reading.address, 0) : (int64_t)i;
        if (!rtr_series_add(series, reading.frame, index))
            return rtr_fail_memory(&check->error);
    }
    /* If the pointer is null throughout, "never" would hold whatever the number. */
    rtr_reading first = readings->items[rtr_series_find(series, check->frames.from)];
    bool is_one = rtr_series_find(series, check->frames.from) == rtr_series_find(series, check->frames.to);
    if (check->claim->scope != SCOPE_NEVER || !is_one || first.kind != RTR_READING_NULL)
        return true;
    first.frame = check->frames.from;
    return rtr_reading_require(check->trace, value, first, &check->error);
}

static bool check_followed(checker *check, const rtr_value *value)
{
    rtr_readings readings;
    rtr_series series = {0};
    bool ok = rtr_value_follow(check->trace, value, check->run.from, check->run.to, &readings, &check->error);
    check->readings = readings.items;
    ok = ok && list_readings(check, value, &readings, &series) &&
         check_series(check, &series, (series_test){is_reading, put_reading});
    if (check->witness.has_frame && readings.items[check->witness_value].kind == RTR_READING_VALUE)
        note_way(check, readings.items[check->witness_value].raw);
    check->readings = NULL;
    rtr_series_free(&series);
    free(readings.items);
    return ok;
}

bool check_value(checker *check)
{
    rtr_value value;
    if (check->claim->value)
        value = *check->claim->value;
    else if (!claim_parse_value(check->claim, check->trace, &value, &check->error))
        return false;
    check->size = value.size;
    if (!parse_number(check))
        return false;
    if (value.pointer_count)
        return check_followed(check, &value);
    rtr_series series = {0};
    bool ok = rtr_value_load(check->trace, &value, check->run.from, check->run.to, &series, &check->error) &&
              check_series(check, &series, (series_test){is_value, put_value});
    if (check->witness.has_frame)
        note_way(check, (uint64_t)check->witness_value);
    rtr_series_free(&series);
    return ok;
}
