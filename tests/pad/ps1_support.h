/* Running our PS1 guests, and making discs of them. */
#ifndef RTR_TESTS_PAD_PS1_SUPPORT_H
#define RTR_TESTS_PAD_PS1_SUPPORT_H

#include "tests/support/support.h"

enum { RAW_SECTOR = 2352, DISC_SECTORS = 300, DISC_ROOT_SECTOR = 22, DISC_CONFIGURATION_SECTOR = 23 };

/* A built guest, or with "" their folder. Skips the test without them or without the core. */
const char *ps1_guest(const char *name);

typedef struct disc_desc {
    const char *configuration; /* the text of SYSTEM.CNF, or NULL for no such file */
    const char *licence;       /* may be NULL */
    const char *program;       /* the path of a PS-X EXE for our boot ROM to start; may be NULL */
} disc_desc;

/* Makes NAME.bin and NAME.cue in the scratch folder, and gives the cue sheet's path. */
const char *make_disc(const char *name, disc_desc desc);

#endif
