/* A stopped machine as GDB sees it. GDB has no thread 0, so whatever runs outside any thread gets a number too. */
#ifndef RTR_REPLAY_DEBUG_GDB_TARGET_H
#define RTR_REPLAY_DEBUG_GDB_TARGET_H

#include "engine/debug.h"

typedef struct rtr_gdb_target {
    rtr_machine *machine;
    uint32_t running; /* the thread in the CPU, as the machine numbers it */
} rtr_gdb_target;

uint32_t rtr_gdb_thread_id(uint32_t thread);
uint32_t rtr_gdb_machine_thread(uint32_t id);
bool rtr_gdb_find_thread(rtr_gdb_target target, uint32_t id, rtr_thread *thread);

/* Each appends the text of a reply. */
void rtr_gdb_describe_target(rtr_gdb_target target, uint32_t offset, uint32_t size, rtr_buffer *reply);
void rtr_gdb_put_load_offset(rtr_gdb_target target, rtr_buffer *reply);
void rtr_gdb_list_threads(rtr_gdb_target target, rtr_buffer *reply);
bool rtr_gdb_describe_thread(rtr_gdb_target target, uint32_t id, rtr_buffer *reply);
bool rtr_gdb_read_registers(rtr_gdb_target target, uint32_t id, rtr_buffer *reply);
bool rtr_gdb_read_memory(rtr_gdb_target target, uint32_t address, uint32_t size, rtr_buffer *reply);

#endif
