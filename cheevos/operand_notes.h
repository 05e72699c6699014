/* What the code notes say of the memory that a condition reads, also where a pointer leads to it. A pointer's note
 * describes the members that it leads to on lines of their own:
 *
 *     [32-bit pointer] Player
 *     +0x10 = [16-bit] Health
 *     +0x20 | [32-bit pointer] Weapon
 *     ++0x04 | Ammunition
 */
#ifndef RTR_CHEEVOS_OPERAND_NOTES_H
#define RTR_CHEEVOS_OPERAND_NOTES_H

#include "cheevos/notes.h"
#include "cheevos/results.h"

/* The zero value is none. */
typedef struct rtr_operand_note {
    const rtr_note *note; /* of the address, or of the first pointer on the way to it */
    const char *member;   /* NULL, or the line in that note which describes the operand, after its offset */
    size_t member_length;
} rtr_operand_note;

/* The side is 0 for left and 1 for right. */
rtr_operand_note rtr_note_of_operand(const rtr_notes *notes, const rtr_logic *logic, size_t condition, size_t side,
                                     rtr_followed followed);

#endif
