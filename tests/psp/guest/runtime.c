#include "tests/psp/guest/runtime.h"

#include <stdarg.h>

enum { STANDARD_OUTPUT = 1, LINE_SIZE = 512, STACK_SIZE = 16 << 10 };

extern const char imports[], imports_end[];

__attribute__((section(".rodata.sceModuleInfo"))) const struct {
    uint16_t attributes, version;
    char name[28];
    const void *gp, *exports, *exports_end, *imports, *imports_end;
} module_info = {.version = 1, .name = "guest", .imports = imports, .imports_end = imports_end};

int start(unsigned size, const char *path);
/* The compiler calls these two by itself. */
void *memset(void *to, int value, size_t size);
void *memcpy(void *to, const void *from, size_t size);

void *memset(void *to, int value, size_t size)
{
    for (volatile char *next = to; size--;)
        *next++ = (char)value;
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

static char *put_number(char *out, unsigned value, unsigned base)
{
    if (value >= base)
        out = put_number(out, value / base, base);
    *out = "0123456789abcdef"[value % base];
    return out + 1;
}

void print(const char *format, ...)
{
    char line[LINE_SIZE];
    char *out = line;
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%')
            *out++ = *format;
        else if (*++format != 's')
            out = put_number(out, va_arg(arguments, unsigned), *format == 'x' ? 16 : 10);
        else
            for (const char *text = va_arg(arguments, const char *); *text;)
                *out++ = *text++;
    }
    va_end(arguments);
    sceIoWrite(STANDARD_OUTPUT, line, (unsigned)(out - line));
}

int spawn(const char *name, thread_function *function, int priority, int number)
{
    int thread = sceKernelCreateThread(name, function, priority, STACK_SIZE, 0, NULL);
    sceKernelStartThread(thread, sizeof number, &number);
    return thread;
}

int start(unsigned size, const char *path)
{
    (void)size;
    run(path);
    sceKernelExitGame();
    return 0;
}
