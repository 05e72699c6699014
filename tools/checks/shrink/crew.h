/* The workers of a shrink, one for each job. Each is started when it is first needed, and again after it has died. */
#ifndef RTR_TOOLS_CHECKS_SHRINK_CREW_H
#define RTR_TOOLS_CHECKS_SHRINK_CREW_H

#include "tools/checks/shrink/shrink.h"
#include "tools/checks/shrink/trial.h"

typedef struct crew_member {
    rtr_child *child;
    const rtr_plan *plan; /* the caller's, for the next round */
    /* Of the last round. */
    bool has_answer;
    trial_answer answer;
    rtr_buffer message; /* the answer with its text */
    rtr_error error;    /* without an answer */
} crew_member;

typedef struct shrink_crew {
    crew_member *members;
    size_t count;
    const char **arguments;
    trial_request request;
    trial_question question;
    rtr_warnings warnings; /* is told of a survey's */
} shrink_crew;

/* Final trials save their trace to the output. Close the crew even after a failure. */
bool crew_open(shrink_crew *crew, const shrink_desc *desc, const char *output, rtr_error *error);
/* The first members try their plans, all at once. */
bool crew_ask(shrink_crew *crew, trial_question question, size_t count, rtr_error *error);
void crew_close(shrink_crew *crew);

#endif
