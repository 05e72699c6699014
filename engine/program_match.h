/* Whether a savestate's memory holds a program, a 32-bit word at a time. A program's variables change as it runs, but
 * most of what was loaded stays. */
#ifndef RTR_ENGINE_PROGRAM_MATCH_H
#define RTR_ENGINE_PROGRAM_MATCH_H

#include "engine/machine.h"
#include "trace/base/reader.h"

/* Start from the zero value. */
typedef struct rtr_program_match {
    size_t used; /* words that are not blank */
    size_t kept;
    bool has_change;
    bool code_differs;
} rtr_program_match;

static inline void rtr_program_match_add(rtr_program_match *match, const uint8_t *program, const uint8_t *memory,
                                         size_t size)
{
    /* MIPS's `jr ra`, and the upper half of its `b`. */
    enum { RETURN = 0x03e00008, BRANCH = 0x1000 };
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint64_t word = rtr_load_le(program + at, sizeof(uint32_t));
        if (!word || word == UINT32_MAX)
            continue;
        match->used++;
        uint64_t now = rtr_load_le(memory + at, sizeof(uint32_t));
        match->kept += now == word;
        /* Sony's libraries put nops and branches over code that is to run only once. */
        match->has_change |= now != word && now && now >> 16 != BRANCH;
        /* Linkers put the variables after the last function. */
        match->code_differs |= word == RETURN && match->has_change;
    }
}

static inline rtr_state_game rtr_program_match_verdict(const rtr_program_match *match)
{
    if (!match->used)
        return RTR_GAME_UNKNOWN;
    if (2 * match->kept <= match->used)
        return RTR_GAME_UNLIKE;
    return match->code_differs ? RTR_GAME_ALTERED : RTR_GAME_SAME;
}

#endif
