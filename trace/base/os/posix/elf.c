/* The insides of a library that Linux has loaded. */
#include "trace/base/os/library.h"
#include "trace/base/os/posix/posix.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* 0 when the dynamic section has no such entry. */
static uintptr_t dynamic_value(const struct link_map *library, long tag)
{
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Some loaders add the library's base to these in place, and some do not. */
static const void *dynamic_address(const struct link_map *library, long tag)
{
    uintptr_t address = dynamic_value(library, tag);
    return (const void *)(address < library->l_addr ? library->l_addr + address : address);
}

bool rtr_library_redirect(rtr_library *library, const char *name, void (*function)(void), rtr_error *error)
{
    const struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "%s", dlerror());
    const ElfW(Sym) *symbols = dynamic_address(map, DT_SYMTAB);
    const char *names = dynamic_address(map, DT_STRTAB);
    /* Both kinds of relocation begin with the same two fields. */
    size_t call_step = dynamic_value(map, DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    const struct {
        long start;
        long size;
        size_t step;
    } tables[] = {{DT_JMPREL, DT_PLTRELSZ, call_step},
                  {DT_RELA, DT_RELASZ, sizeof(ElfW(Rela))},
                  {DT_REL, DT_RELSZ, sizeof(ElfW(Rel))}};
    for (size_t i = 0; i < RTR_COUNT(tables); i++) {
        const char *table = dynamic_address(map, tables[i].start);
        size_t size = dynamic_value(map, tables[i].size);
        for (size_t at = 0; at < size; at += tables[i].step) {
            const ElfW(Rel) *relocation = (const void *)(table + at);
            const ElfW(Sym) *symbol = &symbols[_ElfW(ELF, __ELF_NATIVE_CLASS, R_SYM)(relocation->r_info)];
            if (strcmp(names + symbol->st_name, name) != 0)
                continue;
            if (!rtr_posix_overwrite(map->l_addr + relocation->r_offset, function))
                return rtr_fail_errno(error, "%s: cannot take over its calls to %s", map->l_name, name);
        }
    }
    return true;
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
