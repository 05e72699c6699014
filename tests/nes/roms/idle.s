; Counts interrupts and resets, and otherwise leaves the console to the test.
.include "nes.inc"

.code
reset:
    inc $02
loop:
    jmp loop
nmi:
    inc $00
    rti
irq:
    inc $01
    rti

vectors nmi, reset, irq
