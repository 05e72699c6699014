#include "trace/base/os/code_memory.h"

#include "trace/base/os/posix/posix.h"

#include <sys/mman.h>

bool rtr_code_memory_open(size_t size, rtr_code_memory *memory)
{
    void *writable = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (writable == MAP_FAILED)
        return false;
    void *executable = rtr_posix_map_again(writable, size);
    if (!executable) {
        munmap(writable, size);
        return false;
    }
    *memory = (rtr_code_memory){writable, executable, size};
    if (mprotect(executable, size, PROT_READ | PROT_EXEC) == 0)
        return true;
    rtr_code_memory_close(memory);
    return false;
}

void rtr_code_memory_close(rtr_code_memory *memory)
{
    munmap(memory->writable, memory->size);
    munmap((void *)memory->executable, memory->size);
    *memory = (rtr_code_memory){0};
}
