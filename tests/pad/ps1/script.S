/* Embeds the pad script named by SCRIPT, or an empty one. */
        .section .rodata
        .globl  script_text, script_end
script_text:
#ifdef SCRIPT
        .incbin SCRIPT
#endif
script_end:
