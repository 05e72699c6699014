/* Who wrote a value, in the JSON that `who-wrote` and the viewer share. */
#ifndef RTR_REPLAY_DEBUG_REPORT_WRITES_H
#define RTR_REPLAY_DEBUG_REPORT_WRITES_H

#include "replay/debug/write_question.h"
#include "trace/base/json.h"

/* For a question that has been aimed. Release the report after a failure too, when it may have the write's frame. */
bool rtr_writes_json(const rtr_write_question *question, json_t **report, rtr_error *error);

#endif
