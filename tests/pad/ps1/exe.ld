/* A PS-X EXE: a 2 KiB header, then whole 2 KiB sectors. No loader here clears .bss, so the file holds it. */
ENTRY(program_main)
SECTIONS {
    .header 0x80010000 - 2K : {
        LONG(0x582d5350) LONG(0x45584520) /* "PS-X EXE" */
        . = 0x10;
        LONG(program_main) LONG(0) LONG(ADDR(.text)) LONG(SIZEOF(.text))
        . = 0x30;
        LONG(0x801fff00) /* the stack */
        . = 2K;
    }
    .text 0x80010000 : {
        *(.text*) *(.rodata*) *(.data*) *(.bss*)
        . = ALIGN(2K);
    }
    /DISCARD/ : { *(*) }
}
