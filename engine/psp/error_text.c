/* The codes are those that this machine's libraries return. The kernel's are named in the PSPSDK's pspkerror.h. */
#include "engine/psp/error_text.h"

#include "engine/psp/kernel/errors.h"
#include "trace/base/error.h"

#include <string.h>

typedef struct meaning {
    uint32_t code;
    const char *text;
} meaning;

static const meaning errors[] = {
    {PSP_ERROR_NO_FILE, "no such file or folder"},
    {PSP_ERROR_IO, "input or output failed"},
    {PSP_ERROR_EXISTS, "it exists already"},
    {PSP_ERROR_NO_DEVICE, "no such device"},
    {PSP_ERROR_NOT_FOLDER, "not a folder"},
    {PSP_ERROR_IS_FOLDER, "it is a folder"},
    {PSP_ERROR_INVALID_ARGUMENT, "a bad argument"},
    {PSP_ERROR_NO_SPACE, "no room on the device"},
    {PSP_ERROR_READ_ONLY, "the device is read-only"},
    {PSP_ERROR_NOT_EMPTY, "the folder is not empty"},
    {PSP_ERROR_ALREADY, "done already"},
    {PSP_ERROR_BUSY, "busy"},
    {PSP_ERROR_EXHAUSTED, "none is left"},
    {PSP_ERROR_PRIVILEGED, "only the kernel may do that"},
    {PSP_ERROR_NOT_FOUND, "not found"},
    {PSP_ERROR_INVALID_ID, "a bad id"},
    {PSP_ERROR_INVALID_INDEX, "a bad index"},
    {PSP_ERROR_INVALID_POINTER, "a bad pointer"},
    {PSP_ERROR_INVALID_SIZE, "a bad size"},
    {PSP_ERROR_INVALID_MODE, "a bad mode"},
    {PSP_ERROR_INVALID_FORMAT, "a bad format"},
    {PSP_ERROR_INVALID_VALUE, "a bad value"},
    {PSP_ERROR_GENERIC, "the kernel refused"},
    {PSP_ERROR_ILLEGAL_CONTEXT, "not allowed in an interrupt handler"},
    {PSP_ERROR_INTERRUPTS_DISABLED, "interrupts are off"},
    {PSP_ERROR_UNKNOWN_UID, "no object has that id"},
    {PSP_ERROR_ILLEGAL_PERMISSION, "not permitted"},
    {PSP_ERROR_ILLEGAL_ARGUMENT, "a bad argument"},
    {PSP_ERROR_ILLEGAL_ADDRESS, "a bad address"},
    {PSP_ERROR_ILLEGAL_PARTITION, "no such memory partition"},
    {PSP_ERROR_ILLEGAL_BLOCK_TYPE, "a bad type of memory block"},
    {PSP_ERROR_BLOCK_ALLOCATION_FAILED, "no free block of memory is that large"},
    {PSP_ERROR_ILLEGAL_ALIGNMENT, "a bad alignment"},
    {PSP_ERROR_UNKNOWN_MODULE, "no such module"},
    {PSP_ERROR_NOT_LINKED, "not implemented here"},
    {PSP_ERROR_NO_MEMORY, "out of memory"},
    {PSP_ERROR_ILLEGAL_ATTRIBUTE, "bad attributes"},
    {PSP_ERROR_ILLEGAL_PRIORITY, "a bad priority"},
    {PSP_ERROR_ILLEGAL_STACK_SIZE, "a bad stack size"},
    {PSP_ERROR_ILLEGAL_MODE, "a bad mode"},
    {PSP_ERROR_ILLEGAL_THREAD, "not allowed on that thread"},
    {PSP_ERROR_UNKNOWN_THREAD, "no such thread"},
    {PSP_ERROR_UNKNOWN_SEMAPHORE, "no such semaphore"},
    {PSP_ERROR_UNKNOWN_EVENT_FLAG, "no such event flag"},
    {PSP_ERROR_UNKNOWN_MAILBOX, "no such mailbox"},
    {PSP_ERROR_UNKNOWN_VARIABLE_POOL, "no such variable pool"},
    {PSP_ERROR_UNKNOWN_FIXED_POOL, "no such fixed pool"},
    {PSP_ERROR_UNKNOWN_PIPE, "no such pipe"},
    {PSP_ERROR_UNKNOWN_ALARM, "no such alarm"},
    {PSP_ERROR_UNKNOWN_CALLBACK, "no such callback"},
    {PSP_ERROR_DORMANT, "the thread is not running"},
    {PSP_ERROR_SUSPENDED, "the thread is suspended already"},
    {PSP_ERROR_NOT_DORMANT, "the thread is still running"},
    {PSP_ERROR_NOT_SUSPENDED, "the thread is not suspended"},
    {PSP_ERROR_NOT_WAITING, "the thread is not waiting"},
    {PSP_ERROR_CAN_NOT_WAIT, "it cannot wait while interrupts or dispatching are off"},
    {PSP_ERROR_WAIT_TIMEOUT, "the wait timed out"},
    {PSP_ERROR_WAIT_CANCELLED, "the wait was cancelled"},
    {PSP_ERROR_WAIT_RELEASED, "another thread ended the wait"},
    {PSP_ERROR_THREAD_TERMINATED, "the thread was terminated"},
    {PSP_ERROR_SEMAPHORE_ZERO, "the semaphore's count is too low"},
    {PSP_ERROR_SEMAPHORE_OVERFLOW, "the semaphore would pass its maximum"},
    {PSP_ERROR_EVENT_FLAG_CONDITION, "the flag's bits do not match"},
    {PSP_ERROR_EVENT_FLAG_MULTIPLE, "the flag allows only one waiter"},
    {PSP_ERROR_EVENT_FLAG_PATTERN, "no bits to wait for"},
    {PSP_ERROR_MAILBOX_EMPTY, "the mailbox is empty"},
    {PSP_ERROR_PIPE_FULL, "the pipe is full"},
    {PSP_ERROR_PIPE_EMPTY, "the pipe is empty"},
    {PSP_ERROR_WAIT_DELETED, "what it waited for was deleted"},
    {PSP_ERROR_ILLEGAL_BLOCK, "not a block of that pool"},
    {PSP_ERROR_ILLEGAL_MEMORY_SIZE, "a bad size of memory"},
    {PSP_ERROR_ILLEGAL_TYPE, "a bad type"},
    {PSP_ERROR_ILLEGAL_SIZE, "a bad size"},
    {PSP_ERROR_ILLEGAL_COUNT, "a bad count"},
    {PSP_ERROR_UNKNOWN_VTIMER, "no such virtual timer"},
    {PSP_ERROR_ILLEGAL_VTIMER, "not allowed on that virtual timer"},
    {PSP_ERROR_UNKNOWN_MUTEX, "no such mutex"},
    {PSP_ERROR_MESSAGE_QUEUED, "the message is in a mailbox already"},
    {PSP_ERROR_UNKNOWN_LIGHT_MUTEX, "no such light mutex"},
    {PSP_ERROR_UNKNOWN_TLS_POOL, "no such thread-local pool"},
    {PSP_ERROR_TOO_MANY_TLS_POOLS, "too many thread-local pools"},
    {PSP_ERROR_TLS_POOL_IN_USE, "the thread-local pool is in use"},
    {PSP_ERROR_TOO_MANY_FILES, "too many open files"},
    {PSP_ERROR_UNKNOWN_DEVICE, "no such device"},
    {PSP_ERROR_CROSS_DEVICE, "the paths are on two devices"},
    {PSP_ERROR_BAD_FILE, "not an open file, or not open for that"},
    {PSP_ERROR_BAD_IO_ARGUMENT, "a bad argument"},
    {PSP_ERROR_UNSUPPORTED, "the device cannot do that"},
    {PSP_ERROR_ASYNC_BUSY, "the file's last operation has not ended"},
    {PSP_ERROR_NO_ASYNC, "the file has no operation to wait for"},
    {PSP_ERROR_NAME_TOO_LONG, "the path is too long"},
    {PSP_ERROR_CACHE_ALIGNMENT, "not aligned to a cache line"},
    {0x80020065, "no such interrupt"},
    {0x80020067, "the interrupt has a handler already"},
    {0x80020068, "the interrupt has no handler"},
    {0x8002012d, "not a module that can be loaded"},
    {0x80020133, "the module has started already"},
    {0x80020134, "the module has not started"},
    {0x80020135, "the module has stopped already"},
    {0x80020137, "the module has not stopped"},
    {0x80110001, "the dialog is not at the right stage"},
    {0x80110002, "a bad address"},
    {0x80110004, "the dialog's parameters have a bad size"},
    {0x80110005, "another kind of dialog is open"},
    {0x80110102, "the text is too long"},
    {0x80110103, "no such system setting"},
    {0x80111101, "no such firmware module"},
    {0x80111102, "the module is loaded already"},
    {0x80111103, "the module is not loaded"},
    {0x80260001, "the sound channel is not in use"},
    {0x80260002, "the sound channel is busy"},
    {0x80260003, "no such sound channel"},
    {0x80260005, "no sound channel is free"},
    {0x80260006, "a bad number of samples"},
    {0x80260007, "a bad sound format"},
    {0x80260008, "the sound channel is not reserved"},
    {0x8026000a, "a bad sample rate"},
    {0x8026000b, "a bad volume"},
    {0x80268002, "the sound channel is reserved already"},
    {0x802b0200, "the volatile memory is in use"},
    {0x80460001, "no memory for the font"},
    {0x80460005, "no such font file"},
    {0x80460009, "too many open fonts"},
    {0x8046000a, "not a font"},
    {0x80630003, "no ATRAC id is free"},
    {0x80630005, "a bad ATRAC id"},
    {0x80630006, "not an ATRAC file"},
    {0x80630024, "the track has ended"},
    {0x80671001, "a bad MP3 handle"},
    {0x80671201, "no MP3 handle is free"},
    {0x80671302, "an MP3 sample rate that the PSP cannot play"},
    {0x807f00fd, "a bad MP3 frame"},
};

/* By a code's upper half. */
static const meaning facilities[] = {
    {0x8001, "an error of the C library"},
    {0x8002, "an error of the kernel"},
    {0x8011, "an error of the dialogs and utilities"},
    {0x8021, "an error of the UMD drive"},
    {0x8026, "an error of sound output"},
    {0x802b, "an error of power management"},
    {0x8042, "an error of the synthesizer"},
    {0x8046, "an error of the font library"},
    {0x8061, "an error of the video player"},
    {0x8063, "an error of the ATRAC decoder"},
    {0x8065, "an error of the JPEG decoder"},
    {0x8067, "an error of the MP3 decoder"},
};

bool psp_is_error(const char *function, uint64_t result)
{
    static const char *const never_fail[] = {"sceKernelGetSystemTimeLow", "sceKernelGetSystemTimeWide",
                                             "sceKernelLibcClock", "sceKernelLibcTime", "sceKernelUtilsMt19937UInt"};
    enum { ERROR_MARK = 0x80 };
    uint32_t low = (uint32_t)result;
    uint32_t high = (uint32_t)(result >> 32);
    if ((low >> 24 != ERROR_MARK && low != UINT32_MAX) || (high && high != UINT32_MAX))
        return false;
    for (size_t i = 0; i < RTR_COUNT(never_fail); i++)
        if (strcmp(function, never_fail[i]) == 0)
            return false;
    return true;
}

const char *psp_error_text(uint32_t code)
{
    for (size_t i = 0; i < RTR_COUNT(errors); i++)
        if (errors[i].code == code)
            return errors[i].text;
    for (size_t i = 0; i < RTR_COUNT(facilities); i++)
        if (facilities[i].code == code >> 16)
            return facilities[i].text;
    return "it failed";
}

bool psp_error_is_missing_file(uint32_t code)
{
    enum { FONT_FACILITY = 0x8046, NO_FONT_FILE = 5 };
    return code == PSP_ERROR_NO_FILE || code == PSP_ERROR_UNKNOWN_DEVICE ||
           (code >> 16 == FONT_FACILITY && (code & UINT16_MAX) == NO_FONT_FILE);
}
