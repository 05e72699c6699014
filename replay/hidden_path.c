#include "replay/hidden_path.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HIDDEN_PREFIX "hidden-path:"
/* The layout of a Memory Stick, which says nothing of the host. */
#define CONSOLE_FOLDER "/PSP/"

bool rtr_hidden_path_is_needed(const char *value)
{
    return value[0] == '/' && strchr(value + 1, '/') && strncmp(value, CONSOLE_FOLDER, strlen(CONSOLE_FOLDER)) != 0;
}

void rtr_hidden_path_make(const char *path, char hidden[RTR_HIDDEN_PATH_TEXT])
{
    snprintf(hidden, RTR_HIDDEN_PATH_TEXT, HIDDEN_PREFIX "%016" PRIx64, rtr_hash(path, strlen(path)));
}

bool rtr_hidden_path_is(const char *value)
{
    return strncmp(value, HIDDEN_PREFIX, strlen(HIDDEN_PREFIX)) == 0;
}

char *rtr_hidden_path_recover(const char *hidden, const char *content)
{
    char *path = rtr_path_real(content);
    char *found = NULL;
    for (const char *end = path; end && !found; end = strchr(end + 1, '/')) {
        char tried[RTR_HIDDEN_PATH_TEXT];
        rtr_hidden_path_make(end, tried);
        if (strcmp(tried, hidden) == 0)
            found = strdup(end);
    }
    free(path);
    return found;
}
