/* The line that a PS1 program prints to ask for a screenshot. */
#ifndef RTR_TRACE_MODEL_SHOT_LINE_H
#define RTR_TRACE_MODEL_SHOT_LINE_H

#define RTR_SHOT_WORD "JCPADSHOT"
/* A log may put a time before a guest's line, and a colour code after it. */
#define RTR_SHOT_PATTERN RTR_SHOT_WORD "[ \t]+label=(.*[^ \t])[ \t]+frame=([0-9]+)([ \t]+tick=([0-9]+))?"

/* The pattern's groups. */
enum { RTR_SHOT_LABEL = 1, RTR_SHOT_FRAME, RTR_SHOT_TICK = 4 };

#endif
