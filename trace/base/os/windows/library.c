#include "trace/base/os/library.h"

#include "trace/base/file.h"
#include "trace/base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_SIZE = 4096 };

static bool fail_to_load(const char *path, DWORD code, rtr_error *error)
{
    const char *cause = "it failed as it started";
    if (code == ERROR_BAD_EXE_FORMAT)
        cause = "it is not a DLL for 64-bit Windows";
    else if (code == ERROR_MOD_NOT_FOUND)
        cause = "it is missing, or a DLL that it needs is";
    else if (code == ERROR_PROC_NOT_FOUND)
        cause = "a DLL that it needs is too old";
    else if (code == ERROR_ACCESS_DENIED)
        cause = "Permission denied";
    return rtr_fail(error, RTR_ERROR_FOREIGN, "%s: %s (Windows error %lu)", path, cause, code);
}

/* A bare name is one of the libraries that come with us. What a library needs is looked for beside it. */
bool rtr_library_open(const char *path, rtr_library **library, rtr_error *error)
{
    char *own_folder = rtr_path_folder(rtr_library_own_path());
    char *beside = own_folder ? rtr_format("%s/%s", own_folder, path) : NULL;
    char *native = beside ? rtr_path_native(rtr_path_has_folder(path) ? path : beside) : NULL;
    wchar_t *wide = native ? rtr_windows_wide(native) : NULL;
    DWORD places = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    *library = wide ? (rtr_library *)LoadLibraryExW(wide, NULL, places) : NULL;
    bool ok = *library || (wide ? fail_to_load(path, GetLastError(), error) : rtr_fail_errno(error, "%s", path));
    free(wide);
    free(native);
    free(beside);
    free(own_folder);
    return ok;
}

void rtr_library_close(rtr_library *library)
{
    if (library)
        FreeLibrary((HMODULE)library);
}

bool rtr_library_find(rtr_library *library, const char *name, void *function_address)
{
    FARPROC function = GetProcAddress((HMODULE)library, name);
    memcpy(function_address, &function, sizeof function);
    return function != NULL;
}

bool rtr_windows_find_in_ucrt(const char *name, void *function_address)
{
    HMODULE ucrt = LoadLibraryExW(L"ucrtbase.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return ucrt && rtr_library_find((rtr_library *)ucrt, name, function_address);
}

const char *rtr_library_own_path(void)
{
    static _Atomic(char *) path;
    static const wchar_t landmark;
    HMODULE own;
    if (!path &&
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &landmark, &own))
        path = rtr_windows_module_path(own);
    return path ? path : "";
}

/* A library's handle is the address of its image, and its tables count from there. */
static void *place_in(rtr_library *library, uint64_t offset)
{
    return (uint8_t *)library + offset;
}

static const IMAGE_NT_HEADERS *headers_of(rtr_library *library)
{
    const IMAGE_DOS_HEADER *stub = place_in(library, 0);
    return place_in(library, (uint64_t)stub->e_lfanew);
}

static bool overwrite(IMAGE_THUNK_DATA *slot, void (*function)(void))
{
    DWORD protection;
    if (!VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection))
        return rtr_windows_fail();
    slot->u1.Function = (uintptr_t)function;
    VirtualProtect(slot, sizeof *slot, protection, &protection);
    return true;
}

static bool is_named(rtr_library *library, const IMAGE_THUNK_DATA *import, const char *name)
{
    if (IMAGE_SNAP_BY_ORDINAL(import->u1.Ordinal))
        return false;
    return strcmp(place_in(library, import->u1.AddressOfData + offsetof(IMAGE_IMPORT_BY_NAME, Name)), name) == 0;
}

bool rtr_library_redirect(rtr_library *library, const char *name, void (*function)(void), rtr_error *error)
{
    DWORD table = headers_of(library)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *from = place_in(library, table); table && from->Name; from++) {
        const IMAGE_THUNK_DATA *imports = place_in(library, from->OriginalFirstThunk);
        IMAGE_THUNK_DATA *slots = place_in(library, from->FirstThunk);
        for (size_t i = 0; from->OriginalFirstThunk && imports[i].u1.AddressOfData; i++)
            if (is_named(library, &imports[i], name) && !overwrite(&slots[i], function))
                return rtr_fail_errno(error, "cannot take over the core's calls to %s", name);
    }
    return true;
}

/* The constants that lie between .data and .bss are in it too. */
bool rtr_library_variables(rtr_library *library, const uint8_t **begin, size_t *size)
{
    const IMAGE_NT_HEADERS *headers = headers_of(library);
    const IMAGE_SECTION_HEADER *sections = IMAGE_FIRST_SECTION(headers);
    DWORD first = 0;
    DWORD end = 0;
    for (size_t i = 0; i < headers->FileHeader.NumberOfSections; i++) {
        if ((sections[i].Characteristics & (IMAGE_SCN_MEM_WRITE | IMAGE_SCN_MEM_DISCARDABLE)) != IMAGE_SCN_MEM_WRITE)
            continue;
        first = first ? first : sections[i].VirtualAddress;
        end = sections[i].VirtualAddress + sections[i].Misc.VirtualSize;
    }
    *begin = place_in(library, first);
    *size = end - first;
    return *size != 0;
}

size_t rtr_memory_try_read(const void *address, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        uintptr_t next = (uintptr_t)address + done;
        size_t part = RTR_MIN(size - done, PAGE_SIZE - next % PAGE_SIZE);
        if (!ReadProcessMemory(GetCurrentProcess(), (const void *)next, (uint8_t *)bytes + done, part, NULL))
            break;
        done += part;
    }
    return done;
}
