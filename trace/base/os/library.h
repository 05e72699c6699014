/* Libraries that are loaded while the program runs. */
#ifndef RTR_TRACE_BASE_OS_LIBRARY_H
#define RTR_TRACE_BASE_OS_LIBRARY_H

#include "trace/base/error.h"

/* RTR_LIBRARY_FILE is an installed library, by its name and the version of its interface, as rtr_library_open takes it.
 */
#if defined(_WIN32)
#define RTR_LIBRARY_EXTENSION "dll"
#define RTR_LIBRARY_FILE(name, version) "lib" name "-" #version ".dll"
#elif defined(__APPLE__)
#define RTR_LIBRARY_EXTENSION "dylib"
#define RTR_LIBRARY_FILE(name, version) "lib" name "." #version ".dylib"
#else
#define RTR_LIBRARY_EXTENSION "so"
#define RTR_LIBRARY_FILE(name, version) "lib" name ".so." #version
#endif

typedef struct rtr_library rtr_library;

bool rtr_library_open(const char *path, rtr_library **library, rtr_error *error);
/* It may be NULL. */
void rtr_library_close(rtr_library *library);
/* Sets the function pointer at this address, to NULL if the library has no such function. */
bool rtr_library_find(rtr_library *library, const char *name, void *function_address);
/* From now on the library calls this in place of the function that it imports or exports by that name, if any. Only
 * Linux has a library call its own functions by name, so elsewhere it is just for imports. */
bool rtr_library_redirect(rtr_library *library, const char *name, void (*function)(void), rtr_error *error);
/* The file of the library that this code is linked into, as it was named to the loader. From then on it is never
 * unloaded, since a core that stays loaded would go on calling its stand-ins for the clock. */
const char *rtr_library_own_path(void);

/* The memory that holds a library's variables. */
bool rtr_library_variables(rtr_library *library, const uint8_t **begin, size_t *size);
/* Copies from an address in this process that may be wild, and gives how many bytes could be read. */
size_t rtr_memory_try_read(const void *address, void *bytes, size_t size);

#endif
