/* A libretro machine that runs inside another frontend, such as RetroArch, with that frontend's options and saves.
 *
 * The core is answered as it will be in a replay, and the frontend listens in. Opening the machine only loads the
 * content, since the frontend then writes the battery into the core's memory. rtr_frontend_begin does the rest.
 */
#ifndef RTR_ENGINE_FRONTEND_H
#define RTR_ENGINE_FRONTEND_H

#include "engine/machine.h"
#include "trace/read/settings.h"

#include <libretro.h>

/* In such a run and its replays. It gives four ports, in which nothing is plugged but what the settings say. */
#define RTR_OPTION_FRONTEND "frontend"

struct rtr_frontend {
    retro_environment_t environment;
    retro_input_state_t input_state;
};

/* A pad, or nothing. */
bool rtr_device_is_recordable(unsigned device);

/* What a frontend asks of a core before it has any content. */
typedef struct rtr_core_description {
    char *path;
    struct retro_system_info info;
} rtr_core_description;

/* With an environment, it also passes on which kinds of content the core takes as bytes. Free it after a failure too.
 */
bool rtr_core_describe(const char *name_or_path, retro_environment_t environment, rtr_core_description *description,
                       rtr_error *error);
void rtr_core_description_free(rtr_core_description *description);

/* The core's own answers, which may be asked for at any time. */
void rtr_frontend_av_info(rtr_machine *machine, struct retro_system_av_info *info);
unsigned rtr_frontend_region(rtr_machine *machine);
void *rtr_frontend_memory_data(rtr_machine *machine, unsigned id);
size_t rtr_frontend_memory_size(rtr_machine *machine, unsigned id);

/* Finishes opening the machine. The buffer gets the battery that the frontend has put in, and stays empty if there is
 * none. Nothing below may be called before this. */
bool rtr_frontend_begin(rtr_machine *machine, rtr_buffer *battery, rtr_error *error);
/* Fails, with the cause, when a replay could not give this run again. The machine runs all the same. */
bool rtr_frontend_check_recordable(rtr_machine *machine, rtr_error *error);

/* Sets the pads. A frame in which the core reads anything else that is not at rest runs, and then fails. */
void rtr_frontend_read_pads(rtr_machine *machine, rtr_input *input);
/* If the user has been in the options, gives a new object of those that differ from the start. Otherwise NULL. */
json_t *rtr_frontend_read_options(rtr_machine *machine);
/* Brings the machine's regions up to date with what the frontend has written into the core's memory. */
bool rtr_frontend_look_at_memory(rtr_machine *machine, rtr_error *error);

/* The core's states with nothing added, so that they go on working without us. */
size_t rtr_frontend_state_size(rtr_machine *machine);
bool rtr_frontend_save_state(rtr_machine *machine, void *state, size_t size);
/* Makes one of those into a state for the machine's load_state, in an empty buffer. */
bool rtr_frontend_adopt_state(rtr_machine *machine, const void *state, size_t size, rtr_buffer *adopted,
                              rtr_error *error);

#endif
