/* The boot ROM's disc loader. It reads no file system: our discs keep their program at one place. */
#include "tests/pad/ps1/hardware.h"
#include "tests/pad/ps1/menu.h"

#include <stdbool.h>

enum { SET_LOCATION = 0x02, READ = 0x06, PAUSE = 0x09, SET_MODE = 0x0e };
enum { DATA_READY = 1, ACKNOWLEDGED = 3, CAUSE_MASK = 7, CLEAR_ALL = 0x1f };
enum { DOUBLE_SPEED = 0x80, WANT_DATA = 0x80, SECTOR_SIZE = 2048, LEAD_IN_SECONDS = 2 };
enum { EXE_ENTRY = 0x10 / 4, EXE_ADDRESS = 0x18 / 4, EXE_SIZE = 0x1c / 4 };

static uint8_t await_interrupt(void)
{
    CD_INDEX = 1;
    uint8_t cause = 0;
    while (!cause)
        cause = CD_FLAGS & CAUSE_MASK;
    CD_FLAGS = CLEAR_ALL;
    CD_INDEX = 0;
    return cause;
}

static bool command(uint8_t code)
{
    CD_COMMAND = code;
    return await_interrupt() == ACKNOWLEDGED;
}

static void read_sector(uint8_t *out)
{
    while (await_interrupt() != DATA_READY)
        continue;
    CD_FLAGS = 0;
    CD_FLAGS = WANT_DATA;
    for (unsigned i = 0; i < SECTOR_SIZE; i++)
        out[i] = CD_DATA;
}

void boot_disc(void);

void boot_disc(void)
{
    CD_INDEX = 0;
    CD_DATA = DOUBLE_SPEED;
    command(SET_MODE);
    /* Minute, second and sector, in BCD. */
    CD_DATA = 0;
    CD_DATA = LEAD_IN_SECONDS;
    CD_DATA = MENU_DISC_SECTOR / 10 << 4 | MENU_DISC_SECTOR % 10;
    command(SET_LOCATION);
    /* The drive refuses until the disc has spun up. */
    while (!command(READ))
        continue;

    uint32_t header[SECTOR_SIZE / 4];
    read_sector((uint8_t *)header);
    for (uint32_t done = 0; done < header[EXE_SIZE]; done += SECTOR_SIZE)
        read_sector(RAM(header[EXE_ADDRESS] + done));
    command(PAUSE);
    ((void (*)(void))(uintptr_t)header[EXE_ENTRY])();
}
