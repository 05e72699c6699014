/* "Who wrote this?", as a person asks it. A recorded bus answers where it can, and a replay elsewhere.
 *
 *     rtr_write_question question = {trace, .frame = 500, .last_cycle = RTR_MAX_TIME, .count = 1};
 *     rtr_write_question_aim(&question, "lives", error);
 *     if (question.asks_bus) ...
 */
#ifndef RTR_REPLAY_DEBUG_WRITE_QUESTION_H
#define RTR_REPLAY_DEBUG_WRITE_QUESTION_H

#include "replay/debug/instructions.h"
#include "replay/debug/source.h"
#include "replay/debug/writers.h"

typedef struct rtr_write_question {
    rtr_trace *trace;
    uint64_t frame;      /* it looks back from the end of this one */
    uint64_t last_cycle; /* or on a bus from this cycle, unless it is RTR_MAX_TIME */
    uint64_t count;      /* of writes; for a replay, at most RTR_MOST_WRITERS */
    rtr_replay_desc replay;

    /* Aiming fills in the rest. */
    bool asks_bus;
    uint32_t address; /* for the bus */
    rtr_value value;  /* for a replay */
    /* An array, a struct or a range stands for the byte of it that changed last. For anything else this is empty. */
    char byte[sizeof "0xffffffff"];
    size_t changed_count; /* as from rtr_find_last_changed_byte */
} rtr_write_question;

/* The text is borrowed. */
bool rtr_write_question_aim(rtr_write_question *question, const char *text, rtr_error *error);

typedef void rtr_traced_write_visitor(void *user, const rtr_bus_write *write, const rtr_backtrace *backtrace);

/* Latest first. */
bool rtr_write_question_ask_bus(const rtr_write_question *question, rtr_traced_write_visitor *visit, void *user,
                                rtr_error *error);
/* As rtr_find_writers. */
bool rtr_write_question_ask_replay(const rtr_write_question *question, rtr_found_writes *found, rtr_error *error);

#endif
