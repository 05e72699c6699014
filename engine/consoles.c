/* Extensions and cores are those of libretro's core information files. Signatures are from each console's documents
 * on its cartridge or disc header. */
#include "engine/consoles.h"

#include "trace/base/file.h"
#include "trace/base/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { CARTRIDGE = RTR_CONSOLE_CARTRIDGE, HANDHELD = CARTRIDGE | RTR_CONSOLE_ONE_PAD };

#define NES_CORES "nestopia fceumm mesen quicknes bnes fixnes"
#define GAME_BOY_CORES "mgba gambatte sameboy gearboy vbam tgbdual fixgb"
#define SEGA_CORES "genesis_plus_gx picodrive"
#define SEGA_8_BIT_CORES "smsplus sms_plus gearsystem " SEGA_CORES
#define DISCS "cue ccd toc chd m3u"

/* Where nothing else tells, the earlier row wins. A default core is the exact name of one file, so that installing
 * another cannot change it. */
static const rtr_console consoles[] = {
    {"nes", "nes unf unif", "nestopia", NES_CORES, CARTRIDGE},
    {"fds", "fds", "nestopia", NES_CORES, 0},
    {"gba", "gba agb", "mgba", "mgba gpsp vbam vba_next mednafen_gba meteor", HANDHELD},
    /* Debian's gambatte does not restore its states exactly. */
    {"gb", "gb dmg sgb", "mgba", GAME_BOY_CORES, HANDHELD},
    {"gbc", "gbc cgb gb", "mgba", GAME_BOY_CORES, HANDHELD},
    {"snes", "sfc smc swc fig bs st", "bsnes_mercury_performance",
     "bsnes snes9x mesen-s mednafen_snes mednafen_supafaust", CARTRIDGE | RTR_CONSOLE_COPIER_HEADER},
    {"ps1", "exe psexe ps-exe psx pbp " DISCS, "mednafen_psx", "mednafen_psx beetle_psx pcsx swanstation duckstation",
     0},
    {"md", "md gen smd mdx 68k sgd bin", "genesis_plus_gx", SEGA_CORES " blastem clownmdemu", CARTRIDGE},
    {"segacd", "iso bin " DISCS, "genesis_plus_gx", SEGA_CORES, 0},
    {"32x", "32x", "picodrive", "picodrive", CARTRIDGE},
    {"sms", "sms bms", "genesis_plus_gx", SEGA_8_BIT_CORES, CARTRIDGE},
    {"gg", "gg", "genesis_plus_gx", SEGA_8_BIT_CORES, HANDHELD},
    {"sg1000", "sg sc", "genesis_plus_gx", SEGA_8_BIT_CORES " bluemsx", CARTRIDGE},
    {"saturn", "iso bin mds " DISCS, "mednafen_saturn", "mednafen_saturn beetle_saturn yabause", 0},
    {"vb", "vb vboy", "mednafen_vb", "mednafen_vb beetle_vb", HANDHELD},
    {"pokemini", "min", "pokemini", "pokemini", HANDHELD},
    {"n64", "z64 n64 v64", "parallel_n64", "parallel_n64 mupen64plus", 0},
    {"nds", "nds", "desmume", "desmume melonds", RTR_CONSOLE_ONE_PAD},
    {"dsi", "dsi", "melonds", "melonds", RTR_CONSOLE_ONE_PAD},
    {"pce", "pce sgx", "mednafen_pce_fast", "mednafen_pce beetle_pce mednafen_supergrafx geargrafx", CARTRIDGE},
    {"pcecd", DISCS, "mednafen_pce_fast", "mednafen_pce beetle_pce mednafen_supergrafx geargrafx", 0},
    {"pcfx", DISCS, "mednafen_pcfx", "mednafen_pcfx beetle_pc-fx", 0},
    {"3do", "iso bin " DISCS, "opera", "opera 4do", 0},
    {"neogeocd", DISCS, "neocd", "neocd", 0},
    {"ngp", "ngp ngc ngpc npc", "mednafen_ngp", "mednafen_ngp beetle_neopop race", HANDHELD},
    {"wonderswan", "ws wsc pc2", "mednafen_wswan", "mednafen_wswan beetle_wonderswan", HANDHELD},
    {"2600", "a26", "stella", "stella", CARTRIDGE},
    {"7800", "a78", "prosystem", "prosystem", CARTRIDGE},
    {"lynx", "lnx", "handy", "handy mednafen_lynx beetle_lynx", RTR_CONSOLE_ONE_PAD},
    {"jaguar", "j64 jag", "virtualjaguar", "virtualjaguar virtual_jaguar", 0},
    {"jaguarcd", "cue cdi", "virtualjaguar", "virtualjaguar virtual_jaguar", 0},
    {"supervision", "sv", "potator", "potator", HANDHELD},
    {"megaduck", "duck", "sameduck", "sameduck", HANDHELD},
    {"coleco", "col cv", "gearcoleco", "gearcoleco bluemsx smsplus sms_plus", CARTRIDGE},
    {"intellivision", "int", "freeintv", "freeintv", CARTRIDGE},
    {"odyssey2", "o2", "o2em", "o2em", CARTRIDGE},
    {"vectrex", "vec", "vecx", "vecx", CARTRIDGE},
    {"channelf", "chf", "freechaf", "freechaf", CARTRIDGE},
    {"scv", "cart", "emuscv", "emuscv", CARTRIDGE},
    {"msx", "mx1 mx2 rom dsk cas m3u", "bluemsx", "bluemsx fmsx", 0},
    {"cpc", "cdt cpr dsk sna tap m3u", "cap32", "cap32 crocods", 0},
    {"zxspectrum", "tzx z80 scl trd tap dsk", "fuse", "fuse", 0},
    {"c64", "d64 t64 crt prg p00 g64 tap m3u", "vice_x64", "vice_x64", 0},
    {"amiga", "adf adz dms hdf lha iso " DISCS, "puae", "puae", 0},
    {"apple2", "woz po nib dsk m3u", "applewin", "applewin", 0},
    {"pc88", "d88 u88 m3u", "quasi88", "quasi88", 0},
    {"to8", "fd sap k7 m7 m5 rom", "theodore", "theodore", 0},
    {"dos", "dosz com bat exe iso cue m3u", "dosbox_pure", "dosbox", 0},
    {"ti83", "8xp 83p", "numero", "numero", 0},
    {"arduboy", "hex", "arduous", "arduous ardens", RTR_CONSOLE_ONE_PAD},
    {"uzebox", "uze", "uzem", "uzem", 0},
    {"tic80", "tic", "tic80", "tic80 tic-80", 0},
    {"wasm4", "wasm", "wasm4", "wasm4 wasm-4", 0},
};

/* Files of any console have these, so they choose none without a core. */
#define COMMON_EXTENSIONS "bin rom iso dsk tap"

#define NINTENDO_LOGO "\x24\xff\xae\x51\x69\x9a"

/* The first that fits counts. */
static const struct {
    const char *console;
    size_t offset;
    const char *bytes;
} signatures[] = {
    {"nes", 0, "NES\x1a"},
    {"nes", 0, "UNIF"},
    {"fds", 0, "FDS\x1a"},
    {"fds", 0, "\1*NINTENDO-HVC*"},
    {"ps1", 0, "PS-X EXE"},
    {"nds", 0xc0, NINTENDO_LOGO},
    {"gba", 4, NINTENDO_LOGO},
    /* A disc's first sector begins at 0 in an ISO image, and at 16 in a raw one. */
    {"segacd", 0, "SEGADISCSYSTEM"},
    {"segacd", 16, "SEGADISCSYSTEM"},
    {"saturn", 0, "SEGA SEGASATURN"},
    {"saturn", 16, "SEGA SEGASATURN"},
    {"3do", 0, "\1ZZZZZ\1"},
    {"3do", 16, "\1ZZZZZ\1"},
    {"32x", 0x100, "SEGA 32X"},
    {"32x", 0x3c0, "MARS CHECK MODE"},
    {"md", 0x100, "SEGA"},
    {"md", 0x100, " SEGA"},
    {"n64", 0, "\x80\x37\x12\x40"},
    {"n64", 0, "\x37\x80\x40\x12"},
    {"n64", 0, "\x40\x12\x37\x80"},
    {"7800", 1, "ATARI7800"},
    {"lynx", 0, "LYNX"},
    {"ngp", 9, " BY SNK CORPORATION"},
    {"pokemini", 0x21a4, "NINTENDO"},
    {"vectrex", 0, "g GCE"},
    {"cpc", 0, "MV - CPC"},
    {"cpc", 0, "EXTENDED CPC"},
    {"c64", 0, "C64 CARTRIDGE"},
    {"uzebox", 0, "UZEBOX"},
};

enum { COPIER_HEADER = 512, ROM_GRAIN = 1024, HEAD_SIZE = 0x10000 + COPIER_HEADER };

/* The beginning of a file, with zeros past its end. */
typedef struct head {
    const char *path;
    uint8_t bytes[HEAD_SIZE + 1];
} head;

static bool has_text(const head *file, size_t offset, const char *text)
{
    return memcmp(file->bytes + offset, text, strlen(text)) == 0;
}

static const char *next_word(const char *list)
{
    list += strcspn(list, " ");
    return list + strspn(list, " ");
}

static bool has_extension_of(const char *list, const char *path)
{
    const char *dot = strrchr(rtr_path_name(path), '.');
    for (; dot && *list; list = next_word(list))
        if (strcspn(list, " ") == strlen(dot + 1) && strncasecmp(list, dot + 1, strlen(dot + 1)) == 0)
            return true;
    return false;
}

bool rtr_console_takes_extension(const rtr_console *console, const char *path)
{
    return has_extension_of(console->extensions, path);
}

const rtr_console *rtr_console_of_extension(const char *path)
{
    for (size_t i = 0; i < RTR_COUNT(consoles) && !has_extension_of(COMMON_EXTENSIONS, path); i++)
        if (rtr_console_takes_extension(&consoles[i], path))
            return &consoles[i];
    return NULL;
}

static bool has_game_boy_logo(const head *file)
{
    enum { LOGO_AT = 0x104 };
    return has_text(file, LOGO_AT, "\xce\xed\x66\x66");
}

static const char *game_boy_model(const head *file)
{
    enum { COLOR_FLAG_AT = 0x143, COLOR = 0x80 };
    return file->bytes[COLOR_FLAG_AT] & COLOR ? "gbc" : "gb";
}

/* A cartridge without the logo still begins with an ARM branch, and has the header's fixed byte. So may a DS's. */
static bool is_advance(const head *file)
{
    enum { BRANCH_AT = 3, BRANCH = 0xea, FIXED_AT = 0xb2, FIXED = 0x96 };
    return file->bytes[BRANCH_AT] == BRANCH && file->bytes[FIXED_AT] == FIXED &&
           !has_extension_of("nds dsi", file->path);
}

static const uint8_t *find_sega_8_bit_header(const head *file)
{
    static const size_t places[] = {0x7ff0, 0x3ff0, 0x1ff0};
    for (size_t i = 0; i < RTR_COUNT(places); i++)
        if (has_text(file, places[i], "TMR SEGA"))
            return file->bytes + places[i];
    return NULL;
}

/* Toolchains put the same header, often with the wrong region, on programs for all of Sega's Z80 consoles, and cores
 * go by the extension. So the header decides only where that says none of them. */
static const char *sega_8_bit_model(const head *file, const uint8_t *header)
{
    enum { REGION_AT = 15, FIRST_GAME_GEAR_REGION = 5 };
    if (has_extension_of("sms bms gg sg sc col cv", file->path))
        return NULL;
    return header[REGION_AT] >> 4 >= FIRST_GAME_GEAR_REGION ? "gg" : "sms";
}

/* The SNES has no signature, but its header has a title in ASCII, a mode, and a checksum beside its complement. */
static bool is_snes_header(const uint8_t *header)
{
    enum { TITLE_SIZE = 21, MODE_MASK = 0xe0, MODE = 0x20, COMPLEMENT_AT = 0x1c, CHECKSUM_AT = 0x1e };
    for (size_t i = 0; i < TITLE_SIZE; i++)
        if (header[i] < ' ' || header[i] > '~')
            return false;
    uint64_t both = rtr_load_le(header + COMPLEMENT_AT, 2) ^ rtr_load_le(header + CHECKSUM_AT, 2);
    return (header[TITLE_SIZE] & MODE_MASK) == MODE && both == UINT16_MAX;
}

static bool is_snes(const head *file)
{
    enum { LOROM_HEADER = 0x7fc0, HIROM_HEADER = 0xffc0 };
    bool has_copier_header = rtr_file_status_of(file->path).size % ROM_GRAIN == COPIER_HEADER;
    const uint8_t *rom = file->bytes + (has_copier_header ? COPIER_HEADER : 0);
    return is_snes_header(rom + LOROM_HEADER) || is_snes_header(rom + HIROM_HEADER);
}

/* A PBP is a PSP program, unless its last part is one PS1 disc or several. */
static bool is_ps1_package(const head *file)
{
    enum { LAST_PART_AT = 0x24 };
    if (memcmp(file->bytes, "\0PBP", 4) != 0)
        return false;
    char part[sizeof "PSTITLEIMG"] = {0};
    FILE *stream = rtr_file_peek(file->path);
    if (!stream)
        return false;
    rtr_stream_read_at(stream, rtr_load_le(file->bytes + LAST_PART_AT, 4), part, &(size_t){sizeof part - 1});
    fclose(stream);
    return strncmp(part, "PSISOIMG", strlen("PSISOIMG")) == 0 || strcmp(part, "PSTITLEIMG") == 0;
}

static const char *name_in_header(const head *file)
{
    for (size_t i = 0; i < RTR_COUNT(signatures); i++)
        if (has_text(file, signatures[i].offset, signatures[i].bytes))
            return signatures[i].console;
    if (is_ps1_package(file))
        return "ps1";
    if (is_advance(file))
        return "gba";
    /* One ROM can have both this header and Sega's, and run on either console. */
    bool is_named_game_boy = has_extension_of("gb dmg sgb gbc cgb", file->path);
    if (is_named_game_boy && has_game_boy_logo(file))
        return game_boy_model(file);
    const uint8_t *sega_header = find_sega_8_bit_header(file);
    if (sega_header)
        return sega_8_bit_model(file, sega_header);
    if (is_snes(file))
        return "snes";
    /* Homebrew often leaves out the logo that the boot ROM wants, and still has the flag that asks for Color. */
    return is_named_game_boy || has_game_boy_logo(file) ? game_boy_model(file) : NULL;
}

/* A file that cannot be read has no header. The machine that opens it says why. */
static void read_head(const char *path, head *file)
{
    memset(file->bytes, 0, sizeof file->bytes);
    rtr_file_read_head(path, file->bytes, &(size_t){HEAD_SIZE}, &(rtr_error){0});
}

static void read_first_track(head *sheet)
{
    char name[1024];
    const char *line = strstr((const char *)sheet->bytes, "FILE ");
    if (!line || (sscanf(line, "FILE \"%1023[^\"]", name) != 1 && sscanf(line, "FILE %1023s", name) != 1))
        return;
    char *folder = rtr_path_folder(sheet->path);
    char *beside = folder ? rtr_format("%s/%s", folder, name) : NULL;
    if (beside)
        read_head(rtr_path_is_absolute(name) ? name : beside, sheet);
    free(beside);
    free(folder);
}

const rtr_console *rtr_console_named(const char *name)
{
    for (size_t i = 0; name && i < RTR_COUNT(consoles); i++)
        if (strcmp(consoles[i].name, name) == 0)
            return &consoles[i];
    return NULL;
}

const rtr_console *rtr_console_of_header(const char *path)
{
    head file = {.path = path};
    read_head(path, &file);
    if (rtr_path_has_extension(path, "cue"))
        read_first_track(&file);
    return rtr_console_named(name_in_header(&file));
}

/* In any case, and with a space for an underscore, since a core's title is its file's name spelled for people. */
static bool begins_with_word(const char *name, const char *word)
{
    for (; *word && *word != ' '; name++, word++)
        if ((*name == ' ' ? '_' : tolower((unsigned char)*name)) != *word)
            return false;
    return true;
}

static bool is_run_by(const rtr_console *console, const char *core)
{
    for (const char *word = console->cores; core && *word; word = next_word(word))
        if (begins_with_word(core, word))
            return true;
    return false;
}

const rtr_console *rtr_console_find(const char *path, const char *core_file, const char *core_title)
{
    const rtr_console *by_header = rtr_console_of_header(path);
    if (by_header)
        return by_header;
    const rtr_console *by_extension = rtr_console_of_extension(path);
    const rtr_console *by_core = NULL;
    for (const rtr_console *console = consoles; console < consoles + RTR_COUNT(consoles); console++) {
        bool takes = rtr_console_takes_extension(console, path);
        bool runs = is_run_by(console, core_file) || is_run_by(console, core_title);
        if (takes && runs)
            return console;
        if (runs && !by_core)
            by_core = console;
    }
    return by_extension ? by_extension : by_core;
}
