/* The insides of a library that macOS has loaded. This has been compiled against its headers, but never run. */
#include "trace/base/os/library.h"
#include "trace/base/os/posix/posix.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/nlist.h>
#include <string.h>

typedef struct image {
    const struct mach_header_64 *header;
    uintptr_t slide; /* from the addresses in its file to those in memory */
    const struct nlist_64 *symbols;
    const char *names;
    const uint32_t *slot_symbols;
} image;

static image find_image(rtr_library *library)
{
    for (uint32_t i = 0; i < _dyld_image_count(); i++) {
        rtr_library *other = dlopen(_dyld_get_image_name(i), RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
        rtr_library_close(other);
        if (other == library)
            return (image){.header = (const void *)_dyld_get_image_header(i),
                           .slide = (uintptr_t)_dyld_get_image_vmaddr_slide(i)};
    }
    return (image){0};
}

/* The first of a kind after another, or from the start after NULL. NULL when there is none. */
static const void *next_command(const image *loaded, const void *earlier, uint32_t kind)
{
    const char *next = (const char *)(loaded->header + 1);
    for (const char *end = next + loaded->header->sizeofcmds; next < end;) {
        const struct load_command *command = (const void *)next;
        if (command->cmd == kind && (uintptr_t)next > (uintptr_t)earlier)
            return command;
        next += command->cmdsize;
    }
    return NULL;
}

static const struct segment_command_64 *find_segment(const image *loaded, const char *name)
{
    const struct segment_command_64 *segment = NULL;
    do
        segment = next_command(loaded, segment, LC_SEGMENT_64);
    while (segment && strcmp(segment->segname, name) != 0);
    return segment;
}

static bool find_tables(image *loaded)
{
    const struct segment_command_64 *segment = find_segment(loaded, SEG_LINKEDIT);
    const struct symtab_command *symbols = next_command(loaded, NULL, LC_SYMTAB);
    const struct dysymtab_command *slots = next_command(loaded, NULL, LC_DYSYMTAB);
    if (!segment || !symbols || !slots)
        return false;
    uintptr_t file = loaded->slide + segment->vmaddr - segment->fileoff;
    loaded->symbols = (const void *)(file + symbols->symoff);
    loaded->names = (const void *)(file + symbols->stroff);
    loaded->slot_symbols = (const void *)(file + slots->indirectsymoff);
    return true;
}

/* Each name has an underscore in front. */
static bool redirect_in(const image *loaded, const struct section_64 *section, const char *name, void (*function)(void))
{
    uint32_t type = section->flags & SECTION_TYPE;
    if (type != S_LAZY_SYMBOL_POINTERS && type != S_NON_LAZY_SYMBOL_POINTERS)
        return true;
    for (size_t i = 0; i < section->size / sizeof function; i++) {
        uint32_t symbol = loaded->slot_symbols[section->reserved1 + i];
        if (symbol & (INDIRECT_SYMBOL_LOCAL | INDIRECT_SYMBOL_ABS) ||
            strcmp(loaded->names + loaded->symbols[symbol].n_un.n_strx + 1, name) != 0)
            continue;
        if (!rtr_posix_overwrite(loaded->slide + section->addr + i * sizeof function, function))
            return false;
    }
    return true;
}

bool rtr_library_redirect(rtr_library *library, const char *name, void (*function)(void), rtr_error *error)
{
    image loaded = find_image(library);
    if (!loaded.header || !find_tables(&loaded))
        return rtr_fail(error, RTR_ERROR_SYSTEM, "cannot find what the core imports");
    for (const struct segment_command_64 *segment = NULL; (segment = next_command(&loaded, segment, LC_SEGMENT_64));) {
        const struct section_64 *sections = (const void *)(segment + 1);
        for (uint32_t i = 0; i < segment->nsects; i++)
            if (!redirect_in(&loaded, &sections[i], name, function))
                return rtr_fail_errno(error, "cannot take over the core's calls to %s", name);
    }
    return true;
}

bool rtr_library_variables(rtr_library *library, const uint8_t **begin, size_t *size)
{
    image loaded = find_image(library);
    const struct segment_command_64 *segment = loaded.header ? find_segment(&loaded, SEG_DATA) : NULL;
    *begin = segment ? (const uint8_t *)(loaded.slide + segment->vmaddr) : NULL;
    *size = segment ? segment->vmsize : 0;
    return segment != NULL;
}
