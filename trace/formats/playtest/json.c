#include "trace/formats/playtest/json.h"

#include "trace/base/text.h"

enum { LARGEST_DOCUMENT = 256 << 20 };

bool rtr_json_parse(const char *name, const void *text, size_t size, json_t **document, rtr_error *error)
{
    json_error_t cause;
    *document = json_loadb(text, size, 0, &cause);
    return *document || rtr_fail(error, RTR_ERROR_INVALID, "%s:%d:%d: %s", name, cause.line, cause.column, cause.text);
}

bool rtr_json_read(const char *path, json_t **document, rtr_error *error)
{
    rtr_buffer text = {0};
    bool ok = rtr_text_read(path, LARGEST_DOCUMENT, &text, error) &&
              rtr_json_parse(path, text.data, text.size, document, error);
    rtr_buffer_free(&text);
    return ok;
}
