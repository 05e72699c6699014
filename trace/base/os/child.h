/* The one way to run another process. A child is a *worker*, which is this program started again to run one named
 * function, or an *outside program* such as node. It gets a request and gives a reply, within a time limit. When it
 * ends, or this program does, so does everything that it started, and its temporary files go too.
 *
 *     static bool count(rtr_work *work, rtr_error *error)             // runs in the worker
 *     {
 *         rtr_buffer_printf(&work->reply, "%zu", strlen(work->arguments[0]));
 *         return true;
 *     }
 *     const rtr_worker count_worker = {"count", count};               // listed in the table given to rtr_program_start
 *
 *     rtr_child_desc desc = {.worker = &count_worker, .arguments = (const char *[]){"word", NULL}, .seconds = 10};
 *     rtr_child_result result;
 *     if (!rtr_child_run(&desc, &result))
 *         *error = result.error;
 *     rtr_child_result_free(&result);
 */
#ifndef RTR_TRACE_BASE_OS_CHILD_H
#define RTR_TRACE_BASE_OS_CHILD_H

#include "trace/base/words.h"

typedef struct rtr_work {
    char **arguments; /* ends with NULL */
    int argument_count;
    rtr_buffer request; /* with a NUL after it */
    rtr_buffer reply;
    rtr_warnings warnings; /* these reach the parent's result, even if the worker then crashes */
} rtr_work;

typedef struct rtr_worker {
    const char *name;
    bool (*run)(rtr_work *work, rtr_error *error);
} rtr_worker;

typedef enum rtr_child_output {
    RTR_CHILD_OUTPUT_KEPT,  /* what it prints goes to the result */
    RTR_CHILD_OUTPUT_SHOWN, /* what it prints goes to our standard error */
    RTR_CHILD_FOREGROUND,   /* a worker that stands in for us: it has our standard streams, and is passed Ctrl-C */
} rtr_child_output;

typedef struct rtr_child_desc {
    const rtr_worker *worker;     /* NULL for an outside program, which is arguments[0], found on the PATH */
    const char *const *arguments; /* ends with NULL; a worker's may be NULL */
    const char *command;          /* in place of both: a line that the user typed, for the system's shell */
    const void *request;          /* an outside program's standard input */
    size_t request_size;
    double seconds;     /* 0 for no limit */
    double sleep_limit; /* in seconds without any work, once it has reported progress; 0 for no limit */
    size_t reply_limit; /* in bytes; 0 for no limit */
    rtr_child_output output;
    rtr_warnings warnings; /* is told of a worker's warnings as they come; the result has them too */
} rtr_child_desc;

typedef enum rtr_child_outcome {
    RTR_CHILD_SUCCEEDED,
    RTR_CHILD_FAILED,  /* it could not be started, a worker returned an error, or a program's exit status is not 0 */
    RTR_CHILD_CRASHED, /* a signal ended it, or a worker exited before its function returned */
    RTR_CHILD_TIMED_OUT,
    RTR_CHILD_INTERRUPTED, /* see rtr_interrupts_catch */
} rtr_child_outcome;

typedef struct rtr_child_result {
    rtr_child_outcome outcome;
    /* A worker's own error, or the end of a sentence: "crashed (Segmentation fault)", "did not finish in 10 seconds",
     * "exited with status 3". An outside program that is not installed gives RTR_ERROR_NOT_FOUND. */
    rtr_error error;
    bool worker_started; /* it got as far as its function */
    int exit_status;
    int signal;        /* 0 unless one ended it; on Windows, the code of an exception */
    rtr_buffer reply;  /* an outside program's standard output */
    rtr_buffer output; /* the last megabyte that it printed. Both buffers have a NUL after any contents. */
    rtr_words warnings;
    double seconds;
} rtr_child_result;

/* True if it succeeded. Free the result either way. For several at once, call it from the threads of
 * rtr_run_jobs_in_order (trace/base/jobs.h). */
bool rtr_child_run(const rtr_child_desc *desc, rtr_child_result *result);
void rtr_child_result_free(rtr_child_result *result);

/* A child that stays for many questions. The time limit is for each answer. To an outside program a message is a line,
 * without its end. One thread at a time may use a child. */
typedef struct rtr_child rtr_child;

bool rtr_child_start(const rtr_child_desc *desc, rtr_child **child, rtr_error *error);
/* Replaces the answer's contents. False if the child has ended or run out of time; rtr_child_end then says which. */
bool rtr_child_ask(rtr_child *child, const void *question, size_t size, rtr_buffer *answer);
/* For an outside program that reads a stream. Sending waits until it is taken, and gives false if the child has ended.
 * Finishing closes its input, waits for it and frees it, with a result as from rtr_child_run. */
bool rtr_child_send(rtr_child *child, const void *bytes, size_t size);
bool rtr_child_finish(rtr_child *child, rtr_child_result *result);
/* Ends it at once if it still runs, and frees it. Both may be NULL. */
void rtr_child_end(rtr_child *child, rtr_child_result *result);

/* The worker's side of rtr_child_ask. Receiving waits, and gives false when no more will come. */
bool rtr_worker_receive(rtr_buffer *question);
bool rtr_worker_has_question(void);
void rtr_worker_answer(const void *answer, size_t size);
/* Starts the time limit afresh, which makes it a limit on being stuck. It is cheap enough to call for every frame, and
 * does nothing outside a worker. */
void rtr_worker_report_progress(void);

#endif
