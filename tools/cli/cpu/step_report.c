#include "tools/cli/cpu/step_report.h"

#include "tools/cli/cpu/show.h"

#include <string.h>

enum { CELL_SIZE = 48 };

static void print_pair(const char *label, const char *expected, const char *actual)
{
    printf("  %-9s %-34s %s%s\n", label, expected, actual, strcmp(expected, actual) == 0 ? "" : "  <");
}

static const char *registers_text(const rtr_m6502_registers *r, char text[CELL_SIZE])
{
    snprintf(text, CELL_SIZE, "PC:%04X A:%02X X:%02X Y:%02X P:%02X SP:%02X", r->pc, r->a, r->x, r->y, r->p, r->s);
    return text;
}

static const char *cycle_text(const step_list *cycles, size_t index, char text[CELL_SIZE])
{
    if (index >= cycles->count)
        return "-";
    cli_cycle_text(cycles->items[index], text);
    return text;
}

static const char *byte_text(rtr_bus_cycle byte, char text[CELL_SIZE])
{
    snprintf(text, CELL_SIZE, "$%04X = $%02X", rtr_bus_address(byte), rtr_bus_data(byte));
    return text;
}

void step_print_failure(const char *path, const step_case *item)
{
    const step_outcome *expected = &item->expected;
    const step_outcome *actual = &item->actual;
    char left[CELL_SIZE];
    char right[CELL_SIZE];
    printf("%s: case %zu \"%s\" failed\n", path, item->number, item->name);
    printf("  %-9s %s\n", "before", registers_text(&item->registers, left));
    printf("  %-9s %-34s %s\n", "", "expected", "actual");
    for (size_t i = 0; i < RTR_MAX(expected->cycles.count, actual->cycles.count); i++) {
        char label[CELL_SIZE];
        snprintf(label, sizeof label, "cycle %zu", i);
        print_pair(label, cycle_text(&expected->cycles, i, left), cycle_text(&actual->cycles, i, right));
    }
    print_pair("after", registers_text(&expected->registers, left), registers_text(&actual->registers, right));
    for (size_t i = 0; i < expected->memory.count; i++)
        if (expected->memory.items[i] != actual->memory.items[i])
            print_pair("memory", byte_text(expected->memory.items[i], left), byte_text(actual->memory.items[i], right));
}

static json_t *list_json(const step_list *list, bool has_kinds)
{
    json_t *array = json_array();
    for (const rtr_bus_cycle *item = list->items; item != RTR_ARRAY_END(*list); item++)
        json_array_append_new(array, json_pack("[i i s*]", rtr_bus_address(*item), rtr_bus_data(*item),
                                               has_kinds ? rtr_bus_kind(*item) : NULL));
    return array;
}

static json_t *outcome_json(const step_outcome *outcome)
{
    const rtr_m6502_registers *r = &outcome->registers;
    return json_pack("{si si si si si si so so}", "pc", r->pc, "s", r->s, "a", r->a, "x", r->x, "y", r->y, "p", r->p,
                     "ram", list_json(&outcome->memory, false), "cycles", list_json(&outcome->cycles, true));
}

json_t *step_failure_json(const char *path, const step_case *item)
{
    return json_pack("{so sI so so so}", "file", cli_json_string(path), "case", (json_int_t)item->number, "name",
                     cli_json_string(item->name), "expected", outcome_json(&item->expected), "actual",
                     outcome_json(&item->actual));
}
