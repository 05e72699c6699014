; Random reads and writes of every register, at random times, with interrupts and DMA. The seed is what RAM begins as.
; It runs from RAM, so any bank may be switched in.
.include "nes.inc"
.import __COPIED_LOAD__, __COPIED_RUN__

.zeropage
seed: .res 2
target: .res 2
sum: .res 1
interrupts: .res 1

.code
reset:
    start_up
    ldx #0
:   lda __COPIED_LOAD__,x
    sta __COPIED_RUN__,x
    inx
    bne :-
    jmp start

.segment "COPIED"
start:
    ; Sprites; and patterns, where they are RAM, then nametables and colours.
    point_at $0000
:   jsr random
    sta $0200,x
    inx
    bne :-
    ldy #$40
:   adc $0200,x
    sta PPUDATA
    inx
    bne :-
    dey
    bne :-
    store $02, OAMDMA

storm:
    ; Mostly a short wait, and now and then a few lines.
    jsr random
    tax
    cmp #$c0
    bcs :+
    and #$0f
    tax
:   dex
    bne :-
    cli
    jsr random
    and #$0f
    tax
    jsr random
    and low_bits,x
    ora low_bytes,x
    sta target
    lda high_bytes,x
    bne :+
    jsr random
    ora #$80
:   sta target + 1
    jsr random
    ora data_bits,x
    cpx #READS
    bcc read
    sta (target),y
    jmp storm
read:
    lda (target),y
    adc sum
    sta sum
    jmp storm

; A 16-bit xorshift, with the shifts 7, 9 and 8.
random:
    lda seed + 1
    lsr
    lda seed
    ror
    eor seed + 1
    sta seed + 1
    ror
    eor seed
    sta seed
    eor seed + 1
    sta seed + 1
    rts

; An IRQ that nothing here acknowledges stays masked until the next turn.
irq:
    pha
    txa
    pha
    tsx
    lda $0103,x
    ora #$04
    sta $0103,x
    pla
    tax
    pla
nmi:
    inc interrupts
    rti

; The targets. A high byte of 0 is anywhere in the cartridge.
READS = 4
high_bytes: .byte $20, $20, $20, $40, $20, $20, $20, $20, $40, $40, $40, $50, $60, $00, $00, $00
low_bytes:  .byte $02, $02, $00, $14, $00, $01, $01, $05, $00, $10, $14, $00, $00, $00, $00, $00
low_bits:   .byte $00, $00, $07, $03, $07, $00, $00, $00, $0f, $03, $03, $00, $ff, $01, $01, $01
data_bits:  .byte $00, $00, $00, $00, $00, $18, $1e, $00, $00, $00, $00, $00, $00, $00, $00, $00

vectors nmi, reset, irq
