/* sceUtility, but for its dialogs: the owner's settings, and the optional system modules. Also the settings of the HOME
 * menu, which never opens. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/clock.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_TEXT_TOO_LONG 0x80110102U
#define ERROR_UNKNOWN_SETTING 0x80110103U
#define ERROR_UNKNOWN_MODULE 0x80111101U
#define ERROR_ALREADY_LOADED 0x80111102U
#define ERROR_NOT_LOADED 0x80111103U

enum setting {
    NICKNAME = 1,
    AD_HOC_CHANNEL,
    WLAN_POWER_SAVING,
    DATE_FORMAT,
    TIME_FORMAT,
    TIME_ZONE,
    DAYLIGHT_SAVING,
    LANGUAGE,
    CONFIRM_BUTTON,
    PARENTAL_LEVEL,
    SETTING_COUNT,
};

/* A module's id is its group over its number. */
enum { NETWORK_GROUP = 1, MEDIA_GROUP = 3, GROUP_COUNT = 7, GROUP_SIZE = 16, LOAD_MICROSECONDS = 1000 };

typedef struct utility {
    uint16_t loaded[GROUP_COUNT];
} utility;

extern const psp_library psp_utility_library;

static uint32_t get_number(psp_machine *psp, uint32_t setting, uint32_t address)
{
    enum { DAY_MONTH_YEAR = 2, ENGLISH = 1, CROSS = 1 };
    static const uint32_t values[SETTING_COUNT] = {[DATE_FORMAT] = DAY_MONTH_YEAR,
                                                   [TIME_ZONE] = PSP_TIME_ZONE_MINUTES,
                                                   [LANGUAGE] = ENGLISH,
                                                   [CONFIRM_BUTTON] = CROSS};
    if (setting <= NICKNAME || setting >= SETTING_COUNT)
        return ERROR_UNKNOWN_SETTING;
    psp_write32(psp, address, values[setting]);
    return 0;
}

static uint32_t get_text(psp_machine *psp, uint32_t setting, uint32_t address, uint32_t size)
{
    static const char nickname[] = "retrace";
    if (setting != NICKNAME)
        return ERROR_UNKNOWN_SETTING;
    if ((int32_t)size < (int32_t)sizeof nickname)
        return ERROR_TEXT_TOO_LONG;
    psp_write(psp, address, nickname, sizeof nickname);
    return 0;
}

/* Only the fact is kept: a module's functions are either built in or reported when called. */
static uint32_t set_loaded(psp_machine *psp, uint32_t group, uint32_t number, bool loaded)
{
    utility *state = psp_state(psp, &psp_utility_library);
    if (!group || group >= GROUP_COUNT || number >= GROUP_SIZE)
        return ERROR_UNKNOWN_MODULE;
    if ((state->loaded[group] >> number & 1) == loaded)
        return loaded ? ERROR_ALREADY_LOADED : ERROR_NOT_LOADED;
    state->loaded[group] ^= (uint16_t)(1U << number);
    return psp_return_after(psp, LOAD_MICROSECONDS, 0);
}

PSP_ANSWER(set_up_home_menu, 0)
PSP_ANSWER_TO(load_module, (id), set_loaded(psp, id >> 8, id &UINT8_MAX, true))
PSP_ANSWER_TO(unload_module, (id), set_loaded(psp, id >> 8, id &UINT8_MAX, false))
PSP_ANSWER_TO(load_media_module, (number), set_loaded(psp, MEDIA_GROUP, number, true))
PSP_ANSWER_TO(unload_media_module, (number), set_loaded(psp, MEDIA_GROUP, number, false))
PSP_ANSWER_TO(load_network_module, (number), set_loaded(psp, NETWORK_GROUP, number - 1, true))
PSP_ANSWER_TO(unload_network_module, (number), set_loaded(psp, NETWORK_GROUP, number - 1, false))

static const psp_function functions[] = {
    {"sceUtilityGetSystemParamInt", PSP_RUN(get_number), 2, 0, 0},
    {"sceUtilityGetSystemParamString", PSP_RUN(get_text), 3, 0, 0},
    {"sceUtilityLoadModule", PSP_RUN(load_module), 1, 0, 0},
    {"sceUtilityUnloadModule", PSP_RUN(unload_module), 1, 0, 0},
    {"sceUtilityLoadAvModule", PSP_RUN(load_media_module), 1, 0, 0},
    {"sceUtilityUnloadAvModule", PSP_RUN(unload_media_module), 1, 0, 0},
    {"sceUtilityLoadNetModule", PSP_RUN(load_network_module), 1, 0, 0},
    {"sceUtilityUnloadNetModule", PSP_RUN(unload_network_module), 1, 0, 0},
    {"sceImposeSetLanguageMode", PSP_RUN(set_up_home_menu), 2, PSP_SINCE_2, 0},
    {"sceImposeSetHomePopup", PSP_RUN(set_up_home_menu), 1, PSP_SINCE_2, 0},
    {"sceImposeSetUMDPopup", PSP_RUN(set_up_home_menu), 1, PSP_SINCE_2, 0},
    {0},
};

const psp_library psp_utility_library = {
    .name = "utility",
    .functions = functions,
    .state_size = sizeof(utility),
    .state_fields = (const psp_field[]){PSP_NUMBERS(utility, loaded), {0}},
};
