#include "replay/debug/gdb/request.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Each reads what follows a packet's name, and gives false if that is malformed. */
typedef bool argument_parser(const char *text, rtr_gdb_request *request);

static bool take(const char **text, char wanted)
{
    if (**text != wanted)
        return false;
    ++*text;
    return true;
}

/* GDB may extend the sign of a MIPS address to 64 bits. */
static bool take_number(const char **text, uint32_t *number)
{
    enum { MOST_DIGITS = 16 };
    size_t digits = strspn(*text, "0123456789abcdefABCDEF");
    uint64_t value = strtoull(*text, NULL, 16);
    *number = (uint32_t)value;
    *text += digits;
    return digits && digits <= MOST_DIGITS && (value <= UINT32_MAX || value >= (uint64_t)INT32_MIN);
}

static bool take_thread(const char **text, uint32_t *thread)
{
    *thread = RTR_GDB_ANY_THREAD;
    return take(text, '-') ? take(text, '1') : take_number(text, thread);
}

static bool parse_thread(const char *text, rtr_gdb_request *request)
{
    return take_thread(&text, &request->thread) && !*text;
}

static bool parse_range(const char *text, rtr_gdb_request *request)
{
    return take_number(&text, &request->address) && take(&text, ',') && take_number(&text, &request->size) && !*text;
}

static bool parse_trap(const char *text, rtr_gdb_request *request)
{
    static const rtr_trap_kind kinds[] = {RTR_TRAP_CODE, RTR_TRAP_CODE, RTR_TRAP_CHANGE, RTR_TRAP_READ,
                                          RTR_TRAP_ACCESS};
    uint32_t type;
    if (!take_number(&text, &type) || type >= RTR_COUNT(kinds) || !take(&text, ','))
        return false;
    request->trap = kinds[type];
    return parse_range(text, request);
}

/* To go on from another address would be a write to the pc. */
static bool parse_resumption(const char *text, rtr_gdb_request *request)
{
    if (*text)
        request->verb = RTR_GDB_WRITE;
    return true;
}

/* A recording has no signals to deliver. */
static bool parse_signal(const char *text, rtr_gdb_request *request)
{
    uint32_t signal;
    return take_number(&text, &signal) && parse_resumption(text, request);
}

/* The threads ran as they did, so all that counts is whether one is to step. */
static bool parse_actions(const char *text, rtr_gdb_request *request)
{
    do {
        int action = (unsigned char)*text;
        uint32_t signal;
        uint32_t thread = RTR_GDB_ANY_THREAD;
        if (!action || !strchr("cCsS", *text++) || (isupper(action) && !take_number(&text, &signal)))
            return false;
        if (take(&text, ':') && !take_thread(&text, &thread))
            return false;
        if (tolower(action) == 's') {
            request->motion = RTR_MOTION_STEP;
            request->thread = thread;
        }
    } while (take(&text, ';'));
    return !*text;
}

static bool parse_command(const char *text, rtr_gdb_request *request)
{
    for (size_t length = 0; *text; text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]) ||
            length + 1 == sizeof request->command)
            return false;
        request->command[length++] = (char)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    return true;
}

/* The first whose name begins the packet counts. */
static const struct {
    const char *name;
    argument_parser *parse;
    const char *answer;
    rtr_gdb_verb verb;
    rtr_motion_kind motion;
} forms[] = {
    {"qSupported", .verb = RTR_GDB_CONSTANT,
     .answer = "PacketSize=4000;QStartNoAckMode+;qXfer:features:read+;ReverseStep+;ReverseContinue+;vContSupported+"},
    {"vCont?", .verb = RTR_GDB_CONSTANT, .answer = "vCont;c;C;s;S"},
    {"qAttached", .verb = RTR_GDB_CONSTANT, .answer = "1"},
    {"qsThreadInfo", .verb = RTR_GDB_CONSTANT, .answer = "l"},
    {"qSymbol:", .verb = RTR_GDB_CONSTANT, .answer = "OK"},
    {"QStartNoAckMode", .verb = RTR_GDB_STOP_ACKNOWLEDGING},
    {"qXfer:features:read:target.xml:", parse_range, .verb = RTR_GDB_DESCRIBE_TARGET},
    {"qOffsets", .verb = RTR_GDB_LOAD_OFFSET},
    {"qfThreadInfo", .verb = RTR_GDB_LIST_THREADS},
    {"qThreadExtraInfo,", parse_thread, .verb = RTR_GDB_DESCRIBE_THREAD},
    {"qCRC:", .verb = RTR_GDB_UNKNOWN},
    {"qC", .verb = RTR_GDB_CURRENT_THREAD},
    {"qRcmd,", parse_command, .verb = RTR_GDB_MONITOR},
    {"vCont;", parse_actions, .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_CONTINUE},
    {"vKill", .verb = RTR_GDB_DETACH},
    {"bs", .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_STEP_BACK},
    {"bc", .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_CONTINUE_BACK},
    {"c", parse_resumption, .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_CONTINUE},
    {"C", parse_signal, .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_CONTINUE},
    {"s", parse_resumption, .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_STEP},
    {"S", parse_signal, .verb = RTR_GDB_MOVE, .motion = RTR_MOTION_STEP},
    {"?", .verb = RTR_GDB_WHY_STOPPED},
    {"g", .verb = RTR_GDB_READ_REGISTERS},
    {"m", parse_range, .verb = RTR_GDB_READ_MEMORY},
    {"Z", parse_trap, .verb = RTR_GDB_ADD_TRAP},
    {"z", parse_trap, .verb = RTR_GDB_REMOVE_TRAP},
    {"T", parse_thread, .verb = RTR_GDB_IS_THREAD_ALIVE},
    {"Hg", parse_thread, .verb = RTR_GDB_LOOK_AT_THREAD},
    {"Hc", parse_thread, .verb = RTR_GDB_MOVE_THREAD},
    {"G", .verb = RTR_GDB_WRITE},
    {"P", .verb = RTR_GDB_WRITE},
    {"M", .verb = RTR_GDB_WRITE},
    {"X", .verb = RTR_GDB_WRITE},
    {"D", .verb = RTR_GDB_DETACH},
    {"k", .verb = RTR_GDB_KILL},
};

void rtr_gdb_parse(const char *text, rtr_gdb_request *request)
{
    *request = (rtr_gdb_request){0};
    for (size_t i = 0; i < RTR_COUNT(forms); i++) {
        size_t length = strlen(forms[i].name);
        if (strncmp(text, forms[i].name, length) != 0)
            continue;
        request->verb = forms[i].verb;
        request->answer = forms[i].answer;
        request->motion = forms[i].motion;
        if (forms[i].parse && !forms[i].parse(text + length, request))
            request->verb = RTR_GDB_MALFORMED;
        return;
    }
}
