; Tries one part of the console after another, and leaves what it saw from $0400 on. test_probes.c has the answers.
.include "nes.inc"

.macro note index
    sta $0400 + index
.endmacro

.zeropage
bits: .res 1

.code
reset:
    start_up

    ; No decimal mode.
    sed
    clc
    lda #$09
    adc #$01
    cld
    note 0

    ; RAM's mirrors, and open bus, which holds the address's high byte.
    store $5a, $1810
    lda $10
    note 1
    lda $5123
    note 2

    ; The data port is a read behind, but for colours. $3F10 is $3F00.
    point_at $2400
    store $11, PPUDATA
    store $22, PPUDATA
    point_at $2400
    lda PPUDATA
    lda PPUDATA
    note 3
    point_at $3f10
    store $e5, PPUDATA
    point_at $3f00
    lda PPUDATA
    note 4

    ; A write-only register reads as the last write to any.
    store $c3, PPUSTATUS
    lda PPUCTRL
    note 5

    ; OAM DMA, whose attribute bytes lack three bits.
    ldx #0
    lda #$ff
:   sta $0200,x
    inx
    bne :-
    stx OAMADDR
    store $02, OAMDMA
    store 2, OAMADDR
    lda OAMDATA
    note 6
    stx OAMADDR

    ; A length of 2 runs out after two half frames, which a write of $C0 counts at once.
    store $01, APUSTATUS
    store $18, $4003
    store $c0, SEQUENCER
    nop
    lda APUSTATUS
    note 7
    store $c0, SEQUENCER
    nop
    lda APUSTATUS
    note 8

    ; A sample of one byte ends with an IRQ.
    store $8f, $4010
    store $00, $4013
    store $10, APUSTATUS
    nop
    nop
    nop
    lda APUSTATUS
    note 9
    store $00, $4010

    ; The frame IRQ, which a read of the status clears.
    store $00, SEQUENCER
:   bit APUSTATUS
    bvc :-
    nop
    nop
    lda APUSTATUS
    lda APUSTATUS
    note 10
    store $40, SEQUENCER

    ; Sprite 0 over a solid background: the trace tells when the hit was seen.
    point_at $0000
    ldx #8
:   store $ff, PPUDATA
    dex
    bne :-
    store 99, $0200
    store 0, $0201
    sta $0202
    store 128, $0203
    store $02, OAMDMA
    wait_for_vblank
    point_at $0000
    store $1e, PPUMASK
:   bit PPUSTATUS
    bvc :-
    store 1, $0400 + 11
    store $80, PPUCTRL
loop:
    jmp loop

; Reads 24 bits of each port in every frame, to $0410 and $0418, the first of each eight on top.
nmi:
    store 1, PAD1
    store 0, PAD1
    ldx #0
@byte:
    ldy #8
@bit:
    lda PAD1
    lsr
    rol $0410,x
    lda PAD2
    lsr
    rol $0418,x
    dey
    bne @bit
    inx
    cpx #3
    bne @byte
    inc $6000
irq:
    rti

vectors nmi, reset, irq
