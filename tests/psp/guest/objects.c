/* Each kind of kernel object, with a thread waiting for it across the end of a frame. */
#include "tests/psp/guest/runtime.h"

typedef struct message {
    struct message *next;
    uint32_t priority;
    const char *text;
} message;

static uint32_t light_mutex[8];
static char *first_block;

static void let_frame_end(void)
{
    sceKernelDelayThread(17000);
}

static int take_semaphore(unsigned size, void *uid)
{
    (void)size;
    print("  semaphore gives %x\n", sceKernelWaitSema(*(int *)uid, 1, NULL));
    return 0;
}

static int await_bits(unsigned size, void *uid)
{
    (void)size;
    unsigned seen;
    sceKernelWaitEventFlag(*(int *)uid, 6, 0, &seen, NULL);
    print("  the flag is %x\n", seen);
    return 0;
}

static int lock_and_end(unsigned size, void *uid)
{
    (void)size;
    print("  mutex gives %x\n", sceKernelLockMutex(*(int *)uid, 1, NULL));
    return 0;
}

static int lock_lightly(unsigned size, void *unused)
{
    (void)size;
    (void)unused;
    print("  light mutex gives %x\n", sceKernelLockLwMutex(light_mutex, 1, NULL));
    return 0;
}

static int receive_message(unsigned size, void *uid)
{
    (void)size;
    const message *received;
    sceKernelReceiveMbx(*(int *)uid, &received, NULL);
    print("  message %s\n", received->text);
    return 0;
}

static int receive_bytes(unsigned size, void *uid)
{
    (void)size;
    char text[7] = "";
    sceKernelReceiveMsgPipe(*(int *)uid, text, sizeof text - 1, 0, NULL, NULL);
    print("  pipe gives %s\n", text);
    return 0;
}

static int take_block(unsigned size, void *uid)
{
    (void)size;
    char *block;
    sceKernelAllocateFpl(*(int *)uid, &block, NULL);
    print("  block at +%d\n", block - first_block);
    return 0;
}

static int take_local_block(unsigned size, void *uid)
{
    (void)size;
    print("  local block at +%d\n", sceKernelGetTlsAddr(*(int *)uid) - first_block);
    return 0;
}

static void wait_behind(thread_function *function, int uid)
{
    spawn("waiter", function, BETTER_PRIORITY, uid);
    let_frame_end();
}

static void use_signals(void)
{
    unsigned timeout = 500;
    int semaphore = sceKernelCreateSema("semaphore", 0, 0, 1, NULL);
    int result = sceKernelWaitSema(semaphore, 1, &timeout);
    print("a timeout gives %x with %d left\n", result, timeout);
    wait_behind(take_semaphore, semaphore);
    wait_behind(take_semaphore, semaphore);
    sceKernelSignalSema(semaphore, 1);
    print("deleting\n");
    sceKernelDeleteSema(semaphore);

    int flag = sceKernelCreateEventFlag("flag", 0, 1, NULL);
    wait_behind(await_bits, flag);
    sceKernelSetEventFlag(flag, 2);
    print("one bit of two is set\n");
    sceKernelSetEventFlag(flag, 4);
}

static void use_mutexes(void)
{
    int mutex = sceKernelCreateMutex("mutex", 0, 1, NULL);
    wait_behind(lock_and_end, mutex);
    print("locking again gives %x\n", sceKernelLockMutex(mutex, 1, NULL));
    sceKernelUnlockMutex(mutex, 1);
    print("after its owner ended: %x\n", sceKernelLockMutex(mutex, 1, NULL));

    sceKernelCreateLwMutex(light_mutex, "light", 0, 1, NULL);
    wait_behind(lock_lightly, 0);
    print("%d waits\n", light_mutex[3]);
    sceKernelUnlockLwMutex(light_mutex, 1);
}

static void use_messages(void)
{
    enum { BY_MESSAGE_PRIORITY = 0x400 };
    static message messages[] = {{NULL, 9, "direct"}, {NULL, 5, "ordinary"}, {NULL, 1, "urgent"}};
    int mailbox = sceKernelCreateMbx("mailbox", BY_MESSAGE_PRIORITY, NULL);
    wait_behind(receive_message, mailbox);
    for (int i = 0; i < 3; i++)
        sceKernelSendMbx(mailbox, &messages[i]);
    print("sending twice gives %x\n", sceKernelSendMbx(mailbox, &messages[1]));
    wait_behind(receive_message, mailbox);
    wait_behind(receive_message, mailbox);

    int pipe = sceKernelCreateMsgPipe("pipe", USER_PARTITION, 0, 8, NULL);
    sceKernelSendMsgPipe(pipe, "abcd", 4, 0, NULL, NULL);
    wait_behind(receive_bytes, pipe);
    sceKernelSendMsgPipe(pipe, "efghijkl", 8, 0, NULL, NULL);
    wait_behind(receive_bytes, pipe);
}

static void use_pools(void)
{
    char *blocks[3];
    int pool = sceKernelCreateFpl("fixed", USER_PARTITION, 0, 30, 2, NULL);
    sceKernelAllocateFpl(pool, &first_block, NULL);
    sceKernelAllocateFpl(pool, &blocks[0], NULL);
    wait_behind(take_block, pool);
    print("freeing a stranger gives %x\n", sceKernelFreeFpl(pool, first_block + 4));
    sceKernelFreeFpl(pool, blocks[0]);

    pool = sceKernelCreateTlspl("local", USER_PARTITION, 0, 16, 2, NULL);
    first_block = sceKernelGetTlsAddr(pool);
    wait_behind(take_local_block, pool);
    wait_behind(take_local_block, pool);

    pool = sceKernelCreateVpl("variable", USER_PARTITION, 0, 32 + 3 * 64, NULL);
    for (int i = 0; i < 3; i++)
        sceKernelTryAllocateVpl(pool, 56, &blocks[i]);
    sceKernelFreeVpl(pool, blocks[0]);
    sceKernelFreeVpl(pool, blocks[2]);
    print("in two gaps: %x\n", sceKernelTryAllocateVpl(pool, 100, &first_block));
    sceKernelFreeVpl(pool, blocks[1]);
    print("in one: %x\n", sceKernelTryAllocateVpl(pool, 184, &first_block));

    unsigned before = sceKernelTotalFreeMemSize();
    int block = sceKernelAllocPartitionMemory(USER_PARTITION, "block", 0, 257, NULL);
    print("257 bytes take %d\n", before - sceKernelTotalFreeMemSize());
    sceKernelFreePartitionMemory(block);
    print("and then %d\n", before - sceKernelTotalFreeMemSize());
}

void run(const char *program_path)
{
    (void)program_path;
    use_signals();
    use_mutexes();
    use_messages();
    use_pools();
}
