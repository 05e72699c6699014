/* For a build without libmgba's headers. */
#include "engine/libretro/mgba_debug/attach.h"

bool rtr_mgba_offer_debugger(rtr_host *host, rtr_error *error)
{
    (void)host, (void)error;
    return true;
}

bool rtr_mgba_prepare_frame(rtr_host *host, rtr_error *error)
{
    (void)host, (void)error;
    return true;
}
