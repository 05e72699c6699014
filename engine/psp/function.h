/* A system call is a C function that takes the machine, and then a named uint32_t for each register from a0 on that it
 * reads. A 64-bit value takes an even place and the next. The result goes to v0. */
#ifndef RTR_ENGINE_PSP_FUNCTION_H
#define RTR_ENGINE_PSP_FUNCTION_H

#include <stdint.h>

typedef struct psp_machine psp_machine;

enum psp_function_flags {
    /* In an interrupt handler it fails with ILLEGAL_CONTEXT before it runs. */
    PSP_IN_THREAD = 1,
    /* The same, and with CAN_NOT_WAIT while interrupts or dispatching are off. */
    PSP_WAITS = 2 | PSP_IN_THREAD,
    /* The thread's callbacks run unless the call fails, and during any wait that it begins. */
    PSP_CALLBACKS = 4,
    PSP_WAITS_CB = PSP_WAITS | PSP_CALLBACKS,
    /* The machine's first revision does not have it: see psp_revision. */
    PSP_SINCE_2 = 8,
};

enum { PSP_MAX_ARGUMENTS = 8 };

typedef struct psp_code {
    void (*address)(void);
    unsigned parameter_count;
} psp_code;

typedef struct psp_function {
    const char *name;
    psp_code code;           /* made by PSP_RUN */
    unsigned argument_count; /* how many the trace shows */
    unsigned flags;
    uint32_t nid; /* 0 when it is the start of the name's SHA-1, as most are. Imports bind by NID alone. */
} psp_function;

typedef uint32_t psp_takes_0(psp_machine *);
typedef uint32_t psp_takes_1(psp_machine *, uint32_t);
typedef uint32_t psp_takes_2(psp_machine *, uint32_t, uint32_t);
typedef uint32_t psp_takes_3(psp_machine *, uint32_t, uint32_t, uint32_t);
typedef uint32_t psp_takes_4(psp_machine *, uint32_t, uint32_t, uint32_t, uint32_t);
typedef uint32_t psp_takes_5(psp_machine *, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
typedef uint32_t psp_takes_6(psp_machine *, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
typedef uint32_t psp_takes_7(psp_machine *, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);

/* A function of any other type does not compile. */
// clang-format off
#define PSP_RUN(function) \
    {(void (*)(void))(function), \
     _Generic(function, psp_takes_0 *: 0, psp_takes_1 *: 1, psp_takes_2 *: 2, psp_takes_3 *: 3, \
                        psp_takes_4 *: 4, psp_takes_5 *: 5, psp_takes_6 *: 6, psp_takes_7 *: 7)}
// clang-format on

#define PSP_UNUSED __attribute__((unused))

/* For macros that define calls: PSP_WORDS(a, b) declares those parameters, and PSP_LIST (a, b) passes them on. */
#define PSP_WORDS(...) \
    PSP_EIGHTH(__VA_ARGS__, PSP_WORDS_7, PSP_WORDS_6, PSP_WORDS_5, PSP_WORDS_4, PSP_WORDS_3, PSP_WORDS_2, PSP_WORDS_1, \
               none) \
    (__VA_ARGS__)
#define PSP_EIGHTH(a, b, c, d, e, f, g, eighth, ...) eighth
#define PSP_WORDS_1(name) uint32_t name PSP_UNUSED
#define PSP_WORDS_2(name, ...) PSP_WORDS_1(name), PSP_WORDS_1(__VA_ARGS__)
#define PSP_WORDS_3(name, ...) PSP_WORDS_1(name), PSP_WORDS_2(__VA_ARGS__)
#define PSP_WORDS_4(name, ...) PSP_WORDS_1(name), PSP_WORDS_3(__VA_ARGS__)
#define PSP_WORDS_5(name, ...) PSP_WORDS_1(name), PSP_WORDS_4(__VA_ARGS__)
#define PSP_WORDS_6(name, ...) PSP_WORDS_1(name), PSP_WORDS_5(__VA_ARGS__)
#define PSP_WORDS_7(name, ...) PSP_WORDS_1(name), PSP_WORDS_6(__VA_ARGS__)
#define PSP_LIST(...) __VA_ARGS__

/* Each defines a call whose whole work is one expression. */
#define PSP_ANSWER(name, value) \
    static uint32_t name(psp_machine *psp PSP_UNUSED) \
    { \
        return value; \
    }
#define PSP_ANSWER_TO(name, parameters, value) \
    static uint32_t name(psp_machine *psp PSP_UNUSED, PSP_WORDS parameters) \
    { \
        return value; \
    }

#endif
