/* A file that several processes use at once. Its locks belong to the handle, not to a process number, so they hold
 * between threads and between containers, and the system frees them when their holder dies. */
#ifndef RTR_TRACE_BASE_OS_SHARED_FILE_H
#define RTR_TRACE_BASE_OS_SHARED_FILE_H

#include "trace/base/error.h"

/* Whether a map of a file covers only what the file held when the map was made. */
#ifdef _WIN32
#define RTR_MAP_ENDS_WITH_FILE true
#else
#define RTR_MAP_ENDS_WITH_FILE false
#endif

typedef struct rtr_shared_file rtr_shared_file;

typedef enum rtr_file_access { RTR_ACCESS_READ, RTR_ACCESS_WRITE, RTR_ACCESS_CREATE } rtr_file_access;

bool rtr_shared_file_open(const char *path, rtr_file_access access, rtr_shared_file **file, rtr_error *error);
/* Waits until nobody else holds the file in this way, and follows a file that is replaced meanwhile. It needs no right
 * to write. */
bool rtr_shared_file_hold(const char *path, rtr_shared_file **file, rtr_error *error);
/* Frees its locks. */
void rtr_shared_file_close(rtr_shared_file *file);

/* A lock is named by a byte, which need not be in the file. An exclusive one needs the right to write. */
bool rtr_shared_file_lock(rtr_shared_file *file, uint64_t byte, bool exclusive, rtr_error *error);
/* An exclusive lock, without waiting: RTR_ERROR_EXISTS when another has it. */
bool rtr_shared_file_try_lock(rtr_shared_file *file, uint64_t byte, rtr_error *error);
void rtr_shared_file_unlock(rtr_shared_file *file, uint64_t byte);
/* Whether anyone has a lock on one of these bytes. A count of 0 has no end. */
bool rtr_shared_file_is_locked(const char *path, uint64_t first, uint64_t count);

bool rtr_shared_file_size(rtr_shared_file *file, uint64_t *size, rtr_error *error);
bool rtr_shared_file_resize(rtr_shared_file *file, uint64_t size, rtr_error *error);
/* Fails, with the cause, when the file could not get longer. It stays as it was. */
bool rtr_shared_file_check_room(rtr_shared_file *file, rtr_error *error);

/* Calls a function that reads a mapped file, and gives false if it was stopped by reading past the file's end. Slow:
 * it is for a file that is already in doubt. */
bool rtr_try_mapped_read(void (*read)(void *user), void *user);

#endif
