#include "cheevos/operand_notes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 32 };

/* From a pointer at a fixed address to an operand. */
typedef struct path {
    uint32_t root;
    uint32_t offsets[LONGEST_PATH]; /* the last step first */
    size_t length;
} path;

static bool follows_pointer(const rtr_logic *logic, const rtr_condition *condition)
{
    return condition > logic->conditions.items && condition[-1].flag == RTR_FLAG_ADD_ADDRESS &&
           condition[-1].group == condition->group;
}

static const rtr_condition *find_remember(const rtr_logic *logic, const rtr_condition *recall)
{
    for (const rtr_condition *each = recall; each > logic->conditions.items && each[-1].group == recall->group; each--)
        if (each[-1].flag == RTR_FLAG_REMEMBER)
            return each - 1;
    return NULL;
}

/* The condition comes after an AddAddress. A mask or other arithmetic on a pointer is taken to keep its meaning. */
static bool find_path(const rtr_logic *logic, const rtr_condition *condition, uint32_t offset, path *found)
{
    *found = (path){.offsets = {offset}, .length = 1};
    for (const rtr_condition *source = condition - 1; source && found->length < LONGEST_PATH;) {
        if (source->op == RTR_OP_ADD && source->right.kind == RTR_OPERAND_INTEGER)
            found->offsets[found->length - 1] += source->right.value;
        if (source->left.kind == RTR_OPERAND_RECALL) {
            source = find_remember(logic, source);
            continue;
        }
        if (!rtr_operand_reads(&source->left))
            return false;
        if (!follows_pointer(logic, source)) {
            found->root = source->left.value;
            return true;
        }
        found->offsets[found->length++] = source->left.value;
        source--;
    }
    return false;
}

typedef struct member {
    size_t depth; /* the length of what comes before its offset, such as "++", ".+" or "|  +" */
    uint32_t offset;
    const char *text;
} member;

/* The first member after the line that `place` is in. Its text is NULL when there is none. */
static member next_member(const char *place)
{
    while ((place = strchr(place, '\n'))) {
        place++;
        size_t depth = strspn(place, "+.-|>* \t");
        const char *digits = place + depth;
        while (depth && place[depth - 1] == ' ')
            depth--;
        if (!depth || place[depth - 1] != '+' || !isdigit((unsigned char)*digits))
            continue;
        char *end;
        uint32_t offset = (uint32_t)strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
        return (member){depth, offset, end + strspn(end, " \t=|:-")};
    }
    return (member){0};
}

static member find_child(member parent, uint32_t offset)
{
    size_t depth = SIZE_MAX;
    for (member each = next_member(parent.text); each.depth > parent.depth; each = next_member(each.text)) {
        depth = RTR_MIN(depth, each.depth);
        if (each.depth == depth && each.offset == offset)
            return each;
    }
    return (member){0};
}

static rtr_operand_note find_member(const rtr_notes *notes, const path *way)
{
    const rtr_note *note = rtr_notes_find(notes, way->root);
    member found = {.text = note && note->address == way->root ? note->text : NULL};
    for (size_t step = way->length; found.text && step--;)
        found = find_child(found, way->offsets[step]);
    if (!found.text)
        return (rtr_operand_note){0};
    return (rtr_operand_note){note, found.text, strcspn(found.text, "\n")};
}

rtr_operand_note rtr_note_of_operand(const rtr_notes *notes, const rtr_logic *logic, size_t condition, size_t side,
                                     rtr_followed followed)
{
    const rtr_condition *reader = &logic->conditions.items[condition];
    const rtr_operand *operand = side ? &reader->right : &reader->left;
    if (!rtr_operand_reads(operand))
        return (rtr_operand_note){0};
    if (!follows_pointer(logic, reader))
        return (rtr_operand_note){.note = rtr_notes_find(notes, operand->value)};
    path way;
    rtr_operand_note found = {0};
    if (find_path(logic, reader, operand->value, &way))
        found = find_member(notes, &way);
    if (!found.note && followed.has_pointer && !followed.is_unknown)
        found.note = rtr_notes_find(notes, followed.address);
    return found;
}
