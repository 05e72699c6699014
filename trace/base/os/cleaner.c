/* A process that is killed cannot clean up, so another does it. The cleaner is started with the first child or
 * temporary file, and the program and all its workers tell it of each. It sets to work when the program has ended,
 * whether on purpose or by its death. */
#include "trace/base/os/system.h"

#include <stdlib.h>
#include <string.h>

typedef RTR_ARRAY(rtr_notice) notice_list;

static rtr_notice take_out(notice_list *list, size_t index)
{
    rtr_notice taken = list->items[index];
    list->items[index] = list->items[--list->count];
    return taken;
}

/* Everything of one owner, and of its children in turn. */
static void clear_away(notice_list *list, uint32_t owner)
{
    for (size_t i = 0; i < list->count;) {
        if (list->items[i].owner != owner) {
            i++;
            continue;
        }
        rtr_notice left = take_out(list, i);
        if (left.child) {
            rtr_cleaner_kill(left.child);
            clear_away(list, left.child);
        } else {
            rtr_remove_tree(left.path);
        }
        i = 0;
    }
}

static bool take_notice(notice_list *list, bool (*receive)(rtr_notice *notice))
{
    rtr_notice next = {0};
    if (!receive(&next))
        return false;
    if (!next.forget) {
        (void)RTR_ARRAY_PUSH(*list, next);
        return true;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].child == next.child && strcmp(list->items[i].path, next.path) == 0) {
            take_out(list, i);
            break;
        }
    }
    if (next.child)
        clear_away(list, next.child);
    return true;
}

void rtr_cleaner_work(void)
{
    notice_list list = {0};
    while (take_notice(&list, rtr_cleaner_receive))
        continue;
    /* Nothing is removed until all who could make it again have gone. */
    do {
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i].child)
                rtr_cleaner_kill(list.items[i].child);
    } while (take_notice(&list, rtr_cleaner_receive_late));
    for (size_t i = 0; i < list.count; i++)
        if (!list.items[i].child)
            rtr_remove_tree(list.items[i].path);
    free(list.items);
}

static void send_notice(bool forget, uint32_t child, const char *path)
{
    rtr_notice notice = {.forget = forget, .child = child};
    size_t size = strlen(path) + 1;
    if (size > sizeof notice.path)
        return;
    memcpy(notice.path, path, size);
    rtr_cleaner_send(&notice);
}

void rtr_cleaner_add_path(const char *path)
{
    send_notice(false, 0, path);
}

void rtr_cleaner_forget_path(const char *path)
{
    send_notice(true, 0, path);
}

void rtr_cleaner_add_child(uint32_t child)
{
    send_notice(false, child, "");
}

void rtr_cleaner_forget_child(uint32_t child)
{
    send_notice(true, child, "");
}
