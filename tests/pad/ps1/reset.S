/* The boot ROM's first instructions. It has no kernel: it starts a program and is never called again. */
        .set noreorder
        .section .reset, "ax"
        .globl  reset
reset:  lui     $sp, 0x801f
        j       exe_hook
        nop

/* Given a PS-X EXE, the core overwrites this first word with a call to its own loader, which does not return. */
        .section .hook, "ax"
exe_hook:
        nop
        nop
        j       boot_disc
        nop
