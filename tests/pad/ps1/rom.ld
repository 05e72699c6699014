ENTRY(reset)
SECTIONS {
    .text 0xbfc00000 : {
        *(.reset) *(.text*) *(.rodata*)
        . = 0x6990;
        *(.hook)
        . = 512K;
    }
    /DISCARD/ : { *(*) }
}
