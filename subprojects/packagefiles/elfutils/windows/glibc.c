#include <stdlib.h>
#include <string.h>

/* As MinGW's tsearch builds them. */
typedef struct tree_node {
    void *key;
    struct tree_node *left;
    struct tree_node *right;
} tree_node;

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
    size_t length = strlen(from);
    memcpy(to, from, length + 1);
    return to + length;
}

/* MinGW's trees are not balanced, so this turns each to the right and does not recurse. */
void tdestroy(void *root, void (*free_key)(void *key))
{
    for (tree_node *node = root, *next; node; node = next) {
        next = node->left ? node->left : node->right;
        if (node->left) {
            node->left = next->right;
            next->right = node;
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
