/* Guest memory as system calls reach it. */
#include "engine/psp/debug.h"

static void fault_on_access(psp_machine *psp, const char *access, uint32_t address, uint32_t size)
{
    psp_fault(psp, "bad %s of %u bytes at 0x%08x by %s", access, size, address,
              psp->syscall.function ? psp->syscall.function->name : "the kernel");
}

const uint8_t *psp_readable(psp_machine *psp, uint32_t address, uint32_t size)
{
    const uint8_t *bytes = size ? psp_memory_read(psp->memory, address, size) : psp->memory->bytes;
    if (!bytes)
        fault_on_access(psp, "read", address, size);
    return bytes;
}

uint8_t *psp_writable(psp_machine *psp, uint32_t address, uint32_t size)
{
    uint8_t *bytes = size ? psp_memory_write(psp->memory, address, size) : psp->memory->bytes;
    if (!bytes)
        fault_on_access(psp, "write", address, size);
    else if (psp->machine.observer && size)
        psp_observe_kernel_write(psp, address, size);
    return bytes;
}

void psp_read(psp_machine *psp, uint32_t address, void *bytes, uint32_t size)
{
    const uint8_t *from = psp_readable(psp, address, size);
    if (from)
        memmove(bytes, from, size);
    else
        memset(bytes, 0, size);
}

void psp_write(psp_machine *psp, uint32_t address, const void *bytes, uint32_t size)
{
    uint8_t *to = psp_writable(psp, address, size);
    if (to && size)
        memmove(to, bytes, size);
}

void psp_copy(psp_machine *psp, uint32_t to, uint32_t from, uint32_t size)
{
    const uint8_t *bytes = psp_readable(psp, from, size);
    if (bytes)
        psp_write(psp, to, bytes, size);
}

void psp_fill(psp_machine *psp, uint32_t address, uint8_t value, uint32_t size)
{
    uint8_t *to = psp_writable(psp, address, size);
    if (to)
        memset(to, value, size);
}

uint32_t psp_read32(psp_machine *psp, uint32_t address)
{
    uint32_t value;
    psp_read(psp, address, &value, sizeof value);
    return value;
}

uint64_t psp_read64(psp_machine *psp, uint32_t address)
{
    uint64_t value;
    psp_read(psp, address, &value, sizeof value);
    return value;
}

void psp_write32(psp_machine *psp, uint32_t address, uint32_t value)
{
    psp_write(psp, address, &value, sizeof value);
}

void psp_write64(psp_machine *psp, uint32_t address, uint64_t value)
{
    psp_write(psp, address, &value, sizeof value);
}

void psp_write_optional(psp_machine *psp, uint32_t address, uint32_t value)
{
    if (address)
        psp_write32(psp, address, value);
}

void psp_write_sized(psp_machine *psp, uint32_t address, const void *bytes, uint32_t size)
{
    uint32_t room = psp_read32(psp, address);
    psp_write(psp, address, bytes, RTR_MIN(room, size));
}

const char *psp_text(const psp_machine *psp, uint32_t address)
{
    uint32_t extent = psp_memory_extent(address);
    const uint8_t *bytes = psp_memory_read(psp->memory, address, extent);
    return bytes && memchr(bytes, 0, extent) ? (const char *)bytes : NULL;
}
