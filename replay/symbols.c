#include "replay/symbols.h"

#include "replay/content.h"
#include "trace/base/text.h"
#include "trace/model/names.h"

#include <stdlib.h>
#include <string.h>

/* Larger content is a disc, which has no symbols of its own and does not hold its code in one piece. */
enum { MAX_SYMBOLS_SIZE = 1 << 30, MAX_CONTENT_SIZE = 128 << 20, MAX_IMAGE_SIZE = 16 << 20 };

/* Those that say the most come first. */
static const char *const extensions[] = {"dbg", "elf", "sym", "lbl", "map"};

static bool read_file(rtr_symbols_desc desc, const char *path, rtr_symbols **symbols, rtr_error *error)
{
    rtr_buffer bytes = {0};
    bool ok = rtr_file_read(path, MAX_SYMBOLS_SIZE, &bytes, error);
    desc.name = path;
    desc.bytes = bytes.data;
    desc.size = bytes.size;
    ok = ok && rtr_symbols_read(&desc, symbols, error);
    rtr_buffer_free(&bytes);
    return ok;
}

static char *with_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(rtr_path_name(path), '.');
    return rtr_format("%.*s.%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, extension);
}

/* A file of some other kind may have one of these extensions, and is passed over. */
static bool is_passed_over(const rtr_error *error)
{
    return error->code == RTR_ERROR_NOT_FOUND || error->code == RTR_ERROR_UNSUPPORTED;
}

/* game.dbg, or as some makefiles have it, game.nes.dbg. */
static char *path_beside(const char *file, const char *extension)
{
    char *path = with_extension(file, extension);
    if (!path || rtr_file_exists(path))
        return path;
    free(path);
    return rtr_format("%s.%s", file, extension);
}

static bool read_beside(const rtr_symbols_desc *desc, const char *file, rtr_symbols **symbols, rtr_error *error)
{
    for (size_t i = 0; i < RTR_COUNT(extensions) && is_passed_over(error); i++) {
        char *path = path_beside(file, extensions[i]);
        bool ok = path && strcmp(path, file) != 0 && rtr_file_exists(path) && read_file(*desc, path, symbols, error);
        free(path);
        if (ok)
            return true;
    }
    return false;
}

static bool read_own(rtr_symbols_desc desc, rtr_symbols **symbols, rtr_error *error)
{
    bool is_program =
        desc.content_size > 4 && (!memcmp(desc.content, "\177ELF", 4) || !memcmp(desc.content, "\0PBP", 4));
    desc.name = desc.content_name;
    desc.bytes = desc.content;
    desc.size = desc.content_size;
    rtr_error own_error;
    if (is_program && rtr_symbols_read(&desc, symbols, &own_error))
        return true;
    if (is_program && error->code == RTR_ERROR_NOT_FOUND && own_error.code == RTR_ERROR_DAMAGED)
        *error = own_error;
    return false;
}

/* An archive's symbols may be named after it, or after the file in it. */
static bool read_beside_member(const rtr_symbols_desc *desc, const rtr_unpacked *content, rtr_symbols **symbols,
                               rtr_error *error)
{
    char *folder = content->archive ? rtr_path_folder(content->archive) : NULL;
    char *file = folder ? rtr_format("%s/%s", folder, rtr_path_name(content->path)) : NULL;
    bool ok = file && read_beside(desc, file, symbols, error);
    free(file);
    free(folder);
    return ok;
}

static bool read_unnamed(const rtr_symbols_desc *desc, const rtr_unpacked *content, rtr_symbols **symbols,
                         rtr_error *error)
{
    rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no symbols, and no .dbg, .elf, .sym, .lbl or .map file beside it",
             desc->content_name);
    /* An ELF's own symbols cannot be stale, and say more than a map beside it. */
    if (read_own(*desc, symbols, error) || read_beside_member(desc, content, symbols, error) ||
        read_beside(desc, desc->content_name, symbols, error))
        return true;
    if (is_passed_over(error))
        error->code = RTR_ERROR_NOT_FOUND;
    return false;
}

bool rtr_unpacked_symbols(const rtr_unpacked *content, const char *path, const char *console, rtr_symbols **symbols,
                          rtr_error *error)
{
    rtr_buffer bytes = {0};
    rtr_file_status status = rtr_file_status_of(content->path);
    bool ok = status.kind == RTR_FILE_FOLDER || status.size > MAX_CONTENT_SIZE ||
              rtr_file_read(content->path, MAX_CONTENT_SIZE, &bytes, error);
    rtr_symbols_desc desc = {.console = console,
                             .content_name = content->archive ? content->archive : content->path,
                             .content = bytes.data,
                             .content_size = bytes.size};
    if (ok)
        ok = path ? read_file(desc, path, symbols, error) : read_unnamed(&desc, content, symbols, error);
    rtr_buffer_free(&bytes);
    return ok;
}

bool rtr_content_symbols(const char *content, const char *path, const char *console, rtr_symbols **symbols,
                         rtr_error *error)
{
    rtr_unpacked unpacked;
    bool ok = rtr_content_unpack(content, NULL, &unpacked, error) &&
              rtr_unpacked_symbols(&unpacked, path, console, symbols, error);
    rtr_unpacked_free(&unpacked);
    return ok;
}

/* With the trace's content gone, the one sign left is a program beside the symbols that was built with them. */
static bool read_without_content(const rtr_trace *trace, const char *path, rtr_symbols **symbols, rtr_error *error)
{
    const char *name = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    const char *dot = name && rtr_trace_property(trace, RTR_KEY_CONTENT_HASH) ? strrchr(name, '.') : NULL;
    char *sibling = dot ? with_extension(path, dot + 1) : NULL;
    bool is_other_build = sibling && rtr_file_exists(sibling);
    if (is_other_build)
        rtr_fail(error, RTR_ERROR_INVALID, "%s is of another build: it goes with %s, which %s was not recorded with",
                 path, sibling, rtr_trace_name(trace));
    free(sibling);
    rtr_symbols_desc desc = {.console = rtr_trace_header(trace)->map.console};
    return !is_other_build && read_file(desc, path, symbols, error);
}

static char *find_content(const rtr_trace *trace, const char *path, const char *hint, rtr_error *error)
{
    const char *name = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    const char *dot = name ? strrchr(name, '.') : NULL;
    char *content = hint ? rtr_content_find_in(trace, hint) : NULL;
    char *sibling = !content && path && dot ? with_extension(path, dot + 1) : NULL;
    if (sibling)
        content = rtr_content_find_in(trace, sibling);
    free(sibling);
    if (!content)
        rtr_content_find(trace, &content, error);
    return content;
}

/* To know a disc by its hash would take longer than a command that only wanted to show a name. */
static bool is_large_disc(const rtr_trace *trace)
{
    const char *name = rtr_trace_property(trace, RTR_KEY_CONTENT_NAME);
    const char *size_text = rtr_trace_property(trace, RTR_KEY_CONTENT_SIZE);
    uint64_t size;
    if (!name || !size_text || !rtr_text_to_u64(size_text, &size))
        return false;
    bool is_image = rtr_path_has_extension(name, "iso") || rtr_path_has_extension(name, "cso") ||
                    rtr_path_has_extension(name, "chd");
    return size > (is_image ? MAX_IMAGE_SIZE : MAX_CONTENT_SIZE);
}

static bool find_symbols(const rtr_trace *trace, const char *path, const char *hint, rtr_symbols **symbols,
                         rtr_error *error)
{
    bool is_disc = is_large_disc(trace);
    char *content = is_disc ? NULL : find_content(trace, path, hint, error);
    const char *console = rtr_trace_header(trace)->map.console;
    if (is_disc && path)
        return read_file((rtr_symbols_desc){.console = console}, path, symbols, error);
    if (!content && path)
        return read_without_content(trace, path, symbols, error);
    if (!content)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "it has no symbols, as %s",
                        is_disc ? "a disc's must be named" : "the build that it was recorded with is not at hand");
    bool ok = rtr_content_symbols(content, path, console, symbols, error);
    free(content);
    return ok;
}

bool rtr_trace_use_symbols(rtr_trace *trace, const char *path, const char *content, rtr_warnings warnings,
                           rtr_error *error)
{
    const rtr_symbols *symbols;
    return rtr_trace_set_symbols_finder(trace, find_symbols, path, content, warnings, error) &&
           (!path || rtr_trace_require_symbols(trace, &symbols, error));
}
