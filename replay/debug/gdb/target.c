/* The features and their registers' names are from "Standard Target Features" in GDB's manual. */
#include "replay/debug/gdb/target.h"

#include "replay/debug/gdb/packets.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The PSP's kernel gives out no such number. */
enum { NO_THREADS_ID = 1 };

uint32_t rtr_gdb_thread_id(uint32_t thread)
{
    return thread ? thread : NO_THREADS_ID;
}

uint32_t rtr_gdb_machine_thread(uint32_t id)
{
    return id == NO_THREADS_ID ? 0 : id;
}

static bool thread_at(rtr_gdb_target target, size_t index, rtr_thread *thread)
{
    const rtr_debugger *debugger = target.machine->debugger;
    if (!target.running && !index) {
        *thread = (rtr_thread){.state = "running"};
        snprintf(thread->name, sizeof thread->name, "%s", debugger->thread_at ? "interrupt" : "CPU");
        return true;
    }
    return debugger->thread_at && debugger->thread_at(target.machine, index - !target.running, thread);
}

bool rtr_gdb_find_thread(rtr_gdb_target target, uint32_t id, rtr_thread *thread)
{
    for (size_t i = 0; thread_at(target, i, thread); i++)
        if (rtr_gdb_thread_id(thread->id) == id)
            return true;
    return false;
}

void rtr_gdb_list_threads(rtr_gdb_target target, rtr_buffer *reply)
{
    rtr_thread thread;
    for (size_t i = 0; thread_at(target, i, &thread); i++)
        rtr_buffer_printf(reply, "%c%" PRIx32, i ? ',' : 'm', rtr_gdb_thread_id(thread.id));
}

bool rtr_gdb_describe_thread(rtr_gdb_target target, uint32_t id, rtr_buffer *reply)
{
    rtr_thread thread;
    if (!rtr_gdb_find_thread(target, id, &thread))
        return false;
    /* The guest chose the name, and GDB prints it as it is. */
    for (char *letter = thread.name; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = ' ';
    rtr_gdb_put_hex(reply, thread.name, strlen(thread.name));
    rtr_gdb_put_hex(reply, ", ", 2);
    rtr_gdb_put_hex(reply, thread.state, strlen(thread.state));
    return true;
}

static void put_register(rtr_buffer *xml, const char *name, unsigned number, const char *type)
{
    rtr_buffer_printf(xml, "<reg name='%s' bitsize='32' regnum='%u' type='%s'/>", name, number, type);
}

static void put_numbered(rtr_buffer *xml, char letter, unsigned count, unsigned first, const char *type)
{
    for (unsigned i = 0; i < count; i++) {
        char name[sizeof "r4294967295"];
        snprintf(name, sizeof name, "%c%u", letter, i);
        put_register(xml, name, first + i, type);
    }
}

static void describe_mips(rtr_buffer *xml)
{
    enum { IN_A_FILE = 32, SR = IN_A_FILE, LO, HI, BAD, CAUSE, PC, F0, FSR = F0 + IN_A_FILE, FIR };
    rtr_buffer_printf(xml, "<architecture>mips</architecture><osabi>none</osabi>");
    rtr_buffer_printf(xml, "<feature name='org.gnu.gdb.mips.cpu'>");
    put_numbered(xml, 'r', IN_A_FILE, 0, "int");
    put_register(xml, "lo", LO, "int");
    put_register(xml, "hi", HI, "int");
    put_register(xml, "pc", PC, "int");
    rtr_buffer_printf(xml, "</feature><feature name='org.gnu.gdb.mips.cp0'>");
    put_register(xml, "status", SR, "int");
    put_register(xml, "badvaddr", BAD, "int");
    put_register(xml, "cause", CAUSE, "int");
    rtr_buffer_printf(xml, "</feature><feature name='org.gnu.gdb.mips.fpu'>");
    put_numbered(xml, 'f', IN_A_FILE, F0, "ieee_single");
    put_register(xml, "fcsr", FSR, "int");
    put_register(xml, "fir", FIR, "int");
}

static void describe_arm(rtr_buffer *xml)
{
    enum { SP = 13, LR, PC, CPSR };
    rtr_buffer_printf(xml, "<architecture>armv4t</architecture><osabi>none</osabi>");
    rtr_buffer_printf(xml, "<feature name='org.gnu.gdb.arm.core'>");
    put_numbered(xml, 'r', SP, 0, "uint32");
    put_register(xml, "sp", SP, "data_ptr");
    put_register(xml, "lr", LR, "int");
    put_register(xml, "pc", PC, "code_ptr");
    put_register(xml, "cpsr", CPSR, "int");
}

/* Without an `osabi`, GDB takes the program for one of Linux's, and steps it by setting breakpoints. */
void rtr_gdb_describe_target(rtr_gdb_target target, uint32_t offset, uint32_t size, rtr_buffer *reply)
{
    rtr_buffer xml = {0};
    rtr_buffer_printf(&xml, "<?xml version='1.0'?><target version='1.0'>");
    if (target.machine->debugger->cpu == RTR_CPU_MIPS)
        describe_mips(&xml);
    else
        describe_arm(&xml);
    rtr_buffer_printf(&xml, "</feature></target>");
    size_t left = xml.size - RTR_MIN((size_t)offset, xml.size);
    rtr_buffer_put_byte(reply, left > size ? 'm' : 'l');
    if (left)
        rtr_buffer_put(reply, xml.data + offset, RTR_MIN(left, (size_t)size));
    reply->failed |= xml.failed;
    rtr_buffer_free(&xml);
}

void rtr_gdb_put_load_offset(rtr_gdb_target target, rtr_buffer *reply)
{
    const rtr_debugger *debugger = target.machine->debugger;
    uint32_t offset = debugger->load_offset ? debugger->load_offset(target.machine) : 0;
    if (offset)
        rtr_buffer_printf(reply, "Text=%" PRIx32 ";Data=%" PRIx32 ";Bss=%" PRIx32, offset, offset, offset);
}

bool rtr_gdb_read_registers(rtr_gdb_target target, uint32_t id, rtr_buffer *reply)
{
    const rtr_debugger *debugger = target.machine->debugger;
    uint32_t values[RTR_MOST_REGISTERS];
    uint32_t thread = rtr_gdb_machine_thread(id);
    if (!debugger->read_registers(target.machine, thread == target.running ? 0 : thread, values))
        return false;
    for (size_t i = 0; i < debugger->register_count; i++)
        for (unsigned shift = 0; shift < 32; shift += 8)
            rtr_buffer_printf(reply, "%02x", (uint8_t)(values[i] >> shift));
    return true;
}

bool rtr_gdb_read_memory(rtr_gdb_target target, uint32_t address, uint32_t size, rtr_buffer *reply)
{
    uint8_t bytes[RTR_GDB_PACKET_SIZE / 2];
    size_t count =
        target.machine->debugger->read_memory(target.machine, address, bytes, RTR_MIN((size_t)size, sizeof bytes));
    rtr_gdb_put_hex(reply, bytes, count);
    return count != 0;
}
