/* A test covers the entries that its assertions speak of, where they could be checked. */
#include "tools/checks/assertions/check.h"

#include <string.h>

static bool open_coverage(checker *check)
{
    rtr_buffer *marks = &check->result->coverage;
    if (check->coverage.set)
        return rtr_buffer_check(marks, &check->error);
    if (!rtr_coverage_init(&check->coverage, check->test->setup.set, &check->error)) {
        rtr_coverage_free(&check->coverage);
        return false;
    }
    size_t count = check->coverage.goals.count;
    if (!rtr_buffer_room(marks, count))
        return rtr_fail_memory(&check->error);
    memset(marks->data, 0, count);
    marks->size = count;
    return true;
}

static bool measure(checker *check, rtr_entry_kind kind, size_t index)
{
    if (!check->suite->seconds)
        rtr_worker_report_progress();
    return rtr_coverage_measure(&check->coverage, (rtr_entry_index){kind, index}, check->trace, check->run,
                                check->result->coverage.data, &check->error);
}

bool check_coverage(checker *check)
{
    const claim *own = check->claim;
    const rtr_set *set = check->test->setup.set;
    if (!claim_needs_set(own))
        return true;
    if (!open_coverage(check))
        return false;
    size_t index = 0;
    if (own->kind == CLAIM_NO_OTHER) {
        while (index < set->achievements.count && measure(check, RTR_ENTRY_ACHIEVEMENT, index))
            index++;
        return index == set->achievements.count;
    }
    return check_find_entry(check, &index) && measure(check, own->entry, index);
}

static bool add_tests(const test_results *results, rtr_coverage *coverage, rtr_error *error)
{
    for (const test_result *each = results->tests.items; each != RTR_ARRAY_END(results->tests); each++) {
        if (!rtr_buffer_check(&each->coverage, error))
            return false;
        if (!each->coverage.size || each->test->setup.set != coverage->set)
            continue;
        /* A worker reads the set for itself. */
        if (each->coverage.size != coverage->goals.count)
            return rtr_fail(error, RTR_ERROR_INVALID, "%s changed while the tests ran", coverage->set->name);
        rtr_coverage_add(coverage, each->coverage.data);
    }
    return true;
}

bool test_results_add_coverage(test_results *results, rtr_error *error)
{
    if (!RTR_ARRAY_RESERVE(results->coverages, results->sets.count))
        return rtr_fail_memory(error);
    for (size_t i = 0; i < results->sets.count; i++) {
        rtr_coverage *coverage = &results->coverages.items[results->coverages.count++];
        if (!rtr_coverage_init(coverage, results->sets.items[i].set, error) || !add_tests(results, coverage, error))
            return false;
    }
    return true;
}
