#include "trace/base/os/library.h"

#include "trace/base/os/posix/posix.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool rtr_library_open(const char *path, rtr_library **library, rtr_error *error)
{
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *library || rtr_fail(error, RTR_ERROR_FOREIGN, "%s", dlerror());
}

void rtr_library_close(rtr_library *library)
{
    if (library)
        dlclose(library);
}

bool rtr_library_find(rtr_library *library, const char *name, void *function_address)
{
    void *function = dlsym(library, name);
    memcpy(function_address, &function, sizeof function);
    return function != NULL;
}

const char *rtr_library_own_path(void)
{
    static const char landmark;
    Dl_info library;
    if (!dladdr(&landmark, &library))
        return "";
    rtr_library_close(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE));
    return library.dli_fname;
}

/* The loader may have made the page read-only. It stays writable, since variables may share it. */
bool rtr_posix_overwrite(uintptr_t slot, void (*function)(void))
{
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((void *)(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy((void *)slot, &function, sizeof function);
    return true;
}
