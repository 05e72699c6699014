#include "tools/checks/singlestep/harness.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_ANSWER_BYTES = 4 << 20, QUOTED_BYTES = 60 };
static const double PROBE_SECONDS = 2;

/* The manual promises this order, so that a harness needs no JSON parser. */
static void write_question(const step_case *item, rtr_buffer *line)
{
    const rtr_m6502_registers *r = &item->registers;
    line->size = 0;
    rtr_buffer_printf(line, "{\"pc\": %u, \"s\": %u, \"a\": %u, \"x\": %u, \"y\": %u, \"p\": %u, \"ram\": [", r->pc,
                      r->s, r->a, r->x, r->y, r->p);
    for (size_t i = 0; i < item->memory.count; i++)
        rtr_buffer_printf(line, "%s[%u, %u]", i ? ", " : "", rtr_bus_address(item->memory.items[i]),
                          rtr_bus_data(item->memory.items[i]));
    rtr_buffer_printf(line, "]}");
}

static void quote(const rtr_buffer *line, char text[QUOTED_BYTES + sizeof "..."])
{
    size_t length = RTR_MIN(line->size, (size_t)QUOTED_BYTES);
    for (size_t i = 0; i < length; i++)
        text[i] = isprint(line->data[i]) ? (char)line->data[i] : '?';
    snprintf(text + length, sizeof "...", "%s", length < line->size ? "..." : "");
}

/* One that holds back its output, or reads all of its input first, looks like one that hangs until its input ends. */
static bool answers_at_end_of_input(const step_cpu *cpu, rtr_buffer *question)
{
    rtr_buffer_put_byte(question, '\n');
    rtr_child_desc desc = {.command = cpu->harness,
                           .request = question->data,
                           .request_size = question->size,
                           .seconds = PROBE_SECONDS,
                           .reply_limit = MOST_ANSWER_BYTES};
    rtr_child_result result;
    rtr_child_run(&desc, &result);
    bool answered = result.reply.size != 0;
    rtr_child_result_free(&result);
    return answered;
}

static bool fail_unanswered(step_harness *harness, const step_cpu *cpu, rtr_error *error)
{
    rtr_child_result result;
    rtr_child_end(harness->child, &result);
    bool was_first = !harness->answer.data;
    harness->child = NULL;
    bool timed_out = result.outcome == RTR_CHILD_TIMED_OUT;
    char text[QUOTED_BYTES + sizeof "..."];
    quote(&result.reply, text);
    if (!timed_out && result.outcome != RTR_CHILD_SUCCEEDED)
        rtr_fail(error, result.error.code, "the harness %s", result.error.message);
    else if (result.reply.size)
        rtr_fail(error, RTR_ERROR_INVALID, "the harness wrote '%s' and no line end", text);
    else if (!timed_out)
        rtr_fail(error, RTR_ERROR_INVALID, "the harness exited without answering; it must go on until its input ends");
    else if (was_first && answers_at_end_of_input(cpu, &harness->question))
        rtr_fail(error, RTR_ERROR_INVALID,
                 "the harness answers only when its input ends; it must read one line, and flush its output after "
                 "each answer");
    else
        rtr_fail(error, RTR_ERROR_LIMIT, "the harness hangs: it gave no answer in %u s", cpu->seconds);
    rtr_child_result_free(&result);
    return false;
}

bool step_ask_harness(step_harness *harness, const step_cpu *cpu, step_case *item, rtr_error *error)
{
    rtr_child_desc desc = {.command = cpu->harness,
                           .seconds = cpu->seconds,
                           .reply_limit = MOST_ANSWER_BYTES,
                           .output = RTR_CHILD_OUTPUT_SHOWN};
    if (!harness->child && !rtr_child_start(&desc, &harness->child, error))
        return false;
    write_question(item, &harness->question);
    if (!rtr_buffer_check(&harness->question, error))
        return false;
    if (!rtr_child_ask(harness->child, harness->question.data, harness->question.size, &harness->answer))
        return fail_unanswered(harness, cpu, error);
    if (step_read_answer(harness->answer.data, harness->answer.size, cpu, item, error))
        return true;
    char text[QUOTED_BYTES + sizeof "..."];
    quote(&harness->answer, text);
    return rtr_fail_in(error, "the harness answered '%s'", text);
}

bool step_dismiss_harness(step_harness *harness, rtr_error *error)
{
    if (!harness->child)
        return true;
    rtr_child_result result;
    rtr_child_finish(harness->child, &result);
    harness->child = NULL;
    char text[QUOTED_BYTES + sizeof "..."];
    quote(&result.reply, text);
    bool has_more = result.reply.size != 0;
    rtr_child_result_free(&result);
    return !has_more ||
           rtr_fail(error, RTR_ERROR_INVALID, "the harness wrote more than one line for each case: '%s'", text);
}

void step_harness_end(step_harness *harness)
{
    rtr_child_end(harness->child, NULL);
    rtr_buffer_free(&harness->question);
    rtr_buffer_free(&harness->answer);
}
