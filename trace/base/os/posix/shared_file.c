#include "trace/base/os/shared_file.h"

#include "trace/base/os/posix/posix.h"
#include "trace/base/os/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROOM_PROBE_SIZE = 64 << 10 };

struct rtr_shared_file {
    int descriptor;
    char path[];
};

bool rtr_shared_file_open(const char *path, rtr_file_access access, rtr_shared_file **file, rtr_error *error)
{
    static const int flags[] = {
        [RTR_ACCESS_READ] = O_RDONLY, [RTR_ACCESS_WRITE] = O_RDWR, [RTR_ACCESS_CREATE] = O_RDWR | O_CREAT};
    size_t size = strlen(path) + 1;
    rtr_shared_file *made = malloc(sizeof *made + size);
    if (!made)
        return rtr_fail_memory(error);
    memcpy(made->path, path, size);
    rtr_streams_reserve();
    made->descriptor = open(path, flags[access] | O_CLOEXEC | O_NONBLOCK, 0666);
    if (made->descriptor < 0) {
        rtr_fail_errno(error, "%s", path);
        free(made);
        return false;
    }
    *file = made;
    return true;
}

void rtr_shared_file_close(rtr_shared_file *file)
{
    if (file)
        close(file->descriptor);
    free(file);
}

static bool is_still_at_its_path(const rtr_shared_file *file)
{
    struct stat held;
    struct stat named;
    if (fstat(file->descriptor, &held) != 0 || stat(file->path, &named) != 0)
        return false;
    return held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

bool rtr_shared_file_hold(const char *path, rtr_shared_file **file, rtr_error *error)
{
    for (;;) {
        rtr_shared_file *opened = NULL;
        /* Over NFS this lock does need the right to write. */
        if (!rtr_shared_file_open(path, RTR_ACCESS_WRITE, &opened, error) &&
            !rtr_shared_file_open(path, RTR_ACCESS_READ, &opened, error))
            return false;
        int status;
        RTR_RETRY(status, flock(opened->descriptor, LOCK_EX));
        if (status != 0) {
            rtr_fail_errno(error, "%s: cannot lock it", path);
            rtr_shared_file_close(opened);
            return false;
        }
        if (is_still_at_its_path(opened)) {
            *file = opened;
            return true;
        }
        rtr_shared_file_close(opened);
    }
}

static bool set_lock(const rtr_shared_file *file, int command, short type, uint64_t byte)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)byte, .l_len = 1};
    int status;
    RTR_RETRY(status, fcntl(file->descriptor, command, &lock));
    return status == 0;
}

bool rtr_shared_file_lock(rtr_shared_file *file, uint64_t byte, bool exclusive, rtr_error *error)
{
    return set_lock(file, F_OFD_SETLKW, exclusive ? F_WRLCK : F_RDLCK, byte) ||
           rtr_fail_errno(error, "%s: cannot lock it", file->path);
}

bool rtr_shared_file_try_lock(rtr_shared_file *file, uint64_t byte, rtr_error *error)
{
    if (set_lock(file, F_OFD_SETLK, F_WRLCK, byte))
        return true;
    if (errno == EAGAIN)
        return rtr_fail(error, RTR_ERROR_EXISTS, "%s: another process has locked it", file->path);
    return rtr_fail_errno(error, "%s: cannot lock it", file->path);
}

void rtr_shared_file_unlock(rtr_shared_file *file, uint64_t byte)
{
    set_lock(file, F_OFD_SETLK, F_UNLCK, byte);
}

bool rtr_shared_file_is_locked(const char *path, uint64_t first, uint64_t count)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)first, .l_len = (off_t)count};
    bool locked = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return locked;
}

bool rtr_shared_file_size(rtr_shared_file *file, uint64_t *size, rtr_error *error)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return rtr_fail_errno(error, "%s", file->path);
    *size = (uint64_t)status.st_size;
    return true;
}

bool rtr_shared_file_resize(rtr_shared_file *file, uint64_t size, rtr_error *error)
{
    return ftruncate(file->descriptor, (off_t)size) == 0 || rtr_fail_errno(error, "%s", file->path);
}

bool rtr_shared_file_check_room(rtr_shared_file *file, rtr_error *error)
{
    uint64_t size = 0;
    if (!rtr_shared_file_size(file, &size, error))
        return false;
    static const uint8_t zeros[ROOM_PROBE_SIZE];
    ssize_t count = 1;
    /* A write that stops short gives no cause, but the next one does. */
    for (size_t done = 0; count > 0 && done < sizeof zeros; done += (size_t)count)
        count = pwrite(file->descriptor, zeros, sizeof zeros - done, (off_t)(size + done));
    bool has_room = count >= 0 || rtr_fail_errno(error, "%s", file->path);
    return rtr_shared_file_resize(file, size, error) && has_room;
}

static _Thread_local sigjmp_buf *way_out;
static struct sigaction program_action;

static void leave_mapped_read(int number)
{
    if (way_out)
        siglongjmp(*way_out, 1);
    /* Another thread's fault, which comes again when this returns. */
    sigaction(number, &program_action, NULL);
}

static bool run_until_fault(void (*read)(void *user), void *user)
{
    sigjmp_buf here;
    if (sigsetjmp(here, 1)) {
        way_out = NULL;
        return false;
    }
    way_out = &here;
    read(user);
    way_out = NULL;
    return true;
}

bool rtr_try_mapped_read(void (*read)(void *user), void *user)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    sigset_t bus;
    sigset_t blocked;
    sigemptyset(&bus);
    sigaddset(&bus, SIGBUS);
    pthread_mutex_lock(&mutex);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = leave_mapped_read}, &program_action);
    pthread_sigmask(SIG_UNBLOCK, &bus, &blocked);
    bool finished = run_until_fault(read, user);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    sigaction(SIGBUS, &program_action, NULL);
    pthread_mutex_unlock(&mutex);
    return finished;
}
