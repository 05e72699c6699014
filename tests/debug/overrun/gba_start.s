        .section .header, "ax"
        .arm
        .global start
start:  b       reset
        .org    0xa0
        .ascii  "OVERRUN"
        .org    0xb2
        .byte   0x96
        .org    0xc0

        .type   reset, %function
reset:  ldr     r0, =data_source
        ldr     r1, =data_start
        ldr     r2, =data_end
copy:   cmp     r1, r2
        ldrlo   r3, [r0], #4
        strlo   r3, [r1], #4
        blo     copy
        ldr     r0, =play
        mov     lr, pc
        bx      r0
        .size   reset, . - reset
