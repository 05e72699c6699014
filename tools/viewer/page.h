/* The files of page/, inside the program. */
#ifndef RTR_TOOLS_VIEWER_PAGE_H
#define RTR_TOOLS_VIEWER_PAGE_H

#include <stddef.h>

typedef struct view_page_file {
    const char *url; /* NULL ends the table */
    const unsigned char *bytes;
    size_t size;
} view_page_file;

extern const view_page_file view_page_files[];

#endif
