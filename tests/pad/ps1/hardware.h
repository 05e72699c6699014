/* The PS1 registers that our guests use. */
#ifndef RTR_TESTS_PAD_PS1_HARDWARE_H
#define RTR_TESTS_PAD_PS1_HARDWARE_H

#include <stdint.h>

#define PORT8(offset) (*(volatile uint8_t *)(uintptr_t)(0x1f801000 + (offset)))
#define PORT16(offset) (*(volatile uint16_t *)(uintptr_t)(0x1f801000 + (offset)))
#define PORT32(offset) (*(volatile uint32_t *)(uintptr_t)(0x1f801000 + (offset)))
#define RAM(address) ((void *)(uintptr_t)(0x80000000U | (address)))
#define SCRATCHPAD ((volatile uint8_t *)(uintptr_t)0x1f800000)

#define SIO_DATA PORT8(0x040)
#define SIO_STATUS PORT16(0x044)
#define SIO_MODE PORT16(0x048)
#define SIO_CONTROL PORT16(0x04a)
#define SIO_BAUD PORT16(0x04e)
#define INTERRUPTS PORT32(0x070)
#define CD_INDEX PORT8(0x800)
#define CD_COMMAND PORT8(0x801)
#define CD_DATA PORT8(0x802)  /* parameters in, sector data out */
#define CD_FLAGS PORT8(0x803) /* requests at index 0, interrupts at index 1 */
#define GPU_DRAW PORT32(0x810)
#define GPU_CONTROL PORT32(0x814) /* reads as the status */

#endif
