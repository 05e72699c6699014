/* On a console, a PBP lies in a folder of ms0:/PSP/GAME, and some programs count on that. Here it lies on host0:. */
#ifndef RTR_ENGINE_PSP_IO_GAME_FOLDER_H
#define RTR_ENGINE_PSP_IO_GAME_FOLDER_H

#include "engine/psp/io/files.h"

/* Sets the path at which the program is told that it lies. */
void psp_choose_program_path(psp_machine *psp, psp_boot *boot);
/* Any folder of ms0:/PSP/GAME that the stick lacks is taken for the PBP's own, whose name only the program knows. */
uint32_t psp_follow_game_folder(psp_machine *psp, psp_path *path);

#endif
