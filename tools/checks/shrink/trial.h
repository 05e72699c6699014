/* A trial plays one plan in a worker, and says how it ended. What the two sides share. */
#ifndef RTR_TOOLS_CHECKS_SHRINK_TRIAL_H
#define RTR_TOOLS_CHECKS_SHRINK_TRIAL_H

#include "replay/shrink/stage.h"
#include "tools/checks/assertions/suite.h"

/* The worker's arguments. An empty one stands for NULL, and each option follows as a key and a value. */
enum {
    TRIAL_TRACE,
    TRIAL_STORE,
    TRIAL_CONTENT,
    TRIAL_CORE,
    TRIAL_SYSTEM_DIR,
    TRIAL_TEST,
    TRIAL_ONLY,
    TRIAL_SYMBOLS,
    TRIAL_OUTPUT,
    TRIAL_FIRST_OPTION
};

typedef struct trial_request {
    bool other_content;
    bool other_savestates;
    bool assume_zero;
} trial_request;

/* What is to fail. */
typedef struct trial_goal {
    bool is_fault;
    size_t test; /* otherwise, these indices */
    size_t claim;
} trial_goal;

typedef enum trial_kind {
    TRIAL_SURVEY, /* records the whole run, and chooses the goal */
    TRIAL_WHOLE,  /* records it, and judges the goal's whole test */
    TRIAL_FINAL,  /* the same, and saves the trace */
    TRIAL_QUICK,  /* watches the goal alone, from a savestate and until the verdict is known */
} trial_kind;

/* The plan's frames follow it. */
typedef struct trial_question {
    trial_kind kind;
    trial_goal goal;
} trial_question;

/* Text for people follows it, unless the trial was quick. */
typedef struct trial_answer {
    trial_goal goal;
    bool fails;
    test_witness witness;
    size_t needed;          /* so many of the plan's frames show the failure */
    size_t length;          /* and so many were played before the machine stopped, as far as is known */
    uint64_t stop;          /* a hash of why it stopped by the end of `needed`, or 0 */
    uint64_t failing_lines; /* a hash of which assertions of the test fail */
    bool may_be_quick;      /* from a survey */
    size_t frames_run;
} trial_answer;

/* Needs freeing even after a failure. */
typedef struct trial_tests {
    test_file file;
    known_sets sets;
} trial_tests;

/* With no path, there are none. */
bool trial_tests_read(const char *path, rtr_warnings warnings, trial_tests *tests, rtr_error *error);
void trial_tests_free(trial_tests *tests);

typedef struct trial_memory trial_memory;

/* The worker's own. */
typedef struct trial_bench {
    rtr_stage stage;
    trial_tests tests;
    test_suite suite;
    const char *output;
    rtr_plan plan;
    trial_memory *memory; /* of earlier quick trials */
} trial_bench;

/* Both fill in an answer that has only its goal. */
bool trial_run_whole(trial_bench *bench, trial_kind kind, trial_answer *answer, rtr_buffer *text, rtr_error *error);
/* The frames are those of the goal's assertion in this plan. */
bool trial_run_quick(trial_bench *bench, rtr_slice frames, trial_answer *answer, rtr_error *error);
void trial_memory_free(trial_memory *memory);
/* Fills in `length` and `stop`, and for a fault the verdict. */
void trial_note_ending(const trial_bench *bench, trial_answer *answer);

#endif
