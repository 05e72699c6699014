#include "tools/viewer/server.h"

#include "tools/viewer/page.h"
#include "tools/viewer/routes.h"
#include "trace/base/os/sockets.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

/* A request names every watched value, and a game can have thousands of notes. */
enum { REQUEST_MEMORY = 1 << 20, MOST_CONNECTIONS = 128, IDLE_SECONDS = 120 };

static const rtr_option common_headers[] = {
    {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

static const rtr_option content_types[] = {
    {"html", "text/html; charset=utf-8"},
    {"css", "text/css; charset=utf-8"},
    {"js", "text/javascript; charset=utf-8"},
    {"svg", "image/svg+xml"},
};

typedef struct reply {
    unsigned status;
    const char *type;
    const void *bytes;
    size_t size;
    rtr_option about; /* a header, unless its value is NULL */
} reply;

static enum MHD_Result send_reply(struct MHD_Connection *connection, reply answer)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(answer.size, (void *)answer.bytes, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < RTR_COUNT(common_headers); i++)
        MHD_add_response_header(response, common_headers[i].key, common_headers[i].value);
    if (answer.type)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer.type);
    if (answer.about.value)
        MHD_add_response_header(response, answer.about.key, answer.about.value);
    enum MHD_Result result = MHD_queue_response(connection, answer.status, response);
    MHD_destroy_response(response);
    return result;
}

/* Takes the text, which is NULL when memory ran out. */
static enum MHD_Result send_json(struct MHD_Connection *connection, unsigned status, char *text)
{
    enum MHD_Result result =
        text ? send_reply(connection, (reply){status, "application/json", text, strlen(text), {0}}) : MHD_NO;
    free(text);
    return result;
}

static enum MHD_Result send_error(struct MHD_Connection *connection, unsigned status, const char *message)
{
    json_t *body = json_pack("{s:o}", "error", view_text(message));
    char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);
    return send_json(connection, status, text);
}

static unsigned status_of(rtr_error_code code)
{
    switch (code) {
    case RTR_ERROR_INVALID:
        return MHD_HTTP_BAD_REQUEST;
    case RTR_ERROR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case RTR_ERROR_EXISTS:
        return MHD_HTTP_CONFLICT;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

static enum MHD_Result keep_argument(void *user, enum MHD_ValueKind kind, const char *key, const char *value)
{
    (void)kind;
    view_request *request = user;
    return RTR_ARRAY_PUSH(request->arguments, (rtr_option){key, value ? value : ""}) ? MHD_YES : MHD_NO;
}

static enum MHD_Result send_route(const view_server *server, struct MHD_Connection *connection, view_route *answer)
{
    view_request request = {.library = server->library, .replayers = server->replayers, .jobs = server->jobs};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, keep_argument, &request);
    rtr_mutex_lock(&server->library->lock);
    bool ok = answer(&request);
    /* Parts of the answer are the library's, and Jansson marks what it is writing. */
    bool has_json = request.json != NULL;
    char *text = ok && has_json ? json_dumps(request.json, JSON_COMPACT | JSON_ENSURE_ASCII) : NULL;
    json_decref(request.json);
    rtr_mutex_unlock(&server->library->lock);

    enum MHD_Result result;
    if (!ok) {
        result = send_error(connection, status_of(request.error.code), request.error.message);
    } else if (request.png.size) {
        result = send_reply(
            connection,
            (reply){MHD_HTTP_OK, "image/png", request.png.data, request.png.size, {"Retrace-Picture", text}});
        free(text);
    } else if (request.file.size) {
        result = send_reply(
            connection,
            (reply){
                MHD_HTTP_OK, "application/octet-stream", request.file.data, request.file.size, {"Retrace-File", text}});
        free(text);
    } else {
        result = has_json ? send_json(connection, request.is_pending ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK, text)
                          : send_reply(connection, (reply){.status = MHD_HTTP_NO_CONTENT});
    }
    free(request.arguments.items);
    rtr_buffer_free(&request.png);
    rtr_buffer_free(&request.file);
    return result;
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const view_page_file *file)
{
    reply answer = {.status = MHD_HTTP_OK, .bytes = file->bytes, .size = file->size};
    for (size_t i = 0; i < RTR_COUNT(content_types); i++)
        if (rtr_path_has_extension(file->url, content_types[i].key))
            answer.type = content_types[i].value;
    return send_reply(connection, answer);
}

/* Any other name could be a stranger's, pointed at this machine. Any port will do, since a tunnel changes it. */
static bool names_loopback(const char *host)
{
    static const char *const names[] = {"localhost", "127.0.0.1", "[::1]"};
    for (size_t i = 0; host && i < RTR_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(host, names[i], length) != 0)
            continue;
        const char *port = host + length;
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

/* NULL when the request may be answered. Another site may link to the page, and nothing more. */
static const char *refusal(struct MHD_Connection *connection, const char *url)
{
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    const char *site = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Sec-Fetch-Site");
    size_t scheme = strlen("http://");
    if (!names_loopback(host))
        return "the viewer answers only as localhost";
    if ((origin && (strncmp(origin, "http://", scheme) != 0 || strcasecmp(origin + scheme, host) != 0)) ||
        (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0 && strcmp(url, "/") != 0))
        return "the viewer answers only its own page";
    return NULL;
}

static enum MHD_Result handle(void *user, struct MHD_Connection *connection, const char *url, const char *method,
                              const char *version, const char *upload, size_t *upload_size, void **seen)
{
    (void)version;
    (void)upload;
    /* An answer before the request's end would close the connection. No route takes a body. */
    if (!*seen || *upload_size) {
        *seen = user;
        *upload_size = 0;
        return MHD_YES;
    }
    const char *refused = refusal(connection, url);
    if (refused)
        return send_error(connection, MHD_HTTP_FORBIDDEN, refused);
    if (strcmp(method, "HEAD") == 0)
        method = "GET";
    view_route *route = view_find_route(method, url);
    if (route)
        return send_route(user, connection, route);
    for (const view_page_file *file = view_page_files; file->url; file++)
        if (strcmp(strcmp(url, "/") ? url : "/index.html", file->url) == 0 && strcmp(method, "GET") == 0)
            return send_file(connection, file);
    return send_error(connection, MHD_HTTP_NOT_FOUND, "no such route");
}

bool view_server_start(view_server *server, rtr_error *error)
{
    /* libmicrohttpd could listen by itself, but would not say why it failed. */
    intptr_t listener;
    if (!rtr_listen_on_loopback(&server->port, &listener, error))
        return false;
    server->daemon = MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0,
                                      NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener,
                                      MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_MEMORY,
                                      MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                      MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon || rtr_fail(error, RTR_ERROR_SYSTEM, "cannot start the server on port %u", server->port);
}

void view_server_stop(view_server *server)
{
    MHD_stop_daemon(server->daemon);
}
