/* The commands on the store as a whole. */
#include "trace/store/store.h"

#include "tools/cli/cli.h"
#include "trace/query/summary.h"

#include <inttypes.h>

extern const cli_command cli_list_command;
extern const cli_command cli_remove_command;

static json_t *listing_json(const rtr_store_listing *listing)
{
    json_t *traces = json_array();
    const rtr_store_entry *entry;
    for (size_t i = 0; (entry = rtr_store_listing_at(listing, i)); i++) {
        json_array_append_new(traces, json_pack("{s:s, s:s, s:I, s:I, s:I}", "name", entry->name, "state",
                                                rtr_trace_state_name(entry->state), "first_frame",
                                                (json_int_t)entry->first_frame, "last_frame",
                                                (json_int_t)entry->last_frame, "bytes", (json_int_t)entry->bytes));
    }
    return json_pack("{s:o, s:I}", "traces", traces, "bytes", (json_int_t)rtr_store_listing_bytes(listing));
}

static void print_listing(const rtr_store_listing *listing)
{
    size_t count = 0;
    for (const rtr_store_entry *entry; (entry = rtr_store_listing_at(listing, count)); count++) {
        printf("%-24s %-11s frames %" PRIu64 " to %" PRIu64 ", %" PRIu64 " bytes\n", entry->name,
               rtr_trace_state_name(entry->state), entry->first_frame, entry->last_frame, entry->bytes);
    }
    printf("%zu traces, %" PRIu64 " bytes with shared chunks counted once\n", count, rtr_store_listing_bytes(listing));
}

static int run_list(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_list_command, argc, argv, NULL);
    rtr_store_listing *listing = NULL;
    rtr_store *store = NULL;
    bool ok =
        rtr_store_open(call.store_path, false, &store, &call.error) && rtr_store_list(store, &listing, &call.error);
    if (!store && call.error.code == RTR_ERROR_NOT_FOUND)
        ok = true;
    rtr_store_close(store);
    if (ok && call.json)
        cli_print_json(listing_json(listing));
    else if (ok)
        print_listing(listing);
    rtr_store_listing_free(listing);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

static int run_remove(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_remove_command, argc, argv, NULL);
    rtr_store *store = NULL;
    bool ok = rtr_store_open(call.store_path, false, &store, &call.error);
    for (int i = 0; ok && i < call.operand_count; i++)
        ok = rtr_store_remove(store, call.operands[i], &call.error);
    rtr_store_close(store);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_list_command = {
    .name = "list",
    .summary = "List the traces in the store",
    .shared = CLI_JSON,
    .run = run_list,
};

const cli_command cli_remove_command = {
    .name = "remove",
    .summary = "Remove traces from the store",
    .operands = "NAME...",
    .help = "Chunks that other traces share stay. The store's file does not shrink; later traces use the room.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .run = run_remove,
};
