/* The consoles that libretro cores run: how to tell whose a file is, and which core runs it by default. What a console
 * has at each address, and its buttons, are in the address map of the same name (trace/model/consoles.c). */
#ifndef RTR_ENGINE_CONSOLES_H
#define RTR_ENGINE_CONSOLES_H

#include "trace/model/map.h"

enum rtr_console_traits {
    RTR_CONSOLE_CARTRIDGE = 1,     /* its programs run from ROM */
    RTR_CONSOLE_ONE_PAD = 2,       /* a handheld */
    RTR_CONSOLE_COPIER_HEADER = 4, /* some dumps have 512 bytes in front of the ROM, which not every core skips */
};

/* The lists are words with spaces between them. */
typedef struct rtr_console {
    const char *name;
    const char *extensions; /* the usual one first */
    const char *default_core;
    const char *cores; /* the beginnings of the names of those that run it */
    unsigned traits;
} rtr_console;

/* NULL for a name that is not in the table, and for NULL. */
const rtr_console *rtr_console_named(const char *name);
/* The console that a file's own bytes name, or NULL. For a cue sheet, the bytes are those of its first track. */
const rtr_console *rtr_console_of_header(const char *path);
/* By the header, else the extension, else the core. Either of the core's names, that of its file and the one that it
 * gives itself, may be NULL. NULL when none of them tells. */
const rtr_console *rtr_console_find(const char *path, const char *core_file, const char *core_title);
/* The first that has the extension, unless files of any console do. Or NULL. */
const rtr_console *rtr_console_of_extension(const char *path);
bool rtr_console_takes_extension(const rtr_console *console, const char *path);

#endif
