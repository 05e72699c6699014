/* The ways into our small kernel, which is laid out as OpenBIOS is. */
        .set noreorder
        .section .reset, "ax"
        .globl  reset
reset:  lui     $sp, 0x801f
        j       kernel_main
        nop
        .org    0x78
        .ascii  "OpenBIOS"

/* Given a PS-X EXE, the core overwrites this first word with a call to its own loader. */
        .section .hook, "ax"
        .globl  start_shell
start_shell:
        lui     $t9, 0x8003
        nop
        jr      $t9
        nop

        .macro  vector target
        la      $k0, \target
        jr      $k0
        nop
        .endm

        .macro  dispatch table
        sll     $t0, $t1, 2
        lw      $t0, \table($t0)
        nop
        jr      $t0
        nop
        .endm

/* Copied to 0x80. */
        .text
        .globl  vectors, unresolved
vectors:
        vector  exception
        .space  16
        vector  call_a
        vector  call_b
call_a: dispatch 0x200
call_b: dispatch 0x874

/* It keeps only the return address, in the thread at 0xe100, and goes on where the handler leaves that thread. */
exception:
        li      $k0, 0xe100
        mfc0    $t0, $14
        mfc0    $t1, $13
        sw      $ra, 0x84($k0)
        sw      $t0, 0x88($k0)
        sw      $t1, 0x98($k0)
        li      $t0, 0xa0
        jalr    $t0
        li      $t1, 0x40
        li      $k0, 0xe100
        lw      $ra, 0x84($k0)
        lw      $k0, 0x88($k0)
        nop
        jr      $k0
        rfe

unresolved:
        li      $t0, 0xa0
        jr      $t0
        li      $t1, 0x40
