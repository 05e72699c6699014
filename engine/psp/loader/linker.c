/* Binding imports by NID: to another module's export if there is one, and otherwise to the system. The tables stay in
 * guest memory, where the guest can damage them, so every read of them is checked. */
#include "engine/psp/kernel/syscalls.h"
#include "engine/psp/loader/loader.h"

enum { STUB_SIZE = 8, JUMP_INSTRUCTION = 2 << 26, RETURN_INSTRUCTION = 0x03e00008, MAX_TABLE_SIZE = 16 << 10 };

/* An entry of either table. An export has its addresses after its NIDs, and ends before `stubs`. */
typedef struct library_entry {
    uint32_t name;
    uint16_t version;
    uint16_t flags;
    uint8_t words;
    uint8_t variable_count;
    uint16_t function_count;
    uint32_t nids;
    uint32_t stubs;
} library_entry;

typedef struct table {
    uint32_t next;
    uint32_t end;
    bool is_imports;
    bool damaged;
} table;

static table imports_of(const psp_module *module)
{
    return (table){module->imports, module->imports_end, true, false};
}

static table exports_of(const psp_module *module)
{
    return (table){module->exports, module->exports_end, false, false};
}

static bool next_entry(psp_machine *psp, table *entries, library_entry *entry)
{
    uint32_t size = entries->is_imports ? sizeof *entry : offsetof(library_entry, stubs);
    if (entries->next >= entries->end || entries->end - entries->next < size)
        return false;
    entries->damaged = entries->end - entries->next > MAX_TABLE_SIZE || !psp_is_mapped(entries->next, size);
    if (entries->damaged)
        return false;
    *entry = (library_entry){0};
    psp_read(psp, entries->next, entry, size);
    entries->next += RTR_MAX(entry->words * 4U, size);
    uint32_t count = entry->function_count + (entries->is_imports ? 0U : entry->variable_count);
    if (entries->is_imports)
        entries->damaged = !psp_is_mapped(entry->nids, count * 4) || !psp_is_mapped(entry->stubs, count * STUB_SIZE);
    else
        entries->damaged = !psp_is_mapped(entry->nids, count * 8);
    entries->damaged = entries->damaged && count;
    return !entries->damaged;
}

/* The name is NULL for the module's special exports. Gives 0 when there is no such export. */
static uint32_t find_export(psp_machine *psp, const psp_module *module, const char *name, uint32_t nid)
{
    library_entry entry;
    for (table exports = exports_of(module); next_entry(psp, &exports, &entry);) {
        const char *own_name = psp_text(psp, entry.name);
        if (name && own_name ? strcmp(name, own_name) != 0 : name != own_name)
            continue;
        uint32_t count = entry.function_count + entry.variable_count;
        for (uint32_t i = 0; i < count; i++)
            if (psp_read32(psp, entry.nids + 4 * i) == nid)
                return psp_read32(psp, entry.nids + 4 * (count + i));
    }
    return 0;
}

static bool is_stub(psp_machine *psp, uint32_t address)
{
    uint32_t word = psp_read32(psp, address);
    return word == RETURN_INSTRUCTION || word == PSP_IMPORT_INSTRUCTION || word >> 26 == JUMP_INSTRUCTION >> 26;
}

/* The start-up code that went round in 2005 counts functions whose stubs are commented out, and runs on into code. */
static uint32_t count_stubs(psp_machine *psp, const library_entry *entry)
{
    if (psp->revision < PSP_REVISION_2 || !entry->function_count || !is_stub(psp, entry->stubs))
        return entry->function_count;
    uint32_t count = 1;
    while (count < entry->function_count && is_stub(psp, entry->stubs + STUB_SIZE * count))
        count++;
    return count;
}

static void bind_library(psp_machine *psp, const psp_module *importer, const library_entry *entry)
{
    const char *name = psp_text(psp, entry->name);
    uint32_t count = count_stubs(psp, entry);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t nid = psp_read32(psp, entry->nids + 4 * i);
        uint32_t target = 0;
        const psp_module *module;
        for (size_t j = 0; name && !target && (module = psp_object_at(psp, &psp_module_object, j)); j++)
            target = module == importer ? 0 : find_export(psp, module, name, nid);
        const uint32_t jump[] = {JUMP_INSTRUCTION | (target >> 2 & (JUMP_INSTRUCTION / 2 - 1)), 0};
        const uint32_t call[] = {PSP_IMPORT_INSTRUCTION, nid};
        psp_write(psp, entry->stubs + STUB_SIZE * i, target ? jump : call, STUB_SIZE);
    }
}

void psp_modules_relink(psp_machine *psp)
{
    const psp_module *module;
    library_entry entry;
    for (size_t i = 0; (module = psp_object_at(psp, &psp_module_object, i)); i++)
        for (table imports = imports_of(module); next_entry(psp, &imports, &entry);)
            bind_library(psp, module, &entry);
}

bool psp_module_link(psp_machine *psp, psp_module *module, rtr_error *error)
{
    library_entry entry;
    table imports = imports_of(module);
    while (next_entry(psp, &imports, &entry))
        if (entry.variable_count)
            psp_unimplemented(psp, "importing variables");
    if (imports.damaged)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "its table of imports points outside memory");
    module->start = find_export(psp, module, NULL, psp_nid("module_start"));
    module->stop = find_export(psp, module, NULL, psp_nid("module_stop"));
    uint32_t parameters = find_export(psp, module, NULL, psp_nid("module_start_thread_parameter"));
    if (psp_is_mapped(parameters, 16)) {
        module->start_priority = psp_read32(psp, parameters + 4);
        module->start_stack_size = psp_read32(psp, parameters + 8);
        module->start_attributes = psp_read32(psp, parameters + 12);
    }
    psp_modules_relink(psp);
    return true;
}

const char *psp_import_library(psp_machine *psp, uint32_t stub)
{
    const psp_module *module = psp_module_at(psp, stub);
    library_entry entry;
    for (table imports = module ? imports_of(module) : (table){0}; next_entry(psp, &imports, &entry);)
        if (stub - entry.stubs < entry.function_count * (uint32_t)STUB_SIZE)
            return psp_text(psp, entry.name);
    return NULL;
}
