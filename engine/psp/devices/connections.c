/* WLAN and USB, on a console whose WLAN switch is off and that has no cable in. The libraries start and stop, so that
 * a game with a network mode can be played alone. What would need a connection is reported when called. */
#include "engine/psp/devices/device.h"

#define ERROR_NO_SUCH_CONNECTION 0x80110601U

/* USB's states are those of pspsdk's pspusb.h, each with the bit below it for its opposite. */
enum { USB_ACTIVATED = 0x200, USB_DEACTIVATED = 0x100, USB_NO_CABLE = 0x10, USB_NO_CONNECTION = 0x01 };
enum { ACCESS_POINT_DISCONNECTED = 0, ADDRESS_SIZE = 6, CONSOLE_ID_SIZE = 16 };

typedef struct connections {
    bool usb_activated;
} connections;

extern const psp_library psp_connections_library;

/* One that is administered locally, and so no real console's. */
static uint32_t get_address(psp_machine *psp, uint32_t target)
{
    static const uint8_t address[ADDRESS_SIZE] = {0x02, 0, 0, 0, 0, 0x01};
    psp_write(psp, target, address, sizeof address);
    return 0;
}

static uint32_t get_console_id(psp_machine *psp, uint32_t target)
{
    static const char id[CONSOLE_ID_SIZE] = "retrace";
    psp_write(psp, target, id, sizeof id);
    return 0;
}

static uint32_t get_access_point_state(psp_machine *psp, uint32_t target)
{
    psp_write32(psp, target, ACCESS_POINT_DISCONNECTED);
    return 0;
}

static uint32_t set_usb(psp_machine *psp, bool activated)
{
    connections *state = psp_state(psp, &psp_connections_library);
    state->usb_activated = activated;
    return 0;
}

static uint32_t get_usb_state(psp_machine *psp)
{
    const connections *state = psp_state(psp, &psp_connections_library);
    return (state->usb_activated ? USB_ACTIVATED : USB_DEACTIVATED) | USB_NO_CABLE | USB_NO_CONNECTION;
}

PSP_ANSWER(activate_usb, set_usb(psp, true))
PSP_ANSWER(deactivate_usb, set_usb(psp, false))
PSP_ANSWER(find_saved_connection, ERROR_NO_SUCH_CONNECTION)
PSP_ANSWER(is_off, false)
PSP_ANSWER(start_or_stop, 0)

static const psp_function functions[] = {
    {"sceWlanGetSwitchState", PSP_RUN(is_off), 0, PSP_SINCE_2, 0},
    {"sceWlanDevIsPowerOn", PSP_RUN(is_off), 0, PSP_SINCE_2, 0},
    {"sceWlanGetEtherAddr", PSP_RUN(get_address), 1, PSP_SINCE_2, 0},
    {"sceNetGetLocalEtherAddr", PSP_RUN(get_address), 1, PSP_SINCE_2, 0},
    {"sceOpenPSIDGetOpenPSID", PSP_RUN(get_console_id), 1, PSP_SINCE_2, 0},
    {"sceUtilityCheckNetParam", PSP_RUN(find_saved_connection), 1, PSP_SINCE_2, 0},
    {"sceUtilityGetNetParam", PSP_RUN(find_saved_connection), 3, PSP_SINCE_2, 0},
    {"sceNetInit", PSP_RUN(start_or_stop), 5, PSP_SINCE_2, 0},
    {"sceNetTerm", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetInetInit", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetInetTerm", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetResolverInit", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetResolverTerm", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetApctlInit", PSP_RUN(start_or_stop), 2, PSP_SINCE_2, 0},
    {"sceNetApctlTerm", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetApctlDisconnect", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetApctlGetState", PSP_RUN(get_access_point_state), 1, PSP_SINCE_2, 0},
    {"sceNetAdhocInit", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetAdhocTerm", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceNetAdhocctlInit", PSP_RUN(start_or_stop), 3, PSP_SINCE_2, 0},
    {"sceNetAdhocctlTerm", PSP_RUN(start_or_stop), 0, PSP_SINCE_2, 0},
    {"sceUsbStart", PSP_RUN(start_or_stop), 3, PSP_SINCE_2, 0},
    {"sceUsbStop", PSP_RUN(start_or_stop), 3, PSP_SINCE_2, 0},
    {"sceUsbstorBootSetCapacity", PSP_RUN(start_or_stop), 1, PSP_SINCE_2, 0},
    {"sceUsbActivate", PSP_RUN(activate_usb), 1, PSP_SINCE_2, 0},
    {"sceUsbDeactivate", PSP_RUN(deactivate_usb), 1, PSP_SINCE_2, 0},
    {"sceUsbGetState", PSP_RUN(get_usb_state), 0, PSP_SINCE_2, 0},
    {0},
};

const psp_library psp_connections_library = {
    .name = "connections",
    .functions = functions,
    .state_size = sizeof(connections),
    .state_fields = (const psp_field[]){PSP_BOOL(connections, usb_activated), {0}},
};
