#include "trace/base/os/code_memory.h"

#include "trace/base/os/windows/win32.h"

bool rtr_code_memory_open(size_t size, rtr_code_memory *memory)
{
    HANDLE mapping =
        CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_EXECUTE_READWRITE, (DWORD)(size >> 32), (DWORD)size, NULL);
    if (!mapping)
        return false;
    *memory = (rtr_code_memory){MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size),
                                MapViewOfFile(mapping, FILE_MAP_READ | FILE_MAP_EXECUTE, 0, 0, size), size};
    CloseHandle(mapping);
    if (memory->writable && memory->executable)
        return true;
    rtr_code_memory_close(memory);
    return false;
}

void rtr_code_memory_close(rtr_code_memory *memory)
{
    UnmapViewOfFile(memory->writable);
    UnmapViewOfFile(memory->executable);
    *memory = (rtr_code_memory){0};
}
