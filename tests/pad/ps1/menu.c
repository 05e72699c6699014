/* A PS1 menu that polls both pads over SIO0. START opens it, UP and DOWN move, CROSS enters and CIRCLE goes back.
 * With MOVED_ROW defined, two rows of the options page change places. */
#include "tests/pad/ps1/menu.h"

#include "engine/pad/merge.h"
#include "engine/pad/route.h"
#include "tests/pad/ps1/hardware.h"
#include "tests/pad/ps1/screen.h"

enum { PARTICLES_ADDRESS = 0x100000 };
enum { VBLANK = 1, RECEIVED = 2, ACKNOWLEDGING = 0x80 };
enum { EIGHT_BITS = 0x0d, BAUD_250K = 0x88, SELECTED = 0x1003, SECOND_PORT = 0x2000 };
enum { ADDRESS_PAD = 0x01, READ_PAD = 0x42, MAX_REPLY = 8, ACKNOWLEDGE_POLLS = 20 };
enum {
    MAX_ROWS = 3,
    WHITE = 0xffffff,
    TEXT_LEFT = 56,
    HEADING_TOP = 32,
    HEADING_DOT = 5,
    ROW_DOT = 3,
    CURSOR_SIZE = 15
};

static const struct page {
    const char *name;
    uint8_t parent;
    uint8_t row_count;
    uint8_t rows[MAX_ROWS];
} pages[PAGE_COUNT] = {
    [PAGE_TITLE] = {"PRESS START", PAGE_TITLE, 0, {0}},
    [PAGE_MAIN] = {"MAIN", PAGE_TITLE, 3, {PAGE_GALLERY, PAGE_OPTIONS, PAGE_CREDITS}},
    [PAGE_GALLERY] = {"GALLERY", PAGE_MAIN, 0, {0}},
#ifdef MOVED_ROW
    [PAGE_OPTIONS] = {"OPTIONS", PAGE_MAIN, 2, {PAGE_VIDEO, PAGE_SOUND}},
#else
    [PAGE_OPTIONS] = {"OPTIONS", PAGE_MAIN, 2, {PAGE_SOUND, PAGE_VIDEO}},
#endif
    [PAGE_SOUND] = {"SOUND", PAGE_OPTIONS, 0, {0}},
    [PAGE_VIDEO] = {"VIDEO", PAGE_OPTIONS, 0, {0}},
    [PAGE_CREDITS] = {"CREDITS", PAGE_MAIN, 0, {0}},
};

extern const char script_text[];
extern const char script_end[];

static uint8_t exchange(uint8_t byte)
{
    SIO_DATA = byte;
    while (!(SIO_STATUS & RECEIVED))
        continue;
    uint8_t answer = SIO_DATA;
    for (unsigned i = 0; i < ACKNOWLEDGE_POLLS && !(SIO_STATUS & ACKNOWLEDGING); i++)
        continue;
    return answer;
}

static void read_pad(menu_status *status, unsigned port)
{
    uint8_t reply[MAX_REPLY];
    SIO_MODE = EIGHT_BITS;
    SIO_BAUD = BAUD_250K;
    SIO_CONTROL = port ? SELECTED | SECOND_PORT : SELECTED;
    (void)SIO_DATA; /* a read makes room for the first answer */
    exchange(ADDRESS_PAD);
    reply[0] = exchange(READ_PAD);
    /* The ID's low digit counts the halfwords after it. */
    size_t size = 1;
    while (size < 2 + 2 * (reply[0] & 0xfU) && size < MAX_REPLY)
        reply[size++] = exchange(0);
    SIO_CONTROL = 0;
    status->pad_ids[port] = reply[0];
    rtr_pad_from_ps1_reply(reply, size, &status->input.ports[port]);
}

static void print_to_log(void *used_address, const char *line)
{
    unsigned *used = used_address;
    char *log = RAM(MENU_LOG_ADDRESS);
    while (*line && *used < MENU_LOG_SIZE - 1)
        log[(*used)++] = *line++;
}

static void go_to(menu_status *status, uint8_t page)
{
    status->page = page;
    status->row = 0;
}

static void obey(menu_status *status, unsigned pressed)
{
    const struct page *page = &pages[status->page];
    if (pressed & RTR_BUTTON_START)
        go_to(status, PAGE_MAIN);
    else if (pressed & RTR_BUTTON_CIRCLE)
        go_to(status, page->parent);
    else if (pressed & RTR_BUTTON_CROSS && page->row_count)
        go_to(status, page->rows[status->row]);
    else if (pressed & RTR_BUTTON_DOWN && status->row + 1 < page->row_count)
        status->row++;
    else if (pressed & RTR_BUTTON_UP && status->row)
        status->row--;
    SCRATCHPAD[MENU_SCRATCHPAD_BYTE] = status->page;
}

static void show(const menu_status *status)
{
    const struct page *page = &pages[status->page];
    screen_clear((uint32_t)MENU_BLUE(status->page) << 16);
    if (page->row_count)
        screen_box(MENU_CURSOR_LEFT, MENU_ROWS_TOP + status->row * MENU_ROW_HEIGHT, CURSOR_SIZE, CURSOR_SIZE, WHITE);
    screen_text(TEXT_LEFT, HEADING_TOP, HEADING_DOT, page->name, WHITE);
    for (unsigned row = 0; row < page->row_count; row++)
        screen_text(TEXT_LEFT, MENU_ROWS_TOP + row * MENU_ROW_HEIGHT, ROW_DOT, pages[page->rows[row]].name, WHITE);
}

/* Changes RAM as a game's objects would, so that there is more to record and restore than a counter. */
static void move_particles(void)
{
    uint32_t *particles = RAM(PARTICLES_ADDRESS);
    for (uint32_t i = 0; i < MENU_PARTICLE_COUNT; i++)
        particles[i] += i + 1;
}

void program_main(void);

void program_main(void)
{
    static rtr_route route;
    menu_status *status = RAM(MENU_STATUS_ADDRESS);
    unsigned log_used = 0;
    rtr_pad_problem problem;
    if (!rtr_route_start(&route, script_text, (size_t)(script_end - script_text), &problem))
        print_to_log(&log_used, problem.cause);
    screen_start();
    show(status);
    for (unsigned held = 0;; status->ticks++) {
        INTERRUPTS = ~(uint32_t)VBLANK;
        while (!(INTERRUPTS & VBLANK))
            continue;
        for (unsigned port = 0; port < RTR_PORT_COUNT; port++)
            read_pad(status, port);
        rtr_input input;
        rtr_input_clear(&input);
        rtr_input_merge(&input, &status->input);
        rtr_input_fold(&input);
        rtr_route_poll(&route, status->ticks, &input, print_to_log, &log_used);
        unsigned pressed = input.ports[0].buttons & ~held;
        held = input.ports[0].buttons;
        if (pressed) {
            obey(status, pressed);
            show(status);
        }
        if (status->page == PAGE_GALLERY)
            move_particles();
    }
}
