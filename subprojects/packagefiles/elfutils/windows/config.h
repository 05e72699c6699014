/* What elfutils expects of its configure script and of glibc. */
#ifndef RTR_ELFUTILS_CONFIG_H
#define RTR_ELFUTILS_CONFIG_H

#define PACKAGE_VERSION "0.188"
#define FALLTHROUGH __attribute__((fallthrough))
#define HAVE_ERROR_H 1
#define HAVE_STDATOMIC_H 1
#define HAVE_DECL_MEMPCPY 1

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <sys/types.h>

#define bswap_16 __builtin_bswap16
#define bswap_32 __builtin_bswap32
#define bswap_64 __builtin_bswap64
#define be64toh __builtin_bswap64
#define be32toh __builtin_bswap32
#define htobe64 __builtin_bswap64
#define dgettext(domain, text) (text)
#define sysconf(page_size) 4096
#define rawmemchr strchr

/* Files are never opened, only given as bytes. */
#define MAP_FAILED ((void *)-1)
#define mmap(...) MAP_FAILED
#define munmap(...) 0
#define fcntl(...) (errno = ENOSYS, -1)
#define pread(...) (errno = ENOSYS, -1)
#define pwrite(...) (errno = ENOSYS, -1)
#define realpath(...) NULL
/* libdw's last words when memory runs out. */
#define error(status, number, text) exit(status)

/* The archive format of System V, which libelf would also read. */
#define ARMAG "!<arch>\n"
#define SARMAG 8
#define ARFMAG "`\n"
struct ar_hdr {
    char ar_name[16], ar_date[12], ar_uid[6], ar_gid[6], ar_mode[8], ar_size[10], ar_fmag[2];
};

typedef unsigned uid_t;
typedef unsigned gid_t;

void *memrchr(const void *bytes, int byte, size_t size);
char *stpcpy(char *to, const char *from);
void tdestroy(void *root, void (*free_key)(void *key));

#include <eu-config.h>

#endif
