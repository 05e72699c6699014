/* What the PSP's devices add to a trace. */
#ifndef RTR_ENGINE_PSP_DEVICES_COLUMNS_H
#define RTR_ENGINE_PSP_DEVICES_COLUMNS_H

/* Signals: the display lists queued, and the primitives drawn or culled, since power-on. */
#define PSP_COLUMN_LISTS "psp.ge.lists"
#define PSP_COLUMN_PRIMITIVES "psp.ge.primitives"
/* Signal: a psp_screen. */
#define PSP_COLUMN_SCREEN "psp.screen"

/* An event for each message dialog: its text. */
#define PSP_COLUMN_DIALOGS "psp.dialogs"

enum psp_screen { PSP_SCREEN_OFF, PSP_SCREEN_BLANK /* all of one colour */, PSP_SCREEN_PICTURE };

/* Properties, from a disc's PARAM.SFO. */
#define PSP_KEY_DISC_TITLE "psp.disc.title"
#define PSP_KEY_DISC_ID "psp.disc.id"

#endif
