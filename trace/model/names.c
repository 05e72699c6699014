#include "trace/model/names.h"

#include "trace/base/buffer.h"

#include <string.h>

bool rtr_name_is_of_input(const char *column_name)
{
    static const char *const names[] = {RTR_NAME_RESET, RTR_NAME_DISC,       RTR_NAME_SAVED,
                                        RTR_NAME_POKE,  RTR_NAME_SAVE,       RTR_NAME_SETTINGS,
                                        RTR_NAME_LOAD,  RTR_NAME_LOAD_SAVED, RTR_NAME_LEAD_IN};
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (strcmp(column_name, names[i]) == 0)
            return true;
    return strncmp(column_name, "pad.", strlen("pad.")) == 0;
}
