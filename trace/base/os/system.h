/* Between the files of this folder, which all systems share, and those of each system's own folder. */
#ifndef RTR_TRACE_BASE_OS_SYSTEM_H
#define RTR_TRACE_BASE_OS_SYSTEM_H

#include "trace/base/os/child.h"
#include "trace/base/os/files.h"

/* PROGRAM --as-worker NAME CONNECTION ARGUMENT..., where the connection is what rtr_parent_connect takes. */
#define RTR_WORKER_FLAG "--as-worker"
#define RTR_CLEANER_FLAG "--as-cleaner"

/* Both ways, a worker's pipes carry a head and then its bytes. */
typedef enum rtr_message_kind {
    RTR_MESSAGE_STARTED,
    RTR_MESSAGE_DATA,
    RTR_MESSAGE_PROGRESS,
    RTR_MESSAGE_WARNING,
    RTR_MESSAGE_REPLY,
    RTR_MESSAGE_ERROR, /* an rtr_error */
} rtr_message_kind;

typedef struct rtr_message_head {
    uint64_t kind;
    uint64_t size;
} rtr_message_head;

/* What the cleaner is told, of a child or of a path. Processes go by their numbers. */
typedef struct rtr_notice {
    uint32_t forget;
    uint32_t owner;
    uint32_t child;
    char path[RTR_PATH_ROOM];
} rtr_notice;

/* The shared files give these. */

_Noreturn void rtr_worker_main(int argc, char **argv, const rtr_worker *const *workers);
/* The words that start a worker, for the caller to free. They end with NULL, and are borrowed. */
const char **rtr_worker_words(const rtr_child_desc *desc, const char *connection);
void rtr_cleaner_work(void);
void rtr_cleaner_add_path(const char *path);
void rtr_cleaner_forget_path(const char *path);
void rtr_cleaner_add_child(uint32_t child);
/* Also clears away what the child left. */
void rtr_cleaner_forget_child(uint32_t child);
void rtr_remove_tree(const char *path);
void rtr_unsaved_wait(void);
/* The sequence of glibc's rand(), from a generator that is the core's alone. */
void rtr_core_random_seed(unsigned seed);
int rtr_core_random(void);

/* Each system gives the rest. First, a running child and its pipes. Only rtr_process_wait waits. */

typedef struct rtr_process rtr_process;

typedef enum rtr_ending {
    RTR_ENDING_CRASH,
    RTR_ENDING_REQUEST, /* Ctrl-C and the like */
    RTR_ENDING_STUCK,   /* it did not heed such a request */
} rtr_ending;

/* NULL with the cause in errno. */
rtr_process *rtr_process_start(const rtr_child_desc *desc);
/* Gives how many bytes were taken. The others must be offered again, unchanged. */
size_t rtr_process_write(rtr_process *process, const void *bytes, size_t size);
void rtr_process_close_input(rtr_process *process);
/* Adds what has come, with a NUL after it. */
void rtr_process_read(rtr_process *process, rtr_buffer *answers, rtr_buffer *output);
/* Returns when something may have happened, or after so many seconds. */
void rtr_process_wait(rtr_process *process, bool has_to_write, double seconds);
bool rtr_process_has_ended(const rtr_process *process);
/* Seconds of the processor, or less than 0 if that is not known. */
double rtr_process_worked(const rtr_process *process);
/* Ends it and all that it started, and sets the result's exit status and signal. Its pipes can still be read. */
void rtr_process_collect(rtr_process *process, rtr_child_result *result);
void rtr_process_free(rtr_process *process);
rtr_ending rtr_signal_ending(int signal);
const char *rtr_signal_name(int signal);

/* A worker's ends of the pipes. Both transfers wait, and give 0 when the parent has gone. */
void rtr_parent_connect(char *connection);
size_t rtr_parent_read(void *bytes, size_t size);
size_t rtr_parent_write(const void *bytes, size_t size);
bool rtr_parent_has_written(void);

/* Sending does nothing in a program that has no cleaner. It fills in the owner. */
void rtr_cleaner_send(rtr_notice *notice);
/* In the cleaner. Each gives false when no more will come: at first, once the program has ended, and then, after its
 * children were killed, once those have. */
bool rtr_cleaner_receive(rtr_notice *notice);
bool rtr_cleaner_receive_late(rtr_notice *notice);
void rtr_cleaner_kill(uint32_t child);

/* Whether starting this program again would reach rtr_program_start. */
bool rtr_program_has_workers(void);
/* Whether an interruption has been caught. Unlike rtr_interrupted, asking does not count as a sign of life. */
bool rtr_program_was_interrupted(void);

/* The bytes at a path's start that no folder can be taken from: 1 for /a, and 3 for C:\a. */
size_t rtr_path_root_length(const char *path);
/* For the caller to free. */
char *rtr_temporary_root(void);
bool rtr_folder_make_private(const char *path);
bool rtr_random_number(uint64_t *number);

#endif
