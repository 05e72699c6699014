/* macOS. This has been compiled against its headers, but never run. */
#include "trace/base/os/clock.h"
#include "trace/base/os/library.h"
#include "trace/base/os/posix/posix.h"
#include "trace/base/os/threads.h"

#include <fcntl.h>
#include <libproc.h>
#include <mach/mach.h>
#include <mach/mach_time.h>
#include <sys/socket.h>
#include <unistd.h>

static char self[PROC_PIDPATHINFO_MAXSIZE];

static void find_self(void)
{
    proc_pidpath(getpid(), self, sizeof self);
}

const char *rtr_posix_self(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_self);
    return self;
}

static int keep_from_children(int descriptor)
{
    if (descriptor >= 0)
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

static bool keep_both_from_children(const int ends[2])
{
    keep_from_children(ends[0]);
    keep_from_children(ends[1]);
    return true;
}

bool rtr_posix_pipe(int ends[2])
{
    return pipe(ends) == 0 && keep_both_from_children(ends);
}

/* There are no packets here, but one sender's message is never mixed with another's. */
bool rtr_posix_socket_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && keep_both_from_children(ends);
}

int rtr_posix_tcp_socket(void)
{
    return keep_from_children(socket(AF_INET, SOCK_STREAM, 0));
}

int rtr_posix_accept(int listener)
{
    return keep_from_children(accept(listener, NULL, NULL));
}

void rtr_posix_hand_on(posix_spawn_file_actions_t *actions, int descriptor)
{
    posix_spawn_file_actions_addinherit_np(actions, descriptor);
}

short rtr_posix_close_the_rest(posix_spawn_file_actions_t *actions)
{
    (void)actions;
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

/* Only the cleaner ends an orphan here. */
pid_t rtr_posix_parent_to_end_with(void)
{
    return 0;
}

void rtr_posix_end_with(pid_t parent)
{
    (void)parent;
}

double rtr_posix_processor_seconds(pid_t process)
{
    struct proc_taskinfo task;
    mach_timebase_info_data_t tick;
    if (proc_pidinfo(process, PROC_PIDTASKINFO, 0, &task, sizeof task) != sizeof task || mach_timebase_info(&tick))
        return -1;
    return (double)(task.pti_total_user + task.pti_total_system) * tick.numer / tick.denom / 1e9;
}

/* Here fsync stops at the drive's own cache. Not every file system can do more. */
bool rtr_posix_sync(int descriptor)
{
    return fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0;
}

/* There is one such stream at a time. */
static ssize_t (*stream_write)(void *user, const char *text, size_t size);

static int write_to_stream(void *user, const char *text, int size)
{
    return (int)stream_write(user, text, (size_t)size);
}

FILE *rtr_posix_stream_to(void *user, ssize_t (*write)(void *user, const char *text, size_t size))
{
    stream_write = write;
    return funopen(user, NULL, write_to_stream, NULL, NULL);
}

/* The initialisers are all zeros but for a signature at the start. */
static void *sign(long *room, long signature)
{
    __atomic_compare_exchange_n(room, &(long){0}, signature, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return room;
}

pthread_mutex_t *rtr_posix_mutex(void *room)
{
    return sign(room, ((pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER).__sig);
}

pthread_cond_t *rtr_posix_condition(void *room)
{
    return sign(room, ((pthread_cond_t)PTHREAD_COND_INITIALIZER).__sig);
}

bool rtr_posix_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline)
{
    double seconds = deadline - rtr_now();
    struct timespec left = rtr_posix_timespec(RTR_MAX(seconds, 0));
    return pthread_cond_timedwait_relative_np(condition, mutex, &left) == 0;
}

void *rtr_posix_map_again(void *memory, size_t size)
{
    vm_address_t view = 0;
    kern_return_t status = vm_remap(mach_task_self(), &view, size, 0, VM_FLAGS_ANYWHERE, mach_task_self(),
                                    (vm_address_t)memory, false, &(vm_prot_t){0}, &(vm_prot_t){0}, VM_INHERIT_NONE);
    return status == KERN_SUCCESS ? (void *)view : NULL;
}

unsigned rtr_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)RTR_MAX(count, 1);
}

size_t rtr_memory_try_read(const void *address, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        vm_address_t next = (vm_address_t)address + done;
        vm_size_t part = RTR_MIN(size - done, vm_page_size - next % vm_page_size);
        if (vm_read_overwrite(mach_task_self(), next, part, (vm_address_t)bytes + done, &part) != KERN_SUCCESS)
            break;
        done += part;
    }
    return done;
}
