#include "tests/cheevos/generate.h"

#include "tests/support/support.h"

#define PICK(from, ...) \
    (((const char *[]){__VA_ARGS__})[below(from, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])
#define PUT(from, ...) rtr_buffer_printf((from)->text, __VA_ARGS__)

/* What a group's chains so far allow of the next. */
typedef struct group {
    bool may_recall;
    bool may_measure;
    bool is_value;
    unsigned measured_target;
} group;

static unsigned below(generator *from, size_t bound)
{
    return (unsigned)random_below(&from->seed, bound);
}

static bool one_in(generator *from, unsigned odds)
{
    return !below(from, odds);
}

static void put_memory(generator *from, const char *prefix, bool may_be_float)
{
    /* Version 10 compares an integer with a float as two integers. */
    if (may_be_float && !from->for_peer && one_in(from, 10)) {
        PUT(from, "%sf%s%x", prefix, PICK(from, "F", "F", "B", "H", "I", "M", "L"), FILM_FLOAT);
        return;
    }
    const char *size =
        one_in(from, 3) ? PICK(from, "M", "N", "O", "T", "L", "U", " ", "W", "X", "I", "J", "G", "K") : "H";
    /* Version 10 shares one 32-bit read among the 24-bit ones, so their priors move too often. */
    if (from->for_peer && *prefix == 'p' && *size != 'H')
        size = "H";
    unsigned address = below(from, FILM_COUNTERS + 1);
    /* Two sizes of one address in a comparison are an oddity. */
    if (from->has_oddities)
        address = one_in(from, 4) ? from->last_address : address;
    else if (from->last_size && address == from->last_address && (!from->for_peer || *prefix != 'p'))
        size = from->last_size;
    else if (address == from->last_address)
        address++;
    from->last_address = address;
    from->last_size = size;
    PUT(from, "%s0x%s%x", prefix, size, address);
}

static void put_any_memory(generator *from, bool may_be_float)
{
    put_memory(from, one_in(from, 3) ? PICK(from, "d", "d", "d", "p", "b", "~") : "", may_be_float);
}

static void put_constant(generator *from)
{
    if (one_in(from, 20) && !from->for_peer)
        PUT(from, "%s", PICK(from, "f1.5", "f0.25", "f2.0", "-1", "h100", "v2"));
    else
        PUT(from, "%u", below(from, one_in(from, 4) ? 40 : 3));
}

static void put_arithmetic(generator *from)
{
    if (one_in(from, 2))
        return;
    PUT(from, "%s", from->for_peer ? PICK(from, "*", "/", "&", "^") : PICK(from, "*", "/", "&", "^", "%", "+", "-"));
    if (one_in(from, 4))
        put_memory(from, "", false);
    else
        put_constant(from);
}

/* Everything of a condition up to its operator. */
static void put_left(generator *from, group *in, const char *flag)
{
    if (!from->for_peer && one_in(from, 10)) {
        PUT(from, "K:");
        if (from->has_oddities && !from->in_macro && one_in(from, 3))
            PUT(from, "{recall}");
        else
            put_memory(from, PICK(from, "", "", "d"), false);
        put_arithmetic(from);
        PUT(from, "_");
        in->may_recall = true;
    }
    in->may_recall |= from->has_oddities && !from->in_macro && one_in(from, 8);
    unsigned terms = one_in(from, 5) ? 1 + below(from, 3) : 0;
    bool opens_subtracting = one_in(from, 3);
    for (unsigned i = 0; i < terms; i++) {
        PUT(from, (i ? !(i == 1 && opens_subtracting) && one_in(from, 3) : opens_subtracting) ? "B:" : "A:");
        put_memory(from, from->for_peer ? PICK(from, "", "d", "b") : PICK(from, "", "", "d", "p", "b", "~"), true);
        put_arithmetic(from);
        PUT(from, "_");
    }
    if (one_in(from, 8)) {
        PUT(from, "I:0x%s%x%s_%s", PICK(from, "L", "M", "H"), below(from, FILM_COUNTERS), PICK(from, "", "&3"), flag);
        /* Version 10 follows a pointer only on the frames that reach its condition, which its deltas show. */
        put_memory(from, from->for_peer ? "" : PICK(from, "", "d", "p"), false);
    } else if (in->may_recall && one_in(from, 2)) {
        PUT(from, "%s{recall}", flag);
    } else {
        PUT(from, "%s", flag);
        put_memory(from, terms || from->for_peer ? PICK(from, "", "", "d") : PICK(from, "", "", "", "d", "p", "b", "~"),
                   true);
    }
}

static void put_comparison(generator *from, group *in, const char *flag, unsigned target)
{
    size_t start = from->text->size;
    put_left(from, in, flag);
    bool follows_pointer = strstr((const char *)from->text->data + start, "I:");
    PUT(from, "%s", PICK(from, "=", "!=", "!=", "<", "<=", ">", ">="));
    if (one_in(from, 4) && !(follows_pointer && from->for_peer))
        put_any_memory(from, !follows_pointer);
    else
        put_constant(from);
    if (target)
        PUT(from, ".%u.", target);
}

static unsigned any_target(generator *from)
{
    return 1 + below(from, one_in(from, 3) ? 90 : 4);
}

static unsigned rare_target(generator *from, unsigned odds)
{
    return one_in(from, odds) ? any_target(from) : 0;
}

/* The conditions that lead up to a chain's last. Tells whether they add hits. */
static bool put_links(generator *from, group *in, bool may_add_hits)
{
    bool adds_hits = false;
    for (unsigned links = one_in(from, 2) ? below(from, 4) : 0; links--;) {
        const char *flag =
            may_add_hits ? PICK(from, "N:", "N:", "O:", "O:", "Z:", "C:", "C:", "D:") : PICK(from, "N:", "O:");
        adds_hits |= *flag == 'C' || *flag == 'D';
        put_comparison(from, in, flag, rare_target(from, 5));
        PUT(from, "_");
    }
    return adds_hits;
}

static void put_measured(generator *from, group *in)
{
    bool counts = one_in(from, 2);
    put_links(from, in, counts);
    if (counts) {
        put_comparison(from, in, "M:", in->measured_target);
        return;
    }
    put_left(from, in, "M:");
    if (in->is_value)
        put_arithmetic(from);
    else
        PUT(from, ">=%u", in->measured_target);
}

static void put_chain(generator *from, group *in)
{
    const char *flag =
        in->is_value ? PICK(from, "P:", "R:", "Q:") : PICK(from, "", "", "", "", "", "P:", "R:", "T:", "Q:");
    /* Version 10 measures otherwise on the frame of a reset, and in a paused alt group. */
    if (from->for_peer && in->measured_target && (*flag == 'R' || *flag == 'P'))
        flag = "";
    /* PauseIf chains run first, so what they remember and recall stays among them. */
    group pausing = {0};
    group *own = *flag == 'P' ? &pausing : in;
    bool adds_hits = put_links(from, own, true);
    /* Version 10 drops added hits that meet no target. */
    bool needs_target = adds_hits && (from->for_peer || !one_in(from, 3));
    put_comparison(from, own, flag, needs_target ? any_target(from) : rare_target(from, 3));
    in->may_recall &= !pausing.may_recall;
}

static void put_group(generator *from, group in)
{
    unsigned chains = 1 + below(from, in.is_value ? 2 : 4);
    unsigned measured = in.may_measure ? below(from, chains) : chains;
    for (unsigned i = 0; i < chains; i++) {
        PUT(from, "%s", i ? "_" : "");
        (i == measured ? put_measured : put_chain)(from, &in);
    }
}

static void put_trigger(generator *from, bool may_measure)
{
    unsigned target = may_measure && one_in(from, 3) ? any_target(from) : 0;
    unsigned alts = one_in(from, 3) ? 1 + below(from, 3) : 0;
    for (unsigned i = 0; i <= alts; i++) {
        PUT(from, "%s", i ? "S" : "");
        if (i || !alts || !one_in(from, 8))
            put_group(from, (group){.may_measure = target && (!alts || one_in(from, 2)), .measured_target = target});
    }
}

static void put_event(generator *from)
{
    if (one_in(from, 2))
        put_trigger(from, false);
    else
        put_comparison(from, &(group){0}, "", 0);
}

static void put_plain_sum(generator *from)
{
    for (unsigned terms = 1 + below(from, 3), i = 0; i < terms; i++) {
        PUT(from, "%s", i ? "_" : "");
        if (one_in(from, 6)) {
            PUT(from, "v%u", below(from, 100));
            continue;
        }
        put_memory(from, PICK(from, "", "", "d", "b"), false);
        PUT(from, "%s",
            from->for_peer ? PICK(from, "", "*2", "*100")
                           : PICK(from, "", "*2", "*100", i == 1 ? "" : "*-1", "/3", "*0.5"));
    }
}

/* Without hit counts: version 10 does not clear them when an attempt starts and submits on one frame. */
static void put_peer_value(generator *from)
{
    group in = {.is_value = true};
    if (one_in(from, 3)) {
        put_comparison(from, &in, "Q:", 0);
        PUT(from, "_");
    }
    put_left(from, &in, "M:");
    put_arithmetic(from);
}

static void put_value(generator *from)
{
    bool is_plain = one_in(from, 3);
    /* Version 10 takes a maximum as signed, and a division by zero spoils it. */
    for (unsigned groups = 1 + (one_in(from, 4) && (is_plain || !from->for_peer)), i = 0; i < groups; i++) {
        PUT(from, "%s", i ? "$" : "");
        if (is_plain)
            put_plain_sum(from);
        else if (from->for_peer)
            put_peer_value(from);
        else
            put_group(from, (group){.may_measure = true, .is_value = true});
    }
}

static void put_leaderboard(generator *from)
{
    static const char *const tags[] = {"STA:", "::CAN:", "::SUB:"};
    for (size_t i = 0; i < RTR_COUNT(tags); i++) {
        PUT(from, "%s", tags[i]);
        put_event(from);
    }
    if (one_in(from, 6)) {
        PUT(from, "::PRO:");
        put_plain_sum(from);
    }
    PUT(from, "::VAL:");
    put_value(from);
}

static void put_display(generator *from, unsigned number)
{
    PUT(from, "Line %u", number);
    for (unsigned macros = below(from, 3); macros--;) {
        /* Version 10 does not group digits, and has fewer formats. */
        PUT(from, " @%s(",
            from->for_peer
                ? PICK(from, "Place", "Place", "Score", "ASCIIChar")
                : PICK(from, "Place", "Own", "Own", "Number", "Unsigned", "Score", "Seconds", "Centiseconds", "Minutes",
                       "SecondsAsMinutes", "Float2", "Fixed1", "Fixed3", "ASCIIChar", "UnicodeChar"));
        from->in_macro = true;
        if (one_in(from, 2))
            put_any_memory(from, true);
        else
            put_value(from);
        from->in_macro = false;
        PUT(from, ")");
    }
    PUT(from, "\n");
}

static void put_presence(generator *from)
{
    PUT(from, "Lookup:Place\n0=Home\n0x1,3=Cave // two rooms\n4-0x20=Road\n%s\n", PICK(from, "", "*=Away\n"));
    PUT(from, "Format:Own\nFormatType=%s\n\nDisplay:\n",
        PICK(from, "FRAMES", "SECS", "MILLISECS", "POINTS", "VALUE", "TENS", "THOUSANDS", "FLOAT1", "FIXED2",
             "UNSIGNED"));
    for (unsigned lines = below(from, 4); lines; lines--) {
        PUT(from, "?");
        put_event(from);
        PUT(from, "?");
        put_display(from, lines);
    }
    put_display(from, 0);
}

void generate_logic(generator *from, asset_kind kind)
{
    PUT(from, "%s", "");
    if (kind == ASSET_ACHIEVEMENT)
        put_trigger(from, true);
    else if (kind == ASSET_LEADERBOARD)
        put_leaderboard(from);
    else
        put_presence(from);
}
