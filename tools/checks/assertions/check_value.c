/* Assertions about a value in memory or in a column. */
#include "tools/checks/assertions/check.h"
#include "trace/query/value.h"

#include <math.h>

static rtr_answer is_value(const checker *check, int64_t raw)
{
    rtr_order order = rtr_scalar_compare(rtr_scalar_of(check->size, (uint64_t)raw), check->value);
    return answer_of(order & check->claim->detail);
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
    size.big_endian = false;
    uint64_t all_bits = UINT64_MAX >> (64 - 8 * size.bytes);
    uint64_t sign_bit = size.kind == 's' ? all_bits / 2 + 1 : 0;
    rtr_scalar least = rtr_scalar_of(size, sign_bit);
    rtr_scalar most = rtr_scalar_of(size, all_bits ^ sign_bit);
    int possible = (int)(rtr_scalar_compare(least, check->value) | rtr_scalar_compare(most, check->value));
    if (rtr_scalar_fits(check->value, size))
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

bool check_value(checker *check)
{
    rtr_value value;
    if (!rtr_value_parse(check->trace, check->claim->subject, &value, &check->error))
        return false;
    check->size = value.size;
    rtr_series series = {0};
    bool ok = parse_number(check) &&
              rtr_value_load(check->trace, &value, check->run.from, check->run.to, &series, &check->error) &&
              check_series(check, &series, (series_test){is_value, put_value});
    rtr_series_free(&series);
    return ok;
}
