ENTRY(start)
SECTIONS
{
    . = 0x08804000;
    .text : { *(.text .text.*) }
    .rodata.sceModuleInfo : { KEEP(*(.rodata.sceModuleInfo)) }
    .lib.stub : { imports = .; KEEP(*(.lib.stub)) imports_end = .; }
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .comment .gnu.attributes .mdebug.* .gcc_compiled_*) }
}
