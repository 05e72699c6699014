/* The guest's files. A device only answers questions about paths, and keeps no state for open files. What the guest
 * writes goes to an overlay in memory, which is part of the savestate and hides what the device has.
 *
 * Results are 0 or a count, or else an error for the guest. */
#ifndef RTR_ENGINE_PSP_IO_FILES_H
#define RTR_ENGINE_PSP_IO_FILES_H

#include "engine/psp/psp.h"

typedef struct psp_file_info {
    bool is_folder;
    uint64_t size;
    uint64_t modified; /* a tick; 0 stands for the start time */
    uint32_t sector;   /* on a disc */
} psp_file_info;

/* An open file, as an ioctl sees it. */
typedef struct psp_open_file {
    const char *path;
    uint64_t position; /* in bytes; the device may move it */
} psp_open_file;

/* The buffers of an ioctl or devctl, in guest memory. */
typedef struct psp_control {
    uint32_t command;
    uint32_t in;
    uint32_t in_size;
    uint32_t out;
    uint32_t out_size;
} psp_control;

/* Paths reach a device without its name, as "" for the root and otherwise "/folder/file", with no "." or "..".
 * Any function may be NULL. */
struct psp_device {
    const char *name;      /* such as "disc0" */
    const char *alias;     /* another name for it, or NULL */
    bool writable;         /* through the overlay */
    uint32_t block_size;   /* when not 0, the guest reads and seeks in blocks of this size, and can open the root */
    uint32_t microseconds; /* that an operation takes, while other threads run */
    uint32_t (*stat)(psp_machine *psp, const char *path, psp_file_info *info);
    /* Appends the name of each entry and its NUL, in the order that the guest is to see them. */
    uint32_t (*list)(psp_machine *psp, const char *path, rtr_buffer *names);
    /* The range is within the size that `stat` gave. Gives 0 once it is all read. */
    uint32_t (*read)(psp_machine *psp, const char *path, uint64_t offset, void *bytes, uint32_t size);
    uint32_t (*ioctl)(psp_machine *psp, psp_open_file *file, const psp_control *control);
    uint32_t (*devctl)(psp_machine *psp, const psp_control *control);
};

typedef struct psp_path {
    const psp_device *device;
    char text[PSP_PATH_SIZE]; /* within the device */
} psp_path;

enum { PSP_OVERLAY_LIMIT = 128 << 20, PSP_DEVICE_NAME_SIZE = 16 };
/* The free space that the Memory Stick reports. */
enum { PSP_CLUSTER_KIB = 32, PSP_FREE_CLUSTERS = 1 << 15 };

const psp_device *psp_device_find(const char *name, size_t length);

/* Resolves a guest's path against the current folder. The text may be NULL, which is an error. */
uint32_t psp_path_resolve(psp_machine *psp, const char *text, psp_path *path);
uint32_t psp_path_join(const psp_path *folder, const char *name, psp_path *path);
uint32_t psp_change_folder(psp_machine *psp, const char *text);

uint32_t psp_file_stat(psp_machine *psp, const psp_path *path, psp_file_info *info);
/* Appends names as a device does, without "." and "..". */
uint32_t psp_file_list(psp_machine *psp, const psp_path *path, rtr_buffer *names);
/* Gives the count, which is short at the end of the file. */
uint32_t psp_file_read(psp_machine *psp, const psp_path *path, uint64_t offset, void *bytes, uint32_t size);
/* Appends the whole file, which may be at most PSP_OVERLAY_LIMIT long. */
uint32_t psp_file_read_all(psp_machine *psp, const psp_path *path, rtr_buffer *contents);
/* Makes an empty file, or empties the one that is there. Its folder must exist. */
uint32_t psp_file_create(psp_machine *psp, const psp_path *path);
uint32_t psp_file_write(psp_machine *psp, const psp_path *path, uint64_t offset, const void *bytes, uint32_t size);
uint32_t psp_file_make_folder(psp_machine *psp, const psp_path *path);
/* A file, or an empty folder. */
uint32_t psp_file_remove(psp_machine *psp, const psp_path *path);
uint32_t psp_file_rename(psp_machine *psp, const psp_path *from, const psp_path *to);
/* Each file in the overlay. */
void psp_visit_written_files(psp_machine *psp,
                             void (*visit)(void *user, const char *device, const char *path,
                                           const rtr_buffer *contents),
                             void *user);

/* Where one of the guest's descriptors leads, and its position. */
uint32_t psp_descriptor_path(psp_machine *psp, uint32_t descriptor, psp_path *path, uint64_t *position);

/* Steps through what psp_file_list gave: `for (const char *name = NULL; (name = psp_next_name(&names, name));)`. */
static inline const char *psp_next_name(const rtr_buffer *names, const char *name)
{
    size_t offset = name ? (size_t)(name - (const char *)names->data) + strlen(name) + 1 : 0;
    return offset < names->size && !names->failed ? (const char *)names->data + offset : NULL;
}

#endif
