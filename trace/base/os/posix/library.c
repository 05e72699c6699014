#include "trace/base/os/library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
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

typedef struct segment_search {
    const struct link_map *library;
    const uint8_t *begin;
    size_t size;
} segment_search;

static int find_writable_segment(struct dl_phdr_info *loaded, size_t size, void *user)
{
    (void)size;
    segment_search *search = user;
    if (loaded->dlpi_addr != search->library->l_addr)
        return false;
    for (const ElfW(Phdr) *header = loaded->dlpi_phdr; header < loaded->dlpi_phdr + loaded->dlpi_phnum; header++) {
        if (header->p_type == PT_LOAD && header->p_flags & PF_W) {
            search->begin = (const uint8_t *)(loaded->dlpi_addr + header->p_vaddr);
            search->size = header->p_memsz;
        }
    }
    return true;
}

bool rtr_library_variables(rtr_library *library, const uint8_t **begin, size_t *size)
{
    segment_search search = {0};
    if (dlinfo(library, RTLD_DI_LINKMAP, &search.library) == 0)
        dl_iterate_phdr(find_writable_segment, &search);
    *begin = search.begin;
    *size = search.size;
    return search.size != 0;
}

/* Reading through /proc makes a wrong address a failed call instead of a crash. */
size_t rtr_memory_try_read(const void *address, void *bytes, size_t size)
{
    static _Thread_local int process = -1;
    if (process < 0)
        process = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    ssize_t count = pread(process, bytes, size, (off_t)(uintptr_t)address);
    return count > 0 ? (size_t)count : 0;
}
