#ifndef RTR_TRACE_BASE_OS_ENVIRONMENT_H
#define RTR_TRACE_BASE_OS_ENVIRONMENT_H

#include "trace/base/words.h"

/* A variable's value in UTF-8, which is borrowed. NULL if it is empty or not set. */
const char *rtr_environment(const char *name);

/* How help names the usual data folder. */
#ifdef _WIN32
#define RTR_DATA_FOLDER_TEXT "%APPDATA%"
#else
#define RTR_DATA_FOLDER_TEXT "~/.local/share"
#endif

/* Where this user's caches and programs' data belong, for the caller to free. Or NULL. */
char *rtr_cache_folder(void);
char *rtr_data_folder(void);
/* Adds the folders in which this system's libretro cores usually are, the likeliest first. They need not exist. */
bool rtr_core_folders(rtr_words *folders, rtr_error *error);

#endif
