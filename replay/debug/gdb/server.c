#include "replay/debug/gdb/server.h"

#include "replay/debug/gdb/monitor.h"
#include "replay/debug/gdb/packets.h"
#include "replay/debug/gdb/request.h"
#include "replay/debug/gdb/target.h"
#include "trace/base/os/sockets.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GDB_SIGINT = 2, GDB_SIGTRAP = 5, CONSOLE_PIECE = 256 };

struct rtr_gdb_server {
    rtr_timeline timeline;
    rtr_halt halt;
    rtr_gdb_target target;

    intptr_t listener;
    intptr_t connection;
    bool is_connected;
    bool skips_acknowledgements;
    uint8_t received[RTR_GDB_PACKET_SIZE];
    size_t received_size;
    size_t taken;
    rtr_gdb_reader reader;
    rtr_buffer reply;
    rtr_buffer packet; /* the last that was sent */

    enum { OWES_NOTHING, OWES_STOP, OWES_ARRIVAL } debt;
    bool is_stale; /* a monitor command has moved, and GDB has not stopped since */
    bool is_refreshing;
    size_t refreshed_watchpoints; /* since that move, or SIZE_MAX for all */
    /* As GDB numbers them. */
    uint32_t stopped_thread;
    uint32_t viewed_thread;
    uint32_t moved_thread;
};

static void send_bytes(rtr_gdb_server *server, const void *bytes, size_t size)
{
    server->is_connected = server->is_connected && rtr_socket_send(server->connection, bytes, size);
}

static void send_reply(rtr_gdb_server *server)
{
    server->packet.size = 0;
    rtr_gdb_frame(&server->packet, &server->reply);
    server->reply.size = 0;
    if (server->reply.failed || server->packet.failed)
        server->is_connected = false;
    send_bytes(server, server->packet.data, server->packet.size);
}

/* To GDB's console, which listens only while it waits for a stop or a monitor command. */
static void send_text(rtr_gdb_server *server, const rtr_buffer *text)
{
    for (size_t done = 0; done < text->size; done += CONSOLE_PIECE) {
        rtr_buffer_put_byte(&server->reply, 'O');
        rtr_gdb_put_hex(&server->reply, text->data + done, RTR_MIN(text->size - done, (size_t)CONSOLE_PIECE));
        send_reply(server);
    }
}

/* Waits for a byte. */
static rtr_gdb_event receive(rtr_gdb_server *server)
{
    if (server->taken == server->received_size) {
        server->taken = 0;
        server->received_size = rtr_socket_receive(server->connection, server->received, sizeof server->received);
    }
    if (!server->received_size) {
        server->is_connected = false;
        return RTR_GDB_NOTHING;
    }
    return rtr_gdb_read(&server->reader, server->received[server->taken++]);
}

static bool receive_packet(rtr_gdb_server *server)
{
    while (server->is_connected) {
        rtr_gdb_event event = receive(server);
        if (event == RTR_GDB_RESEND)
            send_bytes(server, server->packet.data, server->packet.size);
        if ((event == RTR_GDB_PACKET || event == RTR_GDB_GARBLED) && !server->skips_acknowledgements)
            send_bytes(server, event == RTR_GDB_PACKET ? "+" : "-", 1);
        if (event == RTR_GDB_PACKET)
            return true;
    }
    return false;
}

static bool is_interrupted(void *user)
{
    rtr_gdb_server *server = user;
    while (server->is_connected && (server->taken < server->received_size || rtr_socket_is_ready(server->connection)))
        if (receive(server) == RTR_GDB_INTERRUPT)
            return true;
    return !server->is_connected;
}

/* GDB steps over the access itself, in the thread that it is told of. */
static void put_stop(rtr_gdb_server *server)
{
    static const char *const watch_names[] = {
        [RTR_TRAP_CHANGE] = "watch", [RTR_TRAP_READ] = "rwatch", [RTR_TRAP_ACCESS] = "awatch"};
    const rtr_halt *halt = &server->halt;
    rtr_buffer *reply = &server->reply;
    uint32_t accessor = rtr_gdb_thread_id(halt->accessor);
    server->stopped_thread = rtr_gdb_thread_id(server->target.running);
    if (halt->reason == RTR_HALT_WATCHPOINT && rtr_gdb_find_thread(server->target, accessor, &(rtr_thread){0}))
        server->stopped_thread = accessor;
    server->viewed_thread = server->stopped_thread;
    rtr_buffer_printf(reply, "T%02xthread:%" PRIx32 ";",
                      halt->reason == RTR_HALT_INTERRUPTED ? GDB_SIGINT : GDB_SIGTRAP, server->stopped_thread);
    if (halt->reason == RTR_HALT_WATCHPOINT)
        rtr_buffer_printf(reply, "%s:%" PRIx32 ";", watch_names[halt->watchpoint.kind], halt->watchpoint.address);
    else if (halt->reason == RTR_HALT_START || halt->reason == RTR_HALT_END)
        rtr_buffer_printf(reply, "replaylog:%s;", halt->reason == RTR_HALT_START ? "begin" : "end");
}

static void put_outcome(rtr_gdb_server *server, bool ok)
{
    if (!server->reply.size)
        rtr_buffer_printf(&server->reply, ok ? "OK" : "E01");
}

static uint32_t thread_or(uint32_t id, uint32_t otherwise)
{
    return id == RTR_GDB_ANY_THREAD ? otherwise : id;
}

/* For a request that moves nothing. An empty reply says that it is not known. */
static void answer(rtr_gdb_server *server, const rtr_gdb_request *request)
{
    rtr_gdb_target target = server->target;
    rtr_buffer *reply = &server->reply;
    rtr_trap trap = {request->trap, request->address, request->size};
    bool ok = true;
    switch (request->verb) {
    case RTR_GDB_UNKNOWN:
        return;
    case RTR_GDB_CONSTANT:
        rtr_buffer_printf(reply, "%s", request->answer);
        break;
    case RTR_GDB_WRITE:
        rtr_buffer_printf(reply, "E.a recording cannot be changed");
        break;
    case RTR_GDB_STOP_ACKNOWLEDGING:
        server->skips_acknowledgements = true;
        break;
    case RTR_GDB_WHY_STOPPED:
        server->halt.reason = RTR_HALT_ARRIVED;
        put_stop(server);
        break;
    case RTR_GDB_DESCRIBE_TARGET:
        rtr_gdb_describe_target(target, request->address, request->size, reply);
        break;
    case RTR_GDB_LOAD_OFFSET:
        rtr_gdb_put_load_offset(target, reply);
        return;
    case RTR_GDB_READ_REGISTERS:
        ok = rtr_gdb_read_registers(target, server->viewed_thread, reply);
        break;
    case RTR_GDB_READ_MEMORY:
        ok = rtr_gdb_read_memory(target, request->address, request->size, reply);
        break;
    case RTR_GDB_ADD_TRAP:
        ok = rtr_traps_add(&server->timeline.traps, target.machine, trap);
        break;
    case RTR_GDB_REMOVE_TRAP:
        rtr_traps_remove(&server->timeline.traps, trap);
        break;
    case RTR_GDB_LIST_THREADS:
        rtr_gdb_list_threads(target, reply);
        break;
    case RTR_GDB_CURRENT_THREAD:
        rtr_buffer_printf(reply, "QC%" PRIx32, server->stopped_thread);
        break;
    case RTR_GDB_DESCRIBE_THREAD:
        ok = rtr_gdb_describe_thread(target, request->thread, reply);
        break;
    case RTR_GDB_IS_THREAD_ALIVE:
        ok = rtr_gdb_find_thread(target, request->thread, &(rtr_thread){0});
        break;
    case RTR_GDB_LOOK_AT_THREAD:
        server->viewed_thread = thread_or(request->thread, server->stopped_thread);
        break;
    case RTR_GDB_MOVE_THREAD:
        server->moved_thread = request->thread;
        break;
    default:
        ok = request->verb == RTR_GDB_DETACH;
    }
    put_outcome(server, ok);
}

static bool run_monitor(rtr_gdb_server *server, const char *command, rtr_motion *motion)
{
    rtr_buffer text = {0};
    bool moves = rtr_gdb_monitor(server->timeline.bookmarks.trace, server->halt.place, command, &text, motion);
    send_text(server, &text);
    rtr_buffer_free(&text);
    if (moves)
        server->debt = OWES_ARRIVAL;
    else
        put_outcome(server, true);
    return moves;
}

static const rtr_trap *next_stale_watchpoint(rtr_gdb_server *server)
{
    const rtr_traps *traps = &server->timeline.traps;
    while (server->refreshed_watchpoints < traps->watchpoints.count) {
        const rtr_trap *trap = &traps->watchpoints.items[server->refreshed_watchpoints++].trap;
        if (trap->kind == RTR_TRAP_CHANGE)
            return trap;
    }
    return NULL;
}

/* The protocol cannot tell GDB that a monitor command has moved. So its next step ends at once, and it looks again. It
 * also holds each watchpoint's old value, and would pass over a change back to that: a stop for each, and the step with
 * which it follows that, make it read them. True if the halt is one of these. */
static bool bring_up_to_date(rtr_gdb_server *server, bool is_step)
{
    bool holds_still = is_step && (server->is_stale || server->is_refreshing);
    const rtr_trap *watchpoint = server->is_refreshing ? NULL : next_stale_watchpoint(server);
    if (!server->is_refreshing && !watchpoint)
        server->refreshed_watchpoints = SIZE_MAX;
    server->is_stale = false;
    server->is_refreshing = watchpoint != NULL;
    server->halt = (rtr_halt){.place = server->halt.place};
    if (watchpoint)
        server->halt = (rtr_halt){server->halt.place, RTR_HALT_WATCHPOINT, *watchpoint, server->target.running};
    return watchpoint || holds_still;
}

static bool resume(rtr_gdb_server *server, const rtr_gdb_request *request, rtr_motion *motion)
{
    if (bring_up_to_date(server, request->motion == RTR_MOTION_STEP || request->motion == RTR_MOTION_STEP_BACK)) {
        put_stop(server);
        return false;
    }
    uint32_t thread = thread_or(request->thread, thread_or(server->moved_thread, server->stopped_thread));
    *motion = (rtr_motion){.kind = request->motion, .thread = rtr_gdb_machine_thread(thread)};
    server->debt = OWES_STOP;
    return true;
}

static void pay_debt(rtr_gdb_server *server)
{
    if (server->debt == OWES_ARRIVAL) {
        rtr_buffer text = {0};
        rtr_gdb_report_arrival(server->halt.place, &text);
        send_text(server, &text);
        rtr_buffer_free(&text);
        server->is_stale = true;
        server->refreshed_watchpoints = 0;
        put_outcome(server, true);
    } else if (server->debt == OWES_STOP) {
        put_stop(server);
    } else {
        server->viewed_thread = server->stopped_thread = rtr_gdb_thread_id(server->target.running);
        return;
    }
    send_reply(server);
    server->debt = OWES_NOTHING;
}

static rtr_motion on_stop(void *user, const rtr_halt *halt, rtr_machine *machine, const rtr_cpu_step *step)
{
    rtr_gdb_server *server = user;
    server->halt = *halt;
    server->target = (rtr_gdb_target){machine, step->thread};
    pay_debt(server);
    while (receive_packet(server)) {
        rtr_gdb_request request;
        rtr_motion motion;
        rtr_gdb_parse(server->reader.text, &request);
        if (request.verb == RTR_GDB_KILL)
            break;
        if (request.verb == RTR_GDB_MOVE) {
            if (resume(server, &request, &motion))
                return motion;
        } else if (request.verb == RTR_GDB_MONITOR) {
            if (run_monitor(server, request.command, &motion))
                return motion;
        } else {
            answer(server, &request);
        }
        send_reply(server);
        if (request.verb == RTR_GDB_DETACH)
            break;
    }
    return (rtr_motion){.kind = RTR_MOTION_QUIT};
}

static bool gdb_knows(const rtr_debugger *debugger)
{
    return debugger && (debugger->cpu == RTR_CPU_MIPS || debugger->cpu == RTR_CPU_ARM);
}

bool rtr_gdb_open(rtr_replay *replay, rtr_trace *trace, uint64_t frame, uint16_t *port, rtr_gdb_server **server,
                  rtr_error *error)
{
    rtr_session *session = rtr_replay_session(replay);
    if (!gdb_knows(rtr_session_machine(session)->debugger))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: GDB cannot step this run on the core %s: it takes the PSP, and the GBA on the mGBA core "
                        "that goes with this system's libmgba",
                        rtr_trace_name(trace), rtr_session_core_name(session));
    rtr_gdb_server *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    if (!rtr_listen_on_loopback(port, &made->listener, error)) {
        free(made);
        return false;
    }
    made->timeline =
        (rtr_timeline){.bookmarks = {.replay = replay, .trace = trace}, .guide = {on_stop, is_interrupted, made}};
    if (!rtr_timeline_find_frame(&made->timeline, frame, &made->halt, error)) {
        rtr_gdb_close(made);
        return false;
    }
    *server = made;
    return true;
}

bool rtr_gdb_serve(rtr_gdb_server *server, rtr_error *error)
{
    if (!rtr_socket_accept(server->listener, &server->connection, error))
        return false;
    server->is_connected = true;
    server->refreshed_watchpoints = SIZE_MAX;
    bool ok = rtr_timeline_run(&server->timeline, server->halt, error);
    if (!ok && server->debt != OWES_NOTHING) {
        rtr_buffer text = {0};
        rtr_buffer_printf(&text, "retrace: %s\n", error->message);
        send_text(server, &text);
        rtr_buffer_free(&text);
    }
    rtr_socket_close(server->connection);
    return ok && rtr_buffer_check(&server->reply, error) && rtr_buffer_check(&server->packet, error);
}

void rtr_gdb_close(rtr_gdb_server *server)
{
    if (!server)
        return;
    rtr_socket_close(server->listener);
    rtr_timeline_free(&server->timeline);
    rtr_buffer_free(&server->reply);
    rtr_buffer_free(&server->packet);
    free(server);
}
