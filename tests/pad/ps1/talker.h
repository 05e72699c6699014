/* What the talker does when one of these is poked into TALKER_ORDER. */
#ifndef RTR_TESTS_PAD_PS1_TALKER_H
#define RTR_TESTS_PAD_PS1_TALKER_H

enum talker_order {
    TALKER_WAIT,
    TALKER_SHOT,         /* is red for one frame, and asks for the shots "red" and "again" in it */
    TALKER_HALF_LINE,    /* the first half of a shot's line */
    TALKER_REST_OF_LINE, /* which makes the shot "split" */
    TALKER_FLOOD,        /* TALKER_FLOOD_SIZE letters in one call */
    TALKER_BREAK,
    TALKER_MISALIGNED_STORE, /* in a delay slot */
    TALKER_HANDLED_BREAK,
    TALKER_EXIT,
    TALKER_RETURN,
};

/* It leaves at TALKER_CULPRIT the address of the instruction that will fail, and at TALKER_STACK one of its stack. */
enum { TALKER_ORDER = 0x100000, TALKER_CULPRIT = 0x100004, TALKER_STACK = 0x100008, TALKER_FLOOD_SIZE = 9000 };

#define TALKER_GREETING "printf of text\nputs A\nputs B\nwrite A\nwrite B\n!?\n"

#endif
