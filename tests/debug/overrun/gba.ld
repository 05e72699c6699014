ENTRY(start)
MEMORY
{
    rom : ORIGIN = 0x08000000, LENGTH = 1M
    iwram : ORIGIN = 0x03000000, LENGTH = 32K
}
SECTIONS
{
    .text : { KEEP(*(.header)) *(.text .text.* .rodata .rodata.*) . = ALIGN(4); } > rom
    .data : { data_start = .; *(.data .data.*) . = ALIGN(4); data_end = .; } > iwram AT > rom
    data_source = LOADADDR(.data);
    .bss : { *(.bss .bss.* COMMON) } > iwram
}
