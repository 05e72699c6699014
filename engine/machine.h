/* The one interface to every machine.
 *
 *     rtr_machine_open(&(rtr_machine_desc){.content = "game.nes"}, &machine, error);
 *     machine->type->attach(machine, writer, error);
 *     while (machine->status == RTR_MACHINE_RUNNING && machine->type->run_frame(machine, &input, error))
 *         rtr_writer_end_frame(writer, error);
 *     machine->type->attach(machine, NULL, error);
 *     machine->type->close(machine);
 *
 * A machine reads no wall clock, host randomness, locale or file of saves. replay/session.h records its regions,
 * inputs, picture, sound and states; the machine itself emits only what is its own, such as bus cycles or system calls.
 */
#ifndef RTR_ENGINE_MACHINE_H
#define RTR_ENGINE_MACHINE_H

#include "engine/input.h"
#include "trace/base/picture.h"
#include "trace/write/emit.h"

typedef struct rtr_option {
    const char *key;
    const char *value;
} rtr_option;

/* Options that mean the same on every machine that takes them. Each may also be "core", which leaves it to that. */
#define RTR_OPTION_REGION "region"       /* ntsc, pal or dendy */
#define RTR_OPTION_RAM_FILL "ram_fill"   /* bytes in hexadecimal, repeated over the console's RAM at power-on */
#define RTR_OPTION_OPPOSITES "opposites" /* game: LEFT+RIGHT and UP+DOWN must reach it */
#define RTR_OPTION_PADS "pads"           /* 2, or 4 for a multitap or a Four Score; never "core" */
#define RTR_OPTION_CLOCK "clock"         /* the date at power-on, in seconds since 1970; never "core" */

/* A battery save or memory card, as other emulators write it. The zero value is a blank one. */
typedef struct rtr_battery {
    const char *name; /* for messages */
    const void *bytes;
    size_t size;
    int64_t written; /* its file's date in seconds since 1970, or 0 */
} rtr_battery;

typedef struct rtr_frontend rtr_frontend;

/* Borrowed only while the machine opens. */
typedef struct rtr_machine_desc {
    const char *content;       /* path */
    const char *core;          /* a machine's name, or a libretro core's name or path; NULL goes by the content */
    const char *system_dir;    /* firmware; may be NULL */
    const rtr_option *options; /* of two with one key, the later counts */
    size_t option_count;
    size_t recorded_option_count; /* so many of the first come from a trace, perhaps of another build */
    bool bus;                     /* also emit every bus cycle */
    rtr_battery battery;          /* engine/battery.h fits it to the cartridge */
    rtr_warnings warnings;
    const rtr_frontend *frontend; /* see engine/frontend.h; this one is borrowed until the machine closes */
} rtr_machine_desc;

enum { RTR_FRAME_RATE_SECONDS = 1000 };

typedef enum rtr_machine_status {
    RTR_MACHINE_RUNNING,
    RTR_MACHINE_EXITED,
    RTR_MACHINE_FAULTED,
} rtr_machine_status;

typedef struct rtr_audio {
    const int16_t *samples; /* left, then right */
    size_t pair_count;
    uint32_t rate;
} rtr_audio;

/* Whose a savestate is. After the first, each is further from the content than the one before. */
typedef enum rtr_state_game {
    RTR_GAME_UNKNOWN,
    RTR_GAME_SAME,
    RTR_GAME_ALTERED, /* its memory holds the program, with some other code */
    RTR_GAME_UNLIKE,  /* its memory does not hold the program, which may yet have unpacked or replaced itself */
    RTR_GAME_OTHER,   /* it says so */
} rtr_state_game;

/* What is known of a savestate that a user has brought. Dates are in seconds since 1970. */
typedef struct rtr_state_facts {
    rtr_state_game game;
    int64_t written; /* its file's */
    int64_t date;    /* by the cartridge's clock, when it was saved; 0 without a clock */
} rtr_state_facts;

typedef struct rtr_machine_type rtr_machine_type;
typedef struct rtr_debugger rtr_debugger;
typedef struct rtr_observer rtr_observer;

/* The first member of each machine's own struct. The machine keeps these fields up to date. */
typedef struct rtr_machine {
    const rtr_machine_type *type;
    const rtr_console_map *console; /* NULL when it is not known */
    /* In the RetroAchievements address space. Their names, addresses and sizes are fixed from open to close, but
     * `bytes` may move when a frame runs or a state is loaded. Loading a state dirties every page. */
    const rtr_region *regions;
    size_t region_count;
    const char *hidden_ram;  /* a sentence that names the console's RAM which no region has, or NULL */
    bool runs_from_rom;      /* so its savestates hold no code, and may fit another build of the content */
    bool states_are_inexact; /* a run from a savestate may part from the run that saved it */
    bool states_may_lack_battery;
    bool saving_disturbs; /* it may run on a little to save a state, so a replay must save where the run did */
    bool has_settings;    /* they can change during the run */
    uint32_t frame_rate;  /* frames in RTR_FRAME_RATE_SECONDS */
    float aspect;         /* the screen's width over its height, or 0 for square pixels */
    bool has_sticks[RTR_PAD_COUNT];
    unsigned pad_count;          /* 1, 2 or 4; one that leaves it 0 as it opens has 2 */
    unsigned disc_count;         /* how many it can change between */
    unsigned disc;               /* the one in the drive, from 1 */
    const char *drops_opposites; /* why LEFT+RIGHT or UP+DOWN would not reach the game, or NULL */
    unsigned picture_flags;      /* rtr_column_flags of the two check values */
    unsigned audio_flags;
    rtr_audio audio;   /* the last frame's */
    const char *shots; /* the labels of the shots that the program asked for in it, end to end, each with its NUL */
    size_t shot_count;
    /* A machine that has stopped stays stopped: running it does nothing, and its savestates say so. */
    rtr_machine_status status;
    char stop_reason[256];
    uint64_t frame; /* set by the caller: the number of the frame to run next */
    /* See engine/debug.h. The caller may set an observer only where there is a debugger. */
    const rtr_debugger *debugger;
    rtr_observer *observer;
} rtr_machine;

struct rtr_machine_type {
    const char *name;
    bool emits_bus;
    bool has_reset;
    bool exits; /* its programs can end by themselves, so a recording needs no frame limit */
    /* Whether it is the default for content with this path and these first bytes. */
    bool (*accepts)(const char *path, const uint8_t *head, size_t head_size);
    /* Refuses an option that it does not know. */
    bool (*open)(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error);
    void (*close)(rtr_machine *machine);
    /* Emits to this writer from now on, after adding its columns and setting RTR_KEY_CORE_NAME, RTR_KEY_CORE_VERSION
     * and an RTR_KEY_OPTION_PREFIX property for each option in force (never a host path), which a replay hands back
     * to `open`. Anything held back for the previous writer goes to that one first. The writer may be NULL, and is
     * at first. What a frame emits must not depend on when the writer was attached or a state was loaded. */
    bool (*attach)(rtr_machine *machine, rtr_writer *writer, rtr_error *error);
    /* Fails only when the host does. A guest's fault sets `status`. */
    bool (*run_frame)(rtr_machine *machine, const rtr_input *input, rtr_error *error);
    /* What the last frame showed; the pixels last until the next call of any kind. */
    rtr_picture (*picture)(rtr_machine *machine);
    /* Appends to an empty buffer, and leaves the run unchanged unless `saving_disturbs`. Keyframes share equal 16 KiB
     * blocks, so large memories belong first, at offsets that never move. */
    bool (*save_state)(rtr_machine *machine, rtr_buffer *state, rtr_error *error);
    /* The bytes may be a stranger's. After a failure the machine can only be closed. */
    bool (*load_state)(rtr_machine *machine, const void *state, size_t size, rtr_error *error);
    /* For a machine that has settings. The text says all that differs from power-on, and no state holds it. */
    bool (*change_settings)(rtr_machine *machine, const char *text, size_t size, rtr_error *error);

    /* The rest are optional. */

    /* Adds what it can to the facts of the state that has just been loaded. */
    void (*inspect_state)(rtr_machine *machine, const void *state, size_t size, rtr_state_facts *facts);
    /* Appends what would now be in a save file, which is nothing without a battery, and leaves the run unchanged. A
     * machine that has this takes the description's battery, and keeps the battery in its savestates. */
    bool (*save_battery)(rtr_machine *machine, rtr_buffer *battery, rtr_error *error);
    bool battery_is_folder; /* see replay/starts/save_file.h */
    /* Between frames, writes to the real memory behind an address of a region. engine/poke.h is the way to call it. */
    bool (*poke)(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error);
    /* Fails for such an address where that cannot be done. */
    bool (*check_poke)(rtr_machine *machine, uint32_t address, rtr_error *error);
};

bool rtr_machine_open(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error);
bool rtr_pad_moves_stick(const rtr_pad *pad);
bool rtr_input_needs_multitap(const rtr_input *input);
/* Fails for an input that the console has no button for, or that would not reach the game. */
bool rtr_machine_check_input(const rtr_machine *machine, const rtr_input *input, rtr_error *error);
bool rtr_machine_check_disc(const rtr_machine *machine, unsigned disc, rtr_error *error);
/* The buttons and axes that the console itself does not have are set, and the rest are 0. */
rtr_input rtr_machine_lacking_input(const rtr_machine *machine);
/* Leaves of a player's live input what could be done on the console's own pads. */
void rtr_machine_limit_input(const rtr_machine *machine, rtr_input *input);
/* The value of an option, or NULL. */
const char *rtr_machine_option(const rtr_machine_desc *desc, const char *key);
/* Fails, listing the known keys, for an option that is not in the NULL-terminated list. */
bool rtr_machine_check_options(const rtr_machine_desc *desc, const char *const *known, rtr_error *error);
void rtr_machine_record_option(rtr_writer *writer, const char *key, const char *value);

#endif
