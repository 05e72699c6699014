/* The system calls that our programs use. imports.sh makes their stubs from this file. */
#ifndef RTR_TESTS_PSP_GUEST_SYSTEM_H
#define RTR_TESTS_PSP_GUEST_SYSTEM_H

#include <stdint.h>

typedef int thread_function(unsigned size, void *argument);

typedef struct date {
    uint16_t year, month, day, hour, minute, second;
    uint32_t microsecond;
} date;

typedef struct pad_sample {
    uint32_t time;
    uint32_t buttons;
    uint8_t axes[8];
} pad_sample;

typedef struct folder_entry {
    uint32_t stat[22];
    char name[256];
    uint32_t rest[2];
} folder_entry;

typedef struct dialog_header {
    uint32_t size, language, confirms_with_cross, rest[9];
} dialog_header;

typedef struct message_request {
    dialog_header header;
    uint32_t result, mode, error_code;
    char text[512];
    uint32_t options, answer;
} message_request;

typedef struct save_request {
    dialog_header header;
    uint32_t mode, binding, overwrite;
    char game[16], save[20];
    const void *save_list;
    char file[16];
    void *data;
    uint32_t capacity, size;
    char rest[1408];
} save_request;

typedef struct keyboard_field {
    uint32_t settings[7];
    const uint16_t *prompt, *initial;
    uint32_t capacity;
    uint16_t *output;
    uint32_t result, limit;
} keyboard_field;

typedef struct keyboard_request {
    dialog_header header;
    uint32_t field_count;
    keyboard_field *fields;
    uint32_t rest[2];
} keyboard_request;

typedef struct mp3_request {
    uint64_t start, end;
    void *buffer;
    uint32_t buffer_size;
    void *output;
    uint32_t output_size;
} mp3_request;

enum { USER_PARTITION = 2 };
enum { OPEN_READ = 1, OPEN_WRITE = 2, OPEN_APPEND = 0x100, OPEN_CREATE = 0x200 };

/* library ThreadManForUser */
int sceKernelCreateThread(const char *name, thread_function *entry, int priority, int stack, int flags, void *options);
int sceKernelStartThread(int thread, unsigned size, const void *argument);
int sceKernelWaitThreadEnd(int thread, unsigned *timeout);
int sceKernelTerminateDeleteThread(int thread);
int sceKernelDelayThread(unsigned microseconds);
int sceKernelDelayThreadCB(unsigned microseconds);
int sceKernelSleepThread(void);
int sceKernelWakeupThread(int thread);
int sceKernelRotateThreadReadyQueue(int priority);
int sceKernelChangeThreadPriority(int thread, int priority);
int sceKernelSuspendDispatchThread(void);
int sceKernelResumeDispatchThread(int state);
int sceKernelCreateCallback(const char *name, int (*function)(int count, int argument, void *common), void *common);
int sceKernelNotifyCallback(int callback, int argument);
int sceKernelCreateSema(const char *name, int flags, int count, int most, void *options);
int sceKernelDeleteSema(int semaphore);
int sceKernelWaitSema(int semaphore, int count, unsigned *timeout);
int sceKernelSignalSema(int semaphore, int count);
int sceKernelCreateEventFlag(const char *name, int flags, unsigned bits, void *options);
int sceKernelSetEventFlag(int flag, unsigned bits);
int sceKernelWaitEventFlag(int flag, unsigned bits, int mode, unsigned *seen, unsigned *timeout);
int sceKernelCreateMutex(const char *name, int flags, int count, void *options);
int sceKernelLockMutex(int mutex, int count, unsigned *timeout);
int sceKernelUnlockMutex(int mutex, int count);
int sceKernelCreateLwMutex(uint32_t *area, const char *name, int flags, int count, void *options);
int sceKernelCreateMbx(const char *name, int flags, void *options);
int sceKernelSendMbx(int mailbox, void *message);
int sceKernelReceiveMbx(int mailbox, void *message_address, unsigned *timeout);
int sceKernelCreateMsgPipe(const char *name, int partition, int flags, unsigned size, void *options);
int sceKernelSendMsgPipe(int pipe, const void *bytes, unsigned size, int mode, unsigned *sent, unsigned *timeout);
int sceKernelReceiveMsgPipe(int pipe, void *bytes, unsigned size, int mode, unsigned *got, unsigned *timeout);
int sceKernelCreateFpl(const char *name, int partition, int flags, unsigned size, unsigned count, void *options);
int sceKernelAllocateFpl(int pool, char **block, unsigned *timeout);
int sceKernelFreeFpl(int pool, void *block);
int sceKernelCreateVpl(const char *name, int partition, int flags, unsigned size, void *options);
int sceKernelTryAllocateVpl(int pool, unsigned size, char **block);
int sceKernelFreeVpl(int pool, void *block);
int sceKernelCreateTlspl(const char *name, int partition, int flags, int size, int count, void *o); /* NID 0x8daff657 */
int sceKernelSetAlarm(unsigned microseconds, unsigned (*handler)(void *common), void *common);
int sceKernelCreateVTimer(const char *name, void *options);
int sceKernelStartVTimer(int timer);
int sceKernelStopVTimer(int timer);
int sceKernelSetVTimerHandler(int timer, const uint64_t *time, unsigned (*handler)(int, const uint64_t *),
                              void *common);
uint64_t sceKernelGetVTimerTimeWide(int timer);
unsigned sceKernelGetSystemTimeLow(void);

/* library Kernel_Library */
int sceKernelLockLwMutex(uint32_t *area, int count, unsigned *timeout);
int sceKernelUnlockLwMutex(uint32_t *area, int count);
char *sceKernelGetTlsAddr(int pool); /* NID 0xfa835cde */

/* library SysMemUserForUser */
int sceKernelAllocPartitionMemory(int partition, const char *name, int type, unsigned size, void *address);
int sceKernelFreePartitionMemory(int block);
unsigned sceKernelTotalFreeMemSize(void);

/* library IoFileMgrForUser */
int sceIoOpen(const char *path, int flags, int mode);
int sceIoClose(int file);
int sceIoRead(int file, void *bytes, unsigned size);
int sceIoReadAsync(int file, void *bytes, unsigned size);
int sceIoWaitAsync(int file, int64_t *result);
int sceIoWrite(int file, const void *bytes, unsigned size);
int sceIoLseek32(int file, int offset, int whence);
int sceIoRemove(const char *path);
int sceIoRename(const char *path, const char *new_path);
int sceIoMkdir(const char *path, int mode);
int sceIoDopen(const char *path);
int sceIoDread(int folder, folder_entry *entry);
int sceIoDevctl(const char *device, unsigned command, const void *in, int in_size, void *out, int out_size);

/* library sceRtc */
int sceRtcGetCurrentTick(uint64_t *tick);
int sceRtcGetTick(const date *day, uint64_t *tick);
int sceRtcTickAddMonths(uint64_t *result, const uint64_t *tick, int months);
int sceRtcGetDayOfWeek(int year, int month, int day);
int sceRtcFormatRFC3339(char *text, const uint64_t *tick, int zone);
int sceRtcFormatRFC2822(char *text, const uint64_t *tick, int zone);
int sceRtcParseDateTime(uint64_t *tick, const char *text);

/* library UtilsForUser */
int sceKernelUtilsMd5Digest(const void *bytes, unsigned size, uint8_t *digest);
int sceKernelUtilsSha1BlockInit(void *context);
int sceKernelUtilsSha1BlockUpdate(void *context, const void *bytes, unsigned size);
int sceKernelUtilsSha1BlockResult(void *context, uint8_t *digest);
int sceKernelUtilsMt19937Init(void *context, unsigned seed);
unsigned sceKernelUtilsMt19937UInt(void *context);

/* library sceCtrl */
int sceCtrlSetSamplingMode(int with_stick);
int sceCtrlReadBufferPositive(pad_sample *samples, int count);

/* library sceDmac */
int sceDmacMemcpy(void *to, const void *from, unsigned size);

/* library sceGe_user */
int sceGeListEnQueue(const uint32_t *list, const void *stall, int callback, void *options);
int sceGeDrawSync(int peek);
int sceGeBreak(int discard, void *options);

/* library sceDisplay */
int sceDisplaySetFrameBuf(void *pixels, int stride, int format, int from_next_frame);
int sceDisplayWaitVblankStart(void);

/* library sceAudio */
int sceAudioChReserve(int channel, int samples, int format);
int sceAudioOutput(int channel, int volume, const int16_t *samples);

/* library sceUtility */
int sceUtilityMsgDialogInitStart(message_request *request);
int sceUtilityMsgDialogGetStatus(void);
int sceUtilityMsgDialogUpdate(int speed);
int sceUtilityMsgDialogShutdownStart(void);
int sceUtilityOskInitStart(keyboard_request *request);
int sceUtilityOskGetStatus(void);
int sceUtilityOskUpdate(int speed);
int sceUtilityOskShutdownStart(void);
int sceUtilitySavedataInitStart(save_request *request);
int sceUtilitySavedataGetStatus(void);
int sceUtilitySavedataUpdate(int speed);
int sceUtilitySavedataShutdownStart(void);

/* library sceAtrac3plus */
int sceAtracSetDataAndGetID(void *file, unsigned size);
int sceAtracDecodeData(int id, void *samples, int *count, int *ended, int *frames_held);
void *sceAtracGetContextAddress(int id); /* NID 0x231fc6b7 */

/* library sceMp3 */
int sceMp3InitResource(void);
int sceMp3ReserveMp3Handle(const mp3_request *request);
int sceMp3GetInfoToAddStreamData(int handle, uint8_t **target, int *room, int *position);
int sceMp3NotifyAddStreamData(int handle, int size);
int sceMp3Init(int handle);
int sceMp3Decode(int handle, int16_t **samples);

/* library sceAudiocodec */
int sceAudiocodecInit(uint32_t *context, int codec);
int sceAudiocodecDecode(uint32_t *context, int codec);

/* library sceWlanDrv */
int sceWlanGetSwitchState(void);

/* library LoadCoreForKernel */
void *sceKernelFindModuleByName(const char *name);

/* library KUBridge */
int kuKernelGetModel(void);
int kuKernelInitFileName(char *path);
int kuKernelLoadModule(const char *path, int flags, void *options);

/* library SystemCtrlForUser */
int sctrlHENIsSE(void);
int sctrlKernelLoadExecVSHMs2(const char *path, void *options);

/* library ModuleMgrForUser */
int sceKernelLoadModule(const char *path, int flags, void *options);

/* library LoadExecForUser */
void sceKernelExitGame(void);

/* library sceHttp */
int sceHttpInit(unsigned size);

/* library sceImaginary */
int sceImaginaryCall(void); /* NID 0x12345678 */

#endif
