#define _SEARCH_PRIVATE
#include "config.h"

#include <search.h>
#include <stdlib.h>

void *memrchr(const void *bytes, int byte, size_t size)
{
    const unsigned char *at = bytes;
    while (size--)
        if (at[size] == (unsigned char)byte)
            return (void *)(at + size);
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    return strcpy(to, from) + strlen(from);
}

/* MinGW's trees are not balanced, so this turns each to the right and does not recurse. */
void tdestroy(void *root, void (*free_key)(void *key))
{
    for (node_t *node = root, *next; node; node = next) {
        next = node->llink ? node->llink : node->rlink;
        if (node->llink) {
            node->llink = next->rlink;
            next->rlink = node;
            continue;
        }
        free_key(node->key);
        free(node);
    }
}

/* libebl is left out, since nothing here opens a backend. */
void ebl_closebackend(void *backend)
{
    (void)backend;
}
